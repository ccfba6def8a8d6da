import shutil
import sys

import pytest

from committing import MANAGERS, commit, install, refused_then_mended
from support import COMPUTE, HASHES, HASHMAN, MEMORY, OTHER, SETTINGS, md5


def test_outside_a_commit_it_is_check_tracked(repo):
    repo.append(COMPUTE)
    repo.managed_hooks("hashman-check")
    assert COMPUTE in repo.run("pre-commit", "run", "--all-files", code=1).out
    repo.append("README.md")
    repo.commit()
    repo.run("pre-commit", "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD")
    repo.run("pre-commit", "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD", code=1)


@pytest.mark.parametrize("manager", MANAGERS)
@pytest.mark.matrix
def test_hook_update_records_only_what_the_commit_changes(repo, manager):
    repo.append(OTHER)
    repo.write("hashman.toml", SETTINGS + 'style = "spaced"\n')
    repo.commit()
    install(repo, manager, "update")
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    repo.append(MEMORY)
    commit(repo, code=1)
    repo.paste(commit(repo, code=1), anywhere=True)
    commit(repo)
    assert repo.findings("--rev", "HEAD") == {OTHER: "modified"}
    assert b"\n\n" not in repo.read(HASHES)


@pytest.mark.parametrize("manager", ["pre-commit", "prek"])
@pytest.mark.matrix
def test_hook_update_after_a_formatter_takes_one_retry(repo, manager):
    formatter = {"id": "f", "name": "f", "language": "system", "entry": "sed -i 's/ *$//'", "files": "yaml$"}
    repo.managed_hooks("hashman-update", manager=manager, before=[formatter])
    repo.append(COMPUTE, "a: 1   \n")
    repo.git("add", COMPUTE)
    commit(repo, code=1)
    commit(repo, "-a")
    repo.hashman("check", "--rev", "HEAD")


@pytest.mark.parametrize(
    "command",
    ["check", "update", "check -C configs", f"update --configs=configs --hashes {HASHES} --archs 'gfx*'"],
)
@pytest.mark.no_settings
def test_a_passing_hook_imports_no_slow_module(repo, command):
    """The project has no settings file: reading one needs tomllib, which imports typing."""
    repo.hook(command, program=f"{sys.executable} -X importtime {HASHMAN}")
    repo.append(COMPUTE)
    repo.hashman("update")
    imported = {line.split("|")[-1].strip() for line in commit(repo, "-a").splitlines()}
    assert "hashman._features.hooks" in imported
    assert not imported & {"click", "yaml", "dataclasses", "typing"}


def test_a_commit_that_leaves_the_project_alone_imports_no_json(repo):
    repo.hook(program=f"{sys.executable} -X importtime {HASHMAN}")
    repo.write("notes.txt", "unrelated")
    repo.git("add", "notes.txt")
    imported = {line.split("|")[-1].strip() for line in commit(repo).splitlines()}
    assert "hashman._project.layout" in imported
    assert "json" not in imported


def test_hook_update_with_entries_for_unstaged_edits(repo):
    repo.hook("update")
    repo.append(COMPUTE)
    repo.append(OTHER)
    repo.hashman("update")
    repo.git("add", COMPUTE)
    refused_then_mended(repo)


def test_hook_update_records_only_the_project_named_with_c(repo):
    for project in ("one", "two"):
        shutil.copytree(repo.path / "configs", repo.path / project / "configs")
        shutil.copy(repo.path / HASHES, repo.path / project)
    repo.commit()
    repo.hook("update -C one")
    repo.append(f"one/{COMPUTE}")
    repo.append(f"two/{COMPUTE}")
    repo.git("add", "-A")
    text = commit(repo, code=1)
    assert repo.git("diff", "--name-only") == f"one/{HASHES}"
    repo.paste(text, anywhere=True)
    commit(repo)
    assert repo.findings("-C", "one", "--rev", "HEAD") == {}
    assert repo.findings("-C", "two", "--rev", "HEAD") == {f"two/{COMPUTE}": "modified"}


def test_hook_update_records_a_broken_config_only_with_no_validate(repo):
    before = repo.read(HASHES)
    repo.write(COMPUTE, "broken: [")
    repo.git("add", COMPUTE)
    repo.hook("update")
    assert "does not parse as YAML" in commit(repo, code=1)
    assert repo.read(HASHES) == before
    repo.hook("update --no-validate")
    commit(repo, code=1)
    assert repo.recorded()["archs"]["gfx200"]["files"]["compute.yaml"] == md5(b"broken: [")
    commit(repo, "-a")


def test_arguments_that_only_click_reads_give_the_same_verdict(repo):
    repo.hook("check --")
    repo.append(COMPUTE)
    assert COMPUTE in commit(repo, "-a", code=1)
