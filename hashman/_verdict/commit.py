"""The verdict on a commit that is being made."""

from __future__ import annotations

from functools import partial

from hashman._project.invocation import Invocation
from hashman._sources.base import Source
from hashman._verdict.bases import Bases, bases_of_commit
from hashman._verdict.change import Change
from hashman._verdict.judge import Checked, judge
from hashman._verdict.outcome import Outcome, judge_each, needs_no_check
from hashman._verdict.timeline import Timeline


def _judge(bases: Bases, timeline: Timeline) -> Checked | None:
    if needs_no_check(timeline, bases.commits):
        return None
    # Any other entry is either right or inherited from HEAD, so its file need not be hashed.
    checked = judge(timeline, bases, timeline.changed_keys("HEAD"))
    # A base that cannot be checked, as in a first commit, is nothing to warn a committer about.
    checked.result.warnings = [warning for warning in checked.result.warnings if warning.kind != "no-base"]
    return checked


def judge_commit(change: Change, bases: Bases) -> Outcome | None:
    """Check the entries that the commit changes. None if there is no project, error or warning to report."""
    outcome = judge_each(change, bases.commits, partial(_judge, bases))
    has_project = any(not snapshot.is_empty for snapshot in change.snapshots)
    return outcome if has_project or outcome.unchecked or outcome.warnings else None


def check_commit(invocation: Invocation, source: Source) -> Outcome | None:
    """The verdict of `judge_commit` on a source, against the parents of the commit that is being made."""
    bases = bases_of_commit(invocation.need_repo("a hook"))
    return judge_commit(Change(invocation, source, bases.commits), bases)
