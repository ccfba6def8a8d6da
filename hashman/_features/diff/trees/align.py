"""Lining two sequences up, in bounded time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# difflib is quadratic or worse, so it gets no more pairs of items than this, nor more equal ones.
_MAX_PAIRS = 1_000_000
_MAX_EQUAL_PAIRS = 10_000
# rapidfuzz takes time as the length times the edits. Past this product, about a second, it is not asked.
_MAX_WORK = 10_000_000_000


class Pair(NamedTuple):
    """Where one item is in the old sequence, and where in the new one."""

    old: int
    new: int


class Gap(NamedTuple):
    """The positions of old items that went, and of the new items in their place. One may be empty."""

    old: range
    new: range


class _Run(NamedTuple):
    """Equal items in a row."""

    old: int
    new: int
    length: int


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The positions of equal items, rising on both sides."""
    return [Pair(run.old + at, run.new + at) for run in _equal_runs(old, new) for at in range(run.length)]


def gaps(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Gap]:
    """The stretches in which two sequences differ."""
    old_at = new_at = 0
    for run in _equal_runs(old, new):
        if old_at < run.old or new_at < run.new:
            yield Gap(range(old_at, run.old), range(new_at, run.new))
        old_at, new_at = run.old + run.length, run.new + run.length


def common_start(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    """How many items at the start are equal."""
    shorter = min(len(old), len(new))
    return next((at for at in range(shorter) if old[at] != new[at]), shorter)


def _equal_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[_Run]:
    """The first run is at the start and the last at the end. Those two may be empty."""
    head = common_start(old, new)
    tail = common_start(old[head:][::-1], new[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    yield _Run(0, 0, head)
    for run in _search(old[head:old_end], new[head:new_end]):
        if run.length:
            yield _Run(head + run.old, head + run.new, run.length)
    yield _Run(old_end, new_end, tail)


def _search(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[_Run]:
    times_in_new = Counter(new)
    equal_pairs = sum(times_in_new[item] for item in old)
    if equal_pairs == 0:
        return []
    if len(old) * len(new) <= _MAX_PAIRS and equal_pairs <= _MAX_EQUAL_PAIRS:
        return [
            _Run(*block) for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        ]

    from rapidfuzz.distance import Levenshtein  # it costs 10 MB, and most diffs do without it

    # It would take items with the same hash for equal, so it gets a number for each.
    numbers = {item: number for number, item in enumerate(times_in_new)}
    old_numbers, new_numbers = (
        [numbers.get(item, len(numbers)) for item in old],
        [numbers[item] for item in new],
    )
    most_edits = _MAX_WORK // max(len(old), len(new))
    edits = Levenshtein.distance(old_numbers, new_numbers, score_cutoff=most_edits, score_hint=1)
    if edits > most_edits:
        return []
    blocks = Levenshtein.editops(old_numbers, new_numbers, score_hint=edits).as_matching_blocks()
    return [_Run(block.a, block.b, block.size) for block in blocks]
