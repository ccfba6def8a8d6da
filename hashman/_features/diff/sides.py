"""The two states of a project that `diff` compares, and the settings with which each is read."""

from __future__ import annotations

from contextlib import suppress

from hashman._errors import HashmanError, NoProjectError, UnusableProjectError
from hashman._git import history
from hashman._git.target import default_target
from hashman._project.find_project import find_project
from hashman._project.invocation import Invocation
from hashman._project.layout import Layout
from hashman._project.open_source import open_commit, open_worktree
from hashman._project.settings import HASHES_NAME
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.base import Entry, Source
from hashman._util.paths import ancestors, join, parent
from hashman._verdict.timeline import Timeline


def _without_hashes_file(invocation: Invocation, source: Source) -> Snapshot | None:
    """A team may want `diff` alone. Flags or settings must then say where the configs are."""
    with suppress(HashmanError):
        unused = invocation.hashes or join(invocation.start, HASHES_NAME)
        project = find_project(invocation.replace(hashes=unused), source)
        if project.settings_file or invocation.configs is not None:
            return Snapshot(invocation, source, project)
    return None


def new_side(invocation: Invocation, rev: str | None) -> Snapshot:
    """A commit, or else the working tree. A commit from before the project gets today's settings."""
    source = open_worktree(invocation) if rev is None else open_commit(invocation, rev)
    try:
        return take_snapshot(invocation, source)
    except (NoProjectError, UnusableProjectError) as error:
        if snapshot := _without_hashes_file(invocation, source):
            return snapshot
        if rev is not None and isinstance(error, NoProjectError):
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


def default_base(snapshot: Snapshot) -> str | None:
    """None before the first commit."""
    repo, head = snapshot.invocation.need_repo("diff"), snapshot.source.head()
    return (default_target(repo, head) or "HEAD") if head else None


def merge_base(snapshot: Snapshot, base: str) -> str:
    repo, head = snapshot.invocation.need_repo("diff"), snapshot.source.head()
    target = history.require_commit(repo, base)
    if head and (found := history.merge_bases(repo, target, head)):
        return found[0]
    if history.is_shallow(repo):
        raise HashmanError(f"this shallow clone has no merge base with {base}", history.DEEPEN)
    raise HashmanError(f"there is no history in common with {base}", "Name the branch that this one left.")


def _uncovered_entries(snapshot: Snapshot) -> dict[str, Entry]:
    """The files in the architectures' folders that are no configs."""
    covered = {file.real_path for file in snapshot.scan.files.values()} | {snapshot.project.hashes}
    return {
        path: entry
        for root in snapshot.roots
        for path, entry in snapshot.source.below(root).items()
        if path not in covered and _is_in_an_architecture(snapshot.layout, path)
    }


def _is_in_an_architecture(layout: Layout, path: str) -> bool:
    archs = map(layout.arch_of_folder, ancestors(parent(path)))
    return any(arch and layout.is_arch(arch) for arch in archs)


def uncovered_changes(past: Snapshot, snapshot: Snapshot) -> list[str]:
    old = _uncovered_entries(past)
    snapshot.source.resolve_blob_ids([path for path in _uncovered_entries(snapshot) if path in old])
    new = _uncovered_entries(snapshot)
    changed = (path for path in old.keys() | new if old.get(path) != new.get(path))
    return sorted(path for path in changed if not past.layout.key(path) and not snapshot.layout.key(path))
