"""`ci --fix`: which pull requests a job mends."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.ci.forge import PullRequest, find_forge
from hashman._features.ci.forge_token import read_token
from hashman._features.ci.job import Event, Job
from hashman._features.ci.mend_branch import Fate, Mender, Mending
from hashman._features.ci.mend_remote import Remote
from hashman._project.invocation import Invocation
from hashman._util.text import count


@dataclass(frozen=True)
class MendRun:
    mendings: Iterable[Mending] = ()  # each is made as it is taken, so a log shows a push at once
    open_count: int | None = None  # how many pull requests the forge listed, if it was asked
    why_idle: str | None = None


def _mender(invocation: Invocation, job: Job) -> Mender:
    remote = Remote(invocation.need_repo("--fix"), job.service, read_token())
    return Mender(invocation, remote, job.default_branch)


def _mend_own(invocation: Invocation, job: Job) -> MendRun:
    if not job.head_branch or not job.target_branch:
        return MendRun(why_idle=f"{job.service.value} does not name the pull request's branch and target")
    pull = PullRequest(None, job.head_branch, job.head_commit, job.target_branch, job.from_fork)
    return MendRun([_mender(invocation, job).mend(pull)])


def _mend_open(invocation: Invocation, job: Job) -> MendRun:
    if not job.service.is_like_github:
        return MendRun(why_idle=f"hashman cannot list pull requests on {job.service.value}")
    pulls = find_forge(read_token()).open_pull_requests()
    return MendRun(map(_mender(invocation, job).mend_conflict, pulls), open_count=len(pulls))


def mend(invocation: Invocation, job: Job) -> MendRun:
    if job.event is Event.PULL_REQUEST:
        return _mend_own(invocation, job)
    if job.event is Event.PUSH and job.default_branch and job.pushed_branch == job.default_branch:
        return _mend_open(invocation, job)
    return MendRun(why_idle="this job is not for a pull request or a push to the default branch")


def require_all_reached(run: MendRun, mendings: Sequence[Mending]) -> None:
    """Fail a run on the default branch whose token does not work. A pull request's author is not to blame."""
    failed = [mending for mending in mendings if mending.fate is Fate.REMOTE_FAILED]
    if failed and run.open_count is not None:
        raise HashmanError(
            f"a fetch or push failed for {count(len(failed), 'pull request')}",
            "Check the job's token and the branches' protection, then run the job again.",
        )
