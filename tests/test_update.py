import os

import pytest
from support import COMPUTE, HASHES, MEMORY, OTHER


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


def test_keeps_the_mode_and_writes_through_a_link(repo):
    repo.git("mv", HASHES, "real.json")
    repo.link(HASHES, "real.json")
    repo.commit()
    (repo.path / "real.json").chmod(0o640)
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    repo.paste(repo.hashman("check", "--staged", code=1).out)
    repo.hashman("check", "--staged")
    assert (repo.path / HASHES).is_symlink() and (repo.path / "real.json").stat().st_mode & 0o777 == 0o640
    assert sorted(os.listdir(repo.path)) == [HASHES, ".git", "README.md", "configs", "real.json"]


def test_starts_from_the_index_if_the_file_is_gone(repo):
    repo.replace(HASHES, '"archs"', '"owner": "team", "archs"')
    repo.commit()
    repo.remove(HASHES)
    repo.hashman("update", "gfx200")
    assert repo.recorded()["owner"] == "team"
    repo.hashman("check")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> side\n", "conflict markers at line 1"),
        ("a: 1\nb: [\n", "does not parse as YAML"),
        ("a: *nowhere\n", "unknown alias"),
        (b"\0\xff\xfe", "binary"),
        ("[" * 100_000, "nested more than 100"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refuses_a_broken_config(repo, content, cause):
    repo.write(COMPUTE, content)
    message = repo.refused("update")
    assert COMPUTE in message and cause in message and "--no-validate" in message
    repo.hashman("update", "--no-validate")
    repo.append(MEMORY)
    repo.hashman("update")  # only what changes is validated
    repo.hashman("check")


def test_tags_and_documents_are_valid_and_duplicates_get_a_warning(repo):
    repo.write(COMPUTE, "a: !Ref b\n---\nc: 1\nd: {c: 0}\nc: 2\n")
    warnings = [line for line in repo.hashman("update").out.splitlines() if line.startswith("warning")]
    assert warnings == [f'warning: {COMPUTE} has the duplicate key "c" at line 5 (also 3)']


def test_the_old_flags(repo):
    repo.append(COMPUTE)
    repo.write(OTHER, "not: [yaml")
    assert COMPUTE in repo.hashman("--detect-changes", "configs").out
    repo.hashman("--update", "gfx300", "configs", HASHES)
    assert set(repo.findings()) == {COMPUTE}
    repo.write(HASHES, "broken")
    repo.hashman("--compute-all", "configs")
    repo.hashman("check")
    repo.hashman("--compute-all", "nowhere", code=1)
    repo.hashman("--update", "gfx999", "configs", code=1)
    assert "gfx100: new architecture" in repo.hashman("--detect-changes", "configs", "missing.json").out


def test_the_old_flags_default_file(repo):
    expected = repo.read(HASHES)
    repo.remove(HASHES)
    repo.remove(".git")
    repo.hashman("--compute-all", "configs")
    assert repo.read(f"src/utils/{HASHES}") == expected
