"""The check that a job makes, with advice for the author of the change."""

from __future__ import annotations

from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.check.advice import Verdict, with_advice
from hashman._features.ci.checked_out import changed_by_job, checked_out
from hashman._features.ci.job import Event, Job
from hashman._features.ci.target import fetch_target
from hashman._model import Notice, Step
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._sources.base import Source
from hashman._verdict import check

_JOB_IS_THE_CAUSE = "The commit passes, but this job has changed covered files."


@dataclass(frozen=True)
class Gate:
    verdict: Verdict
    snapshot: Snapshot  # of the checked-out commit
    base: str | None  # the target, as the job's clone names it


def fix_command(invocation: Invocation, target_branch: str, from_fork: bool) -> str:
    """`hashman fix`, as the author of a pull request would run it."""
    remote = "upstream" if from_fork else "origin"
    return hashman_command(invocation, "fix", "--base", f"{remote}/{target_branch}")


def _offer_fix(invocation: Invocation, job: Job, base: str | None) -> list[Step]:
    if job.event is Event.BRANCH and job.default_branch in (job.branch, None):
        return []  # the default branch is not one that is to be merged
    label = "Or, in one step:"
    if base is not None:  # with another base, fix would record drift that this check let pass
        return [Step(label=label, command=hashman_command(invocation, "fix", "--base", base))]
    if job.target_branch is None:
        return [Step(label=label, command=hashman_command(invocation, "fix"))]
    steps = [Step(label=label, command=fix_command(invocation, job.target_branch, job.from_fork))]
    if job.from_fork:
        steps.append(Step(label="There, upstream is your remote for the repository that you forked."))
    return steps


def _verdict_on_job_files(invocation: Invocation, job_files: Source, base: str | None) -> Verdict:
    try:
        verdict = with_advice(check.check(invocation, job_files, base))
    except HashmanError as error:
        raise HashmanError(error.cause, f"{_JOB_IS_THE_CAUSE} Run hashman before that step.") from error
    if verdict.result.ok:
        return verdict
    cause = Step(label=f"{_JOB_IS_THE_CAUSE} Do the same in your clone.")
    return verdict.replace(advice=[cause, *verdict.advice])


def run_gate(invocation: Invocation, job: Job, base: str | None) -> Gate:
    target = fetch_target(invocation.repo, job, base)
    committed = check.check(invocation, checked_out(invocation), target.rev)
    verdict = with_advice(committed, _offer_fix(invocation, job, base) if invocation.repo else [])
    # What a job does to the files can fail a commit that passes, and never the reverse.
    if verdict.result.ok and (job_files := changed_by_job(committed.snapshot)):
        verdict = _verdict_on_job_files(invocation, job_files, target.rev)
    if target.problem:
        result, message = verdict.result, f"inherits nothing: {target.problem}"
        result.warnings.append(Notice(kind="no-base", arch=None, path=result.hashes, message=message))
    return Gate(verdict, committed.snapshot, target.rev)
