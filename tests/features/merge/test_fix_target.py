"""Which branch `fix` and `diff` take for the target, when nobody names one."""

import re

import pytest

from merging import edit
from support import HASHMAN, MEMORY, Repo, on_terminal


def merged(repo, rev):
    return repo.run("git", "merge-base", "--is-ancestor", rev, "HEAD", code=None).code == 0


@pytest.mark.parametrize("default", ["main", "develop"])
@pytest.mark.matrix
def test_in_a_fork_whose_origin_is_old(repo, default):
    repo.git("branch", "-M", default)
    work = repo.clone("fork").clone("work")
    edit(repo, "READS", "LOADS", MEMORY)
    work.git("remote", "add", "-f", "upstream", repo.path)
    work.branch("topic", f"upstream/{default}")
    edit(work, "peak: 64", "peak: 128")
    edit(repo, "title: Compute", "title: Shaders")
    work.git("fetch", "upstream")
    assert "LOADS" not in work.hashman("diff").out
    assert f"Merged upstream/{default} (1 commit)" in work.hashman("fix").out


def test_origin_is_the_target_where_upstream_is_far_behind(repo):
    upstream = repo.clone("upstream")
    edit(repo, "READS", "LOADS", MEMORY)
    work = repo.clone("work")
    work.git("remote", "add", "-f", "upstream", upstream.path)
    work.branch("topic")
    assert "merges cleanly into origin/main" in work.hashman("fix").out


@pytest.fixture
def work(repo):
    """A clone. Its origin has a release branch, and has since changed a config on main."""
    repo.git("branch", "release")
    edit(repo, "title: Compute", "title: Shaders")
    return repo.clone("work")


@pytest.mark.parametrize(
    "how",
    [
        "git switch -c backport origin/release",
        "git switch --no-track -c backport origin/release",
        "git switch -c backport origin/release~0",
        "git switch release && git switch -c backport && git push -u origin backport",
        "git branch release origin/release && git switch -c backport release",
        "git checkout origin/release && git switch -c backport",
        "git switch release && git switch -c other && git branch -m backport",
    ],
)
@pytest.mark.matrix
def test_a_backport_is_not_given_all_of_main(work, how):
    work.run("sh", "-c", how)
    edit(work, "peak: 64", "peak: 128")
    commands = re.findall("For .*: (.*)", work.refused("fix"))
    assert commands == ["hashman fix --base origin/release", "hashman fix --base origin/main"]
    work.refused("fix", "--dry-run")
    assert "Nothing to fix" in work.run(*commands[0].split()).out and not merged(work, "origin/main")


def test_a_backport_in_a_worktree_of_a_release_that_has_moved_on(repo, work):
    repo.switch("release")
    repo.commit("Release")
    work.git("fetch")
    work.git("switch", "release")
    work.git("worktree", "add", "../tree", "-b", "backport")
    repo.commit("Release again")
    work.git("fetch")
    tree = Repo(work.path.parent / "tree")
    edit(tree, "peak: 64", "peak: 128")
    assert "backport started from origin/release" in tree.refused("fix")


def test_a_backport_that_needs_no_merge_is_told_of_its_release(work):
    work.git("switch", "-c", "backport", "origin/release")
    assert "hashman fix --base origin/release" in work.hashman("fix").out


def test_a_backport_in_a_fork_is_sent_to_upstreams_release(repo, work):
    work.git("remote", "add", "-f", "upstream", repo.path)
    work.git("switch", "-c", "backport", "origin/release")
    assert "hashman fix --base upstream/release" in work.hashman("fix").out


def test_a_backport_that_conflicts_with_main_is_not_simply_told_to_merge_it(work):
    work.git("switch", "-c", "backport", "origin/release")
    edit(work, "title: Compute", "title: Units")
    out = work.hashman("fix", code=1).out
    assert "If this branch is meant for origin/main: Merge" in out and out.endswith("--base origin/release\n")


def test_a_branch_that_tracks_its_namesake_goes_ahead(work):
    work.git("switch", "release")
    edit(work, "peak: 64", "peak: 128")
    work.hashman("fix")
    assert merged(work, "origin/main")


@pytest.mark.parametrize(("typed", "agrees"), [(b"y\n", True), (b"n\n", False), (b"\n", False)])
@pytest.mark.matrix
def test_on_a_terminal_it_asks(work, typed, agrees):
    work.git("branch", "-dr", "origin/release")
    work.branch("topic", "main~")
    edit(work, "peak: 64", "peak: 128")
    said = on_terminal(work, HASHMAN, "fix", typed=typed)
    assert b"brings in 1 commit. Is this branch meant" in said and b"error" not in said
    assert (b"Nothing was changed. Name the target:\r\n  For another branch" in said) != agrees
    assert merged(work, "origin/main") == agrees
    assert b"meant for" not in on_terminal(work, HASHMAN, "fix", "--base", "origin/main", typed=b"n\n")
