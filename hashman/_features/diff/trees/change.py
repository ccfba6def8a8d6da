"""One change between two YAML trees."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from hashman._features.diff.trees.members import Member
from hashman._yaml.nodes import Node, NodeKind

Path = tuple[str, ...]
ChangeKind = Literal["changed", "added", "removed", "renamed", "moved"]


class Position(NamedTuple):
    """Where a member stands in its collection, in each way that two collections could agree on."""

    from_start: int
    from_end: int
    after: str | None
    before: str | None


def position_in(members: list[Member], at: int, count: int) -> Position:
    """`members` follow each other in a collection of `count`, and include the neighbours of this one."""
    from_start = members[at].index
    from_end = count - 1 - from_start
    after = members[at - 1].label if from_start > 0 else None
    before = members[at + 1].label if from_end > 0 else None
    return Position(from_start, from_end, after, before)


@dataclass(frozen=True, slots=True)
class Change:
    kind: ChangeKind
    path: Path  # ends with the member's own label; empty for the whole file
    line: int  # in the new file; for a removal, in the old one
    old: Node | None = None
    new: Node | None = None
    named: bool = True  # false for a list item whose label says nothing of it
    duplicate: bool = False  # a duplicate key came or went with this change
    old_label: str | None = None  # only for a rename
    old_key: Node | None = None  # only for a rename
    new_key: Node | None = None  # only for a rename
    follows: str | None = None  # moved within its collection: the label before it, unless it is now first
    origin: Path | None = None  # moved to another collection: the one that it left
    position: Position | None = None  # of a member that came, went or moved
    value_line: int = 1  # where the value of a member that came or went starts
    leaves_null: bool = False  # a removal, after which its collection is null and not merely empty
    is_of_tag: bool = False  # `old` and `new` only name a collection's tags
    container: NodeKind | None = None  # of the member; None for the whole file
    key: Node | None = None  # of a mapping's member, or the only key of a list item

    @property
    def parent(self) -> Path:
        """The collection in which the change was made."""
        return self.path[:-1]

    @property
    def old_path(self) -> Path:
        """Where the member was before a rename or a move to another collection."""
        if self.old_label is not None:
            return (*self.parent, self.old_label)
        if self.origin is not None:
            return (*self.origin, self.path[-1])
        return self.path

    @property
    def value(self) -> Node:
        """The new value, or the old one of a member that was removed."""
        value = self.new or self.old
        assert value
        return value
