"""Lining up the lines of two long files, in time that grows little faster than their length."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import eq

from hashman._features.diff.trees.align import Gap, common_start, gaps

_MOST_SEARCHED = 1_000  # stretches; a search for the equal lines within one may take milliseconds
_LONGEST_SEARCHED = 1_000  # lines; `gaps` gives up on more


def _positions_of_unique(lines: list[bytes]) -> dict[bytes, int | None]:
    """Where each line is. None for one that occurs more than once."""
    positions: dict[bytes, int | None] = {}
    for at, line in enumerate(lines):
        positions[line] = None if line in positions else at
    return positions


def _longest_rise(numbers: list[int]) -> list[int]:
    """The most of these distinct numbers that are in rising order."""
    ends: list[int] = []  # for each length, the least number that ends a rise of that length
    places = []
    for number in numbers:
        place = bisect_left(ends, number)
        ends[place : place + 1] = [number]
        places.append(place)
    rise: list[int] = []
    for number, place in zip(reversed(numbers), reversed(places), strict=True):
        if place == len(ends) - len(rise) - 1:
            rise.append(number)
    return rise[::-1]


def _anchors(old: list[bytes], new: list[bytes]) -> Iterator[tuple[int, int]]:
    """The old and new positions of lines that occur once in each file, and have kept their order."""
    in_old, in_new = _positions_of_unique(old), _positions_of_unique(new)
    old_positions = (in_old.get(line) for line, at in in_new.items() if at is not None)
    for old_at in _longest_rise([at for at in old_positions if at is not None]):
        new_at = in_new[old[old_at]]
        assert new_at is not None
        yield old_at, new_at


def _lines_at(lines: list[bytes], span: range) -> list[bytes]:
    return lines[span.start : span.stop]


def _stretches(old: list[bytes], new: list[bytes]) -> Iterator[Gap]:
    """What differs between one anchor and the next, without the equal lines at its ends."""
    old_start = new_start = 0
    for old_end, new_end in chain(_anchors(old, new), [(len(old), len(new))]):
        went, came = old[old_start:old_end], new[new_start:new_end]
        if went != came:
            head = common_start(went, came)
            tail = common_start(went[head:][::-1], came[head:][::-1])
            yield Gap(range(old_start + head, old_end - tail), range(new_start + head, new_end - tail))
        old_start, new_start = old_end + 1, new_end + 1


def _gaps_in_step(old: list[bytes], new: list[bytes]) -> Iterator[Gap]:
    """Where two lists of one length differ, position by position."""
    start = 0
    for are_equal, run in groupby(map(eq, old, new)):
        span = range(start, start + len(list(run)))
        if not are_equal:
            yield Gap(span, span)
        start = span.stop


def _gaps_within(old: list[bytes], new: list[bytes]) -> Iterable[Gap]:
    unaligned = [Gap(range(len(old)), range(len(new)))]
    found = list(gaps(old, new)) if max(len(old), len(new)) <= _LONGEST_SEARCHED else unaligned
    if found == unaligned and len(old) == len(new):
        return _gaps_in_step(old, new)
    return found


def line_gaps(old: list[bytes], new: list[bytes]) -> Iterator[Gap]:
    """The stretches in which two files differ. Among many repeated lines, one may hold equal lines too."""
    stretches = _stretches(old, new)
    for stretch in islice(stretches, _MOST_SEARCHED):
        went, came = _lines_at(old, stretch.old), _lines_at(new, stretch.new)
        for gap in _gaps_within(went, came):
            yield Gap(stretch.old[gap.old.start : gap.old.stop], stretch.new[gap.new.start : gap.new.stop])
    yield from stretches
