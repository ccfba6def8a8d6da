"""Which project a change is judged on. Every command and hook that has bases asks here.

It is the one that the starting folder leads to, unless it led to another in a base. A neighbour never
answers for a project that the change has moved, or has robbed of its settings or hashes file.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from hashman._errors import HashmanError, NoProjectError, UnusableProjectError
from hashman._project.find_settings import stored_settings
from hashman._project.invocation import Invocation
from hashman._project.settings import OWN_FILE, PYPROJECT
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.base import Source
from hashman._sources.commit import Commit
from hashman._util.paths import basename, parent, within
from hashman._util.text import some
from hashman._verdict.moves import find_moved, is_same_project


def _is_empty(snapshot: Snapshot) -> bool:
    """Flags name a project on any branch, and settings can outlast theirs."""
    return not snapshot.source.exists(snapshot.project.hashes) and not snapshot.scan.files


def _could_be_neighbour(found: Snapshot, base: Source) -> bool:
    """A cheap test, because discovery in the base reads its whole tree."""
    project, start = found.project, found.invocation.start
    has_settings_above = project.settings_file is not None and within(start, parent(project.settings_file))
    if not (has_settings_above or within(project.hashes, start) or within(start, project.base)):
        return True
    with suppress(UnusableProjectError):
        return Snapshot(found.invocation, base, project).stored_settings != project.consulted
    return True


def _project_in_base(invocation: Invocation, base: Source) -> Snapshot | None:
    try:
        snapshot = take_snapshot(invocation, base)
    except (NoProjectError, UnusableProjectError):
        return None
    return snapshot if snapshot.real_hashes_path else None


def _lost_file(before: Snapshot, source: Source) -> str | None:
    """The hashes file or settings file of a base's project, if a source no longer has it."""
    project = before.project
    if not source.exists(project.hashes):
        return project.hashes
    if project.settings_file and stored_settings(before.invocation, source, project.settings_file) is None:
        return project.settings_file
    return None


def _tail(path: str) -> str:
    return "/".join(path.split("/")[-2:])


def _surviving_configs(before: Snapshot, source: Source) -> list[str]:
    """Where a source has the configs of a base's project: in their place, or moved and perhaps edited."""
    old_files = before.scan.files.values()
    old_paths = {file.real_path for file in old_files}
    old_tails = {_tail(file.path) for file in old_files}
    old_blob_ids = {file.blob_id for file in old_files}
    in_base = before.source.below("")
    return [
        path
        for path, entry in source.below("").items()
        if path in old_paths
        or (path not in in_base and (_tail(path) in old_tails or entry.blob_id in old_blob_ids))
    ]


def _unguarded(before: Snapshot, source: Source, lost: str, configs: list[str]) -> HashmanError:
    show = before.invocation.show
    if lost != before.project.hashes:
        loss = f"{show(lost)} no longer has hashman's settings"
    elif source.commit_name:
        loss = f"commit {source.commit_name} has no hashes file {show(lost)}"
    else:
        loss = f"{show(lost)} is missing"
    return HashmanError(
        f"{loss}, but the project's configs are still there: {some([show(path) for path in configs], 2)}",
        f"Restore it from commit {before.source.commit_name}. "
        "To stop guarding them, remove their hooks and gate too.",
    )


def _successor(before: Snapshot, source: Source, found: Snapshot | None) -> Snapshot | None:
    """What has become of a base's project, if the change moved it. Raises if the change left it unguarded."""
    lost = _lost_file(before, source)
    if lost is None:
        return None
    if moved := find_moved(before, source):
        return found if found and is_same_project(found.project, moved.project) else moved
    guarded = {file.real_path for file in found.scan.files.values()} if found else set()
    if unguarded := [path for path in _surviving_configs(before, source) if path not in guarded]:
        raise _unguarded(before, source, lost, unguarded)
    return None


def _follow_from_bases(
    invocation: Invocation, source: Source, bases: Sequence[str], found: Snapshot | None
) -> Snapshot | None:
    """The successor of a project that a base has, if that is not the one that was found."""
    for commit in bases:
        base = Commit(invocation.need_repo("a base"), commit)
        if found and not _could_be_neighbour(found, base):
            continue
        before = _project_in_base(invocation, base)
        if before is None or (found and is_same_project(found.project, before.project)):
            continue
        if moved := _successor(before, source, found):
            return moved
    return None


def changed_project(invocation: Invocation, source: Source, bases: Sequence[str]) -> Snapshot | None:
    """The snapshot on which a change is judged. None if the source has no project, and has lost none."""
    try:
        snapshot = take_snapshot(invocation, source)
    except NoProjectError:
        return _follow_from_bases(invocation, source, bases, None)
    except UnusableProjectError:  # the trouble may be a neighbour's
        if moved := _follow_from_bases(invocation, source, bases, None):
            return moved
        raise
    found = None if _is_empty(snapshot) else snapshot
    return _follow_from_bases(invocation, source, bases, found) or found


def require_changed_project(invocation: Invocation, source: Source, bases: Sequence[str]) -> Snapshot:
    """Where there is no project, taking its snapshot or judging that says what is missing."""
    return changed_project(invocation, source, bases) or take_snapshot(invocation, source)


def _may_belong(path: str, error: UnusableProjectError) -> bool:
    if basename(path) in (OWN_FILE, PYPROJECT):
        return True
    if error.known_paths is None:
        return path.lower().endswith((".yaml", ".yml", ".json"))
    return any(within(path, known) for known in error.known_paths)


def spares_any_project(changed_paths: Iterable[str], error: UnusableProjectError) -> bool:
    """Whether a change leaves alone a project that cannot be opened. Its author is then not to blame."""
    return not any(_may_belong(path, error) for path in changed_paths)
