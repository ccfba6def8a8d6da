"""The full verdict of the commit hooks, and what they print."""

from __future__ import annotations

import os

from hashman._git.in_progress import commit_kind
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_tracked
from hashman._sources.base import Source
from hashman._util import console
from hashman._util.text import document
from hashman._verdict.commit import NotChecked, check_commit
from hashman._verdict.judge import Checked

# A pass needs neither advice nor a report, so the functions import those when they do.


def _check_outside_commit(invocation: Invocation, source: Source) -> Checked:
    from hashman._verdict.check import check

    return check(invocation, source, os.environ.get("PRE_COMMIT_FROM_REF") or None)


def _print_report(checked: Checked) -> None:
    from hashman._features.check import report
    from hashman._features.check.advice import with_advice

    console.write(report.check(with_advice(checked)))


def _print_warnings(checked: Checked) -> None:
    from hashman._features.check import report
    from hashman._project.view import view_of

    console.write(report.warnings(view_of(checked.snapshot), checked.result.warnings))


def check_tracked(invocation: Invocation) -> int:
    checked = _check_outside_commit(invocation, open_tracked(invocation))
    _print_report(checked)
    return 0 if checked.result.ok else 1


def check_staged(invocation: Invocation, index: Source) -> int:
    outcome = check_commit(invocation, index)
    if isinstance(outcome, NotChecked):
        if outcome.remark:
            console.write(document([f"hashman: {outcome.remark}"]))
        return 0
    if not outcome.result.ok:
        _print_report(outcome)
        return 1
    if outcome.result.warnings:  # only the changed files were hashed, so nothing is said about the rest
        _print_warnings(outcome)
    return 0


def _record(checked: Checked, validate: bool) -> None:
    from hashman._features.check import advice, report
    from hashman._features.check.update import UpdateOptions, record_only
    from hashman._project.view import view_of

    snapshot = checked.snapshot
    failing = {finding.path for finding in advice.failing_findings(checked.result)}
    keys = snapshot.keys_at(failing)
    options = UpdateOptions(validate=validate)
    recorded = record_only(snapshot, keys, options)
    if snapshot.source.awaits_staging:
        steps = advice.advise(snapshot, checked.result)
    else:
        steps = [advice.stage_hashes(snapshot)]
        if commit_kind(snapshot.invocation.need_repo("a hook")) == "paths":
            steps += advice.name_files_in_commit(snapshot, failing)
    console.write(report.update(view_of(snapshot), recorded, options, steps))


def record_failures(invocation: Invocation, source: Source, validate: bool) -> bool:
    """Record what a check of this source fails on, unless it is generated. Returns whether it did."""
    is_in_commit = commit_kind(invocation.need_repo("a hook")) is not None
    outcome = check_commit(invocation, source) if is_in_commit else _check_outside_commit(invocation, source)
    if isinstance(outcome, NotChecked) or outcome.result.ok or outcome.snapshot.project.is_generated:
        return False
    _record(outcome, validate)
    return True
