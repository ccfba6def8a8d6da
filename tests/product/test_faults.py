"""The hashes file is always whole, and a check that could not read everything never exits 0."""

import os
import shutil

import pytest

from support import COMPUTE, HASHES, HASHMAN


def as_user(repo, *args, code):
    """Run hashman so that permissions bind, even for root."""
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.getuid() == 0)
    if drop and not (shutil.which("setpriv") and repo.run(*drop, "true", code=None).code == 0):
        pytest.skip("root cannot give up its privileges here")
    return repo.run(*drop, HASHMAN, *args, code=code)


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
@pytest.mark.matrix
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
