"""The hashes file is always whole, and a check that could not read everything never exits 0."""

import os
import resource
import shutil
import subprocess
import sys

import pytest
from support import COMPUTE, HASHES, HASHMAN, SOURCES, needs_git


def as_user(repo, *args, code):
    """Run hashman so that permissions bind, even for root."""
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.getuid() == 0)
    if drop and not (shutil.which("setpriv") and repo.run(*drop, "true", code=None).code == 0):
        pytest.skip("root cannot give up its privileges here")
    return repo.run(*drop, HASHMAN, *args, code=code)


@pytest.mark.parametrize("moment", ["chmod", "fsync", "replace"])
def test_update_killed_part_way(repo, moment):
    old, names = repo.read(HASHES), set(os.listdir(repo.path))
    repo.append(COMPUTE)
    code = f"import os, hashman; os.{moment} = lambda *_: os.kill(os.getpid(), 9)"
    code += "; hashman.update(source='no-git')"
    repo.run(sys.executable, "-c", code, code=-9)
    assert repo.read(HASHES) == old
    repo.hashman("update")
    assert repo.report()["ok"] and set(os.listdir(repo.path)) == names


@pytest.mark.parametrize("source", [[], ["--staged"], ["--no-git"]], ids=str)
def test_a_write_that_fails_half_way(repo, source):
    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    assert "File too large" in repo.refused("update", *source, preexec_fn=full_disk)


def test_output_that_cannot_be_written(repo):
    assert "No space left" in repo.run("sh", "-c", f"'{HASHMAN}' check > /dev/full", code=2).err


def test_a_read_only_folder(repo):
    old = repo.read(HASHES)
    repo.append(COMPUTE)
    repo.run("chmod", "-R", "a-w", ".")
    try:
        assert "Permission denied" in as_user(repo, "update", code=2).err
        as_user(repo, "check", code=1)
    finally:
        repo.run("chmod", "-R", "u+w", ".")
    assert repo.read(HASHES) == old


@pytest.mark.parametrize("source", [[], ["--tracked"], ["--no-git"]], ids=str)
@pytest.mark.parametrize("path", [COMPUTE, "configs/gfx200", "configs", HASHES])
def test_something_unreadable(repo, source, path):
    repo.append(COMPUTE)
    repo.hashman("update")
    old = repo.read(HASHES)
    (repo.path / path).chmod(0)
    try:
        for command in ("check", "update"):
            assert "Permission denied" in as_user(repo, command, *source, code=2).err
    finally:
        (repo.path / path).chmod(0o755)
    assert repo.read(HASHES) == old


def test_six_updates_at_once(repo):
    names = [f"configs/gfx{arch}00/{name}.yaml" for arch in (1, 2, 3) for name in ("compute", "memory")]
    for name in names:
        repo.append(name, "".join(f"key{number}: 1\n" for number in range(20_000)))  # keeps each one busy
    running = [subprocess.Popen([HASHMAN, "update", name], cwd=repo.path) for name in names]
    assert [each.wait() for each in running] == [0] * 6
    repo.hashman("check")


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


def test_a_clean_filter_that_fails(repo):
    repo.git("config", "filter.bad.clean", "false")
    repo.git("config", "filter.bad.required", "true")
    repo.write(".gitattributes", "*.yaml filter=bad\n")
    repo.append(COMPUTE)
    assert "git failed" in repo.refused("check")


@needs_git(2, 37)
@pytest.mark.parametrize("source", SOURCES[:-1], ids=str)
def test_a_safe_directory_refusal(repo, source):
    assert "safe.directory" in repo.refused("check", *source, env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
