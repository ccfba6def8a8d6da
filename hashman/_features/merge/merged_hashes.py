"""The right hashes file for a merge, worked out from the merged files. `fix` and the driver both ask here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from hashman._model import INPUTS_HASH, Key
from hashman._project.hashes_file import HashesFile
from hashman._project.snapshot import Snapshot
from hashman._verdict.drift import drift_against
from hashman._verdict.judge import inherited_keys

K = TypeVar("K")
V = TypeVar("V")
T = TypeVar("T", covariant=True)
_ABSENT = object()  # not None, which is a value in JSON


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


def _values_at(versions: ThreeWay[Mapping[K, V]], key: K) -> ThreeWay[object]:
    return versions.map(lambda version: version.get(key, _ABSENT))


def clashing_keys(versions: ThreeWay[Mapping[K, V]]) -> set[K]:
    return {key for key in {*versions.ours, *versions.theirs} if _values_at(versions, key).clashes()}


def _merge_mappings(versions: ThreeWay[Mapping[K, V]]) -> dict[K, V]:
    """The clashing keys are left out."""
    return {
        key: value
        for side in (versions.ours, versions.theirs)
        for key, value in side.items()
        if not (values := _values_at(versions, key)).clashes() and values.changed_side() == value
    }


def merge_by_key(files: ThreeWay[HashesFile]) -> HashesFile:
    """A hashes file with the changes of both sides. It lacks the entries and other keys that clash."""
    return files.ours.replace(
        entries=_merge_mappings(files.map(lambda file: file.entries)),
        unknown=_merge_mappings(files.map(lambda file: file.unknown)),
        algorithm=files.map(lambda file: file.algorithm).changed_side(),
        names_algorithm=files.map(lambda file: file.names_algorithm).changed_side(),
        has_delta_key=files.map(lambda file: file.has_delta_key).changed_side(),
        spaced=files.map(lambda file: file.spaced).changed_side(),
        final_newline=files.map(lambda file: file.final_newline).changed_side(),
    )


def right_hashes(merged: Snapshot, files: ThreeWay[HashesFile], bases: Iterable[Snapshot]) -> HashesFile:
    """Every entry is right for the merged files, unless it inherits its drift from one of `bases`."""
    hashes = merge_by_key(files)
    drift = drift_against(merged, hashes)
    stale = set(drift)
    for base in bases:
        if base.hashes.algorithm == hashes.algorithm:
            stale -= inherited_keys(drift, base)
    return merged.hashes_renewed(hashes, stale)


def new_entries(hashes: HashesFile, files: ThreeWay[HashesFile]) -> dict[Key, str]:
    """The entries of a merged hashes file whose digest neither side recorded."""
    return {
        key: digest
        for key, digest in hashes.entries.items()
        if digest not in (files.ours.entries.get(key), files.theirs.entries.get(key))
    }


def takes_generator(merged: Snapshot, hashes: HashesFile, files: ThreeWay[HashesFile]) -> bool:
    """Whether only the generator could vouch for these hashes of a merge.

    It is not enough that some side recorded each digest: one side's inputs may meet the other's configs.
    And a side without a generator has recorded hand edits.
    """
    generated = [side for side in (files.ours, files.theirs) if INPUTS_HASH in side.entries]
    vouched_for = [side.entries for side in generated]
    if len(generated) == 2:
        vouched_for.append(merge_by_key(files).entries)
    return merged.project.is_generated and hashes.entries not in vouched_for


def hashes_to_generate_from(files: ThreeWay[HashesFile]) -> HashesFile:
    """What a merge records until its generator has run: all of one side, which was true of that side."""
    inputs_hashes = files.map(lambda file: file.entries.get(INPUTS_HASH))
    only_we_changed_inputs = inputs_hashes.theirs == inputs_hashes.base != inputs_hashes.ours
    side = files.ours if only_we_changed_inputs else files.theirs
    return merge_by_key(files).replace(entries=side.entries, algorithm=side.algorithm)
