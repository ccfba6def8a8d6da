import os
import shutil

import pytest

from support import (
    COMPUTE,
    OTHER,
    SOURCES,
    Repo,
    needs_git,
    stale_everywhere,
)


@needs_git(2, 37)
@pytest.mark.parametrize("source", SOURCES[:-1], ids=str)
def test_a_safe_directory_refusal(repo, source):
    assert "safe.directory" in repo.refused("check", *source, env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})


def test_bare(repo):
    repo.append(COMPUTE)
    repo.commit()
    bare = repo.clone("bare.git", "--bare")
    bare.hashman("check", "--rev", "HEAD~1")
    assert bare.findings("--rev", "main") == {COMPUTE: "modified"}
    assert "+ # edited" in bare.hashman("explain", "--rev", "main").out
    assert "+ # edited" in bare.hashman("diff", "HEAD~1", "HEAD").out
    assert "--rev" in bare.refused("check")


def test_a_project_in_a_submodule(repo, empty):
    empty.git("submodule", "add", repo.path.as_uri(), "vendor")
    inner = Repo(empty.path / "vendor")
    inner.append(COMPUTE)
    stale_everywhere(inner, COMPUTE)
    empty.hook("check -C vendor")
    empty.git("commit", "-am", "Add it")
    inner.append(COMPUTE)
    assert empty.findings("-C", "vendor") == {COMPUTE: "modified"}


@pytest.mark.parametrize("source", [[], ["--staged"], ["--rev", "HEAD"]], ids=str)
def test_another_repositorys_git_dir_does_not_follow_c(repo, source):
    """As when a hook of one repository checks another."""
    other = repo.clone("other")
    other.append(OTHER)
    other.commit()
    repo.append(COMPUTE)
    repo.commit()
    env = {"GIT_DIR": str(other.path / ".git"), "GIT_INDEX_FILE": str(other.path / ".git/index")}
    assert other.findings("-C", repo.path, *source, env=env) == {COMPUTE: "modified"}


def test_a_git_dir_kept_apart_from_its_working_tree(repo, tmp_path):
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    repo.append(OTHER)
    (repo.path / ".git").rename(tmp_path / "apart.git")
    env = {"GIT_DIR": str(tmp_path / "apart.git")}
    assert repo.findings("--staged", env=env) == {COMPUTE: "modified"}
    env["GIT_WORK_TREE"] = str(repo.path)
    assert repo.findings("--staged", env=env, cwd="configs") == {COMPUTE: "modified"}


def test_a_plain_folder_below_a_ceiling(repo, empty):
    shutil.copytree(repo.path, empty.path / "plain", ignore=shutil.ignore_patterns(".git"))
    plain = Repo(empty.path / "plain")
    env = {"GIT_CEILING_DIRECTORIES": os.pathsep.join(["relative", f"{empty.path}/"])}
    plain.hashman("check", env=env)
    plain.append(COMPUTE)
    assert plain.findings(env=env) == {COMPUTE: "modified"}


def test_a_ceiling_does_not_hide_the_folder_itself(repo):
    repo.write(".git/HEAD", "damaged")
    assert "git failed" in repo.refused("check", env={"GIT_CEILING_DIRECTORIES": str(repo.path)})
