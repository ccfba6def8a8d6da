"""Merging three versions of a mapping, key by key."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from hashman._project.hashes_file import HashesFile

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
