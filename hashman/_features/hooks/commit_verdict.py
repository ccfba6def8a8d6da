"""The full verdict of the commit hooks, and what they print."""

from __future__ import annotations

import os

from hashman._git.in_progress import commit_kind
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_tracked
from hashman._sources.base import Source
from hashman._util import console
from hashman._util.text import document
from hashman._verdict.commit import check_commit
from hashman._verdict.judge import Checked
from hashman._verdict.outcome import Outcome

# A pass needs neither advice nor a report, so the functions import those when they do.


def _check_outside_commit(invocation: Invocation, source: Source) -> Outcome:
    from hashman._verdict.check import check

    return check(invocation, source, os.environ.get("PRE_COMMIT_FROM_REF") or None)


def _print_report(outcome: Outcome) -> None:
    from hashman._features.check import report
    from hashman._features.check.advice import with_advice

    console.write(report.check(with_advice(outcome)))


def _print_warnings(checked: Checked) -> None:
    from hashman._features.check import report
    from hashman._project.view import view_of

    console.write(document(report.warning_lines(view_of(checked.snapshot), checked.result.warnings)))


def check_tracked(invocation: Invocation) -> int:
    outcome = _check_outside_commit(invocation, open_tracked(invocation))
    _print_report(outcome)
    outcome.raise_errors()
    return 0 if outcome.ok else 1


def check_staged(invocation: Invocation, index: Source) -> int:
    outcome = check_commit(invocation, index)
    if outcome is None:
        remark = f"hashman: this branch has no project in {invocation.folder}, so there is nothing to check"
        console.write(document([remark]))
        return 0
    for checked in outcome.checked:
        # Only the changed files were hashed, so nothing is said about the rest.
        if checked.result.ok and checked.result.warnings:
            _print_warnings(checked)
    failed = [checked for checked in outcome.checked if not checked.result.ok]
    if failed or outcome.warnings:
        _print_report(outcome.replace(checked=failed))
    outcome.raise_errors()
    return 1 if failed else 0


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
    checked = outcome.checked if outcome else []
    failed = [each for each in checked if not each.result.ok and not each.snapshot.project.is_generated]
    for each in failed:
        _record(each, validate)
    return bool(failed)
