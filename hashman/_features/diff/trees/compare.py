"""The changes between two YAML trees."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from hashman._errors import ContentError
from hashman._features.diff.trees.change import Change, Path, Position
from hashman._features.diff.trees.match import Matcher, match, match_without_renames, moved
from hashman._features.diff.trees.members import KeyLabel, Member, members
from hashman._features.diff.trees.moves import find_moves
from hashman._features.diff.trees.rows import Row
from hashman._features.diff.trees.windows import Placed, differing_spans, windows
from hashman._yaml.nodes import DOCUMENTS, MAPPING, NULL, SCALAR, Node, NodeKind, repeated_keys

MAX_COMPARED = 700_000  # members, of both versions together


def compare(old: Node, new: Node) -> list[Change]:
    """The changes between two trees. There are none exactly when the content is the same.

    The order of keys that come through `<<` is not content.

    A subtree that left one collection for another is a move, followed by the edits within it.

    Raises ContentError if there is too much to compare.
    """
    comparison = _Comparison(match)
    changes = list(comparison.of_trees(old, new))
    replaced: set[Change] = set()
    followers: dict[Change, list[Change]] = {}
    for went, came in find_moves(changes, new):
        move = Change(
            "moved", came.path, came.line, new=came.value, origin=went.path[:-1], position=came.position
        )
        value = Placed(came.value, came.value_line)
        edits = comparison.of_nodes(Placed(went.value, went.value_line), value, _Slot(came.path, came.line))
        followers.setdefault(came.change, []).extend([move, *edits])
        replaced.update(end.change for end in (went, came) if not end.is_nested)
        # The edits already tell which of its duplicate keys are new.
        replaced.update(_duplicates_within(value, came.path))
    if not followers:
        return changes
    with_moves = []
    for change in changes:
        if change not in replaced:
            with_moves.append(change)
        with_moves += followers.get(change, [])
    return with_moves


def in_place_without_renames(old: Node, new: Node) -> Iterator[Change]:
    """The changes within each collection. A rename, or a move to another, is a removal and an addition."""
    return _Comparison(match_without_renames).of_trees(old, new)


class _Slot(NamedTuple):
    """Where a value stands."""

    path: Path
    line: int
    container: NodeKind | None = None
    key: Node | None = None


class _Comparison:
    """A walk down two trees, with one way of matching their members."""

    def __init__(self, matcher: Matcher) -> None:
        self._match = matcher
        self._compared = 0

    def of_trees(self, old: Node, new: Node) -> Iterator[Change]:
        return self.of_nodes(Placed(old, old.line), Placed(new, new.line), _Slot((), 1))

    def of_nodes(self, was: Placed, now: Placed, slot: _Slot) -> Iterator[Change]:
        old, new = was.node, now.node
        if old.content == new.content:
            return
        becomes_null = new is not NULL and new.content == NULL.content  # NULL itself is an empty file
        old, new = _as_kind_of(old, new), _as_kind_of(new, old)
        if old.kind != new.kind or old.kind == SCALAR:
            yield _changed(old, new, slot)
            return
        if old.tag != new.tag:
            yield _retagged(old, new, slot)
        for change in self._of_collections(Placed(old, was.line), Placed(new, now.line), slot.path):
            yield replace(change, leaves_null=True) if becomes_null else change

    def _of_collections(self, old: Placed, new: Placed, parent: Path) -> Iterator[Change]:
        spans = differing_spans(old.node, new.node)
        self._compared += len(spans.old) + len(spans.new)
        if self._compared > MAX_COMPARED:
            raise ContentError(f"has changes that span over {MAX_COMPARED:,} keys and items")
        old_window, new_window = windows(old, new, spans)
        before, after = old_window.members, new_window.members
        kind = new.node.kind
        matches = self._match(before, after, kind)
        out_of_order = moved(matches, before, after)
        old_positions = {new_at: old_at for old_at, new_at in matches.items()}
        for old_at, member in enumerate(before):
            if old_at not in matches:
                yield _removed(member, (*parent, member.label), kind, old_window.position(old_at))
        for new_at, member in enumerate(after):
            path = (*parent, member.label)
            if new_at not in old_positions:
                yield _added(member, path, kind, new_window.position(new_at))
                yield from _duplicates_within(_value_of(member), path)
                continue
            old_at = old_positions[new_at]
            was = before[old_at]
            if was.has_naming_key or was.shows_namespace:  # its label may change, but not in the siblings
                path = (*parent, was.label)
            elif was.key is None and isinstance(member.label, KeyLabel):
                path = (*parent, was.label)  # the keys that it lost were not below the one that is left
            if old_at in out_of_order:
                position = new_window.position(new_at)
                yield Change(
                    "moved",
                    path,
                    member.line,
                    new=member.value,
                    named=member.named,
                    follows=position.after,
                    position=position,
                    container=kind,
                )
            if was.key is None or member.key is None:
                whole_items = Placed(was.whole, was.line), Placed(member.whole, member.line)
                yield from self.of_nodes(*whole_items, _Slot(path, member.line, kind))
                continue
            if was.key.content != member.key.content:
                yield _renamed(was, member, path)
            if kind != MAPPING and was.whole.tag != member.whole.tag:
                yield _retagged(was.whole, member.whole, _Slot(path, member.line, kind))
            yield from self.of_nodes(
                _value_of(was), _value_of(member), _Slot(path, member.line, kind, member.key)
            )


def _value_of(member: Member) -> Placed:
    return Placed(member.value, member.value_line)


def _as_kind_of(node: Node, other: Node) -> Node:
    """The node as a collection of the other's kind, if it can stand for one. Otherwise the node itself."""
    if other.kind == DOCUMENTS and node.kind != DOCUMENTS:
        return Node(DOCUMENTS, 1) if node is NULL else Node(DOCUMENTS, 1, children=[node], offsets=[0])
    if node.content == NULL.content and other.children:  # a collection that loses its last member is null
        return Node(other.kind, node.line)
    return node


def _changed(old: Node, new: Node, slot: _Slot) -> Change:
    return Change("changed", slot.path, slot.line, old, new, container=slot.container, key=slot.key)


def _added(member: Member, path: Path, container: NodeKind, position: Position | None = None) -> Change:
    return Change(
        "added",
        path,
        member.line,
        new=member.value,
        named=member.named,
        duplicate=member.duplicate,
        position=position,
        value_line=member.value_line,
        container=container,
        key=member.key,
    )


def _removed(member: Member, path: Path, container: NodeKind, position: Position) -> Change:
    return Change(
        "removed",
        path,
        member.line,
        old=member.value,
        named=member.named,
        duplicate=member.duplicate,
        position=position,
        value_line=member.value_line,
        container=container,
        key=member.key,
    )


def _renamed(old: Member, new: Member, path: Path) -> Change:
    duplicate = old.duplicate or new.duplicate
    return Change(
        "renamed",
        path,
        new.line,
        old.value,
        new.value,
        duplicate=duplicate,
        old_label=old.label,
        old_key=old.key,
        new_key=new.key,
    )


def _retagged(old: Node, new: Node, slot: _Slot) -> Change:
    change = _changed(_tag_as_scalar(old, slot.line), _tag_as_scalar(new, slot.line), slot)
    return replace(change, is_of_tag=True)


def _tag_as_scalar(node: Node, line: int) -> Node:
    text = f"(tag {node.tag})" if node.tag else "(no tag)"
    return Node(SCALAR, line, text=text, content=text.encode(errors="surrogatepass"))


def _has_duplicates(node: Node) -> bool:
    if node.kind == SCALAR or isinstance(node, Row):
        return False
    if node.kind == MAPPING and repeated_keys(node):
        return True
    return any(_has_duplicates(child) for child in node.children if child.depth)


def _duplicates_within(subtree: Placed, parent: Path) -> Iterator[Change]:
    """The duplicate keys in an added subtree, as additions that have no position."""
    if not _has_duplicates(subtree.node):
        return
    for member in members(*subtree):
        path = (*parent, member.label)
        if member.repeats_key:
            yield _added(member, path, MAPPING)
        yield from _duplicates_within(_value_of(member), path)
