"""Which files `--only` and `--exclude` leave in a diff."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from hashman._errors import HashmanError, UnknownNameError
from hashman._project.rules import Exclusion
from hashman._project.selection import readings, unknown_name
from hashman._project.snapshot import Snapshot
from hashman._util.paths import with_slashes, within
from hashman._util.patterns import Glob


class Filters(NamedTuple):
    only: Sequence[str] = ()
    exclude: Sequence[str] = ()
    ignore: Sequence[str] = ()


NO_FILTERS = Filters()


class Place(NamedTuple):
    """Where a file is, was, or would be."""

    arch: str
    path: str


_Test = Callable[[Place], bool]


def _named(snapshot: Snapshot, name: str, known: Collection[Place]) -> _Test:
    archs = {place.arch for place in known}
    if name.rstrip("/") in archs:
        return lambda place: place.arch == name.rstrip("/")
    for reading in readings(snapshot, name):
        if name and any(within(place.path, reading) for place in known):
            return lambda place: within(place.path, reading)
    raise unknown_name(snapshot, name, archs)


def _matching(snapshot: Snapshot, typed: str, known: Collection[Place]) -> _Test:
    pattern = with_slashes(typed).rstrip("/")
    try:
        arch_glob = Glob(pattern)
        patterns = [f"**/{pattern}", *readings(snapshot, pattern)] if pattern else []
        exclusions = [Exclusion("", each or "*") for each in patterns]
    except re.error as error:
        raise HashmanError(f'--exclude "{typed}" is not a valid pattern: {error.msg}', "Mend it.") from error

    def matches(place: Place) -> bool:
        return arch_glob.matches(place.arch) or any(each.matches(place.path) for each in exclusions)

    if not any(map(matches, known)):
        raise UnknownNameError(
            f'--exclude "{typed}" matches no architecture and no covered file',
            "Give a pattern for an architecture, a file or a folder, such as '*_diff.yaml'.",
        )
    return matches


class Scope:
    def __init__(self, snapshot: Snapshot, filters: Filters, known: Collection[Place]) -> None:
        """Raises UnknownNameError for a filter that matches none of the `known` places."""
        self._only = [_named(snapshot, name, known) for name in filters.only]
        self._exclude = [_matching(snapshot, pattern, known) for pattern in filters.exclude]

    def names(self, place: Place) -> bool:
        return not self._only or any(test(place) for test in self._only)

    def excludes(self, place: Place) -> bool:
        return any(test(place) for test in self._exclude)

    def holds(self, place: Place) -> bool:
        return self.names(place) and not self.excludes(place)
