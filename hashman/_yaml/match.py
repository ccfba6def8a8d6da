"""Which member of the old collection became which member of the new one."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from typing import TypeVar

from hashman._yaml.align import align
from hashman._yaml.members import Member, members
from hashman._yaml.nodes import MAPPING, SCALAR, Node

A = TypeVar("A")
B = TypeVar("B")
_MAX_PAIRS = 10_000  # beyond this, only equal content makes a rename
_FEATURE_DEPTH = 4  # or a deep tree would be walked again at each of its levels
_RENAME_WORDS = 8  # shorter values are too often alike by chance to suggest a rename


def _features(node: Node, wordy: int, path: tuple[str | None, ...] = ()) -> Iterator[Hashable]:
    """What a node is made of, for telling how alike two are. A value of `wordy` words is its words."""
    if not path and len(words := re.findall(r"\w+", node.text)) >= wordy:
        yield from words
    elif not node.children or len(path) == _FEATURE_DEPTH:
        yield path, node.content
    else:
        for member in members(node):
            yield from _features(member.value, wordy, (*path, member.name))


def similar(old: Mapping[A, Set[Hashable]], new: Mapping[B, Set[Hashable]]) -> list[tuple[A, B]]:
    """Pairs that share over half of their features, and more with each other than with any rival."""
    scores = [
        (score, one, other)
        for one, mine in old.items()
        for other, theirs in new.items()
        if (score := 2 * len(mine & theirs) / (len(mine) + len(theirs) or 1)) > 0.5
    ]
    best: dict[tuple[int, object], tuple[float, int]] = {}  # each one's top score, and how often it has it
    for score, one, other in scores:
        for who in ((0, one), (1, other)):
            top, times = best.get(who, (0.0, 0))
            if score >= top:
                best[who] = score, 1 + times * (score == top)
    return [(one, other) for score, one, other in scores if best[0, one] == best[1, other] == (score, 1)]


def in_order(pairs: dict[int, int]) -> set[int]:
    """The most old positions whose new positions rise with them. The others have moved."""
    tips: list[int] = []
    before: dict[int, int | None] = {}
    for left in sorted(pairs):
        at = bisect_left(tips, pairs[left], key=pairs.__getitem__)
        before[left] = tips[at - 1] if at else None
        tips[at : at + 1] = [left]
    kept, last = set(), tips[-1] if tips else None
    while last is not None:
        kept.add(last)
        last = before[last]
    return kept


class _Matching:
    def __init__(self, old: list[Member], new: list[Member]) -> None:
        self.pairs: dict[int, int] = {}
        self.old, self.new = dict(enumerate(old)), dict(enumerate(new))  # those still unmatched

    def take(self, found: list[tuple[int, int]]) -> None:
        for left, right in found:
            self.pairs[left] = right
            del self.old[left], self.new[right]

    def groups(self, trait: Callable[[Member], Hashable]) -> Iterator[tuple[list[int], list[int]]]:
        found: dict[Hashable, tuple[list[int], list[int]]] = {}
        for side, rest in enumerate((self.old, self.new)):
            for at, member in rest.items():
                found.setdefault(trait(member), ([], []))[side].append(at)
        return (group for value, group in found.items() if value is not None and all(group))

    def by_likeness(self, lefts: list[int], rights: list[int], wordy: int) -> None:
        if 0 < len(lefts) * len(rights) <= _MAX_PAIRS:
            old = {at: set(_features(self.old[at].value, wordy)) for at in lefts}
            self.take(similar(old, {at: set(_features(self.new[at].value, wordy)) for at in rights}))

    def by_position(self, length: int) -> None:
        """Pair the list items that are left between the same two neighbours."""
        steady = in_order(self.pairs)
        waiting: dict[int, list[int]] = {}
        gap = -1
        for left in range(length):
            gap = self.pairs[left] if left in steady else gap
            if left in self.old:
                waiting.setdefault(gap, []).append(left)
        fences = sorted(self.pairs[left] for left in steady)
        arrived: dict[int, list[int]] = {}
        for right in self.new:
            at = bisect_left(fences, right)
            arrived.setdefault(fences[at - 1] if at else -1, []).append(right)
        for gap, lefts in waiting.items():
            candidates = zip(lefts, arrived.get(gap, []), strict=False)
            self.take([pair for pair in candidates if _comparable(self.old[pair[0]], self.new[pair[1]])])


def _comparable(old: Member, new: Member) -> bool:
    if old.name is None and new.name is None:
        return True
    # An item that gains or loses its name, or a second key, is still that item.
    one, other = ({key.content for key, _ in member.whole.pairs()} for member in (old, new))
    return (old.name is None or new.name is None or (old.key is None) != (new.key is None)) and bool(
        one & other
    )


def _exact(member: Member) -> Hashable:
    return member.key and member.key.content, member.whole.content


def match(old: list[Member], new: list[Member], kind: str, renames: bool) -> dict[int, int]:
    """Old positions to new ones, from the surest evidence to the weakest."""
    state = _Matching(old, new)
    state.take(align([_exact(member) for member in old], [_exact(member) for member in new]))
    for lefts, rights in state.groups(_exact):
        state.take(list(zip(lefts, rights, strict=False)))
    for lefts, rights in state.groups(lambda member: member.name):
        if kind == MAPPING:  # of duplicate keys, the last is the one that counts
            state.take(list(zip(lefts[::-1], rights[::-1], strict=False)))
        elif len(lefts) + len(rights) > 2:
            state.by_likeness(lefts, rights, 1)
    for lefts, rights in state.groups(lambda member: member.name):
        state.take(list(zip(lefts, rights, strict=False)))
    if renames:
        for lefts, rights in state.groups(lambda member: member.key and member.value.content):
            if len(lefts) == len(rights) == 1:
                state.take([(lefts[0], rights[0])])
        for lefts, rights in state.groups(lambda member: (member.key is None, member.value.kind == SCALAR)):
            state.by_likeness(lefts, rights, _RENAME_WORDS)
    if kind != MAPPING:
        state.by_position(len(old))
    return state.pairs
