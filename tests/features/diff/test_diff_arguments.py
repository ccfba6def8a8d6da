import json
import shutil

import pytest

from diffing import ARCHS, body, diff
from support import COMPUTE, HASHES, MEMORY, OTHER


def report(repo, *args, **options):
    return json.loads(diff(repo, "--format", "json", *args, **options))


def paths(repo, *args, **options):
    return {file["path"] for file in report(repo, *args, **options)["files"]}


def test_two_dots_compare_the_tips(repo):
    repo.branch("release")
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    repo.commit()
    repo.switch("main")
    repo.replace(OTHER, "kernel", "name")
    tip = repo.commit()
    assert paths(repo, "main...release") == paths(repo, "main", "release") == {COMPUTE}
    assert paths(repo, "main..release") == paths(repo, "..release") == {COMPUTE, OTHER}
    assert report(repo, "main..release")["base"] == tip
    assert 'no commit "nope"' in repo.refused("diff", "nope..main")


def test_commits_from_before_the_project(empty):
    for peak in (1, 2):
        empty.write("configs/a/x.yaml", f"peak: {peak}\n")
        empty.write("configs/b/x.yaml", "peak: 1\n")
        empty.commit()
    empty.git("tag", "old")
    assert "hashman.toml" in empty.refused("diff", "old~", "old")
    empty.hashman("init")
    assert "- peak: 1\n+ peak: 2" in diff(empty, "old~", "old") == diff(empty, "old~..old")
    assert "- peak: 2\n+ peak: 1" in diff(empty, "--between", "a", "b", "old")
    empty.commit()
    assert "- peak: 1\n+ peak: 2" in diff(empty.clone("bare", "--bare"), "old~", "old")


@pytest.fixture
def edited(repo):
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    repo.remove(MEMORY)
    repo.replace(OTHER, "kernel", "name")
    return repo


def test_filters(edited):
    for flags, kept in {
        "--only gfx200": {COMPUTE, MEMORY},
        f"--only {MEMORY} --only configs/gfx300/": {MEMORY, OTHER},
        "--only gfx100": set(),
        "--exclude gfx[12]*": {OTHER},
        "--exclude mem*.yaml --exclude ./configs/gfx300/*": {COMPUTE},
        "--only gfx200 --exclude compute.yaml": {MEMORY},
    }.items():
        result = report(edited, *flags.split())
        assert {file["path"] for file in result["files"]} == kept
        assert result["filtered_out"] == {"files": 3 - len(kept), "archs": 0, "changes": 0}
    assert paths(edited, "--only", "compute.yaml", cwd="configs/gfx200") == {COMPUTE}
    assert report(edited)["filtered_out"] is None


def test_a_filtered_report(edited):
    for form in ("text", "markdown"):
        text = diff(edited, "--only", COMPUTE, "--format", form)
        assert "gfx300 still has the old value" in text
        assert text.strip().endswith("\nLeft out by --only or --exclude: 2 files")
    assert diff(edited, "--only", "gfx100").startswith("Nothing that was selected has changed")


def test_a_filter_that_matches_nothing(edited):
    assert "Did you mean gfx200?" in edited.refused("diff", "--only", "gfx2000")
    assert "neither an architecture" in edited.refused("diff", "--only", "")
    assert "matches no architecture" in edited.refused("diff", "--exclude", "*.yml")
    assert "matches no architecture" in edited.refused("diff", "--exclude", "")
    assert "not a valid pattern" in edited.refused("diff", "--exclude", "[z-a]")


def test_what_a_new_architecture_lacks(repo):
    repo.write("configs/gfx400/compute.yaml", repo.read("configs/gfx300/compute.yaml"))
    lacks = "gfx400 lacks 2 files that gfx300 has: memory.yaml, summary.yaml"
    for args in ([], ["--all"], ["--between", "gfx300", "gfx400"], ["--only", "configs/gfx400"]):
        assert lacks in body(repo, *args) and "removed" not in diff(repo, *args)
    assert [file["status"] for file in report(repo)["files"]] == ["removed", "removed"]
    assert report(repo, "--only", "gfx300")["filtered_out"] == {"files": 2, "archs": 1, "changes": 0}
    assert paths(repo, "--between", "gfx300", "gfx400", "--only", OTHER) == {OTHER}


def test_a_renamed_architecture_still_loses_files(repo):
    repo.git("mv", "configs/gfx300", "configs/gfx301")
    repo.remove("configs/gfx301/summary.yaml")
    assert "summary.yaml    gfx301\n~ removed the file" in diff(repo)


def test_a_renamed_file_is_matched_by_its_yaml(repo):
    repo.write("configs/gfx300/old.yaml", "".join(f"m{n}:\n  value: {n}\n  tips:\n" for n in range(9)))
    repo.commit()
    repo.remove("configs/gfx300/old.yaml")
    repo.write("configs/gfx300/new.yaml", "".join(f"m{n}: {{value: {n or 77}}}\n" for n in range(9)))
    repo.write("configs/gfx300/other.yaml", "".join(f"m{n}: {{value: x{n}}}\n" for n in range(9)))
    text = diff(repo)
    assert "new.yaml    gfx300\n~ renamed from old.yaml" in text and "+ value: 77" in text
    assert "other.yaml    gfx300\n~ new file" in text


def test_a_rename_to_another_unicode_form(repo):
    repo.write("configs/gfx300/caf\u00e9.yaml", "a: 1\n")
    repo.commit()
    repo.git("mv", "configs/gfx300/caf\u00e9.yaml", "configs/gfx300/cafe\u0301.yaml")
    assert "the same name in Unicode's NFC" in diff(repo)


@pytest.mark.parametrize(("name", "is_stale"), [("qa_diff.yaml", True), ("html_qa2_diff.yaml", False)])
def test_a_deltas_target_is_a_word_of_its_name(repo, name, is_stale):
    repo.write("hashman.toml", f'configs = "envs"\nhashes = "{HASHES}"\narchs = "*"\n')
    for arch in ("ml", "qa", "prod"):
        repo.write(f"envs/{arch}/app.yaml", "a: 1\n")
    repo.write(f"envs/prod/config_delta/{name}", "{}\n")
    repo.commit()
    repo.write("envs/prod/app.yaml", "a: 2\n")
    expected = ["is unchanged, but the difference to qa changed in app.yaml"] if is_stale else []
    assert [each["message"] for each in report(repo)["warnings"]] == expected


def test_stale_deltas_share_a_line(repo):
    repo.replace(OTHER, "kernel", "name")
    assert [line for line in diff(repo).splitlines() if line.startswith("warning")] == [
        "warning: the deltas of gfx100 gfx200 are unchanged, "
        "but the difference to gfx300 changed in summary.yaml"
    ]
    assert [each["arch"] for each in report(repo)["warnings"]] == ARCHS[:2]


def test_untracked_files_share_a_line(repo):
    for number in range(18):
        shutil.copy(repo.path / OTHER, repo.path / f"configs/gfx300/new{number}.yaml")
    repo.hashman("update")
    (line,) = [line for line in repo.hashman("check").text.splitlines() if "not in git yet" in line]
    assert line.startswith("warning: 18 files are not in git yet: configs/gfx300/new0.yaml, ")
    assert len(repo.report()["warnings"]) == 18


def test_explain_a_merge_that_no_ref_reaches(repo):
    repo.git("checkout", "--detach")
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    repo.hashman("update")
    repo.git("commit", "-m", "The config alone", COMPUTE)
    repo.replace(COMPUTE, "peak: 65", "peak: 66")
    side = repo.commit()
    repo.git("checkout", "--detach", "main")
    repo.git("merge", "--no-ff", "-m", "Merge", side)
    merge = repo.git("rev-parse", "HEAD")
    repo.switch("main")
    text = repo.hashman("explain", "--rev", merge).out
    assert "- peak: 65\n+ peak: 66" in text and "in no commit" not in text


def test_a_path_in_place_of_a_commit(repo):
    error = repo.hashman("diff", "configs/gfx100", code=2).err
    assert 'no commit "configs/gfx100"' in error and "--only configs/gfx100" in error
