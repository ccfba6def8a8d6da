"""The remarks that name the architectures which an edit passed by."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from hashman._features.diff.files import PassedBy
from hashman._features.diff.report.grouping import Occurrence

LEFT_OUT = "still has the old value:"
NOT_ADDED = "not added in"
_MOST_NAMES = 20


class Names(NamedTuple):
    archs: tuple[str, ...]  # those worth naming
    there_are_others: bool = False

    def remark(self, start: str) -> str | None:
        if not self.archs:
            return None
        text = f"{start} {' '.join(self.archs[:_MOST_NAMES])}"
        if len(self.archs) > _MOST_NAMES:
            text += f" and {len(self.archs) - _MOST_NAMES:,} more"
        return text + " and others" if self.there_are_others else text


def _names(groups: Iterable[PassedBy | None], most_named_whole: int) -> Names:
    distinct = {group for group in groups if group}
    everyone = {arch for group in distinct for arch in group.archs}
    named = everyone
    if len(everyone) > most_named_whole:
        named = {arch for group in distinct for arch in group.notable}
    return Names(tuple(sorted(named)), named != everyone)


def left_out(occurrences: list[Occurrence]) -> Names:
    """Those that still have the old value. If they outnumber the edited ones, only the closest."""
    reached = {each.arch for each in occurrences}
    return _names((each.diff.left_out.get(each.change) for each in occurrences), len(reached))


def not_added(occurrences: list[Occurrence]) -> Names:
    """Those that have the place, and did not get the addition."""
    return _names((each.diff.not_added.get(each.change) for each in occurrences), _MOST_NAMES)
