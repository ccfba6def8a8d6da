import json
import shutil

import pytest
from support import COMPUTE, DELTA, HASHES, MEMORY, OTHER, SETTINGS, SOURCES, Repo, md5


@pytest.mark.parametrize("source", SOURCES, ids=str)
@pytest.mark.parametrize("folder", ["", "configs/gfx100/config_delta"])
def test_passes_with_no_setup(repo, source, folder):
    assert "11 files match" in repo.hashman("check", *source, cwd=folder).out


@pytest.mark.parametrize("source", SOURCES, ids=str)
def test_every_kind_of_finding(repo, source):
    old = {name: md5(repo.read(name)) for name in (COMPUTE, OTHER, DELTA)}
    repo.append(COMPUTE)
    repo.remove(OTHER)
    repo.remove(DELTA)
    repo.write("configs/gfx300/new.yaml", "a: 1\n")
    repo.commit()
    report = repo.report(*source)
    assert (report["version"], report["ok"], report["warnings"]) == (1, False, [])
    keys = ("kind", "role", "arch", "path", "recorded", "actual", "inherited")
    assert [tuple(each[key] for key in keys) for each in report["findings"]] == [
        ("removed", "delta", "gfx100", "configs/gfx100/config_delta/*_diff.yaml", old[DELTA], None, False),
        ("modified", "config", "gfx200", COMPUTE, old[COMPUTE], md5(repo.read(COMPUTE)), False),
        ("added", "config", "gfx300", "configs/gfx300/new.yaml", None, md5(b"a: 1\n"), False),
        ("removed", "config", "gfx300", OTHER, old[OTHER], None, False),
    ]


def test_each_source_sees_its_own_files(repo):
    new, ignored = "configs/gfx200/new.yaml", "configs/gfx200/ignored.yaml"
    repo.write(".gitignore", "ignored.yaml\n")
    repo.append(COMPUTE)
    repo.commit()
    repo.append(MEMORY)
    repo.git("add", MEMORY)
    repo.append(OTHER)
    repo.write(new, "a: 1\n")
    repo.write(ignored, "a: 2\n")
    assert set(repo.findings("--rev", "HEAD")) == {COMPUTE}
    assert set(repo.findings("--staged")) == {COMPUTE, MEMORY}
    assert set(repo.findings("--tracked")) == {COMPUTE, MEMORY, OTHER}
    assert set(repo.findings()) == {COMPUTE, MEMORY, OTHER, new}
    assert set(repo.findings("--no-git")) == {COMPUTE, MEMORY, OTHER, new, ignored}


def test_text_report(repo):
    repo.append(COMPUTE)
    repo.git("mv", MEMORY, "configs/gfx200/traffic.yaml")
    repo.remove("configs/gfx300")
    repo.write("configs/gfx400/a.yaml", "a: 1\n")
    repo.commit()
    assert repo.hashman("check", cwd="configs", code=1).out.splitlines() == [
        f"../{HASHES} is out of date: 7 of 13 files differ",
        "",
        "  gfx200",
        "    modified  gfx200/compute.yaml",
        "    renamed   gfx200/memory.yaml -> gfx200/traffic.yaml",
        "  gfx300: architecture removed, 3 files in gfx300",
        "  gfx400: new architecture, 1 file in gfx400",
        "",
        f"Record them:       hashman update && git add ../{HASHES}",
        "See what changed:  hashman explain",
    ]


@pytest.mark.parametrize(
    "flags",
    [*SOURCES, ["-C", "configs"], ["--configs", "configs", "--hashes", HASHES, "--archs", "g*"]],
    ids=str,
)
def test_advice_mends_the_failure(repo, flags):
    repo.append(COMPUTE)
    repo.commit()
    text = repo.hashman("check", *flags, code=1).out
    repo.paste(text)
    if "--rev" in flags:
        assert "First switch to the branch" in text
        repo.git("commit", "-m", "Record")
    repo.hashman("check", *flags)


def test_advice_is_git_add_alone_when_the_hashes_are_only_unstaged(repo):
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    repo.hashman("update")
    repo.write(".git/info/exclude", HASHES)
    assert repo.paste(repo.hashman("check", "--staged", code=1).out) == f"git add -f {HASHES}"
    repo.hashman("check", "--staged")


def test_warnings_never_fail(repo):
    repo.write("configs/gfx200/a.yml", "a: 1\n")
    repo.write("configs/gfx200/.#compute.yaml", "lock")
    repo.write("configs/gfx200/new.yaml", "a: 1\n")
    repo.write("configs/gfx900/notes.txt", "no covered file, so no architecture")
    repo.hashman("update")
    report = repo.report()
    assert report["ok"] and "gfx900" not in repo.recorded()["archs"]
    assert {(each["kind"], each["path"]) for each in report["warnings"]} == {
        ("uncovered", "configs/gfx200/a.yml"),
        ("untracked", "configs/gfx200/new.yaml"),
    }


def test_list_is_for_md5sum(repo):
    repo.write("configs/gfx200/back\\slash\nand newline.yaml", "a: 1\n")
    repo.hashman("update")
    listing = repo.hashman("list", cwd="configs").out.encode()
    assert repo.run("md5sum", "-c", "--strict", stdin=listing, cwd="configs").out.count(": OK") == 12


@pytest.fixture
def monorepo(repo):
    project = repo.path / "projects/compute"
    (project / "tools/config_management").mkdir(parents=True)
    archs = {arch: {"files": own["files"]} for arch, own in repo.recorded()["archs"].items()}
    (project / "tools/config_management" / HASHES).write_text(json.dumps({"archs": archs}, indent=2) + "\n")
    for delta in repo.path.glob("configs/*/config_delta"):
        shutil.rmtree(delta)
    shutil.move(repo.path / "configs", project / "analysis")
    repo.remove(HASHES)
    repo.write("projects/blas/logic/gfx200/compute.yaml", "other: 1\n")
    repo.write("projects/blas/logic/gfx300/tuning.yaml", "other: 2\n")
    repo.commit()
    return repo


@pytest.mark.parametrize("folder", ["", "projects/blas", "projects/compute/analysis/gfx100"])
def test_monorepo_without_deltas(monorepo, folder):
    assert "9 files match" in monorepo.hashman("check", cwd=folder).out
    monorepo.append("projects/compute/analysis/gfx100/memory.yaml")
    monorepo.hashman("update", cwd=folder)
    assert monorepo.git("diff", "--numstat", "--", f"*{HASHES}").split()[:2] == ["1", "1"]


def test_several_projects_are_named(monorepo):
    shutil.copytree(monorepo.path / "projects/compute", monorepo.path / "projects/copy")
    monorepo.hashman("check")  # a tracked project wins over an untracked copy
    monorepo.commit()
    message = monorepo.refused("check")
    assert "projects/compute/tools" in message and "projects/copy/tools" in message and "-C" in message
    assert "projects/copy/tools" in monorepo.hashman("check", "-C", "projects/copy").out


def test_outside_any_repository(repo):
    repo.remove(".git")
    repo.hashman("check")
    repo.append(COMPUTE)
    assert repo.paste(repo.hashman("check", code=1).out) == "hashman update"
    repo.hashman("check")
    assert "needs git" in repo.refused("check", "--staged")


def test_no_project(empty):
    assert "hashman init" in empty.refused("check")


def test_no_architecture(repo):
    assert "no architecture found" in repo.refused("check", "--archs", "sm_*")
    assert "no architecture found" in repo.refused("update", "--configs", "nowhere")


@pytest.mark.parametrize("command", ["check", "update"])
def test_two_deltas(repo, command):
    repo.write("configs/gfx100/config_delta/gfx200_diff.yaml", "a: 1\n")
    assert "gfx100 has two deltas" in repo.refused(command)


def test_rev_uses_that_commits_settings(repo):
    repo.write("hashman.toml", SETTINGS + 'archs = "gfx3*"\n')
    repo.commit(update=True)
    assert "3 files" in repo.hashman("check").out
    assert "11 files" in repo.hashman("check", "--rev", "HEAD~1").out
    assert 'no commit "nope"' in repo.refused("check", "--rev", "nope")


def test_unmerged_config_cannot_be_checked_staged(repo):
    repo.branch("side")
    repo.append(COMPUTE, "a: 1\n")
    repo.commit()
    repo.switch("main")
    repo.append(COMPUTE, "a: 2\n")
    repo.commit()
    repo.git("merge", "side", code=1)
    assert "unmerged" in repo.refused("check", "--staged")
    assert repo.findings() == {COMPUTE: "modified"}


def test_check_writes_nothing(repo, tmp_path):
    repo.git("config", "core.splitIndex", "true")
    repo.git("config", "core.autocrlf", "true")
    repo.hook("check", "post-index-change", program="touch .git/ran #")
    repo.append(COMPUTE, "a: 1\r\n")
    repo.write("configs/gfx200/twin.yaml", repo.read(OTHER))
    scratch = Repo(tmp_path / "tmp")
    scratch.path.mkdir()
    before = repo.files(with_git=True)
    for source in SOURCES:
        repo.report(*source, env={"TMPDIR": str(scratch.path)})
    assert repo.files(with_git=True) == before
    assert list(scratch.path.iterdir()) == []


def test_an_untracked_copy_never_stands_in_for_tracked_configs(repo):
    shutil.copytree(repo.path / "configs", repo.path / "backup")
    repo.git("rm", "-r", "configs/gfx100", "configs/gfx200")
    assert repo.report()["removed_archs"] == ["gfx100", "gfx200"]
    repo.remove("configs")  # now it is a move
    repo.hashman("check")
