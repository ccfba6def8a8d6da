"""The check that a job makes, with advice for the author of the change."""

from __future__ import annotations

from dataclasses import dataclass

from hashman._features.check.advice import Verdict, with_advice
from hashman._features.ci.checked_out import source_to_judge
from hashman._features.ci.job import Event, Job
from hashman._features.ci.target import fetch_target
from hashman._model import Notice, Step
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._verdict import check


@dataclass(frozen=True)
class Gate:
    verdict: Verdict
    snapshot: Snapshot  # what was judged
    base: str | None  # the target, as the job's clone names it


def fix_command(invocation: Invocation, target_branch: str, from_fork: bool) -> str:
    """`hashman fix`, as the author of a pull request would run it."""
    remote = "upstream" if from_fork else "origin"
    return hashman_command(invocation, "fix", "--base", f"{remote}/{target_branch}")


def _offer_fix(invocation: Invocation, job: Job, base: str | None) -> list[Step]:
    if job.event is Event.PUSH and job.default_branch in (job.pushed_branch, None):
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


def run_gate(invocation: Invocation, job: Job, base: str | None) -> Gate:
    target = fetch_target(invocation.repo, job, base)
    checked = check.check(invocation, source_to_judge(invocation), target.rev)
    result = checked.result
    if target.problem:
        message = f"inherits nothing: {target.problem}"
        result.warnings.append(Notice(kind="no-base", arch=None, path=result.hashes, message=message))
    verdict = with_advice(checked, _offer_fix(invocation, job, base) if invocation.repo else [])
    return Gate(verdict, checked.snapshot, target.rev)
