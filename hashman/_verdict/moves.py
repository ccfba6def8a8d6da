"""Recognising a project in another source, even after it has moved."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from hashman._errors import ContentError, HashmanError
from hashman._model import Key
from hashman._project import hashes_file
from hashman._project.projects import ProjectList
from hashman._project.settings import HASHES_NAME
from hashman._project.snapshot import Snapshot
from hashman._util.paths import basename


def _candidates(known: Snapshot, other: ProjectList) -> Iterator[Snapshot]:
    yield from other.snapshots
    yield from other.others()
    name = basename(known.project.hashes)
    if not known.project.settings_file and name != HASHES_NAME:  # only flags name such a project
        for path in other.source.files_named([name]):
            with suppress(HashmanError):
                yield other.open(other.catalogue.bare(path))


def _records(snapshot: Snapshot) -> set[tuple[Key, str]]:
    """The entries of a snapshot's hashes file, from both sides if the file has conflict markers."""
    with suppress(ContentError):
        sides = hashes_file.parse_sides(snapshot.hashes_data or b"")
        return {*sides.ours.entries.items(), *(sides.theirs.entries.items() if sides.theirs else ())}
    return set()


def find_moved(known: Snapshot, other: ProjectList) -> Snapshot | None:
    """The project `known` as `other` has it in a different place, or None if it has not moved.

    The match is the project whose hashes file shares the most entries. A copy is no move: each source
    must lack the other's hashes file.
    """
    if other.source.exists(known.project.hashes):
        return None
    records = _records(known)
    best, most_in_common = None, 0
    for candidate in _candidates(known, other):
        if not known.source.exists(candidate.project.hashes):
            in_common = len(_records(candidate) & records)
            if in_common > most_in_common:
                best, most_in_common = candidate, in_common
    return best
