"""`check`: compare a project's files with its hashes file."""

from __future__ import annotations

from hashman._model import CheckResult
from hashman._project import hashes_file
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.base import Source
from hashman._verdict.bases import Bases, bases_of_pull_request, unless_its_own_base
from hashman._verdict.changed_project import require_changed_project
from hashman._verdict.drift import drift_against
from hashman._verdict.judge import Checked, judge, summarise
from hashman._verdict.timeline import Timeline
from hashman._verdict.warnings import not_in_git


def _check_change(invocation: Invocation, source: Source, target: str) -> Checked:
    bases = bases_of_pull_request(invocation.need_repo("--base"), source.head(), target)
    timeline = Timeline(require_changed_project(invocation, source, bases.commits))
    return judge(timeline, unless_its_own_base(bases, timeline, target))


def check(invocation: Invocation, source: Source, base: str | None = None) -> Checked:
    """With `base`, the drift of the merge bases with that commit is inherited."""
    if base is None:
        checked = judge(Timeline(take_snapshot(invocation, source)), Bases(commits=[]))
    else:
        checked = _check_change(invocation, source, base)
    checked.result.warnings += not_in_git(checked.snapshot)
    return checked


def detect_changes(snapshot: Snapshot) -> CheckResult:
    """A check as the replaced script made it: a missing hashes file counts as an empty one."""
    hashes = hashes_file.EMPTY if snapshot.hashes_data is None else snapshot.hashes
    return summarise(snapshot, hashes, drift_against(snapshot, hashes))
