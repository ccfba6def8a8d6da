"""The stretch in which two versions of a collection differ. The members outside it need no comparing."""

from __future__ import annotations

from typing import NamedTuple

from hashman._features.diff.trees.align import common_start
from hashman._features.diff.trees.change import Position, position_in
from hashman._features.diff.trees.members import Member, member_count, members_around
from hashman._features.diff.trees.naming_key import name_items
from hashman._yaml.nodes import LIST, MAPPING, Node


class Placed(NamedTuple):
    node: Node
    line: int  # on which it starts


class Window(NamedTuple):
    """Members that follow each other, labelled as they would be among all the others."""

    members: list[Member]
    total: int  # how many the whole collection has

    def position(self, at: int) -> Position:
        return position_in(self.members, at, self.total)


class Spans(NamedTuple):
    old: range
    new: range


def differing_spans(old: Node, new: Node) -> Spans:
    """All but the equal members at each end. The innermost of those stay, as the neighbours of a change."""
    before, after = _member_contents(old), _member_contents(new)
    head = common_start(before, after)
    tail = common_start(before[head:][::-1], after[head:][::-1])
    start, cut = max(head - 1, 0), max(tail - 1, 0)
    return Spans(range(start, len(before) - cut), range(start, len(after) - cut))


def _member_contents(node: Node) -> list[bytes]:
    if node.kind == MAPPING:
        return [key.content + value.content for key, value in node.entries()]
    return [item.content for item in node.children]


def windows(old: Placed, new: Placed, spans: Spans) -> tuple[Window, Window]:
    before, after = members_around(*old, spans.old), members_around(*new, spans.new)
    if new.node.kind == LIST:
        name_items(before, after)
    return (
        Window([member for member in before if member.index in spans.old], member_count(old.node)),
        Window([member for member in after if member.index in spans.new], member_count(new.node)),
    )
