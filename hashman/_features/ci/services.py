"""Reading a job from the variables of each CI service."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from hashman._errors import HashmanError
from hashman._features.ci.job import Event, Job, Service

_Variables = Mapping[str, str]
_BRANCHES = "refs/heads/"


def _branch_of(ref: str | None) -> str | None:
    """None for any other ref, such as a tag."""
    return ref.removeprefix(_BRANCHES) if ref and ref.startswith(_BRANCHES) else None


def _short_name(branch_or_ref: str | None) -> str | None:
    return _branch_of(branch_or_ref) or branch_or_ref


def _read_payload(path: str | None) -> object:
    if path is None:
        return None
    try:
        with open(path, "rb") as file:
            return json.load(file)
    except (OSError, ValueError, RecursionError) as error:
        raise HashmanError(
            f"cannot read the event in {path}: {error}", "Check what GITHUB_EVENT_PATH names."
        ) from error


def _text_at(payload: object, path: str) -> str | None:
    for key in path.split("."):
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload if payload and isinstance(payload, str) else None


def _github(variables: _Variables) -> Job:
    payload = _read_payload(variables.get("GITHUB_EVENT_PATH"))
    is_gitea = "GITEA_ACTIONS" in variables or "FORGEJO_ACTIONS" in variables
    job = Job(
        Service.GITEA if is_gitea else Service.GITHUB,
        workspace=variables.get("GITHUB_WORKSPACE"),
        commit=variables.get("GITHUB_SHA"),
        default_branch=_text_at(payload, "repository.default_branch"),
    )
    event = variables.get("GITHUB_EVENT_NAME", "")
    if event.startswith("pull_request"):
        # The event's own base commit is not used: it can be older than the trial merge's first parent.
        head_repository = _text_at(payload, "pull_request.head.repo.full_name")  # None for a deleted fork
        return replace(
            job,
            event=Event.PULL_REQUEST,
            target_branch=variables.get("GITHUB_BASE_REF") or _text_at(payload, "pull_request.base.ref"),
            head_branch=variables.get("GITHUB_HEAD_REF") or _text_at(payload, "pull_request.head.ref"),
            head_commit=_text_at(payload, "pull_request.head.sha"),
            from_fork=head_repository != _text_at(payload, "pull_request.base.repo.full_name"),
            runs_on_target=event == "pull_request_target",
        )
    if event == "merge_group":
        return replace(
            job,
            event=Event.MERGE_GROUP,
            target_branch=_short_name(_text_at(payload, "merge_group.base_ref")),
            base_commit=_text_at(payload, "merge_group.base_sha"),
        )
    branch = _branch_of(variables.get("GITHUB_REF"))
    if event == "schedule":  # which runs only on the default branch
        return replace(job, event=Event.BRANCH, branch=branch, default_branch=job.default_branch or branch)
    if event in ("push", "workflow_dispatch"):
        return replace(job, event=Event.BRANCH, branch=branch)
    return job


def _gitlab(variables: _Variables) -> Job:
    job = Job(
        Service.GITLAB,
        workspace=variables.get("CI_PROJECT_DIR"),
        commit=variables.get("CI_COMMIT_SHA"),
        default_branch=variables.get("CI_DEFAULT_BRANCH"),
    )
    if target := variables.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"):
        target_project = variables.get("CI_MERGE_REQUEST_PROJECT_ID")
        project_url = variables.get("CI_MERGE_REQUEST_PROJECT_URL")
        runs_in_fork = variables.get("CI_PROJECT_ID") != target_project
        # Only pipelines for merged results and merge trains have the two variables that end in BRANCH_SHA.
        merged_into = variables.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
        return replace(
            job,
            event=Event.PULL_REQUEST,
            target_branch=target,
            base_commit=merged_into or variables.get("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
            head_branch=variables.get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"),
            head_commit=variables.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", job.commit),
            from_fork=variables.get("CI_MERGE_REQUEST_SOURCE_PROJECT_ID") != target_project,
            target_url=f"{project_url}.git" if project_url and runs_in_fork else None,
        )
    if target := variables.get("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"):
        # Its branch is left out. `origin` is a mirror, so a push there would not reach the pull request.
        return replace(job, event=Event.PULL_REQUEST, target_branch=target, head_commit=job.commit)
    branch = variables.get("CI_COMMIT_BRANCH")
    if "CI_OPEN_MERGE_REQUESTS" in variables and branch != job.default_branch:
        return replace(job, event=Event.PULL_REQUEST)  # a branch pipeline, which is not told the target
    if variables.get("CI_PIPELINE_SOURCE") == "push":
        return replace(job, event=Event.BRANCH, branch=branch)
    return job


def _azure(variables: _Variables) -> Job:
    job = Job(
        Service.AZURE,
        workspace=variables.get("PIPELINE_WORKSPACE") or variables.get("BUILD_SOURCESDIRECTORY"),
        commit=variables.get("BUILD_SOURCEVERSION"),
    )
    reason = variables.get("BUILD_REASON")
    if reason == "PullRequest":
        # Azure Repos gives whole refs, and GitHub gives branch names.
        return replace(
            job,
            event=Event.PULL_REQUEST,
            target_branch=_short_name(variables.get("SYSTEM_PULLREQUEST_TARGETBRANCH")),
            head_branch=_short_name(variables.get("SYSTEM_PULLREQUEST_SOURCEBRANCH")),
            head_commit=variables.get("SYSTEM_PULLREQUEST_SOURCECOMMITID"),
            from_fork=variables.get("SYSTEM_PULLREQUEST_ISFORK", "").lower() == "true",
        )
    if reason in ("IndividualCI", "BatchedCI"):
        return replace(job, event=Event.BRANCH, branch=_branch_of(variables.get("BUILD_SOURCEBRANCH")))
    return job


def _bitbucket_cloud_repository(pull_request_url: str) -> str | None:
    """The git URL of a pull request's target. On any other forge, Jenkins clones the target as origin."""
    page, is_bitbucket, _ = pull_request_url.rpartition("/pull-requests/")
    is_data_center = re.search(r"/(projects|users)/[^/]+/repos/[^/]+$", page)
    return f"{page}.git" if is_bitbucket and not is_data_center else None


def _jenkins(variables: _Variables) -> Job:
    # GIT_COMMIT is left out. Jenkins merges the target into the branch, so its first parent is no base.
    job = Job(Service.JENKINS, workspace=variables.get("WORKSPACE"))
    if target := variables.get("CHANGE_TARGET"):
        from_fork = "CHANGE_FORK" in variables
        return replace(
            job,
            event=Event.PULL_REQUEST,
            target_branch=target,
            head_branch=variables.get("CHANGE_BRANCH"),
            from_fork=from_fork,
            target_url=_bitbucket_cloud_repository(variables.get("CHANGE_URL", "")) if from_fork else None,
        )
    if "BRANCH_NAME" in variables and "TAG_NAME" not in variables:
        branch = variables["BRANCH_NAME"]
        default_branch = branch if variables.get("BRANCH_IS_PRIMARY") == "true" else None
        return replace(job, event=Event.BRANCH, branch=branch, default_branch=default_branch)
    return job


# By a variable that only that service sets
_READERS = {
    "GITHUB_ACTIONS": _github,
    "GITHUB_EVENT_NAME": _github,
    "GITLAB_CI": _gitlab,
    "TF_BUILD": _azure,
    "JENKINS_URL": _jenkins,
    "JENKINS_HOME": _jenkins,
}


def detect_job(environ: Mapping[str, str]) -> Job:
    variables = {name: value for name, value in environ.items() if value}
    for name, read in _READERS.items():
        if name in variables:
            return read(variables)
    return Job(Service.UNKNOWN)
