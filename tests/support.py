"""Real repositories, and the programs that users run in them."""

import contextlib
import hashlib
import json
import os
import pty
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
import yaml

from hashman._cli import main

from forking import SECONDS, can_fork, run_forked

ROOT = Path(__file__).parent.parent
INSTALLED = str(Path(sys.executable).with_name("hashman"))
HASHMAN = os.environ.get("HASHMAN_TEST_PROGRAM") or INSTALLED
HASHES = ".config_hashes.json"
COMPUTE = "configs/gfx200/compute.yaml"
MEMORY = "configs/gfx200/memory.yaml"
OTHER = "configs/gfx300/summary.yaml"
DELTA = "configs/gfx100/config_delta/gfx300_diff.yaml"
# In fixtures/generated
CHIP, TEMPLATE, OUTPUT = "chips/gfx200.json", "templates/cache.yaml", "configs/gfx200/cache.yaml"
SETTINGS = f'configs = "configs"\nhashes = "{HASHES}"\n'
SOURCES = [[], ["--tracked"], ["--staged"], ["--rev", "HEAD"], ["--no-git"]]
NO_HASHMAN = {"PATH": os.pathsep.join([os.path.dirname(shutil.which("git")), os.defpath])}
GIT = tuple(map(int, re.findall(r"\d+", subprocess.check_output(["git", "version"], text=True))[:2]))


def needs_git(*version):
    return pytest.mark.skipif(version > GIT, reason=f"needs git {version}")


def md5(data):
    return hashlib.md5(data, usedforsecurity=False).hexdigest()


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    def run(self, *args, code=0, cwd="", env=None, stdin=b"", new_process=False, **more):
        """`code` is the exit code to insist on; None takes any. hashman is forked, unless `new_process`."""
        args, env = list(map(str, args)), env or {}
        if args[0] == "hashman" and "PATH" not in env:
            args[0] = INSTALLED
        if args[0] == INSTALLED and not new_process and not more and can_fork(env):
            done = run_forked(args, self.path / cwd, env, stdin)
        else:
            done = subprocess.run(
                args,
                cwd=self.path / cwd,
                env=os.environ | env,
                input=stdin,
                capture_output=True,
                timeout=SECONDS,
                **more,
            )
        out, err = os.fsdecode(done.stdout), os.fsdecode(done.stderr)
        assert code is None or done.returncode == code, f"{args} exited {done.returncode}\n{out}{err}"
        assert "Traceback" not in err, err
        return SimpleNamespace(code=done.returncode, out=out, err=err, text=out + err)

    def git(self, *args, **options):
        return self.run("git", *args, **options).text.strip()

    def hashman(self, *args, **options):
        return self.run(HASHMAN, *args, **options)

    def refused(self, *args, **options):
        """The message of a refusal, which must be a cause and a remedy, and change no file."""
        before = self.files()
        done = self.hashman(*args, code=2, **options)
        assert len(re.findall(r"^\S", done.err, re.MULTILINE)) == 2, done.err  # choices are indented
        assert self.files() == before
        return done.err

    def report(self, *args, **options):
        done = self.hashman("check", "--format", "json", *args, code=None, **options)
        assert done.code in (0, 1), done.text
        report = json.loads(done.out)
        assert report["ok"] == (done.code == 0)
        return report

    def findings(self, *args, **options):
        found = self.report(*args, **options)["findings"]
        return {each["path"]: "inherited" if each["inherited"] else each["kind"] for each in found}

    def read(self, name):
        return (self.path / name).read_bytes()

    def write(self, name, data):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())

    def append(self, name, text="# edited\n"):
        self.write(name, self.read(name) + text.encode())

    def replace(self, name, old, new):
        assert old.encode() in self.read(name)
        self.write(name, self.read(name).replace(old.encode(), new.encode()))

    def remove(self, name):
        path = self.path / name
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def link(self, name, target):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).symlink_to(target)

    def files(self, with_git=False):
        paths = (path for path in self.path.rglob("*") if with_git or ".git" not in path.parts)
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths if path.is_file()}

    def recorded(self):
        return json.loads(self.read(HASHES))

    def commit(self, message="change", update=False):
        """Commit everything, past any hook."""
        if update:
            self.hashman("update")
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def branch(self, name, start="HEAD"):
        self.git("checkout", "-q", "-b", name, start)

    def switch(self, name):
        self.git("checkout", "-q", name)

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), self.path.parent / name)
        return Repo(self.path.parent / name)

    def script(self, name, text):
        self.write(name, f"#!/bin/sh\n{text}\n")
        (self.path / name).chmod(0o755)

    def hook(self, command="check", stage="pre-commit", program=HASHMAN):
        self.script(f".git/hooks/{stage}", f'exec {program} hook {command} "$@"')

    def managed_hooks(self, *ids, manager="pre-commit", before=(), args=()):
        """Install the published hook definitions, run by the hashman under test."""
        published = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
        hooks = [each | {"language": "system", "args": list(args)} for each in published if each["id"] in ids]
        config = {
            "default_install_hook_types": ["pre-commit", "pre-merge-commit", "pre-push"],
            "repos": [{"repo": "local", "hooks": [*before, *hooks]}],
        }
        self.write(".pre-commit-config.yaml", json.dumps(config))
        self.commit("Add hooks")
        self.run(manager, "install")

    def paste(self, text, anywhere=False, cwd=""):
        """Run the advice in a message. `anywhere`: if it has full paths, in / with hashman off the PATH."""
        command = re.search(r"^ *(?:Record them|Stage the hashes|Regenerate): +(.*)$", text, re.MULTILINE)
        assert command, text
        anywhere = anywhere and re.search(r" -C ['\"]?/", command[1])
        place = {"cwd": "/", "env": NO_HASHMAN} if anywhere else {"cwd": cwd}
        self.run("sh", "-c", command[1], **place)
        return command[1]


def make_repo(path, *init, project=""):
    shutil.copytree(ROOT / "fixtures" / project, path, ignore=shutil.ignore_patterns("generated"))
    made = Repo(path)
    made.git("init", "-q", *init)
    made.write("README.md", "A project.\n")
    made.commit("Add the configs")
    return made


def with_local_hooks(snippet, *other_hooks):
    """A pre-commit config, with its hooks run by the hashman under test."""
    published = {each["id"]: each for each in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
    config = yaml.safe_load(snippet)
    hooks = [published[hook["id"]] | hook | {"language": "system"} for hook in config["repos"][0]["hooks"]]
    return json.dumps(config | {"repos": [{"repo": "local", "hooks": [*other_hooks, *hooks]}]})


def commands():
    """Every command, as the words that name it and click's object."""
    found = [((), main)]
    for words, command in found:
        if isinstance(command, click.Group):
            context = click.Context(command)
            names = command.list_commands(context)
            found += [((*words, name), command.get_command(context, name)) for name in names]
    return found


def on_terminal(repo, *args, typed=b"", **env):
    near, far = pty.openpty()
    os.write(near, typed)
    subprocess.run(
        args, cwd=repo.path, stdin=far, stdout=far, stderr=far, env=os.environ | {"TERM": "xterm"} | env
    )
    os.close(far)
    output = b""
    with open(near, "rb", buffering=0) as file, contextlib.suppress(OSError):
        while chunk := file.read(4096):
            output += chunk
    return output


def failing_report(repo, form, **options):
    return repo.hashman("check", "--base", "HEAD", "--format", form, code=1, **options)


def record(repo, name, text="# edited\n"):
    repo.append(name, text)
    repo.hashman("update", name)
    return repo.commit()


def stale_everywhere(repo, *paths, sources=SOURCES):
    """These paths are stale from every source; after an update and a commit, from none."""
    repo.commit()
    for source in sources:
        assert set(repo.findings(*source)) == set(paths), source
    repo.commit(update=True)
    for source in sources:
        repo.hashman("check", *source)


needs_ssh_keygen = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")


def signing_settings(repo, email="test@example.invalid"):
    """git's settings that sign with a new key, which lies beside the repository, and that trust it."""
    key = repo.path.parent / "key"
    repo.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    repo.write("../signers", f"{email} {key.with_suffix('.pub').read_text()}")
    return {
        "commit.gpgsign": "true",
        "gpg.format": "ssh",
        "user.signingkey": str(key),
        "gpg.ssh.allowedSignersFile": str(key.with_name("signers")),
    }
