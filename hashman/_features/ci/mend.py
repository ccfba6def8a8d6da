"""`ci --fix`: fixing the branches of pull requests. Nothing is checked out, and none of their code runs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from hashman._errors import HashmanError
from hashman._features.ci.forge import PullRequest, find_forge, read_token
from hashman._features.ci.gate import fix_command
from hashman._features.ci.job import Event, Job
from hashman._features.ci.mend_remote import BranchRefusedError, Remote, RemoteError
from hashman._features.merge.commits import CommitOptions, make_commits
from hashman._features.merge.fix import needs_generator
from hashman._features.merge.plan import FixPlan, plan_fix
from hashman._features.merge.trial import forge_merge
from hashman._project.invocation import Invocation
from hashman._util.text import count

_IDENTITY = {
    "GIT_AUTHOR_NAME": "hashman",
    "GIT_AUTHOR_EMAIL": "hashman@hashman.invalid",
    "GIT_COMMITTER_NAME": "hashman",
    "GIT_COMMITTER_EMAIL": "hashman@hashman.invalid",
}


class Outcome(Enum):
    PUSHED = auto()
    NEEDS_NOTHING = auto()
    NO_CONFLICT = auto()
    DRAFT = auto()
    FROM_FORK = auto()
    FROM_DEFAULT_BRANCH = auto()
    OTHER_FILES_CONFLICT = auto()
    MOVED = auto()
    GONE = auto()
    CANNOT_FIX = auto()
    BRANCH_REFUSED = auto()
    REMOTE_FAILED = auto()


@dataclass(frozen=True)
class MendResult:
    """What became of a pull request."""

    pull: PullRequest
    outcome: Outcome
    plan: FixPlan | None = None
    pushed: str | None = None  # the branch's new tip
    error: HashmanError | None = None
    advice: str | None = None  # the command with which its author can mend it


_LEFT_TO_THE_AUTHOR = (Outcome.FROM_FORK, Outcome.MOVED, Outcome.BRANCH_REFUSED, Outcome.REMOTE_FAILED)


@dataclass(frozen=True)
class Mender:
    """Its methods report a failure in their result, so that one pull request stops no other."""

    invocation: Invocation
    remote: Remote
    default_branch: str | None  # None if the service does not say
    signoff: bool

    def mend(self, pull: PullRequest) -> MendResult:
        """Push whatever the branch needs."""
        return self._attempt(pull, self._push)

    def mend_conflict(self, pull: PullRequest) -> MendResult:
        """The same, but only if the branch conflicts with its target in the hashes file."""
        if pull.is_draft:
            return MendResult(pull, Outcome.DRAFT)
        return self._attempt(pull, self._push_if_conflicted)

    def _attempt(self, pull: PullRequest, act: Callable[[PullRequest, FixPlan], MendResult]) -> MendResult:
        try:
            planned = self._plan(pull)
            result = act(pull, planned) if isinstance(planned, FixPlan) else planned
        except BranchRefusedError as error:
            result = MendResult(pull, Outcome.BRANCH_REFUSED, error=error)
        except RemoteError as error:
            result = MendResult(pull, Outcome.REMOTE_FAILED, error=error)
        except HashmanError as error:
            result = MendResult(pull, Outcome.CANNOT_FIX, error=error)
        if result.outcome not in _LEFT_TO_THE_AUTHOR:
            return result
        return replace(result, advice=fix_command(self.invocation, pull.target, pull.is_from_fork))

    def _plan(self, pull: PullRequest) -> FixPlan | MendResult:
        """A plan that can be carried out, or else why the pull request is left."""
        if pull.is_from_fork:
            return MendResult(pull, Outcome.FROM_FORK)
        # A push there would bring the target's commits into the default branch, with no review.
        if pull.branch == (self.default_branch or self.remote.default_branch()):
            return MendResult(pull, Outcome.FROM_DEFAULT_BRANCH)
        head = self.remote.tip(pull.branch)
        if head is None:
            return MendResult(pull, Outcome.GONE)
        if pull.head not in (head, None):
            return MendResult(pull, Outcome.MOVED)
        target = self.remote.tip(pull.target)
        if target is None:
            raise HashmanError(f"there is no branch {pull.target}", "Give the pull request another target.")
        self.remote.fetch_history(head, target)
        # A partial clone fetches as it reads, so reading needs the token too.
        plan = plan_fix(self.invocation.replace(repo=self.remote.repo), head, target, pull.target)
        if plan.to_generate:
            command = fix_command(self.invocation, pull.target, pull.is_from_fork, "--generate")
            raise needs_generator(self.invocation, plan, command)
        return MendResult(pull, Outcome.OTHER_FILES_CONFLICT, plan) if plan.conflicts else plan

    def _push_if_conflicted(self, pull: PullRequest, plan: FixPlan) -> MendResult:
        target = plan.commits[-1].merged if plan.commits else None
        # The plan's merge comes after its record of stale files, which may be all that conflicts.
        if target and forge_merge(self.remote.repo, target, plan.head).conflicts:
            return self._push(pull, plan)
        return MendResult(pull, Outcome.NO_CONFLICT)

    def _push(self, pull: PullRequest, plan: FixPlan) -> MendResult:
        if not plan.commits:
            return MendResult(pull, Outcome.NEEDS_NOTHING)
        identity = {name: os.environ.get(name) or default for name, default in _IDENTITY.items()}
        options = CommitOptions(subject=plan.subject, branch=pull.branch, signoff=self.signoff)
        commit = make_commits(self.remote.repo.with_env(identity), plan.head, plan.commits, options)
        try:
            self.remote.push(commit, pull.branch, plan.head)
        except (RemoteError, BranchRefusedError):
            tip = self.remote.tip(pull.branch)
            if tip == plan.head:
                raise
            if tip != commit:  # or else the push arrived, and only its answer was lost
                return MendResult(pull, Outcome.MOVED if tip else Outcome.GONE)
        return MendResult(pull, Outcome.PUSHED, plan, pushed=commit)


@dataclass(frozen=True)
class MendRun:
    results: Iterable[MendResult] = ()  # each is made as it is taken, so a log shows a push at once
    open_count: int | None = None  # how many pull requests go into the job's branch, if it has one
    why_idle: str | None = None


def _mender(invocation: Invocation, job: Job, signoff: bool) -> Mender:
    remote = Remote(invocation.need_repo("--fix"), job.service, read_token())
    return Mender(invocation, remote, job.default_branch, signoff)


def mend(invocation: Invocation, job: Job, signoff: bool) -> MendRun:
    """Mend the job's own pull request, or else those that are to be merged into its branch."""
    if job.event is Event.PULL_REQUEST:
        if not job.head_branch or not job.target_branch:
            return MendRun(why_idle=f"{job.service.value} names no branch to push to, or no target")
        pull = PullRequest(None, job.head_branch, job.head_commit, job.target_branch, job.from_fork)
        return MendRun([_mender(invocation, job, signoff).mend(pull)])
    if not job.branch:
        return MendRun(why_idle="this job is for neither a pull request nor a branch")
    if not job.service.is_like_github:
        return MendRun(why_idle=f"hashman cannot list pull requests on {job.service.value}")
    pulls = [pull for pull in find_forge(read_token()).open_pull_requests() if pull.target == job.branch]
    return MendRun(map(_mender(invocation, job, signoff).mend_conflict, pulls), open_count=len(pulls))


def require_all_reached(results: Sequence[MendResult]) -> None:
    if failed := [result for result in results if result.outcome is Outcome.REMOTE_FAILED]:
        raise HashmanError(
            f"a fetch or push failed for {count(len(failed), 'pull request')}",
            "Check the job's token, then run the job again.",
        )
