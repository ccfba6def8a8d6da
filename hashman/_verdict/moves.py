"""Recognising a project in another source, even after it has moved."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from hashman._errors import HashmanError
from hashman._project.invocation import Invocation
from hashman._project.settings import HASHES_NAME, OWN_FILE, PYPROJECT, Project
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.base import Source
from hashman._util.paths import basename, parent

_FOUND_BY_NAME = (OWN_FILE, PYPROJECT, HASHES_NAME)


def is_same_project(one: Project, other: Project) -> bool:
    return one.hashes == other.hashes or (
        one.settings_file is not None and one.settings_file == other.settings_file
    )


def invocation_at(invocation: Invocation, marker: str) -> Invocation:
    """An invocation that leads to the project of a settings file or hashes file."""
    folder = parent(marker)
    hashes = None if basename(marker) in _FOUND_BY_NAME else marker
    return invocation.replace(start=folder, folder=invocation.absolute(folder), configs=None, hashes=hashes)


def _new_markers(known: Snapshot, other: Source) -> list[str]:
    """The settings files and hashes files that only the other source has."""
    names = dict.fromkeys([OWN_FILE, PYPROJECT, basename(known.project.hashes)])
    untracked = other.untracked([""]) if other.sees_untracked else []
    markers = [path for name in names for path in [*other.search(name), *untracked] if basename(path) == name]
    known.source.load(*markers)
    return [path for path in markers if not known.source.exists(path)]


def _moved_candidates(known: Snapshot, other: Source) -> Iterator[Snapshot]:
    """The projects that only another source has, if that lacks the known one."""
    if other.exists(known.project.hashes):
        return
    for marker in _new_markers(known, other):
        with suppress(HashmanError):
            candidate = take_snapshot(invocation_at(known.invocation, marker), other)
            if not known.source.exists(candidate.project.hashes):
                yield candidate


def find_moved(known: Snapshot, other: Source) -> Snapshot | None:
    """The project that another source has in a different place. A copy of it does not count."""
    best, most_in_common = None, 0
    for candidate in _moved_candidates(known, other):
        with suppress(HashmanError):
            in_common = len(candidate.hashes.entries.items() & known.hashes.entries.items())
            if in_common > most_in_common:
                best, most_in_common = candidate, in_common
    return best
