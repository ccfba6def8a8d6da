import os
import subprocess

import pytest

from support import COMPUTE, HASHMAN, on_terminal


@pytest.mark.parametrize(("args", "code"), [(["list"], 0), (["check"], 1), (["--help"], 0)], ids=str)
def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(repo, args, code):
    repo.append(COMPUTE)
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([HASHMAN, *args], cwd=repo.path, stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert (done.returncode, done.stderr) == (code, b"")


@pytest.mark.parametrize("command", ["check", "update", "diff", "explain", "init"])
@pytest.mark.matrix
def test_a_locale_that_is_not_utf8(repo, command):
    repo.write("configs/gfx200/größe.yaml", "→: 1\n")
    repo.commit(update=True)
    repo.write("configs/gfx200/größe.yaml", "→: 2\n")
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert repo.hashman(command, env=env, code=int(command == "check")).out.isascii()
    assert "größe.yaml" in repo.recorded()["archs"]["gfx200"]["files"]


def test_colour_only_on_a_terminal(repo):
    repo.append(COMPUTE)
    assert b"\x1b[33mmodified" in on_terminal(repo, HASHMAN, "check")
    assert b"\x1b" not in on_terminal(repo, HASHMAN, "check", NO_COLOR="1")


@pytest.mark.parametrize("command", ["check", "diff", "explain"])
def test_force_color_colours_a_pipe(repo, command):
    repo.append(COMPUTE, "added: 1\n")

    def is_coloured(**env):
        return "\x1b" in repo.hashman(command, env=env, code=int(command == "check")).out

    assert is_coloured(FORCE_COLOR="1", TERM="dumb")
    assert not is_coloured(FORCE_COLOR="1", NO_COLOR="1")
    assert not is_coloured(FORCE_COLOR="0")


@pytest.mark.parametrize(
    "line", ["list", "check --format json", "diff --format json", "diff --format markdown"]
)
def test_force_color_leaves_output_for_programs_alone(repo, line):
    repo.append(COMPUTE, "added: 1\n")
    out = repo.hashman(*line.split(), env={"FORCE_COLOR": "1"}, code=None).out
    assert out and "\x1b" not in out


def test_output_that_cannot_be_written(repo):
    assert "No space left" in repo.run("sh", "-c", f"'{HASHMAN}' check > /dev/full", code=2).err
