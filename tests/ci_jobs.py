"""Clones and variables as CI services make them."""

import json
import os
import re

from support import COMPUTE, OTHER, ROOT, Repo

_SERVICE_VARIABLES = ("CI_", "GITLAB_", "GITEA_", "FORGEJO_", "TF_BUILD", "JENKINS_", "CHANGE_", "BUILD_")


def leave_own_job(monkeypatch):
    """Hide the CI job that the suite itself may run in."""
    for name in list(os.environ):
        if name.startswith(_SERVICE_VARIABLES):
            monkeypatch.delenv(name)


def recipe(heading):
    """The first code block under a heading of docs/ci.md."""
    _, _, section = (ROOT / "docs/ci.md").read_text().partition(f"\n## {heading}\n")
    return re.search(r"```\w+\n(.*?)```", section, re.DOTALL)[1]


def add_pull_requests(repo):
    """Main went stale after two pull requests left it: `good`, and `bad`, which forgot its hashes."""
    for name in ("good", "bad"):
        repo.branch(name, "main")
        repo.replace(COMPUTE, "peak: 64", "peak: 128")
        repo.commit(update=name == "good")
        repo.commit("More")
    repo.switch("main")
    repo.append(OTHER)
    repo.commit()
    for name in ("good", "bad"):
        repo.branch(f"{name}-merge", "main")
        repo.git("merge", "--no-ff", name)
    repo.switch("main")
    return repo


def checkout(forge, ref, depth):
    """As CI does it: one ref fetched into an empty repository, and a detached HEAD. Depth 0 is all."""
    job = Repo(forge.path.parent / f"job-{len(list(forge.path.parent.iterdir()))}")
    forge.git("init", "-q", job.path)
    job.git("remote", "add", "origin", forge.path.as_uri())
    options = [f"--depth={depth}"] if int(depth) else []
    job.git("fetch", "--no-tags", *options, "origin", forge.git("rev-parse", ref))
    job.git("checkout", "--detach", "FETCH_HEAD")
    return job


def github(job, event, sha=None, target="main", **payload):
    """With a trial merge checked out, the event names the pull request's tip, as GitHub's does."""
    _, *merged = re.findall("^parent (.*)", job.git("cat-file", "commit", "HEAD"), re.MULTILINE) or [None]
    if merged and event == "pull_request":
        payload.setdefault("pull_request", {"head": {"sha": merged[0]}})
    job.write(".git/event.json", json.dumps(payload))
    return {
        "GITHUB_ACTIONS": "true",
        "GITHUB_EVENT_NAME": event,
        "GITHUB_EVENT_PATH": str(job.path / ".git/event.json"),
        "GITHUB_SHA": sha or job.git("rev-parse", "HEAD"),
        "GITHUB_BASE_REF": target if event.startswith("pull_request") else "",
        "GITHUB_STEP_SUMMARY": str(job.path / ".git/summary"),
        "GITHUB_WORKSPACE": str(job.path),
    }


def pull_request_variables(service, job):
    """For a job that has the tip of a pull request into main checked out."""
    head = job.git("rev-parse", "HEAD")
    on_github = github(job, "pull_request", pull_request={"head": {"sha": head}})
    return {
        "github": on_github,
        "gitea": on_github | {"GITEA_ACTIONS": "true"},
        "gitlab": {"GITLAB_CI": "true", "CI_COMMIT_SHA": head, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"},
        "gitlab, external": {"GITLAB_CI": "true", "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME": "main"},
        "azure": {
            "TF_BUILD": "True",
            "BUILD_REASON": "PullRequest",
            "BUILD_SOURCEVERSION": head,
            "SYSTEM_PULLREQUEST_TARGETBRANCH": "main",
        },
        "jenkins": {"JENKINS_URL": "set", "CHANGE_TARGET": "main"},
    }[service]


SERVICES = ["github", "gitea", "gitlab", "gitlab, external", "azure", "jenkins"]
