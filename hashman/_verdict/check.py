"""`check`: compare each project's files with its hashes file."""

from __future__ import annotations

from hashman._model import CheckResult
from hashman._project import hashes_file
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._sources.base import Source
from hashman._verdict.bases import Bases, bases_of_pull_request, unless_its_own_base
from hashman._verdict.change import Change
from hashman._verdict.drift import drift_against
from hashman._verdict.judge import judge, summarise
from hashman._verdict.outcome import Outcome, judge_each
from hashman._verdict.warnings import not_in_git


def check(invocation: Invocation, source: Source, base: str | None = None) -> Outcome:
    """Check a source's projects. With `base`, drift is inherited from the merge bases with that commit.

    Raises HashmanError if no project was checked, and either one is unusable or there is none to warn about.
    """
    bases = Bases(commits=[])
    if base is not None:
        bases = bases_of_pull_request(invocation.need_repo("--base"), source.head(), base)
    change = Change(invocation, source, bases.commits)
    if base is not None and (own := unless_its_own_base(bases, change, base)) != bases:
        bases, change = own, Change(invocation, source, [])
    outcome = judge_each(change, bases.commits, lambda timeline: judge(timeline, bases))
    if not outcome.checked:
        outcome.raise_errors()
        if not outcome.warnings:
            change.listed.require_any()
    for checked in outcome.checked:
        checked.result.warnings += not_in_git(checked.snapshot)
    return outcome


def detect_changes(snapshot: Snapshot) -> CheckResult:
    """Check one project as the replaced script did: a missing hashes file counts as an empty one."""
    hashes = hashes_file.EMPTY if snapshot.hashes_data is None else snapshot.hashes
    return summarise(snapshot, hashes, drift_against(snapshot, hashes))
