"""What a CI service says about the job that is running."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Service(Enum):
    GITHUB = "GitHub Actions"
    GITEA = "Gitea or Forgejo Actions"
    GITLAB = "GitLab CI"
    AZURE = "Azure Pipelines"
    JENKINS = "Jenkins"
    UNKNOWN = "an unknown service"

    @property
    def is_like_github(self) -> bool:
        """Whether it has GitHub's variables, workflow commands and API."""
        return self in (Service.GITHUB, Service.GITEA)


class Event(Enum):
    PULL_REQUEST = "pull request"
    MERGE_GROUP = "merge group"
    BRANCH = "a push, or a manual or scheduled run"
    OTHER = "other"


@dataclass(frozen=True)
class Job:
    """Branches are named without `refs/heads/`. What the service does not say is None."""

    service: Service
    event: Event = Event.OTHER
    workspace: str | None = None  # the folder that the service checks out into
    commit: str | None = None  # what the service checks out, unless the job asks for something else
    default_branch: str | None = None
    branch: str | None = None  # of Event.BRANCH, unless that is for a tag

    # Of a pull request or merge group
    target_branch: str | None = None
    base_commit: str | None = None  # a commit of the target that the checked one is known to build on

    # Of a pull request
    head_branch: str | None = None
    head_commit: str | None = None
    from_fork: bool = False
    target_url: str | None = None  # the target's repository, where `origin` may be the fork
    runs_on_target: bool = False  # as pull_request_target does: `commit` is then none of the pull request's

    @property
    def is_on_default_branch(self) -> bool:
        return self.branch is not None and self.branch == self.default_branch
