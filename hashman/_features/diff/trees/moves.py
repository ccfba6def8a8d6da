"""Which removals and additions are the two ends of a move between collections."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from hashman._features.diff.trees.change import Change, Path, Position, position_in
from hashman._features.diff.trees.likeness import MAX_PAIRS, features, similar
from hashman._features.diff.trees.members import members
from hashman._features.diff.trees.rows import Row
from hashman._yaml.nodes import Node


class End(NamedTuple):
    """A member that went or came: by a change of its own, or inside a subtree that did."""

    change: Change
    path: Path
    value: Node
    line: int
    value_line: int
    position: Position | None

    @property
    def is_nested(self) -> bool:
        return self.path != self.change.path


class Move(NamedTuple):
    went: End
    came: End


def find_moves(changes: list[Change], new_tree: Node) -> list[Move]:
    """A member keeps its label when it moves. It may move into a new subtree, or out of a removed one."""
    went = [_end(change) for change in changes if change.kind == "removed" and not change.duplicate]
    came = [_end(change) for change in changes if change.kind == "added" and not change.duplicate]
    if not went or not came:
        return []
    moves = list(_direct_moves(went, came))
    taken = {end.change for move in moves for end in move}
    went = [end for end in went if end.change not in taken]
    came = [end for end in came if end.change not in taken]

    @cache
    def label_counts() -> Counter[str]:
        whole_file = _end(Change("added", (), 1, new=new_tree))
        return Counter(end.path[-1] for end in _within(whole_file))

    inward = [Move(own, nested) for own, nested in _nested_moves(went, came, label_counts)]
    taken = {end.change for move in inward for end in move}
    went = [end for end in went if end.change not in taken]
    others = [end for end in came if end.change not in taken]
    outward = [Move(nested, own) for own, nested in _nested_moves(others, went, label_counts)]
    return moves + inward + outward


def _end(change: Change) -> End:
    return End(change, change.path, change.value, change.line, change.value_line, change.position)


def _by_label(ends: Iterable[End]) -> dict[str, list[End]]:
    by_label: dict[str, list[End]] = {}
    for end in ends:
        by_label.setdefault(end.path[-1], []).append(end)
    return by_label


def _direct_moves(went: list[End], came: list[End]) -> Iterator[Move]:
    """A subtree has moved if its label was removed in exactly one place and added in exactly one other."""
    removed = _by_label(end for end in went if end.change.named and end.value.children)
    added = _by_label(end for end in came if end.change.named and end.value.children)
    for label, origins in removed.items():
        match origins, added.get(label):
            case [origin], [destination] if origin.path != destination.path:
                yield Move(origin, destination)


def _within(outer: End) -> Iterator[End]:
    """The named members of a subtree, at any depth."""
    if isinstance(outer.value, Row):
        return
    inside = members(outer.value, outer.value_line)
    for at, member in enumerate(inside):
        path, position = (*outer.path, member.label), position_in(inside, at, len(inside))
        end = End(outer.change, path, member.value, member.line, member.value_line, position)
        if member.named and not member.duplicate:
            yield end
        if member.value.depth:
            yield from _within(end)


def _nested_moves(
    own_ends: list[End], subtrees: list[End], label_counts: Callable[[], Counter[str]]
) -> Iterator[tuple[End, End]]:
    """Each of `own_ends` that is found again inside one of `subtrees`, with what was found."""
    own = _by_label(end for end in own_ends if end.change.named)
    if not own:
        return
    nested = _by_label(end for outer in subtrees for end in _within(outer) if end.path[-1] in own)
    pairs = [pair for label in nested for pair in _same_members(own[label], nested[label], label_counts)]
    found = {inner.path for _, inner in pairs}
    for end, inner in pairs:
        moved_with_an_ancestor = any(inner.path[:length] in found for length in range(len(inner.path)))
        if not moved_with_an_ancestor:
            yield end, inner


def _same_members(
    own: list[End], nested: list[End], label_counts: Callable[[], Counter[str]]
) -> list[tuple[End, End]]:
    """Which of these namesakes are one member. A label alone is too little to go by."""
    if len(own) == len(nested) == 1:
        return [(own[0], nested[0])] if _is_same_member(own[0], nested[0], label_counts) else []
    if len(own) * len(nested) > MAX_PAIRS:
        return []
    return similar(_features_of_subtrees(own), _features_of_subtrees(nested))


def _features_of_subtrees(ends: list[End]) -> dict[End, set[object]]:
    return {end: set(features(end.value, min_words=1)) for end in ends if end.value.children}


def _is_same_member(own: End, nested: End, label_counts: Callable[[], Counter[str]]) -> bool:
    if own.value.children:
        labels = [{member.label for member in members(end.value)} for end in (own, nested)]
        return 2 * len(set.intersection(*labels)) > max(map(len, labels))
    # A field such as `unit: Cycles` is often removed in one place and written in a new one by chance.
    if own.value.content != nested.value.content:
        return False
    is_wrapped_in_place = own.path[:-1] == nested.change.parent
    return is_wrapped_in_place or label_counts()[own.path[-1]] == 1
