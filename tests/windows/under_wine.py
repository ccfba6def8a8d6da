"""hashman.exe on Windows' CPython, outside a repository. `make test-wine` runs this file by name."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hashman._util import shell

from support import COMPUTE, HASHES, ROOT, Repo

WORK = Path(os.environ["HASHMAN_WINE"])
SCRIPTS = WORK / "venv/Scripts"
EXE, PYTHON = SCRIPTS / "hashman.exe", SCRIPTS / "python.exe"
POWERSHELL = WORK / "powershell/bin/pwsh"
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"
SHARED_WORDS = ["C:/a b/c", "it's", "a&b", "(x)", "a^b", "a,b;c=d", "@a", "gfx*", "-a.b", "{a}", "#a", "~"]
POWERSHELL_WORDS = ["$HOME", "%PATH%", "a`b", "a!b!", "\u201cq\u201d", "##[a]", "a\tb", "\U000e0001"]


class Folder(Repo):
    def hashman(self, *args, **options):
        return self.run("wine", EXE, *args, **options)

    def python(self, code, *args, **options):
        return self.run("wine", PYTHON, "-c", code, *args, **options).out.strip()

    def cmd(self, line, **options):
        self.write("pasted.bat", f"@{line}\r\n")
        return self.run("wine", "cmd", "/c", "pasted.bat", **options)


def advice(text):
    return re.search(r"^Record them: +(.*)$", text, re.MULTILINE)[1]


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "fixtures", tmp_path / "my project", ignore=shutil.ignore_patterns("generated"))
    return Folder(tmp_path / "my project")


@pytest.fixture
def on_drive_p(project):
    """The folder above the project is P:, and the result is a folder on C:."""
    drive = WORK / "prefix/dosdevices/p:"
    drive.unlink(missing_ok=True)
    drive.symlink_to(project.path.parent)
    yield Folder(WORK / "prefix/drive_c")
    drive.unlink()


@pytest.mark.parametrize("env", [{}, {"WINEPATH": f"Z:{SCRIPTS}".replace("/", "\\")}], ids=["off", "on"])
def test_drift_is_mended_from_cmd_with_hashman_on_or_off_the_path(project, env):
    project.append(COMPUTE)
    command = advice(project.hashman("check", code=1, env=env).out)
    assert command == ("hashman update" if env else f"Z:{EXE} update")
    project.cmd(command, env=env)
    project.hashman("check")


def test_both_systems_write_the_same_bytes(project):
    project.write("configs/gfx200/größe.yaml", "a: 1\r\nb: 2\n")
    before = project.read(HASHES)
    Repo(project.path).hashman("update")
    from_linux = project.read(HASHES)
    project.write(HASHES, before)
    project.hashman("update", r".\configs\gfx200\größe.yaml")
    assert project.read(HASHES) == from_linux != before
    assert project.hashman("list").out == Repo(project.path).hashman("list").out


def test_init(tmp_path):
    folder = Folder(tmp_path)
    folder.write("src/configs/gfx1/a.yaml", "a: 1\n")
    folder.hashman("init", r"src\configs")
    assert b'configs = "src/configs"\n' in folder.read("hashman.toml")
    folder.hashman("check")


def test_a_project_on_another_drive(project, on_drive_p):
    project.append(COMPUTE)
    report = on_drive_p.hashman("check", "-C", r"P:\my project", code=1).out
    assert f"P:/my project/{COMPUTE}" in report
    on_drive_p.cmd(advice(report))
    project.hashman("check")


@pytest.mark.parametrize("flag", ["--configs", "--hashes"])
def test_a_flag_that_leads_to_another_drive(on_drive_p, flag):
    assert "on another drive" in on_drive_p.hashman("check", flag, r"P:\my project\configs", code=2).err


@pytest.mark.parametrize("flag", ["-C", "--configs", "--hashes"])
def test_a_drive_that_does_not_exist(project, flag):
    assert "drive" in project.refused("update", flag, r"Q:\a\b")


@pytest.mark.parametrize("path", ["C:/configs", "C:configs", "/configs", "//server/share/configs"])
def test_settings_hold_no_absolute_path(project, path):
    project.write("hashman.toml", f'configs = "{path}"\n')
    assert "is absolute" in project.refused("check")


@pytest.mark.parametrize(("word", "code"), [("list", 0), ("check", 1), ("--help", 0), ("--version", 0)])
def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(project, word, code):
    project.append(COMPUTE)
    parent = """if True:
        import os, subprocess, sys
        read, write = os.pipe()
        os.close(read)
        done = subprocess.run(sys.argv[1:], stdout=write, stderr=subprocess.PIPE)
        print(done.returncode, done.stderr)
    """
    assert project.python(parent, f"Z:{EXE}", word) == f"{code} b''"


def test_a_hashes_file_that_is_open_elsewhere_is_kept(project):
    project.append(COMPUTE)
    before = project.files()
    parent = f"import subprocess, sys; held = open('{HASHES}'); print(subprocess.call(sys.argv[1:]))"
    assert project.python(parent, f"Z:{EXE}", "update") == "2"
    assert project.files() == before


def test_the_parents_of_a_merge(project):
    code = """if True:
        from types import SimpleNamespace
        from hashman._git.in_progress import merged_parents
        print(*merged_parents(SimpleNamespace(git_dir=".")))
    """
    assert project.python(code, env={f"GITHEAD_{'a1' * 20}": "topic"}) == "a1" * 20


def test_the_folder_that_pip_installed_from(project):
    code = "import sys, hashman._features.init.own_origin as o; print(*map(o._folder_of, sys.argv[1:]))"
    assert project.python(code, "file:///C:/a%20b", "file://server/share/r") == "C:/a b //server/share/r"


def test_quoting_in_cmd(project, monkeypatch):
    monkeypatch.setattr(shell, "ON_WINDOWS", True)
    line = shell.spell([f"Z:{PYTHON}", "-c", ECHO, *SHARED_WORDS])
    assert json.loads(project.cmd(line).out) == SHARED_WORDS


@pytest.mark.skipif(not POWERSHELL.exists(), reason="needs PowerShell")
@pytest.mark.parametrize("program", ["python", "my python"])
@pytest.mark.parametrize("words", [SHARED_WORDS, POWERSHELL_WORDS], ids=["shared", "own"])
def test_quoting_in_powershell_for_linux(tmp_path, monkeypatch, program, words):
    monkeypatch.setattr(shell, "ON_WINDOWS", True)
    (tmp_path / program).symlink_to(os.path.realpath(sys.executable))
    line = shell.spell([str(tmp_path / program), "-c", ECHO, *words])
    script = f"$PSNativeCommandArgumentPassing = 'Legacy'; {line}"  # as in Windows PowerShell 5
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    env = os.environ | quiet | {"DOTNET_ROOT": str(WORK / "powershell/lib/dotnet")}
    out = subprocess.check_output([POWERSHELL, "-NoProfile", "-Command", script], cwd=tmp_path, env=env)
    assert json.loads(out) == words


def test_a_pipe_gets_utf8(project):
    project.write("configs/gfx200/größe.yaml", "a: 1\n")
    assert "file=configs/gfx200/größe.yaml," in project.hashman("check", "--format", "github", code=1).out


def test_a_git_in_the_current_folder_never_runs(project):
    shutil.copy(EXE, project.path / "git.exe")  # it would refuse git's arguments
    project.hashman("check")
