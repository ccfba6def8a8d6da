"""Lining two sequences up, in bounded time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# difflib is quadratic or worse, so a middle with more pairs, or more equal ones, is aligned in windows.
_MAX_PAIRS = 1_000_000
_MAX_EQUAL_PAIRS = 10_000
_WINDOW = 200
_MAX_WINDOWS = 1_000  # what lies beyond them is left unaligned
_SHORTEST_RUN = 6  # fewer equal items in a row may be chance


class Pair(NamedTuple):
    """Where one item is in the old sequence, and where in the new one."""

    old: int
    new: int


class Gap(NamedTuple):
    """The positions of old items that went, and of the new items in their place. One may be empty."""

    old: range
    new: range


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The positions of equal items, rising on both sides."""
    head = common_start(old, new)
    tail = common_start(old[head:][::-1], new[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    middle = _align_middle(old[head:old_end], new[head:new_end])
    return [
        *(Pair(at, at) for at in range(head)),
        *(Pair(head + pair.old, head + pair.new) for pair in middle),
        *(Pair(old_end + at, new_end + at) for at in range(tail)),
    ]


def gaps(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Gap]:
    """The stretches in which two sequences differ."""
    previous = Pair(-1, -1)
    for pair in [*align(old, new), Pair(len(old), len(new))]:
        gap = Gap(range(previous.old + 1, pair.old), range(previous.new + 1, pair.new))
        if gap.old or gap.new:
            yield gap
        previous = pair


def common_start(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    """How many items at the start are equal."""
    shorter = min(len(old), len(new))
    return next((at for at in range(shorter) if old[at] != new[at]), shorter)


def _is_space(item: Hashable) -> bool:
    return item == " "


def _align_middle(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    times_in_new = Counter(item for item in new if not _is_space(item))
    equal_pairs = sum(times_in_new[item] for item in old)
    if equal_pairs == 0:
        return []
    if len(old) * len(new) > _MAX_PAIRS or equal_pairs > _MAX_EQUAL_PAIRS:
        return _align_in_windows(old, new)
    blocks = SequenceMatcher(_is_space, old, new, autojunk=False).get_matching_blocks()
    return [Pair(block.a + at, block.b + at) for block in blocks for at in range(block.size)]


def _align_in_windows(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """Find where the two agree again after each difference. This serves for small edits far apart."""
    pairs: list[Pair] = []
    old_at = new_at = 0
    for _ in range(_MAX_WINDOWS):
        run = _nearest_run(old[old_at : old_at + _WINDOW], new[new_at : new_at + _WINDOW])
        if run is None:
            break
        old_at, new_at = old_at + run.old, new_at + run.new
        while old_at < len(old) and new_at < len(new) and old[old_at] == new[new_at]:
            pairs.append(Pair(old_at, new_at))
            old_at, new_at = old_at + 1, new_at + 1
    return pairs


def _nearest_run(old: Sequence[Hashable], new: Sequence[Hashable]) -> Pair | None:
    """The start of the equal run that skips the fewest items."""
    starts: dict[Hashable, int] = {}
    for at in range(len(new) - _SHORTEST_RUN + 1):
        starts.setdefault(tuple(new[at : at + _SHORTEST_RUN]), at)
    runs = (tuple(old[at : at + _SHORTEST_RUN]) for at in range(len(old)))
    found = [Pair(at, starts[run]) for at, run in enumerate(runs) if run in starts]
    return min(found, key=sum, default=None)
