"""The recipes of docs/hooks.md, and the snippets of the tutorial and of `init`."""

import re
import shutil

import pytest

from committing import commit, refused_then_mended
from support import COMPUTE, HASHES, ROOT, SETTINGS, with_local_hooks

HOOKS_PAGE = (ROOT / "docs/hooks.md").read_text()


def recipe(heading):
    return re.search(rf"### {heading}\n.*?```\w+\n(.*?)```", HOOKS_PAGE, re.DOTALL)[1]


@pytest.fixture
def work(repo):
    return repo.clone("remote.git", "--bare").clone("work")


def stale_topic(work):
    work.branch("topic")
    work.append(COMPUTE)
    work.commit()


def pre_push(work, script):
    work.write(".git/hooks/pre-push", script)
    (work.path / ".git/hooks/pre-push").chmod(0o755)


def test_lefthook(work):
    work.write("lefthook.yml", recipe("lefthook"))
    work.commit()
    work.run("lefthook", "install")
    work.git("rm", COMPUTE)
    refused_then_mended(work)
    work.git("push")
    work.branch("topic")
    work.append("configs/gfx100/compute.yaml")
    work.git("-c", "core.hooksPath=nowhere", "commit", "-am", "Stale")
    work.switch("main")
    assert "gfx100/compute.yaml" in work.git("push", "origin", "topic", code=1)


def test_lefthook_without_use_stdin_says_what_it_checked(work):
    work.write("lefthook.yml", recipe("lefthook").replace("use_stdin: true", "use_stdin: false"))
    work.commit()
    stale_topic(work)
    work.switch("main")
    work.run("lefthook", "install")
    assert "checked HEAD only" in work.git("push", "origin", "topic")


def test_a_hook_whose_input_another_command_has_read(work):
    pre_push(work, '#!/bin/sh\ncat > /dev/null\nexec hashman hook push "$@"\n')
    stale_topic(work)
    text = work.git("push", "origin", "topic", code=1)
    assert "checked HEAD only" in text and COMPUTE in text


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs Git LFS")
def test_a_hook_that_git_lfs_shares(work):
    pre_push(work, recipe("Git LFS"))
    stale_topic(work)
    work.switch("main")
    assert COMPUTE in work.git("push", "origin", "topic", code=1)
    work.commit()
    assert "HEAD only" not in work.git("push")


@pytest.mark.parametrize(
    ("manager", "install"),
    [
        ("pre-commit", ["install", "-c", "sub/.pre-commit-config.yaml"]),
        ("prek", ["install", "-C", "sub"]),
    ],
)
@pytest.mark.matrix
@pytest.mark.no_settings
def test_the_snippet_of_init_in_a_subfolder(work, manager, install):
    (work.path / "sub").mkdir()
    work.git("mv", "configs", HASHES, "sub")
    printed = work.hashman("init", cwd="sub").out
    snippet = re.search(r"^default_install.*?\n\n", printed, re.DOTALL | re.MULTILINE)[0]
    work.write("sub/.pre-commit-config.yaml", with_local_hooks(snippet))
    work.commit()
    work.run(manager, *install)
    work.append(f"sub/{COMPUTE}")
    refused_then_mended(work, "-a")
    work.git("push")
    work.append(f"sub/{COMPUTE}")
    work.commit()
    assert "is out of date" in work.git("push", code=1)


@pytest.mark.parametrize("manager", ["pre-commit", "prek"])
@pytest.mark.matrix
def test_the_tutorials_snippet_keeps_other_hooks_off_the_push(work, manager):
    snippet = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)[1]
    failing = {"id": "no", "name": "no", "language": "system", "entry": "false", "always_run": True}
    work.write(".pre-commit-config.yaml", with_local_hooks(snippet, failing))
    work.write("hashman.toml", SETTINGS)
    work.commit()
    work.run(manager, "install")
    commit(work, "--allow-empty", code=1)
    work.git("push")


@pytest.mark.install
@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_husky(work):
    work.write(".gitignore", "node_modules/\n")
    work.write("package.json", "{}")
    work.run("sh", "-ec", "npm install --no-audit --no-fund --no-package-lock husky && npx husky")
    work.run("sh", "-ec", recipe("husky"))
    work.commit()
    work.append(COMPUTE)
    refused_then_mended(work, "-a")
    stale_topic(work)
    work.switch("main")
    assert COMPUTE in work.git("push", "origin", "topic", code=1)
