"""A neighbour never answers for a project, and nobody is blamed for a project that they left alone."""

import shutil

import pytest

from committing import MANAGERS, commit, install
from support import COMPUTE, HASHES, OTHER, SETTINGS

pytestmark = pytest.mark.no_settings


def copy_project(repo, folder):
    shutil.copytree(repo.path / "configs", repo.path / folder / "configs")
    shutil.copy(repo.path / HASHES, repo.path / folder)


def move_project(repo, folder, *more):
    (repo.path / folder).mkdir()
    repo.git("mv", "configs", HASHES, *more, folder)


def guarded_clone(repo, flags=""):
    repo.commit()
    work = repo.clone("remote.git", "--bare").clone("work")
    work.hook(f"check {flags}")
    work.hook(f"push {flags}", "pre-push")
    work.branch("topic")
    return work


def refused_everywhere(work, folder, cause):
    work.git("add", "-A")
    assert cause in commit(work, code=1)
    work.commit()
    assert cause in work.hashman("check", "-C", folder, "--base", "origin/main", code=2).err
    assert "hashman: error" in work.git("push", "origin", "topic", code=1)


def passes_everywhere(work, *flags):
    work.git("add", "-A")
    commit(work)
    work.git("push", "origin", "topic")
    return work.findings(*flags, "--base", "origin/main")


def test_a_mistyped_table_does_not_hand_over_to_the_root(repo):
    copy_project(repo, "b")
    repo.write("hashman.toml", SETTINGS)
    repo.write("b/pyproject.toml", f"[tool.hashman]\n{SETTINGS}")
    work = guarded_clone(repo, "-C b")
    work.replace("b/pyproject.toml", "hashman", "hasman")
    work.append(f"b/{COMPUTE}")
    refused_everywhere(work, "b", "b/pyproject.toml no longer has hashman's settings")


def test_deleting_a_whole_project_passes(repo):
    copy_project(repo, "b")
    repo.write("b/hashman.toml", SETTINGS)
    work = guarded_clone(repo, "-C b")
    work.git("rm", "-r", "b")
    commit(work)
    work.git("push", "origin", "topic")


@pytest.mark.parametrize("flags", ["", "-C new"])
@pytest.mark.parametrize("settings", [[], ["hashman.toml"]], ids=str)
@pytest.mark.matrix
def test_a_project_that_moves_keeps_its_inheritance(repo, settings, flags):
    repo.append(OTHER)
    for name in settings:
        repo.write(name, SETTINGS)
    work = guarded_clone(repo, flags)
    move_project(work, "new", *settings)
    assert passes_everywhere(work, *flags.split()) == {f"new/{OTHER}": "inherited"}


@pytest.mark.parametrize("hook", ["check", "update", "check -C configs"])
def test_a_branch_without_a_project(repo, hook):
    repo.git("checkout", "--orphan", "gh-pages")
    repo.git("rm", "-rf", ".")
    repo.hook(hook)
    for page in ("index.html", "data.yaml"):
        repo.write(page, "")
        repo.git("add", page)
        (said,) = commit(repo, "-q").splitlines()
        assert "has no project" in said


def test_a_branch_older_than_the_hashes_file(repo):
    repo.git("rm", HASHES)
    repo.commit()
    repo.hook()
    repo.append(COMPUTE)
    assert "has no project" in commit(repo, "-a")


def test_settings_that_somebody_else_broke(repo):
    repo.write("hashman.toml", SETTINGS + "archs = [\n")
    work = guarded_clone(repo)
    work.append("README.md")
    assert "hashman.toml" in commit(work, "-a")
    work.git("push", "origin", "topic")
    work.append(COMPUTE)
    assert "hashman: error: hashman.toml" in commit(work, "-a", code=1)


def test_breaking_the_settings_is_refused(repo):
    repo.hook()
    repo.write("hashman.toml", SETTINGS + "colour = 1\n")
    repo.git("add", "-A")
    assert 'unknown key "colour"' in commit(repo, code=1)


@pytest.mark.parametrize("manager", MANAGERS)
@pytest.mark.matrix
def test_a_commit_is_judged_by_the_staged_settings(repo, manager):
    repo.write("hashman.toml", SETTINGS)
    repo.commit()
    install(repo, manager)
    repo.append("hashman.toml", 'files = ["*.yaml", "*.yml"]\n')
    repo.write("configs/gfx200/a.yml", "a: 1\n")
    repo.git("add", "configs")
    commit(repo)
    repo.hashman("check", "--rev", "HEAD")


def test_settings_that_git_does_not_know_do_not_count(repo):
    repo.hook()
    repo.write("hashman.toml", SETTINGS + 'files = ["*.yaml", "*.yml"]\n')
    repo.write("configs/gfx200/a.yml", "a: 1\n")
    repo.hashman("update")
    repo.git("add", "configs", HASHES)
    assert "a.yml" in commit(repo, code=1)
    repo.git("add", "hashman.toml")
    commit(repo)
    repo.hashman("check", "--rev", "HEAD")


def test_settings_that_a_commit_deletes_do_not_count(repo):
    repo.write("hashman.toml", SETTINGS + 'archs = "gfx1*"\n')
    repo.commit(update=True)
    repo.git("rm", "--cached", "hashman.toml")
    assert COMPUTE in repo.findings("--staged")


@pytest.mark.parametrize("name", [HASHES, "hashman.toml"])
def test_a_link_that_is_checked_out_as_a_file(repo, name):
    repo.write("hashman.toml", SETTINGS)
    repo.commit()
    repo.git("mv", name, "real")
    repo.link(name, "real")
    repo.commit()
    clone = repo.clone("clone", "-c", "core.symlinks=false")
    clone.append(COMPUTE)
    text = clone.hashman("check", code=1).out
    assert name != HASHES or "core.symlinks is false" in text
    clone.paste(text)
    commit(clone, "-a")
    assert clone.git("show", f"HEAD:{name}") == "real"
    clone.hashman("check", "--rev", "HEAD")
