import sys

from support import HASHMAN, on_terminal


def test_progress_only_for_slow_work_on_a_terminal(repo):
    code = "import hashman._util.progress as p, hashman.__main__ as m; p._PATIENCE = 0; m._main()"
    assert b"Hashing" in on_terminal(repo, sys.executable, "-c", code, "check")
    assert b"Hashing" not in on_terminal(repo, sys.executable, "-c", code, "hook", "check", "-C", ".")
    assert "Hashing" not in repo.run(sys.executable, "-c", code, "check").text
    assert b"Hashing" not in on_terminal(repo, HASHMAN, "check")
