"""The two states of a project that `diff` compares, and the settings with which each is read."""

from __future__ import annotations

from contextlib import suppress

from hashman._errors import HashmanError, NoProjectError
from hashman._git import history
from hashman._git.target import default_target
from hashman._project.find_project import find_project
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_commit, open_worktree
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._verdict.timeline import Timeline


def new_side(invocation: Invocation, rev: str | None) -> Snapshot:
    """A commit, or else the working tree. A commit from before the project gets today's settings."""
    if rev is None:
        return take_snapshot(invocation, open_worktree(invocation))
    source = open_commit(invocation, rev)
    try:
        return take_snapshot(invocation, source)
    except NoProjectError:
        is_bare = invocation.need_repo("diff").bare
        with suppress(NoProjectError):
            today = open_commit(invocation, "HEAD") if is_bare else open_worktree(invocation)
            return Snapshot(invocation, source, find_project(invocation, today))
        raise


def old_side(snapshot: Snapshot, commit: str) -> Snapshot:
    timeline = Timeline(snapshot)
    try:
        return timeline.with_its_own_settings(commit)
    except HashmanError:  # the branch sets the project up, or repairs its settings
        return timeline.with_current_settings(commit)


def merge_base(snapshot: Snapshot, base: str | None) -> str | None:
    """None before the first commit."""
    repo = snapshot.invocation.need_repo("diff")
    head = snapshot.source.head()
    if base is None and not head:
        return None
    base = base or default_target(repo, head or "HEAD") or "HEAD"
    target = history.require_commit(repo, base)
    if head and (found := history.merge_bases(repo, target, head)):
        return found[0]
    if history.is_shallow(repo):
        raise HashmanError(f"this shallow clone has no merge base with {base}", history.DEEPEN)
    raise HashmanError(f"there is no history in common with {base}", "Name the branch that this one left.")
