"""Which commit a job's change is to be merged into, and getting it into the job's clone."""

from __future__ import annotations

import re
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.ci.fetching import Wanted, fetch_to_merge_base, recorded_parents, wanted_branch
from hashman._features.ci.job import Event, Job, Service
from hashman._git import history
from hashman._git.repo import Repo
from hashman._util import console
from hashman._util.text import document

_TARGET_FROM_URL = "refs/hashman/target"
_EVENTS_WITH_A_TARGET = (Event.PULL_REQUEST, Event.MERGE_GROUP)
_NO_HISTORY = "found no base, because the checkout has no git history. Install git before the checkout step."


@dataclass(frozen=True)
class Target:
    rev: str | None = None  # what `check --base` is given
    problem: str | None = None  # why there is no base, where the user expects one


def _is_trial_merge(job: Job, head: str, parents: list[str]) -> bool:
    """Whether the service made HEAD by merging the pull request into its target."""
    # A branch may itself end in a merge. Without the id of its tip, there is no telling the two apart.
    if len(parents) != 2 or job.head_commit in (head, None):
        return False
    _, merged = parents
    return merged == job.head_commit or (head == job.commit and not job.runs_on_target)


def _target_branch(repo: Repo, job: Job, branch: str) -> Wanted:
    # Where Jenkins clones a fork as origin, it may add the target's repository under this name.
    if job.service is Service.JENKINS and job.from_fork and "upstream" in history.remotes(repo):
        return wanted_branch("upstream", branch)
    if job.target_url:
        return wanted_branch(job.target_url, branch, _TARGET_FROM_URL)
    return wanted_branch("origin", branch)


def _target_of_job(repo: Repo, job: Job, head: str) -> Wanted | None:
    parents = recorded_parents(repo, head)
    if job.event is Event.PULL_REQUEST and _is_trial_merge(job, head, parents):
        return Wanted(parents[0])
    # The base commit says nothing of a commit that the job chose for itself.
    if job.base_commit and (head == job.commit or job.event is Event.MERGE_GROUP or job.from_fork):
        return Wanted(job.base_commit, refspec=job.base_commit)
    if job.target_branch:
        return _target_branch(repo, job, job.target_branch)
    return None


def _is_branch_name(repo: Repo, name: str) -> bool:
    return repo.attempt("check-ref-format", f"refs/heads/{name}").code == 0


def _named_target(repo: Repo, base: str) -> Wanted:
    if re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", base) and not history.find_commit(repo, base):
        return Wanted(base, refspec=base)
    remote, _, branch = base.partition("/")
    if remote in history.remotes(repo) and _is_branch_name(repo, branch):
        return wanted_branch(remote, branch)
    return Wanted(base)  # such as HEAD~3, which more history may bring


def _fetch_named_target(repo: Repo, base: str) -> None:
    failure = fetch_to_merge_base(repo, _named_target(repo, base)).failure
    if failure is None:
        return
    if not history.find_commit(repo, base):
        raise HashmanError(
            f'there is no commit "{base}", and it cannot be fetched ({failure})',
            "Check the name, and that the job may fetch.",
        )
    warning = f"warning: cannot fetch {base}, so the clone's copy is used, which may be old ({failure})"
    console.write_to_stderr(document([warning]))


def _refuse_wrong_checkout(repo: Repo, job: Job, head: str) -> None:
    if not job.runs_on_target or head == job.head_commit:
        return
    target_tip = history.find_commit(repo, f"refs/remotes/origin/{job.target_branch}")
    if head in (job.commit, target_tip):
        raise HashmanError(
            "this pull_request_target run has the target checked out, so it would check the wrong commit",
            "Run it on pull_request instead.",
        )


def _why_no_target(job: Job) -> str | None:
    if job.service is Service.UNKNOWN:
        return "found no base, because this is no CI service that hashman knows. Name one with --base."
    if job.event in _EVENTS_WITH_A_TARGET:
        return f"found no base, because {job.service.value} names no target. Name one with --base."
    return None


def fetch_target(repo: Repo | None, job: Job, base: str | None) -> Target:
    """The commit that `base` names, or else the job's own target."""
    head = history.find_commit(repo, "HEAD") if repo else None
    if repo is None or head is None:
        return Target(rev=base, problem=_NO_HISTORY if job.event in _EVENTS_WITH_A_TARGET else None)
    _refuse_wrong_checkout(repo, job, head)
    if base is not None:
        _fetch_named_target(repo, base)
        return Target(rev=base)  # the check says what is still wrong with it
    wanted = _target_of_job(repo, job, head)
    if wanted is None:
        return Target(problem=_why_no_target(job))
    fetched = fetch_to_merge_base(repo, wanted)
    if not fetched.is_usable:
        remedy = "Check out the whole history, or let the job fetch."
        return Target(problem=f"cannot fetch the base. {remedy} ({fetched.failure})")
    if not history.find_commit(repo, wanted.rev):
        return Target(problem=f"the base, {wanted.rev}, is not in the history of the checked commit")
    return Target(rev=wanted.rev)
