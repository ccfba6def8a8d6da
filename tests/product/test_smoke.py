"""The main job from end to end, on any system. It takes no helper of the other tests, which need POSIX."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[2] / "fixtures"
COMPUTE = "configs/gfx200/compute.yaml"
HOOK = {
    "id": "hashman-check",
    "name": "hashman",
    "entry": "hashman hook check",
    "language": "system",
    "always_run": True,
    "pass_filenames": False,
}


def run(command, code=0):
    program, *args = command.split()
    done = subprocess.run([shutil.which(program), *args], capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == code, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def edit(path, old, new):
    data = Path(path).read_bytes()
    assert old.encode() in data
    Path(path).write_bytes(data.replace(old.encode(), new.encode()))


def commit():
    run("git add --all")
    run("git commit --message change")


def record_on(branch, old, new):
    run(f"git switch --create {branch} main")
    edit(COMPUTE, old, new)
    run("hashman update")
    commit()


@pytest.fixture(autouse=True)
def _in_a_new_repository(tmp_path, monkeypatch):
    (tmp_path / "config").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    (tmp_path / "repo").mkdir()
    monkeypatch.chdir(tmp_path / "repo")
    run("git init --initial-branch main")


def test_hand_written_configs():
    if tuple(map(int, run("git version").split()[2].split(".")[:2])) < (2, 38):
        pytest.skip("needs git 2.38")
    shutil.copytree(FIXTURES / "configs", "configs")
    assert "gfx200" in run("hashman init configs")
    commit()

    record_on("title", "title: Compute", "title: Shaders")
    record_on("unit", "unit: count", "unit: instructions")
    run("git switch main")
    Path(".pre-commit-config.yaml").write_text(json.dumps({"repos": [{"repo": "local", "hooks": [HOOK]}]}))
    run("git add --all")
    run("pre-commit install")
    edit(COMPUTE, "peak: 64", "peak: 128")
    assert "compute.yaml" in run("git commit --all --message stale", code=1)
    assert "- peak: 64\n+ peak: 128" in run("hashman diff")
    run("hashman update")
    commit()

    run("git switch title")
    assert "Merged main" in run("hashman fix --base main")
    run("hashman check --rev HEAD")

    run("git switch unit")
    run("hashman merge-driver --install")
    run("git merge --no-edit title")
    run("hashman check --rev HEAD")
    assert all(word in Path(COMPUTE).read_text() for word in ("Shaders", "instructions", "128"))


def test_generated_configs():
    shutil.copytree(FIXTURES / "generated", ".", dirs_exist_ok=True)
    commit()
    edit("chips/gfx200.json", '"lanes": 64', '"lanes": 128')
    assert "hashman generate" in run("hashman check", code=1)
    run("hashman generate")
    commit()
    run("hashman check --rev HEAD")
    assert "128" in Path("configs/gfx200/shaders.yaml").read_text()
