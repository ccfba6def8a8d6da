"""The right hashes file for a merge, worked out from the merged files themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from hashman._errors import NoProjectError
from hashman._model import Key
from hashman._project import hashes_file
from hashman._project.hashes_file import HashesFile
from hashman._project.snapshot import Snapshot
from hashman._verdict.drift import Drift, find_drift
from hashman._verdict.timeline import Timeline

K = TypeVar("K")
V = TypeVar("V")
T = TypeVar("T", covariant=True)


@dataclass(frozen=True)
class ThreeWay(Generic[T]):
    base: T
    ours: T
    theirs: T

    def __iter__(self) -> Iterator[T]:
        return iter((self.base, self.ours, self.theirs))

    def map(self, function: Callable[[T], V]) -> ThreeWay[V]:
        return ThreeWay(function(self.base), function(self.ours), function(self.theirs))

    def clashes(self) -> bool:
        """Whether both sides made a change, each its own."""
        return self.ours != self.theirs and self.base not in (self.ours, self.theirs)

    def changed_side(self) -> T:
        """Their value if only they changed it, else ours."""
        return self.theirs if self.ours == self.base else self.ours


@dataclass(frozen=True)
class Merged(Generic[K, V]):
    values: dict[K, V]
    clashes: set[K]


def merge_mappings(versions: ThreeWay[Mapping[K, V]]) -> Merged[K, V]:
    merged: Merged[K, V] = Merged({}, set())
    for key in {*versions.ours, *versions.theirs}:
        # In a list, so that a missing key differs from one whose value is null.
        states = ThreeWay(*([side[key]] if key in side else [] for side in versions))
        if states.clashes():
            merged.clashes.add(key)
        else:
            for value in states.changed_side():
                merged.values[key] = value
    return merged


def merged_style(files: ThreeWay[HashesFile]) -> HashesFile:
    """Our hashes file, laid out with the changes that either side made to its style."""
    return files.ours.replace(
        names_algorithm=files.map(lambda file: file.names_algorithm).changed_side(),
        has_delta_key=files.map(lambda file: file.has_delta_key).changed_side(),
        spaced=files.map(lambda file: file.spaced).changed_side(),
        final_newline=files.map(lambda file: file.final_newline).changed_side(),
    )


def project_at(timeline: Timeline, commit: str) -> Snapshot | None:
    """None if the commit does not have the project yet."""
    try:
        snapshot = timeline.with_its_own_settings(commit)
    except NoProjectError:
        return None
    return snapshot if snapshot.real_hashes_path else None


def _hashes_of(snapshot: Snapshot | None) -> HashesFile:
    return snapshot.hashes if snapshot else hashes_file.EMPTY


def _still_inherited(
    target_drift: Drift, actual: dict[Key, str], files: ThreeWay[HashesFile]
) -> Iterable[Key]:
    """The target's stale entries that the branch leaves as they are."""
    for key, finding in target_drift.items():
        ours = files.ours.entries.get(key)
        branch_records_it = ours == actual.get(key) and ours != files.base.entries.get(key)
        if finding.actual == actual.get(key) and not branch_records_it:
            yield key


def right_hashes(merged: Snapshot, sides: ThreeWay[Snapshot | None]) -> HashesFile | None:
    """`sides.theirs` is the target. None if there is a conflict in keys that are not hashman's."""
    files = sides.map(_hashes_of)
    unknown = merge_mappings(files.map(lambda file: file.unknown))
    if unknown.clashes:
        return None
    algorithm = files.map(lambda file: file.algorithm).changed_side()
    actual = merged.digests(algorithm)
    entries = dict(actual)
    if sides.theirs and files.theirs.algorithm == algorithm:
        for key in _still_inherited(find_drift(sides.theirs), actual, files):
            entries.pop(key, None)
            if key in files.theirs.entries:
                entries[key] = files.theirs.entries[key]
    return merged_style(files).replace(entries=entries, unknown=unknown.values, algorithm=algorithm)
