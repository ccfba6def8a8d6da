import os
import resource
import subprocess
import sys

import pytest

from support import COMPUTE, HASHES, HASHMAN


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


@pytest.mark.slow
def test_six_updates_at_once(repo):
    names = [f"configs/gfx{arch}00/{name}.yaml" for arch in (1, 2, 3) for name in ("compute", "memory")]
    for name in names:
        repo.append(name, "".join(f"key{number}: 1\n" for number in range(20_000)))  # keeps each one busy
    running = [subprocess.Popen([HASHMAN, "update", name], cwd=repo.path) for name in names]
    assert [each.wait() for each in running] == [0] * 6
    repo.hashman("check")


@pytest.mark.no_settings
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
