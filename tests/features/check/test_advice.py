import os
import re
import shutil
from importlib.metadata import version

import pytest

from committing import MANAGERS, commit, install
from support import COMPUTE, HASHES, HASHMAN, MEMORY, NO_HASHMAN, OTHER, SOURCES


@pytest.mark.parametrize(
    "flags",
    [*SOURCES, ["-C", "configs"], ["--configs", "configs", "--hashes", HASHES, "--archs", "g*"]],
    ids=str,
)
@pytest.mark.matrix
def test_advice_mends_the_failure(repo, flags):
    repo.append(COMPUTE)
    repo.commit()
    text = repo.hashman("check", *flags, code=1).out
    repo.paste(text)
    if "--rev" in flags:
        assert "Then commit that." in text and "switch" not in text
        repo.git("commit", "-m", "Record")
    repo.hashman("check", *flags)


def test_advice_is_git_add_alone_when_the_hashes_are_only_unstaged(repo):
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    repo.hashman("update")
    repo.write(".git/info/exclude", HASHES)
    assert repo.paste(repo.hashman("check", "--staged", code=1).out) == f"git add -f {HASHES}"
    repo.hashman("check", "--staged")


def test_advice_leaves_other_peoples_drift_alone(repo):
    repo.append(OTHER, "broken: [")
    repo.commit()
    repo.hook()
    repo.append(MEMORY)
    repo.hashman("update", MEMORY)  # recorded, but not part of this commit
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    repo.paste(commit(repo, code=1), anywhere=True)
    commit(repo)
    assert repo.findings("--rev", "HEAD") == {OTHER: "modified"}


@pytest.mark.parametrize("how", [[], ["-a"]], ids=str)
def test_advice_ends_in_a_right_commit(repo, how):
    repo.hook()
    shutil.copytree(repo.path / "configs/gfx300", repo.path / "configs/gfx400")
    repo.append(COMPUTE)
    repo.remove(MEMORY)
    repo.write("configs/gfx200/notes.txt", "Not a config, so not staged.\n")
    assert repo.paste(repo.hashman("check", code=1).out).endswith(f"{COMPUTE} {MEMORY} configs/gfx400")
    repo.git("commit", "-m", "change", *how)
    assert "13 files match" in repo.hashman("check", "--rev", "HEAD").out
    assert repo.git("status", "--porcelain") == "?? configs/gfx200/notes.txt"


def test_advice_does_not_undo_an_update_whose_files_are_not_staged(repo):
    repo.hook()
    shutil.copytree(repo.path / "configs/gfx300", repo.path / "configs/gfx400")
    repo.hashman("update")
    repo.paste(repo.git("commit", "-am", "change", code=1), anywhere=True)
    repo.git("commit", "-am", "change")
    assert "14 files match" in repo.hashman("check", "--rev", "HEAD").out


def test_advice_names_the_line_endings_that_git_has_converted(repo):
    clone = repo.clone("clone", "--config", "core.autocrlf=true")
    clone.append(COMPUTE)
    text = clone.hashman("check", "--no-git", code=1).out
    assert "as with core.autocrlf" in text and "Record them" not in text
    assert "Check with git:    hashman check\n" in text


@pytest.mark.parametrize("how", [[], ["-a"]], ids=str)
def test_advice_names_a_new_architecture_by_its_folder(repo, how):
    repo.append(OTHER)  # so that the advice must name what it records
    repo.commit()
    repo.hook()
    for name in ["README.md", *(f"panel{number}.yaml" for number in range(18))]:
        repo.write(f"configs/gfx400/{name}", "a: 1\n")
    repo.git("add", "-A")
    command = repo.paste(commit(repo, *how, code=1))
    assert " configs/gfx400 " in command and "panel" not in command
    commit(repo, *how)
    assert repo.findings("--rev", "HEAD") == {OTHER: "modified"}


@pytest.mark.parametrize("manager", MANAGERS)
@pytest.mark.parametrize("folder", ["", "configs/gfx300"])
@pytest.mark.matrix
def test_a_hooks_advice_is_short_and_works_where_git_was_run(repo, manager, folder):
    install(repo, manager)
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    command = re.search(r"Record them: +(.*)", commit(repo, code=1, cwd=folder))[1]
    assert command.startswith("hashman update ") and str(repo.path) not in command
    assert ("-C" in command) == bool(folder)
    repo.run("sh", "-c", command, cwd=folder)
    commit(repo, cwd=folder)


@pytest.mark.parametrize("users_own", [None, "the same version", "another version"])
def test_a_hooks_advice_does_not_count_on_the_hooks_private_venv(repo, users_own):
    repo.script(".git/hooks/pre-commit", f'PATH="{os.path.dirname(HASHMAN)}:$PATH" exec hashman hook check')
    if users_own:
        number = version("hashman") if users_own == "the same version" else "0.1.0"
        repo.write(f"../pipx/lib/python3.12/site-packages/hashman-{number}.dist-info/METADATA", "")
        repo.script("../pipx/bin/hashman", f'exec {HASHMAN} "$@"')
        repo.link("../bin/hashman", "../pipx/bin/hashman")
    folders = [str(repo.path.parent / "bin"), NO_HASHMAN["PATH"]]
    shell = {"PATH": os.pathsep.join(folders)}
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    command = re.search(r"Record them: +(.*)", commit(repo, code=1, env=shell))[1]
    assert command.startswith("hashman ") == (users_own == "the same version")
    repo.run("sh", "-c", command, env=shell)
    commit(repo, env=shell)


def test_a_hooks_advice_has_full_paths_after_an_alias_that_hides_the_folder(repo):
    repo.hook()
    repo.append(COMPUTE)
    text = repo.git("-c", "alias.save=!git commit -am change", "save", code=1, cwd="configs")
    assert str(repo.path) in repo.paste(text, anywhere=True)
