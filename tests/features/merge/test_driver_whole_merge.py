"""Merges whose three hashes files do not tell the whole story."""

import pytest

from merging import diverge, edit, unmerged
from support import COMPUTE, HASHES, MEMORY, OTHER, SETTINGS

EVERY_WAY = pytest.mark.parametrize("way", ["merge", "rebase", "cherry-pick", "stash"])
EXTRA = "configs/gfx200/extra.yml"

pytestmark = pytest.mark.matrix


def bring_in_side(repo, way, code):
    if way == "rebase":
        return repo.git(way, "main", "side", code=code)
    if way == "stash":
        repo.switch("side")
        repo.git("reset", "HEAD~")
        repo.git("stash")
        repo.switch("main")
        return repo.git("stash", "pop", code=code)
    return repo.git(way, "side", code=code)


def merges_rightly(repo, way):
    bring_in_side(repo, way, code=0)
    assert repo.findings() == {}


@EVERY_WAY
def test_a_stale_base_whose_drift_one_side_undid(driven, way):
    driven.replace(COMPUTE, "title: Compute", "title: Drift")
    driven.commit()
    driven.branch("side")
    edit(driven, "peak: 64", "peak: 128")
    driven.switch("main")
    driven.replace(COMPUTE, "title: Drift", "title: Compute")
    driven.append(COMPUTE, "\n\n# more\n")
    driven.commit(update=True)
    merges_rightly(driven, way)


@EVERY_WAY
def test_one_side_covers_a_file_that_the_other_edits(driven, way):
    driven.write(EXTRA, "a: 1\n")
    driven.commit()
    driven.branch("side")
    driven.write(EXTRA, "a: 2\n")
    edit(driven, "kernel", "name", OTHER)
    driven.switch("main")
    driven.write("hashman.toml", SETTINGS + 'files = ["*.yaml", "*.yml"]\n')
    driven.commit(update=True)
    merges_rightly(driven, way)


@EVERY_WAY
def test_drift_that_a_side_brings_along_stays_clean_and_unrecorded(driven, way):
    driven.branch("side")
    driven.replace(COMPUTE, "peak: 64", "peak: 128")
    driven.hashman("update")
    driven.append(MEMORY)
    driven.commit()
    driven.switch("main")
    edit(driven, "title: Compute", "title: Shaders")
    bring_in_side(driven, way, code=0)
    assert driven.findings() == {MEMORY: "modified"}


def stale_on_our_side(repo):
    """Main records MEMORY but not COMPUTE, which the side edits and records."""
    diverge(repo, ours=("title: Compute", "title: Compute"))
    edit(repo, "READS", "LOADS", MEMORY)
    repo.replace(COMPUTE, "title: Compute", "title: Shaders")
    repo.commit()


@EVERY_WAY
def test_a_stale_side_after_the_hashes_file_moved(repo, way):
    stale_on_our_side(repo)
    repo.git("mv", HASHES, "moved.json")
    repo.write("hashman.toml", SETTINGS.replace(HASHES, "moved.json"))
    repo.commit()
    repo.hashman("merge-driver", "--install")
    merges_rightly(repo, way)


def test_a_stale_side_in_a_linked_worktree_with_a_split_index(driven):
    stale_on_our_side(driven)
    driven.git("config", "core.splitIndex", "true")
    driven.git("worktree", "add", "--detach", "../linked", "main")
    driven.git("cherry-pick", "side", cwd="../linked")
    assert driven.findings(cwd="../linked") == {}


def test_a_blobless_sparse_clone(repo):
    repo.write("elsewhere/file", "text\n")
    repo.commit()
    diverge(repo)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone("partial", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "--sparse-index", "configs")
    clone.hashman("merge-driver", "--install")
    clone.git("merge", "origin/side")
    clone.hashman("check", "--rev", "HEAD")


def test_a_stash_with_only_the_hashes_staged(driven):
    driven.replace(COMPUTE, "peak: 64", "peak: 128")
    driven.hashman("update")
    driven.git("add", HASHES)
    driven.git("stash")
    edit(driven, "title: Compute", "title: Shaders")
    driven.git("stash", "pop")
    driven.hashman("check")


@pytest.mark.parametrize("option", ["-Xours", "-Xtheirs"])
def test_an_option_that_settles_the_config(driven, option):
    diverge(driven, ours=("peak: 64", "peak: 32"))
    said = driven.git("merge", option, "side", code=1)
    assert "unless an -X option settles" in said and "git add" in said
    assert unmerged(driven) == [HASHES]
    driven.commit(update=True)
    driven.hashman("check", "--rev", "HEAD")


def test_spaced_style_conflicts_over_a_last_entry_unless_there_is_a_driver(repo):
    repo.write("hashman.toml", SETTINGS + 'style = "spaced"\n')
    for name in ("y", "z"):
        repo.write(f"configs/gfx200/{name}.yaml", f"{name}: 1\n")
    repo.commit(update=True)
    repo.branch("side")
    repo.remove("configs/gfx200/z.yaml")
    repo.commit(update=True)
    repo.switch("main")
    edit(repo, "1", "2", "configs/gfx200/y.yaml")
    repo.git("merge", "side", code=1)
    repo.git("merge", "--abort")
    repo.hashman("merge-driver", "--install")
    repo.git("merge", "side")
    repo.hashman("check")


def test_a_patch_whose_commit_is_not_in_the_clone_conflicts(driven):
    diverge(driven)
    driven.write("../patch", driven.run("git", "format-patch", "-1", "--stdout", "side").out)
    driven.git("branch", "-D", "side")
    driven.git("reflog", "expire", "--expire=now", "--all")
    assert "cannot be found" in driven.run("git", "am", "-3", "../patch", code=None).text
    assert unmerged(driven) == [HASHES]
    driven.hashman("update")
    driven.hashman("check")
