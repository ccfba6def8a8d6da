import pytest

from committing import MANAGERS, commit, install, refused_then_mended
from support import COMPUTE, DELTA, HASHES, MEMORY, OTHER, SETTINGS, Repo, needs_git

pytestmark = pytest.mark.matrix


@pytest.mark.parametrize("manager", MANAGERS)
def test_the_incident(repo, manager):
    install(repo, manager)
    edited = ["configs/gfx300/compute.yaml", DELTA, DELTA.replace("gfx100", "gfx200")]
    for name in edited:
        repo.append(name)
    repo.git("add", "-A")
    text = refused_then_mended(repo)
    assert all(name in text for name in edited)
    assert repo.git("show", "--numstat", "--format=", "--", HASHES).split()[:2] == ["3", "3"]


@pytest.mark.parametrize("manager", MANAGERS)
def test_inherited_drift_blocks_nobody(repo, manager):
    repo.append(COMPUTE)
    repo.commit()
    install(repo, manager)
    repo.append("README.md")
    commit(repo, "-a")
    repo.append(MEMORY)
    repo.hashman("update", MEMORY)
    commit(repo, "-a")
    repo.append(COMPUTE)
    assert COMPUTE in commit(repo, "-a", code=1)


@pytest.mark.parametrize("manager", MANAGERS)
@pytest.mark.parametrize("path", [COMPUTE, DELTA, "configs/gfx300"])
def test_a_commit_that_only_deletes(repo, manager, path):
    install(repo, manager)
    repo.git("rm", "-r", path)
    refused_then_mended(repo)


@pytest.mark.parametrize("manager", MANAGERS)
def test_a_partly_staged_file_and_a_scratch_file(repo, manager):
    install(repo, manager)
    repo.append(COMPUTE, "# staged\n")
    repo.git("add", COMPUTE)
    repo.append(COMPUTE, "# not staged\n")
    repo.write("configs/gfx200/scratch.yaml", "a: 1\n")
    repo.hashman("update")  # right for the disk, wrong for the commit
    repo.git("add", HASHES)
    refused_then_mended(repo)
    assert repo.read(COMPUTE).endswith(b"# not staged\n")


@pytest.mark.parametrize("manager", MANAGERS)
def test_commit_all(repo, manager):
    install(repo, manager)
    repo.append(COMPUTE)
    repo.remove(OTHER)
    repo.write("configs/gfx200/scratch.yaml", "a: 1\n")
    assert "--tracked" in refused_then_mended(repo, "-a")


@pytest.mark.parametrize("manager", MANAGERS)
def test_commit_path(repo, manager):
    install(repo, manager)
    repo.append(COMPUTE)
    repo.append(MEMORY)
    text = commit(repo, COMPUTE, code=1)
    assert f"name {HASHES} in the commit too" in text and MEMORY not in text
    repo.paste(text, anywhere=True)
    commit(repo, COMPUTE, code=1)
    commit(repo, COMPUTE, HASHES)
    repo.hashman("check", "--rev", "HEAD")


def test_commit_path_with_other_entries_on_disk(repo):
    repo.hook()
    repo.append(MEMORY)
    repo.hashman("update")
    repo.append(COMPUTE)
    text = commit(repo, COMPUTE, code=1)
    assert f"changes to {MEMORY}: name those as well" in text
    repo.paste(text, anywhere=True)
    commit(repo, COMPUTE, HASHES, MEMORY)


def test_a_first_commit(repo):
    repo.remove(".git")
    repo.git("init")
    repo.hook()
    repo.append(COMPUTE)
    repo.git("add", "-A")
    refused_then_mended(repo)


@pytest.mark.parametrize("manager", MANAGERS)
def test_a_linked_worktree(repo, manager):
    install(repo, manager)
    repo.git("worktree", "add", "../linked")
    linked = Repo(repo.path.parent / "linked")
    linked.append(COMPUTE)
    refused_then_mended(linked, "-a", cwd="configs/gfx100")


def test_a_project_in_a_subfolder_of_a_linked_worktree(repo):
    (repo.path / "sub").mkdir()
    repo.git("mv", "configs", HASHES, "hashman.toml", "sub")
    repo.commit()
    repo.managed_hooks("hashman-check", args=["-C", "sub"])
    repo.git("worktree", "add", "../linked")
    linked = Repo(repo.path.parent / "linked")
    linked.append(f"sub/{COMPUTE}")
    linked.git("add", "-A")
    refused_then_mended(linked)


@needs_git(2, 34)
@pytest.mark.no_settings
def test_a_sparse_checkout_without_the_hashes_file(repo):
    repo.write("meta/keep", "")
    repo.git("mv", HASHES, "meta")
    repo.commit()
    repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "configs/gfx200")
    repo.hook()
    assert not (repo.path / OTHER).exists()
    assert "11 files match" in repo.hashman("check").out
    repo.append(COMPUTE)
    repo.git("add", COMPUTE)
    refused_then_mended(repo)


def test_an_autocrlf_clone(repo):
    clone = repo.clone("windows", "-c", "core.autocrlf=true")
    clone.hook()
    assert b"\r\n" in clone.read(COMPUTE)
    clone.hashman("check")
    assert "is unchanged" in clone.hashman("update").out
    clone.append(COMPUTE, "# edited\r\n")
    refused_then_mended(clone, "-a")


def test_a_wrong_entry_is_refused_though_no_config_changed(repo):
    repo.hook()
    repo.replace(HASHES, repo.recorded()["archs"]["gfx200"]["delta_hash"], "0" * 32)
    commit(repo, "-a", code=1)


def test_an_unrelated_commit_passes_a_broken_hashes_file(repo):
    repo.write(HASHES, "broken")
    repo.commit()
    repo.hook()
    repo.append("README.md")
    commit(repo, "-a")
    repo.append(COMPUTE)
    assert "not valid JSON" in commit(repo, "-a", code=1)


def test_deleting_the_hashes_file_is_refused(repo):
    repo.hook()
    repo.git("rm", HASHES)
    assert "is missing" in commit(repo, code=1)


def test_settings_that_cover_more_are_refused(repo):
    repo.write("configs/gfx200/a.yml", "a: 1\n")
    repo.commit()
    repo.hook()
    repo.write("hashman.toml", SETTINGS + 'files = ["*.yaml", "*.yml"]\n')
    repo.git("add", "-A")
    assert "a.yml" in refused_then_mended(repo)


def test_a_link_changes_with_its_target(repo):
    repo.write("common/shared.yaml", "a: 1\n")
    repo.link("configs/gfx200/shared.yaml", "../../common/shared.yaml")
    repo.commit(update=True)
    repo.hook()
    repo.append("common/shared.yaml")
    assert "configs/gfx200/shared.yaml" in refused_then_mended(repo, "-a")


@pytest.mark.parametrize("manager", ["plain", "pre-commit"])
def test_a_merge_inherits_from_both_parents(repo, manager):
    install(repo, manager)
    repo.branch("side")
    repo.append(COMPUTE)
    repo.commit()
    repo.switch("main")
    repo.append(OTHER)
    repo.commit()
    repo.git("merge", "side")
    repo.git("reset", "--hard", "HEAD~1")
    repo.git("merge", "--no-commit", "side")
    repo.append(MEMORY)
    text = commit(repo, "-a", code=1)
    assert "1 of 11 files differs" in text
    repo.paste(text, anywhere=True)
    commit(repo, "-a")


def test_commit_path_of_a_deletion_whose_entry_is_gone_from_the_disk(repo):
    repo.hook()
    repo.git("rm", MEMORY)
    repo.append(OTHER)
    repo.hashman("update")
    repo.paste(commit(repo, MEMORY, code=1), anywhere=True)
    commit(repo, MEMORY, HASHES, OTHER)


def test_an_unrelated_commit_passes_before_the_project_is_added(empty):
    empty.write("configs/gfx1/a.yaml", "a: 1\n")
    empty.commit()
    empty.hashman("init")
    empty.hook()
    commit(empty, "--allow-empty")
