"""`check --base` and the push hook, on the same histories."""

import re
import shutil

import pytest

from support import COMPUTE, HASHES, MEMORY, OTHER, SETTINGS, Repo, record

pytestmark = pytest.mark.matrix


@pytest.fixture(params=["plain", "pre-commit", "prek"])
def work(repo, request):
    """A clone with the push hook, whose remote's main is stale in OTHER."""
    repo.append(OTHER)
    repo.commit("Go stale")
    clone = repo.clone("remote.git", "--bare").clone("work")
    if request.param == "plain":
        clone.hook("push", "pre-push")
    else:
        clone.managed_hooks("hashman-push", manager=request.param)
        clone.git("push", "--no-verify")
    return clone


def verdict(repo, passes, base="origin/main", *push):
    repo.hashman("check", "--base", base, code=0 if passes else 1)
    text = repo.git("push", *push, "origin", "HEAD", code=0 if passes else 1)
    assert passes or "is out of date" in text
    return text


@pytest.mark.slow
def test_cherry_picks_onto_a_release_branch(work):
    work.git("push", "origin", "main:refs/heads/release")
    whole = record(work, COMPUTE)
    work.append(MEMORY)
    config_alone = work.commit()
    work.hashman("update", MEMORY)
    its_hashes = work.commit()
    verdict(work, True)
    work.switch("release")
    work.git("cherry-pick", "-x", whole)  # without -x, a pick in the same second is main's very commit
    verdict(work, True, "origin/release")
    work.git("cherry-pick", config_alone)
    text = verdict(work, False, "origin/release")
    assert "switch" not in text
    work.git("cherry-pick", its_hashes)
    verdict(work, True, "origin/release")


def test_advice_for_the_branch_that_is_checked_out_and_for_another(work):
    work.branch("topic")
    work.append(COMPUTE)
    work.commit()
    work.switch("main")
    text = work.git("push", "origin", "topic", code=1)
    assert "First switch to the branch topic." in text and "in one step" not in text
    work.switch("topic")
    text = work.git("push", "origin", "topic", code=1)
    assert "switch" not in text
    work.run("sh", "-c", re.search("Or, in one step: +(.*hashman fix.*)", text)[1])
    work.git("push", "origin", "topic")


def test_a_backport_inherits_the_release_branchs_own_drift(work):
    work.branch("release")
    work.append(MEMORY)
    work.commit()
    work.git("push", "--no-verify", "origin", "release")
    work.switch("main")
    fix = record(work, "configs/gfx100/summary.yaml")
    work.branch("backport", "release")
    work.git("cherry-pick", fix)
    verdict(work, True, "origin/release")


@pytest.mark.slow
def test_a_long_lived_branch_that_merges_main(work):
    work.branch("long")
    for turn in range(2):
        record(work, COMPUTE, f"# {turn}\n")
        work.switch("main")
        work.append(OTHER, f"# {turn}\n")
        work.commit()
        work.git("push", "--no-verify")
        work.switch("long")
        work.git("merge", "main")
        verdict(work, True)
    work.append(COMPUTE)
    work.commit()
    verdict(work, False)


def test_a_rebased_branch(work):
    work.branch("topic")
    record(work, COMPUTE)
    verdict(work, True)
    work.switch("main")
    work.replace(COMPUTE, "title: Compute", "title: Shaders")
    work.append(OTHER)
    work.commit()
    work.git("push", "--no-verify")
    work.git("rebase", "main", "topic")
    work.paste(verdict(work, False, "origin/main", "--force"), anywhere=True)
    work.git("commit", "-m", "Record")
    verdict(work, True, "origin/main", "--force")


def test_pushes_with_nothing_to_judge(work):
    work.git("push", "origin", "main:refs/heads/copy")
    work.git("tag", "-a", "-m", "one", "v1")
    work.git("push", "origin", "v1")
    work.git("push", "origin", ":copy")
    work.git("checkout", "--orphan", "gh-pages")
    work.git("rm", "-rf", "configs", HASHES, "hashman.toml")
    work.commit()
    work.git("push", "origin", "gh-pages")


def test_catching_a_branch_up_with_a_stale_main(work):
    work.git("push", "origin", "main:refs/heads/next")
    work.append(COMPUTE)
    work.commit()
    work.git("push", "--no-verify")
    work.git("push", "origin", "main:next")


def test_the_pushed_commit_is_judged_not_the_checkout(work):
    work.branch("topic")
    work.append(COMPUTE)
    work.commit()
    work.git("tag", "-a", "-m", "two", "v2")
    work.switch("main")
    for ref in ("topic", "v2"):
        assert COMPUTE in work.git("push", "origin", ref, code=1)


def test_a_push_that_deletes_only_the_hashes_file(work):
    work.remove(HASHES)
    work.commit()
    assert "has no hashes file" in work.git("push", code=1)


def test_a_first_push_of_a_stale_root_commit(repo):
    repo.append(COMPUTE)
    repo.managed_hooks("hashman-push")
    repo.git("checkout", "--orphan", "root")
    repo.commit()
    repo.git("init", "--bare", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    assert COMPUTE in repo.git("push", "origin", "root", code=1)


@pytest.mark.no_settings
def test_a_project_that_loses_its_hashes_file_is_not_mistaken_for_its_neighbour(repo):
    shutil.copytree(repo.path / "configs", repo.path / "a/configs")
    shutil.copy(repo.path / HASHES, repo.path / "a")
    (repo.path / "b").mkdir()
    repo.git("mv", "configs", HASHES, "b")
    repo.write("b/hashman.toml", SETTINGS)
    repo.commit()
    work = repo.clone("remote.git", "--bare").clone("work")
    work.hook("push -C a", "pre-push")
    work.remove(f"a/{HASHES}")
    work.commit()
    assert f"a/{HASHES} is missing" in work.refused("check", "-C", "a", "--base", "origin/main")
    assert "has no hashes file" in work.git("push", code=1)


def test_a_push_to_a_branch_that_has_moved_on(work):
    work.branch("release")
    work.append(COMPUTE)
    work.commit()
    work.git("push", "--no-verify", "origin", "release")
    other = Repo(work.path.parent / "remote.git").clone("other", "-b", "release")
    other.commit("Theirs")
    other.git("push")
    work.commit("Ours")
    work.git("push", "--force", "origin", "release")


def test_a_new_ref_on_a_stale_commit_that_the_remote_has(work):
    work.branch("release")
    work.append(COMPUTE)  # drift that main does not have, so it cannot be inherited from there
    work.commit()
    work.git("push", "origin", "release", code=1)
    work.git("push", "--no-verify", "origin", "release")
    work.git("push", "origin", "release:refs/heads/copy")
    work.git("tag", "-a", "-m", "one", "v1")
    work.git("push", "origin", "v1")


def publish_drift(work, remote, branch, name=MEMORY):
    work.branch(f"their-{branch}", "main")
    work.append(name)
    work.commit()
    work.git("push", "--no-verify", remote, f"HEAD:refs/heads/{branch}")


@pytest.fixture
def fork(work):
    """`origin` is a fork, and its upstream's main has drift that the fork lacks."""
    upstream = work.clone("upstream.git", "--bare")
    work.git("remote", "add", "upstream", upstream.path)
    publish_drift(work, "upstream", "main")
    return work


def test_a_branch_from_upstream_is_pushed_to_a_fork(fork):
    fork.branch("topic", "upstream/main")
    fork.append("README.md")
    fork.commit()
    fork.git("push", "origin", "topic")
    fork.append(COMPUTE)
    fork.commit()
    assert COMPUTE in fork.git("push", "origin", "topic", code=1)


def test_syncing_a_fork(fork):
    fork.git("push", "origin", "upstream/main:refs/heads/main")


@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_a_branch_takes_in_a_stale_release(work, how, is_new):
    publish_drift(work, "origin", "release")
    work.branch("topic", "main")
    work.append("README.md")
    work.commit()
    if not is_new:
        work.git("push", "origin", "topic")
    work.git(how, "origin/release")
    work.git("push", "--force", "origin", "topic")


@pytest.mark.parametrize("by_url", [False, True])
def test_a_published_stale_branch_cannot_be_pushed_into_main(work, by_url):
    publish_drift(work, "origin", "topic")
    work.commit("One more")
    remote = work.git("remote", "get-url", "origin") if by_url else "origin"
    assert MEMORY in work.git("push", remote, "HEAD:main", code=1)


def test_nor_can_it_be_forced_over_a_main_that_has_moved_on(work):
    publish_drift(work, "origin", "topic")
    work.commit("One more")
    other = Repo(work.path.parent / "remote.git").clone("other")
    other.commit("Theirs")
    other.git("push")
    assert MEMORY in work.git("push", "--force", "origin", "HEAD:main", code=1)
