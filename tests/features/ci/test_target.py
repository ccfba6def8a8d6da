"""Finding the base, and fetching it."""

import json
import re

import pytest

from ci_jobs import checkout, github, pull_request_variables
from support import COMPUTE, MEMORY, OTHER

INHERITS = "inherits 1 stale file"


@pytest.fixture
def fork(repo):
    """`good` builds on upstream's drift, which the fork's main lacks. `bad` builds on the fork's own."""
    fork = repo.clone("fork")
    repo.append(OTHER)
    repo.commit()
    fork.git("fetch", "origin")
    fork.branch("good", "origin/main")
    for number in range(3):
        fork.commit(f"Change {number}")
    fork.switch("main")
    fork.append(COMPUTE)
    fork.commit()
    fork.branch("bad")
    fork.commit()
    repo.commit("Upstream moves on")
    return fork


def assert_verdict(job, branch, env):
    if branch == "good":
        assert INHERITS in job.hashman("ci", env=env).out
    else:
        out = job.hashman("ci", env=env, code=1).out
        assert "hashman fix --base upstream/main" in out and "inherits nothing" not in out


@pytest.mark.parametrize("depth", [1, 2, 0])
@pytest.mark.parametrize("branch", ["good", "bad"])
@pytest.mark.parametrize("names_base", [True, False])
@pytest.mark.matrix
def test_fork_on_gitlab(repo, fork, branch, depth, names_base):
    repo.path.with_suffix(".git").symlink_to(repo.path)
    job = checkout(fork, branch, depth)
    env = {
        "GITLAB_CI": "true",
        "CI_COMMIT_SHA": fork.git("rev-parse", branch),
        "CI_PROJECT_ID": "2",
        "CI_MERGE_REQUEST_PROJECT_ID": "1",
        "CI_MERGE_REQUEST_PROJECT_URL": repo.path.as_uri(),
        "CI_MERGE_REQUEST_SOURCE_PROJECT_ID": "2",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": fork.git("merge-base", branch, "origin/main") if names_base else "",
    }
    assert_verdict(job, branch, env)
    (issue,) = json.loads(job.read("hashman-code-quality.json"))
    assert issue["severity"] == {"good": "info", "bad": "major"}[branch]


@pytest.mark.parametrize("depth", [1, 0])
@pytest.mark.parametrize("branch", ["good", "bad"])
@pytest.mark.parametrize("told_by", ["remote", "url"])
@pytest.mark.matrix
def test_fork_on_jenkins(repo, fork, branch, depth, told_by):
    job = checkout(fork, branch, depth)
    env = {"JENKINS_URL": "set", "CHANGE_TARGET": "main", "CHANGE_FORK": "someone"}
    if told_by == "remote":
        job.git("remote", "add", "upstream", repo.path.as_uri())
    else:
        repo.path.with_suffix(".git").symlink_to(repo.path)
        env["CHANGE_URL"] = f"{repo.path.as_uri()}/pull-requests/7"
    assert_verdict(job, branch, env)
    assert b"<testsuite" in job.read("hashman-junit.xml")


@pytest.mark.parametrize("branch", ["good", "bad"])
def test_fork_on_azure(repo, fork, branch):
    repo.git("fetch", fork.path, branch)
    repo.branch("trial")
    repo.git("merge", "--no-ff", "FETCH_HEAD")
    env = {
        "TF_BUILD": "True",
        "BUILD_REASON": "PullRequest",
        "BUILD_SOURCEVERSION": repo.git("rev-parse", "trial"),
        "SYSTEM_PULLREQUEST_TARGETBRANCH": "refs/heads/main",
        "SYSTEM_PULLREQUEST_SOURCECOMMITID": fork.git("rev-parse", branch),
        "SYSTEM_PULLREQUEST_ISFORK": "True",
    }
    assert_verdict(checkout(repo, "trial", 1), branch, env)


@pytest.mark.parametrize(("branch", "code"), [("good", 0), ("bad", 1)])
def test_jenkins_merges_the_target_into_the_branch(forge, branch, code):
    job = checkout(forge, branch, 0)
    job.git("pull", "--no-rebase", "--no-ff", "origin", "main")
    job.hashman("ci", env={"JENKINS_URL": "set", "CHANGE_TARGET": "main"}, code=code)


@pytest.mark.parametrize("service", ["gitea", "azure", "github, with no event"])
@pytest.mark.matrix
def test_a_branch_that_ends_in_a_merge_is_no_trial_merge(forge, service):
    """Its first parent would excuse the branch's own drift."""
    forge.switch("bad")
    forge.git("merge", "main")
    job = checkout(forge, "bad", 1)
    if service.startswith("github"):
        env = github(job, "pull_request") | {"GITHUB_EVENT_PATH": ""}
    else:
        env = pull_request_variables(service, job)
    out = job.hashman("ci", env=env, code=1).out
    assert re.search(f"modified +{COMPUTE}\n.*nherit.*{OTHER}", out, re.DOTALL)


def test_a_fork_on_bitbucket_data_center_uses_what_jenkins_fetched(repo, fork):
    job = checkout(fork, "good", 0)
    job.git("fetch", repo.path, "main:refs/remotes/origin/main")
    job.git("remote", "set-url", "origin", repo.path.with_name("needs-credentials"))
    page = f"{repo.path.as_uri()}/projects/P/repos/app/pull-requests/7/overview"
    env = {"JENKINS_URL": "set", "CHANGE_TARGET": "main", "CHANGE_FORK": "someone", "CHANGE_URL": page}
    assert_verdict(job, "good", env)


def test_a_gitlab_branch_pipeline_of_a_merge_request_says_why_it_has_no_base(forge):
    env = {"GITLAB_CI": "true", "CI_PIPELINE_SOURCE": "push", "CI_OPEN_MERGE_REQUESTS": "team/app!7"}
    env |= {"CI_COMMIT_BRANCH": "topic", "CI_DEFAULT_BRANCH": "main"}
    assert "GitLab CI names no target" in forge.hashman("ci", env=env, code=1).out


@pytest.mark.parametrize("depth", [0, 1])
def test_a_named_branch_is_fetched_anew(repo, depth):
    job = checkout(repo, "main", depth)
    job.git("fetch", "origin", "main")
    repo.append(OTHER)
    repo.commit("Main goes stale")
    repo.branch("topic")
    repo.commit()
    job.git("fetch", *(["--depth=1"] if depth else []), "origin", repo.git("rev-parse", "topic"))
    job.git("checkout", "--detach", "FETCH_HEAD")
    assert INHERITS in job.hashman("ci", "--base", "origin/main").out


def test_a_named_branch_that_cannot_be_fetched_is_used_with_a_warning(repo):
    job = checkout(repo, "main", 0)
    assert job.hashman("ci", "--base", "origin/main").err == ""
    job.git("remote", "set-url", "origin", job.path / "gone.git")
    warning = job.hashman("ci", "--base", "origin/main").err
    assert warning.startswith("warning: cannot fetch origin/main") and "gone.git" in warning


def test_a_base_far_back(repo):
    repo.append(OTHER)
    repo.commit()
    repo.branch("long")
    repo.run("sh", "-ec", "for n in $(seq 110); do git commit -q --allow-empty -m $n; done")
    job = checkout(repo, "long", 1)
    assert INHERITS in job.hashman("ci", env=github(job, "pull_request")).out


def test_an_older_merge_base_does_not_stand_in_for_a_hidden_one(repo):
    repo.append(OTHER)
    old = repo.commit("Stale")
    repo.commit("Mended", update=True)
    repo.branch("topic")
    repo.git("checkout", old, "--", ".config_hashes.json")
    for number in range(4):
        repo.commit(f"Stale again {number}")
    for branch in ("topic", "main"):  # each gets a short way back to the stale commit
        repo.branch(f"{branch}-side", old)
        repo.commit(branch)
        repo.switch(branch)
        repo.git("merge", "--no-ff", f"{branch}-side")
    job = checkout(repo, "topic", 3)
    job.git("fetch", "--depth=3", "origin", "main")
    assert job.git("merge-base", "HEAD", "origin/main") == old
    job.hashman("ci", "--base", "origin/main", code=1)


def test_fetches_little_and_cuts_no_history(forge):
    job = checkout(forge, "good-merge", 1)
    job.hashman("ci", env=github(job, "pull_request"))
    assert job.git("rev-list", "--count", "HEAD") == "3"
    job = checkout(forge, "good", 0)
    job.hashman("ci", env=github(job, "pull_request"))
    assert job.git("rev-parse", "--is-shallow-repository") == "false"


def test_a_fetch_that_fails_excuses_nothing(forge):
    job = checkout(forge, "good-merge", 1)
    job.git("remote", "set-url", "origin", forge.path.with_name("gone"))
    assert "cannot fetch the base" in job.hashman("ci", env=github(job, "pull_request"), code=1).out


@pytest.mark.parametrize("base", ["origin/main", "HEAD^1", "an id"])
@pytest.mark.matrix
def test_a_named_base_is_fetched(forge, base):
    base = forge.git("rev-parse", "main") if base == "an id" else base
    assert INHERITS in checkout(forge, "good-merge", 1).hashman("ci", "--base", base).out


@pytest.mark.parametrize("base", ["origin/nowhere", "nowhere", "--depth=1", "origin/a:b"])
@pytest.mark.matrix
def test_a_named_base_that_does_not_exist(forge, base):
    assert "there is no commit" in checkout(forge, "good", 1).refused("ci", f"--base={base}")


def test_an_unknown_service(forge):
    job = checkout(forge, "good-merge", 2)
    assert "found no base" in job.hashman("ci", code=1).out
    assert job.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("ref", "code"), [("main~", 2), ("bad", 1), ("bad-merge", 1), ("good-merge", 0)])
@pytest.mark.matrix
def test_pull_request_target(forge, ref, code):
    job = checkout(forge, ref, 1)
    head = forge.git("rev-parse", "good" if ref == "good-merge" else "bad")
    env = github(
        job, "pull_request_target", forge.git("rev-parse", "main~"), pull_request={"head": {"sha": head}}
    )
    assert ("the wrong commit" in job.hashman("ci", env=env, code=code).out) == (code == 2)


def test_pull_request_target_with_a_target_that_moved_on(forge):
    job = forge.clone("job", "--depth=1")
    env = github(job, "pull_request_target", forge.git("rev-parse", "main~"))
    assert "the wrong commit" in job.refused("ci", env=env)


def test_a_branch_name_stays_text(repo):
    name = "a$(touch${IFS}made);'b"
    repo.git("branch", name)
    repo.append(MEMORY)
    repo.commit()
    job = checkout(repo, "main", 1)
    out = job.hashman("ci", env=github(job, "pull_request", target=name), code=1).out
    assert "inherits nothing" not in out
    (offer,) = [line for line in out.splitlines() if line.startswith("Or, in one step:")]
    words = job.run("sh", "-c", "printf '%s\\n' " + offer.partition("hashman fix")[2]).out
    assert words.splitlines() == ["--base", f"origin/{name}"]
    assert not (job.path / "made").exists()
