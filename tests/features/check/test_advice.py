import shutil

import pytest

from committing import commit
from support import COMPUTE, HASHES, MEMORY, OTHER, SOURCES


@pytest.mark.parametrize(
    "flags",
    [*SOURCES, ["-C", "configs"], ["--configs", "configs", "--hashes", HASHES, "--archs", "g*"]],
    ids=str,
)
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
