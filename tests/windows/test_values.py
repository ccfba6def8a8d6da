"""Windows' paths, names and quoting as values, on any system."""

import ntpath
import os
import re
import shlex
import shutil
import sys
from types import SimpleNamespace

import pytest

from hashman._util import files, paths, shell

from support import COMPUTE, HASHES, HASHMAN, OTHER, failing_report

AS_ON_WINDOWS = "import hashman._util.shell as s, hashman.__main__ as m; s.ON_WINDOWS = True; exit(m._main())"


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(paths, "os", SimpleNamespace(path=ntpath, sep="\\"))
    monkeypatch.setattr(shell, "ON_WINDOWS", True)


@pytest.mark.parametrize(
    ("path", "way", "escapes"),
    [
        (r"c:\R\a\b", "a/b", False),
        (r"C:\r", "", False),
        (r"C:\other", "../other", True),
        (r"D:\r\a", "D:/r/a", True),
        (r"\\server\share\a", "//server/share/a", True),
    ],
)
def test_the_way_to_a_path(windows, path, way, escapes):
    assert paths.relative(path, r"C:\r") == way
    assert paths.escapes(way) == escapes


def test_anchored_paths(windows):
    assert all(map(paths.is_anchored, ["C:/a", "C:a", "/a", r"\a", "//server/share"]))
    assert not any(map(paths.is_anchored, ["a", "../a", "a/b"]))


def test_a_colon_is_no_drive_elsewhere():
    assert not paths.is_anchored("C:/a") and not paths.escapes("C:/a")


def test_a_links_target_has_slashes(windows, tmp_path):
    (tmp_path / "link").symlink_to(r"..\common\a.yaml")
    assert files.read_link(str(tmp_path / "link")) == b"../common/a.yaml"


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["git", "-C", "C:/a b", "add", "it's"], 'git -C "C:/a b" add "it\'s"'),
        (["git", "add", "$a%b%"], '& git add "`$a%b%"  # for PowerShell'),
        (
            ["C:/a b/hashman.exe", "update"],
            '& "C:/a b/hashman.exe" update  # for PowerShell; '
            "in cmd or Git Bash, drop the first character and this note",
        ),
    ],
)
def test_a_line_suits_every_shell_or_names_its_own(windows, words, line):
    assert shell.spell(words) == line


def test_bash_reads_the_shared_quoting(windows, empty):
    words = ["C:/a b", "it's", "a&b", "(x)", "a;b", "*", "{a,b}", "#a", "~", "<a>", "a|b"]
    line = r"printf '%s\n' " + " ".join(map(shell.spell_argument, words))
    assert empty.run("bash", "-c", line).out.splitlines() == words


def test_a_hooks_advice_is_one_command_a_line(repo):
    repo.write(
        ".git/hooks/pre-commit", f"#!/bin/sh\n{shlex.join([sys.executable, '-c', AS_ON_WINDOWS])} hook check"
    )
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    repo.path = repo.path.rename(repo.path.with_name("my repo"))
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    no_hashman = os.path.dirname(shutil.which("git"))  # so that the advice has full paths to quote
    report = repo.git("commit", "-m", "edit", code=1, env={"PATH": no_hashman})
    assert "&&" not in report and "'" not in report
    for line in re.findall(r"^(?:Record them|Then): +(.*)$", report, re.MULTILINE):
        repo.run("bash", "-c", line, cwd="..")
    repo.git("commit", "-m", "edit")


def test_other_advice_joins_no_commands(repo):
    assert re.search(
        r"files: +git add \S+\nThen: +git add", repo.run(sys.executable, "-c", AS_ON_WINDOWS, "init").out
    )
    repo.write(HASHES, "{")
    repo.git("add", HASHES)
    error = repo.run(sys.executable, "-c", AS_ON_WINDOWS, "check", "--staged", code=2).err
    assert "and then: git add" in error and "&&" not in error


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("a b", f'"configs/gfx200/a b.yaml" && git add {HASHES}'),
        ("$a", f"'configs/gfx200/$a.yaml' && git add {HASHES}  # for sh or Git Bash"),
    ],
)
def test_a_ci_log_is_for_any_machine(repo, name, ending):
    repo.append(OTHER)
    repo.commit()
    repo.write(f"configs/gfx200/{name}.yaml", "a: 1\n")
    repo.git("add", "-A")
    log = failing_report(repo, "github").text
    assert "In Windows PowerShell 5" in log
    assert repo.paste(log) == f"hashman update {ending}"
    repo.hashman("check", "--base", "HEAD")


def test_a_merge_inherits_drift_when_names_are_in_upper_case(repo):
    repo.branch("topic")
    repo.append(COMPUTE)
    repo.commit()
    repo.switch("main")
    repo.append("README.md")
    repo.commit()
    code = (
        "import os, sys; os.execve(sys.argv[1], sys.argv[1:], {k.upper(): v for k, v in os.environ.items()})"
    )
    repo.hook(stage="pre-merge-commit", program=shlex.join([sys.executable, "-c", code, HASHMAN]))
    repo.git("merge", "--no-edit", "topic")


def test_the_driver_starts_a_launcher_that_hides_its_ending(repo, tmp_path):
    launcher = tmp_path / "hashman.exe"
    launcher.touch()
    code = f"import sys, hashman.__main__ as m; sys.argv[0] = '{tmp_path}/hashman'; exit(m._main())"
    repo.run(sys.executable, "-c", code, "merge-driver", "--install")
    assert repo.git("config", "merge.hashman.driver").startswith(f"{launcher} merge-driver")
