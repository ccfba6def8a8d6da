"""The verdict on a commit that is being made."""

from __future__ import annotations

from contextlib import suppress

from hashman._errors import HashmanError, UnusableProjectError
from hashman._git.in_progress import StagedChanges
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.base import Source
from hashman._sources.index import IndexAlone
from hashman._util.records import Record
from hashman._verdict.bases import Bases, bases_of_commit
from hashman._verdict.changed_project import changed_project, spares_any_project
from hashman._verdict.judge import Checked, judge
from hashman._verdict.timeline import Timeline


class NotChecked(Record):
    """A commit that passes because it changes nothing of any project."""

    remark: str | None = None  # what the user should know of that


def _judge(snapshot: Snapshot, bases: Bases) -> Checked | NotChecked:
    timeline = Timeline(snapshot)
    if any(timeline.is_untouched_since(parent) for parent in bases.commits):
        return NotChecked()
    # Any other entry is either right or inherited from HEAD, so its file need not be hashed.
    checked = judge(timeline, bases, timeline.changed_keys("HEAD"))
    # A base that cannot be checked, as in a first commit, is nothing to warn a committer about.
    checked.result.warnings = [warning for warning in checked.result.warnings if warning.kind != "no-base"]
    return checked


def _is_stale_on_its_own(invocation: Invocation, bases: Bases) -> bool:
    """Whether the commit fails without the settings that only the disk has."""
    with suppress(HashmanError):
        outcome = _judge(take_snapshot(invocation, IndexAlone(invocation.need_repo("a hook"))), bases)
        return isinstance(outcome, Checked) and not outcome.result.ok
    return False


def _refuse_unstaged_settings(snapshot: Snapshot, bases: Bases) -> None:
    invocation, path = snapshot.invocation, snapshot.project.settings_file
    if path and not snapshot.project.settings_are_in_git and _is_stale_on_its_own(invocation, bases):
        from hashman._project.command_lines import git_add_command

        raise HashmanError(
            f"the settings in {invocation.show(path)} are not staged, and without them the hashes are stale",
            f"Add them: {git_add_command(invocation, path)}",
        )


def check_commit(invocation: Invocation, source: Source) -> Checked | NotChecked:
    """Check the entries that the commit changes."""
    repo = invocation.need_repo("a hook")
    bases = bases_of_commit(repo)
    try:
        snapshot = changed_project(invocation, source, bases.commits)
    except UnusableProjectError as error:
        changes = StagedChanges(repo).all
        if changes is None or not spares_any_project((change.path for change in changes), error):
            raise
        return NotChecked(remark=f"this commit changes no config, so it passes, though {error.cause}")
    if snapshot is None:
        return NotChecked(
            remark=f"this branch has no project in {invocation.folder}, so there is nothing to check"
        )
    outcome = _judge(snapshot, bases)
    if isinstance(outcome, Checked) and outcome.result.ok and source.awaits_staging:
        _refuse_unstaged_settings(snapshot, bases)
    return outcome
