"""The check that a job makes, with advice for the author of the change."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from hashman._errors import HashmanError
from hashman._features.check.advice import Verdicts, failing_findings, with_advice
from hashman._features.ci.checked_out import changed_by_job, checked_out
from hashman._features.ci.job import Event, Job
from hashman._features.ci.target import fetch_target
from hashman._git import history
from hashman._model import Notice, Step
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._sources.base import Source
from hashman._verdict import check
from hashman._verdict.drift import find_drift
from hashman._verdict.judge import Checked
from hashman._verdict.outcome import Outcome
from hashman._verdict.timeline import Timeline

_JOB_IS_THE_CAUSE = "The commit passes, but this job has changed covered files."


@dataclass(frozen=True)
class Gate:
    verdicts: Verdicts
    snapshots: list[Snapshot]  # of the checked-out commit
    base: str | None  # the target, as the job's clone names it


def fix_command(invocation: Invocation, target_branch: str, from_fork: bool, *flags: str) -> str:
    """`hashman fix`, as the author of a pull request would run it."""
    remote = "upstream" if from_fork else "origin"
    return hashman_command(invocation, "fix", *flags, "--base", f"{remote}/{target_branch}")


def _fix_steps(
    invocation: Invocation, job: Job, base: str | None, label: str, is_generated: bool
) -> list[Step]:
    if not invocation.repo or (job.event is Event.BRANCH and job.default_branch in (job.branch, None)):
        return []  # the default branch is not one that is to be merged
    flags = ["--generate"] if is_generated else []
    if base is not None:  # with another base, fix would record drift that this check let pass
        return [Step(label=label, command=hashman_command(invocation, "fix", *flags, "--base", base))]
    if job.target_branch is None:
        return [Step(label=label, command=hashman_command(invocation, "fix", *flags))]
    steps = [Step(label=label, command=fix_command(invocation, job.target_branch, job.from_fork, *flags))]
    if job.from_fork:
        steps.append(Step(label="There, upstream is your remote for the repository that you forked."))
    return steps


def _is_stale_only_once_merged(checked: Checked, target: str | None) -> bool:
    """Whether the checked commit merges a branch with its target, and the branch has none of its failures."""
    snapshot, repo = checked.snapshot, checked.snapshot.invocation.repo
    if checked.result.ok or repo is None or target is None:
        return False
    parents = history.parents(repo, "HEAD")
    branches = [parent for parent in parents if history.merge_bases(repo, parent, target) != [parent]]
    if len(parents) != 2 or len(branches) != 1:
        return False
    keys = snapshot.keys_at({finding.path for finding in failing_findings(checked.result)})
    with suppress(HashmanError):
        return not find_drift(Timeline(snapshot).project_in(branches[0]), keys)
    return False


def _advised(committed: Outcome, job: Job, base: str | None, target: str | None) -> Verdicts:
    steps = partial(_fix_steps, committed.invocation, job, base)
    verdicts = with_advice(
        committed, lambda snapshot: steps("Or, in one step:", snapshot.project.is_generated)
    )
    for checked, verdict in zip(committed.checked, verdicts.projects, strict=True):
        if _is_stale_only_once_merged(checked, target):  # recording the branch alone would change nothing
            said = Step(
                label="The branch itself has these right. They are stale in its merge with the target."
            )
            if mending := steps("Mend the merge:", verdict.project.is_generated):
                verdict.advice, verdict.is_merges_fault = [said, *mending], True
    return verdicts


def _verdicts_on_job_files(invocation: Invocation, job_files: Source, base: str | None) -> Verdicts:
    try:
        verdicts = with_advice(check.check(invocation, job_files, base))
        verdicts.outcome.raise_errors()
    except HashmanError as error:
        raise HashmanError(error.cause, f"{_JOB_IS_THE_CAUSE} Run hashman before that step.") from error
    for verdict in verdicts.projects:
        if not verdict.result.ok:
            verdict.advice.insert(0, Step(label=f"{_JOB_IS_THE_CAUSE} Do the same in your clone."))
    return verdicts


def run_gate(invocation: Invocation, job: Job, base: str | None) -> Gate:
    target = fetch_target(invocation.repo, job, base)
    committed = check.check(invocation, checked_out(invocation), target.rev)
    snapshots = [checked.snapshot for checked in committed.checked]
    verdicts = _advised(committed, job, base, target.rev)
    # What a job does to the files can fail a commit that passes, and never the reverse.
    if committed.ok and (job_files := changed_by_job(snapshots)):
        verdicts = _verdicts_on_job_files(invocation, job_files, target.rev)
    if target.problem:
        message = f"inherits nothing: {target.problem}"
        notice = Notice(kind="no-base", arch=None, path=verdicts.outcome.result.hashes, message=message)
        verdicts.outcome.warnings.append(notice)
    return Gate(verdicts, snapshots, target.rev)
