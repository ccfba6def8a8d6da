import os
import shutil

import pytest

from support import (
    COMPUTE,
    make_repo,
    stale_everywhere,
)


def test_git_missing(repo):
    assert "cannot run git" in repo.refused("check", env={"PATH": "/nowhere"})
    repo.hashman("check", "--no-git", env={"PATH": "/nowhere"})


@pytest.mark.parametrize("damaged", [".git/index", ".git/config", ".git/HEAD"])
def test_git_failing(repo, damaged):
    repo.write(damaged, "[damaged")
    for command in (["check"], ["update"], ["hook", "check"]):
        assert "git failed" in repo.refused(*command)


def test_a_missing_object(repo):
    oid = repo.git("rev-parse", f"HEAD:{COMPUTE}")
    repo.remove(f".git/objects/{oid[:2]}/{oid[2:]}")
    repo.remove(COMPUTE)
    assert oid in repo.refused("check", "--staged")


def test_sha256_object_ids(tmp_path):
    repo = make_repo(tmp_path / "repo", "--object-format=sha256")
    repo.hook()
    repo.append(COMPUTE)
    assert repo.findings() == {COMPUTE: "modified"}
    repo.git("commit", "-am", "change", code=1)
    stale_everywhere(repo, COMPUTE)


def test_no_commit_yet(repo):
    repo.remove(".git")
    repo.git("init")
    assert {each["kind"] for each in repo.report()["warnings"]} == {"untracked"}
    repo.append(COMPUTE)
    assert "not committed yet" in repo.hashman("explain").out
    assert "gfx100: new architecture" in repo.hashman("diff").out


def test_a_git_that_floods_standard_error(repo, tmp_path):
    repo.append(COMPUTE)
    repo.hashman("update")
    repo.append(COMPUTE)
    repo.commit()  # so explain walks history, and reads blobs
    noisy = tmp_path / "bin" / "git"
    noisy.parent.mkdir()
    noisy.write_text(f'#!/bin/sh\nyes Welcome | head -c 200000 >&2\nexec "{shutil.which("git")}" "$@"\n')
    noisy.chmod(0o755)
    env = {"PATH": f"{noisy.parent}{os.pathsep}{os.environ['PATH']}"}
    assert repo.hashman("explain", env=env).out == repo.hashman("explain").out
    repo.write(".git/index", "damaged")
    message = repo.refused("check", env=env)
    assert "index" in message
    assert len(message) < 1000


def test_a_replaced_commit_is_judged_as_it_is_pushed(repo):
    clone = repo.clone("clone")
    clone.git("config", "core.useReplaceRefs", "true")
    clone.hook("push", stage="pre-push")
    clone.append(COMPUTE)
    stale = clone.commit()
    clone.hashman("update")
    clone.git("commit", "-a", "--amend", "--no-edit")
    clone.git("replace", stale, "HEAD")
    assert clone.findings("--rev", stale) == {COMPUTE: "modified"}
    assert COMPUTE in clone.git("push", "origin", f"{stale}:refs/heads/new", code=1)


@pytest.mark.parametrize("entry", [".", ""])
def test_a_git_in_the_current_folder_never_runs(repo, entry):
    repo.write("git", "#!/bin/sh\n: > ran\n")
    (repo.path / "git").chmod(0o755)
    repo.hashman("check", env={"PATH": f"{entry}{os.pathsep}{os.environ['PATH']}"})
    assert not (repo.path / "ran").exists()
