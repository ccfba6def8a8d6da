import json

import pytest

from hashman._features.ci.job import Event, Job, Service
from hashman._features.ci.services import detect_job


@pytest.mark.parametrize(
    ("head", "from_fork"), [({"full_name": "a/b"}, False), ({"full_name": "c/b"}, True), (None, True)]
)
def test_github_pull_request(tmp_path, head, from_fork):
    request = {
        "head": {"ref": "topic", "sha": "1234", "repo": head},
        "base": {"ref": "main", "repo": {"full_name": "a/b"}},
    }
    (tmp_path / "event").write_text(json.dumps({"pull_request": request}))
    job = detect_job({"GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": str(tmp_path / "event")})
    assert job == Job(
        Service.GITHUB,
        Event.PULL_REQUEST,
        target_branch="main",
        head_branch="topic",
        head_commit="1234",
        from_fork=from_fork,
    )


@pytest.mark.parametrize(
    ("variables", "branch"),
    [
        ({"GITHUB_EVENT_NAME": "push", "GITHUB_REF": "refs/heads/a/b"}, "a/b"),
        ({"GITHUB_EVENT_NAME": "push", "GITHUB_REF": "refs/tags/main"}, None),
        ({"GITHUB_EVENT_NAME": "workflow_dispatch", "GITHUB_REF": "refs/heads/a/b"}, "a/b"),
        ({"GITHUB_EVENT_NAME": "schedule", "GITHUB_REF": "refs/heads/main"}, "main"),
        ({"GITLAB_CI": "true", "CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "a/b"}, "a/b"),
        ({"TF_BUILD": "True", "BUILD_REASON": "BatchedCI", "BUILD_SOURCEBRANCH": "refs/heads/a/b"}, "a/b"),
        ({"JENKINS_URL": "set", "BRANCH_NAME": "a/b", "CHANGE_TARGET": ""}, "a/b"),
    ],
)
def test_a_run_on_a_branch(variables, branch):
    job = detect_job(variables)
    assert (job.event, job.branch) == (Event.BRANCH, branch)


@pytest.mark.parametrize(
    ("page", "url"),
    [
        ("https://example.com/team/app/pull-requests/7", "https://example.com/team/app.git"),
        ("https://example.com/projects/P/repos/app/pull-requests/7/overview", None),
        ("https://example.com/users/me/repos/app/pull-requests/7", None),
        ("https://example.com/team/app/pull/7", None),
    ],
)
def test_target_of_a_fork_on_jenkins(page, url):
    job = detect_job({"JENKINS_URL": "set", "CHANGE_TARGET": "main", "CHANGE_FORK": "x", "CHANGE_URL": page})
    assert job.target_url == url
