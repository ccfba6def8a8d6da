"""Trees that are large enough to be hashed on several cores."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

import hashman
from hashman._util import cores

from support import HASHES, SOURCES, md5

pytestmark = pytest.mark.skipif(cores._core_count() < 2 or sys.platform != "linux", reason="needs two cores")

SHAPES = {"threads": (6, 8_000_000), "processes": (240, 200_000)}  # the number of files, and their size
# Each worker fails in the way that its argument names. The parent prints the sizes of the files.
TROUBLE = """
import os, signal, sys, time
from hashman._util import cores

PARENT = os.getpid()

def size(path):
    if os.getpid() != PARENT:
        os.write(2, b"working\\n")
        os.kill(os.getpid(), signal.SIGKILL) if sys.argv[1] == "dies" else time.sleep(0.005)
    return os.path.getsize(path)

cores.allow_forking()
print(sum(cores.hash_files(size, sys.argv[2:] * 1000)))
"""


@pytest.mark.matrix
@pytest.mark.parametrize("shape", ["processes", "threads"])
def test_several_cores_give_the_same_verdicts(repo, shape):
    count, size = SHAPES[shape]
    names = [f"configs/gfx300/{number:03} é.yaml" for number in range(count)]
    for name in names:
        repo.write(name, f"# {name}".ljust(size, "-"))
    repo.git("config", "core.compression", "0")
    repo.git("add", "-A")
    repo.hashman("update", "--no-validate")
    repo.commit()
    recorded = repo.recorded()["archs"]["gfx300"]["files"]
    assert [recorded[os.path.basename(name)] for name in names] == [md5(repo.read(name)) for name in names]

    repo.append(names[0])
    repo.remove(names[-1])
    on_disk = {names[0]: "modified", names[-1]: "removed"}
    for source in SOURCES:
        assert repo.findings(*source) == ({} if source in (["--staged"], ["--rev", "HEAD"]) else on_disk)
    assert {each.path for each in hashman.check(repo.path).findings} == set(on_disk)
    assert HASHES not in repo.git("status", "--short")


def start_trouble(tmp_path, trouble):
    (tmp_path / "file").write_bytes(bytes(100_000))
    command = [sys.executable, "-c", TROUBLE, trouble, tmp_path / "file"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)


def test_a_killed_worker_changes_no_result(tmp_path):
    out, err = start_trouble(tmp_path, "dies").communicate(timeout=60)
    assert b"working" in err
    assert int(out) == 1000 * 100_000


def test_no_worker_outlives_a_killed_parent(tmp_path):
    parent = start_trouble(tmp_path, "is slow")
    try:
        assert parent.stderr.readline() == b"working\n"
        parent.kill()
        out, _ = parent.communicate(timeout=60)  # a worker that lived on would keep the pipes open
        assert out == b""
    finally:
        with suppress(ProcessLookupError):
            os.killpg(parent.pid, signal.SIGKILL)


def test_a_small_tree_starts_no_pool(repo):
    imported = repo.hashman("check", env={"PYTHONPROFILEIMPORTTIME": "1"}, new_process=True).err
    assert "hashman._util.cores" in imported
    assert "concurrent" not in imported
