"""Which member of the old collection became which member of the new one."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from hashman._features.diff.trees.align import align
from hashman._features.diff.trees.likeness import MAX_PAIRS, features, similar
from hashman._features.diff.trees.members import Member
from hashman._yaml.nodes import MAPPING, SCALAR, NodeKind

Matches = dict[int, int]  # from a member's old position to its new one
Matcher = Callable[[list[Member], list[Member], NodeKind], Matches]

_RENAME_WORDS = 8  # shorter values are too often alike by chance to be one item
_START = -1  # the position before the first member


def match(old: list[Member], new: list[Member], kind: NodeKind) -> Matches:
    """Pair the members, from the surest evidence to the weakest."""
    matching = _Matching(old, new, kind)
    matching.pair_unchanged()
    matching.pair_by_name()
    if matching.has_one_pair_left():  # if its position settles it, likeness need not be weighed
        matching.pair_by_position()
    matching.pair_renamed()
    matching.pair_by_position()
    return matching.matches


def match_without_renames(old: list[Member], new: list[Member], kind: NodeKind) -> Matches:
    matching = _Matching(old, new, kind)
    matching.pair_unchanged()
    matching.pair_by_name()
    matching.pair_by_position()
    return matching.matches


def moved(matches: Matches, old: list[Member], new: list[Member]) -> set[int]:
    """The old positions of the members that changed their place in the order."""
    ordered = {
        old_at: new_at
        for old_at, new_at in matches.items()
        if not (old[old_at].inherited or new[new_at].inherited)
    }
    return ordered.keys() - _unmoved(ordered)


def _unmoved(matches: Matches) -> set[int]:
    """The old positions of the largest set of members that kept their order. The others have moved."""
    # A longest increasing subsequence. run_ends[n] is where the best run of n + 1 members ends.
    run_ends: list[int] = []
    predecessor: dict[int, int] = {}
    for old_at in sorted(matches):
        length = bisect_left(run_ends, matches[old_at], key=matches.__getitem__)
        predecessor[old_at] = run_ends[length - 1] if length else _START
        if length == len(run_ends):
            run_ends.append(old_at)
        else:
            run_ends[length] = old_at
    longest_run = set()
    old_at = run_ends[-1] if run_ends else _START
    while old_at != _START:
        longest_run.add(old_at)
        old_at = predecessor[old_at]
    return longest_run


class _Group(NamedTuple):
    """The positions of unpaired members that have something in common."""

    old: list[int]
    new: list[int]


class _Matching:
    """The pairs found so far. Each step looks only at the members that are still unpaired."""

    def __init__(self, old: list[Member], new: list[Member], kind: NodeKind) -> None:
        self.matches: Matches = {}
        self._kind = kind
        self._old_count = len(old)
        self._unpaired_old = dict(enumerate(old))
        self._unpaired_new = dict(enumerate(new))

    def has_one_pair_left(self) -> bool:
        return len(self._unpaired_old) == len(self._unpaired_new) == 1

    def pair_unchanged(self) -> None:
        """This must be the first step, since it takes the members' order for their positions."""
        old = [_key_and_content(member) for member in self._unpaired_old.values()]
        new = [_key_and_content(member) for member in self._unpaired_new.values()]
        self._pair(align(old, new))
        for group in self._groups(_key_and_content):
            self._pair(zip(group.old, group.new, strict=False))

    def pair_by_name(self) -> None:
        for group in self._groups(lambda member: member.name):
            if self._kind == MAPPING:  # of duplicate keys, the last is the one that counts
                self._pair(zip(reversed(group.old), reversed(group.new), strict=False))
            elif len(group.old) > 1 or len(group.new) > 1:
                self._pair_alike(group, min_words=1)
        for group in self._groups(lambda member: member.name):
            self._pair(zip(group.old, group.new, strict=False))

    def pair_renamed(self) -> None:
        """A key with a scalar value is never paired with another key, which may mean anything."""
        for group in self._groups(_content_of_keyed_collection):
            if len(group.old) == len(group.new) == 1:
                self._pair(zip(group.old, group.new, strict=True))
        for group in self._groups(_shape):
            self._pair_alike(group, min_words=_RENAME_WORDS)

    def pair_by_position(self) -> None:
        """Pair the list items that lie between the same two unmoved neighbours."""
        if self._kind == MAPPING or not self._unpaired_old or not self._unpaired_new:
            return
        steady = _unmoved(self.matches)
        # Each stretch goes by the new position of the unmoved item before it.
        stretches: dict[int, _Group] = {}
        neighbour = _START
        for old_at in range(self._old_count):
            if old_at in steady:
                neighbour = self.matches[old_at]
            elif old_at in self._unpaired_old:
                stretches.setdefault(neighbour, _Group([], [])).old.append(old_at)
        neighbours = [_START, *sorted(self.matches[old_at] for old_at in steady)]
        for new_at in self._unpaired_new:
            neighbour = neighbours[bisect_left(neighbours, new_at) - 1]
            stretches.setdefault(neighbour, _Group([], [])).new.append(new_at)
        for stretch in stretches.values():
            for old_at, new_at in zip(stretch.old, stretch.new, strict=False):
                if _could_be_same_item(self._unpaired_old[old_at], self._unpaired_new[new_at]):
                    self._pair([(old_at, new_at)])

    def _pair(self, positions: Iterable[tuple[int, int]]) -> None:
        for old_at, new_at in positions:
            self.matches[old_at] = new_at
            del self._unpaired_old[old_at], self._unpaired_new[new_at]

    def _pair_alike(self, group: _Group, min_words: int) -> None:
        if len(group.old) * len(group.new) <= MAX_PAIRS:  # beyond that, only equal content makes a rename
            old = {at: features(self._unpaired_old[at].value, min_words) for at in group.old}
            new = {at: features(self._unpaired_new[at].value, min_words) for at in group.new}
            self._pair(similar(old, new))

    def _groups(self, trait: Callable[[Member], Hashable]) -> list[_Group]:
        """A group for each trait that occurs on both sides. A member whose trait is None is in no group."""
        groups: dict[Hashable, _Group] = {}
        for at, member in self._unpaired_old.items():
            groups.setdefault(trait(member), _Group([], [])).old.append(at)
        for at, member in self._unpaired_new.items():
            groups.setdefault(trait(member), _Group([], [])).new.append(at)
        groups.pop(None, None)
        return [group for group in groups.values() if group.old and group.new]


def _key_and_content(member: Member) -> Hashable:
    return member.key.content if member.key else None, member.whole.content


def _content_of_keyed_collection(member: Member) -> Hashable:
    return member.value.content if member.key and member.value.children else None


def _shape(member: Member) -> Hashable:
    """What two members must have in common to be paired by their likeness. None for one that never is."""
    if member.key is None:
        return "item", member.value.kind == SCALAR
    return ("key", member.value.kind) if member.value.children else None


def _could_be_same_item(old: Member, new: Member) -> bool:
    if old.name is None and new.name is None:
        return True
    # An item that gains or loses its name, or a second key, is still that item if it keeps a key.
    name_came_or_went = old.name is None or new.name is None
    second_key_came_or_went = (old.key is None) != (new.key is None)
    old_keys = {key.content for key, _ in old.whole.entries()}
    keeps_a_key = any(key.content in old_keys for key, _ in new.whole.entries())
    return (name_came_or_went or second_key_came_or_went) and keeps_a_key
