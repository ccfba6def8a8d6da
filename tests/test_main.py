import os
import signal
import subprocess
import sys

import pytest

from support import COMPUTE, HASHMAN


def test_version_and_module(repo):
    assert repo.hashman("--version").out.startswith("hashman 0.")
    assert "11 files match" in repo.run(sys.executable, "-m", "hashman", "check").out


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interrupt_is_quiet_and_leaves_nothing(repo, tmp_path, number, code):
    (tmp_path / "tmp").mkdir()
    os.mkfifo(tmp_path / "busy")
    repo.git("config", "filter.slow.clean", f"echo > '{tmp_path}/busy'; sleep 30")
    repo.write(".gitattributes", "*.yaml filter=slow\n")
    repo.append(COMPUTE)
    with subprocess.Popen(
        [HASHMAN, "check"],
        cwd=repo.path,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        (tmp_path / "busy").read_bytes()
        os.killpg(process.pid, number)
        assert (process.stderr.read().strip(), process.wait()) == (b"", code)
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_bug_exits_3(repo):
    code = "import hashman._verdict.check as c, hashman.__main__ as m; c.judge = None; exit(m._main())"
    done = subprocess.run([sys.executable, "-c", code, "check"], cwd=repo.path, capture_output=True)
    assert done.returncode == 3 and b"bug in hashman" in done.stderr
