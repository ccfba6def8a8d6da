import json

import pytest

from support import COMPUTE, HASHES, MEMORY, OTHER, SETTINGS


def test_says_what_it_changed_and_stages_nothing(repo):
    repo.append(COMPUTE)
    assert f"modified  {COMPUTE}" in repo.hashman("update").out
    assert repo.git("diff", "--cached") == ""
    repo.hashman("check")


def test_leaves_a_right_file_untouched(repo):
    before = repo.files()
    assert "is unchanged" in repo.hashman("update").out
    repo.append(COMPUTE)
    assert "Would update" in repo.hashman("update", "--dry-run").out
    assert repo.files()[repo.path / HASHES] == before[repo.path / HASHES]


@pytest.mark.parametrize(
    ("name", "left"),
    [("gfx200", {OTHER}), (COMPUTE, {MEMORY, OTHER}), ("configs/gfx300/", {COMPUTE, MEMORY})],
)
def test_only_the_entries_named(repo, name, left):
    repo.append(COMPUTE)
    repo.append(MEMORY)
    repo.remove(OTHER)
    repo.hashman("update", name)
    assert set(repo.findings()) == left


def test_a_mistyped_architecture(repo):
    assert "Did you mean gfx200?" in repo.refused("update", "gfx2000")


def test_starts_from_the_index_if_the_file_is_gone(repo):
    repo.replace(HASHES, '"archs"', '"owner": "team", "archs"')
    repo.commit()
    repo.remove(HASHES)
    repo.hashman("update", "gfx200")
    assert repo.recorded()["owner"] == "team"
    repo.hashman("check")


def test_dropping_an_architecture_that_still_exists_gets_a_warning(repo):
    lines = repo.hashman("update", "--archs", "gfx200").out.splitlines()
    warnings = "\n".join(
        line for line in lines if line.startswith("warning:") and "still exists, but" in line
    )
    assert "gfx100" in warnings and "gfx300" in warnings
    assert list(repo.recorded()["archs"]) == ["gfx200"]


def test_dropping_an_architecture_that_is_gone_gets_no_warning(repo):
    repo.remove("configs/gfx300")
    assert "still exists" not in repo.hashman("update").text


def test_a_right_file_keeps_its_indent_until_the_style_changes(repo):
    repo.write(HASHES, json.dumps(repo.recorded(), indent=4, sort_keys=True) + "\n")
    repo.commit()
    before = repo.files()
    assert "is unchanged" in repo.hashman("update").out
    assert repo.files() == before
    repo.write("hashman.toml", SETTINGS + 'style = "spaced"\n')
    assert "is unchanged" not in repo.hashman("update").out
    assert b"\n\n" in repo.read(HASHES)
    repo.write("hashman.toml", SETTINGS)
    assert "is unchanged" not in repo.hashman("update").out
    assert b"\n\n" not in repo.read(HASHES)
