"""The changes between two YAML trees."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from hashman._yaml.match import in_order, match
from hashman._yaml.members import Member, members
from hashman._yaml.nodes import DOCUMENTS, MAPPING, NULL, SCALAR, Node

Path = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Change:
    kind: str  # "changed", "added", "removed", "renamed" or "moved"
    path: Path  # ends with the member's own label; empty for the whole file
    line: int  # in the new file; for a removal, in the old one
    old: Node | None = None
    new: Node | None = None
    other: str = ""  # renamed: the old label. moved: the label that it now follows, if any
    named: bool = True  # false for a list item whose label says nothing of it
    duplicate: bool = False  # a duplicate key came or went with this change
    origin: Path | None = None  # moved to another collection: the one that it left


def _text(text: str, line: int) -> Node:
    return Node(SCALAR, line, text=text, content=text.encode(errors="surrogatepass"))


def _duplicates(node: Node, path: Path) -> Iterator[Change]:
    """Duplicate keys within new content, which is otherwise shown by its name alone."""
    seen = set()
    for member in members(node):
        if member.duplicate and member.name in seen:
            yield Change("added", (*path, member.label), member.line, new=member.value, duplicate=True)
        seen.add(member.name)
        yield from _duplicates(member.value, (*path, member.label))


def _of(kind: str, path: Path, member: Member) -> Change:
    old, new = (member.value, None) if kind == "removed" else (None, member.value)
    return Change(kind, (*path, member.label), member.line, old, new, "", member.telling, member.duplicate)


def _collection(old: Node, new: Node, path: Path, renames: bool) -> Iterator[Change]:
    before, after = members(old), members(new)
    pairs = match(before, after, new.kind, renames)
    steady, origins = in_order(pairs), {right: left for left, right in pairs.items()}
    yield from (_of("removed", path, member) for left, member in enumerate(before) if left not in pairs)
    for right, member in enumerate(after):
        here = (*path, member.label)
        if right not in origins:
            yield _of("added", path, member)
            yield from _duplicates(member.value, here)
            continue
        was = before[origins[right]]
        if origins[right] not in steady:
            follows = after[right - 1].label if right else ""
            yield replace(_of("moved", path, member), other=follows, duplicate=False)
        if not (was.key and member.key):
            yield from in_place(was.whole, member.whole, here, member.line, renames)
            continue
        if was.key.content != member.key.content:
            duplicate = was.duplicate or member.duplicate
            yield Change("renamed", here, member.line, was.value, member.value, was.label, True, duplicate)
        if new.kind != MAPPING and was.whole.tag != member.whole.tag:
            yield _retagged(was.whole, member.whole, here, member.line)
        yield from in_place(was.value, member.value, here, member.line, renames)


def _retagged(old: Node, new: Node, path: Path, line: int) -> Change:
    one, other = (_text(f"(tag {node.tag})" if node.tag else "(no tag)", line) for node in (old, new))
    return Change("changed", path, line, one, other)


def _like(node: Node, other: Node) -> Node:
    """A node as a collection of the other's kind, where it can stand for one."""
    if other.kind == DOCUMENTS != node.kind:
        return Node(DOCUMENTS, 1, children=[] if node is NULL else [node])
    if node.content == NULL.content and other.children:  # a collection that loses its last member is null
        return Node(other.kind, node.line)
    return node


def in_place(old: Node, new: Node, path: Path = (), line: int = 1, renames: bool = True) -> Iterator[Change]:
    """The changes within each collection. There are none exactly when the content is the same."""
    if old.content == new.content:
        return
    old, new = _like(old, new), _like(new, old)
    if old.kind != new.kind or old.kind == SCALAR:
        yield Change("changed", path, line, old, new)
        return
    if old.tag != new.tag:
        yield _retagged(old, new, path, line)
    yield from _collection(old, new, path, renames)


def compare(old: Node, new: Node) -> list[Change]:
    """As `in_place`, but a subtree that left one collection for another is a move, and its edits show."""
    changes = list(in_place(old, new))
    subtrees: dict[str, list[Change]] = {}
    for each in changes:
        node = each.old or each.new
        if each.kind in ("added", "removed") and each.named and not each.duplicate and node and node.children:
            subtrees.setdefault(each.path[-1], []).append(each)
    instead: dict[Change, list[Change]] = {}
    for pair in subtrees.values():
        came, went = sorted(pair, key=lambda each: each.kind) if len(pair) == 2 else (pair[0], pair[0])
        if came.new and went.old and came.path != went.path:
            move = replace(came, kind="moved", origin=went.path[:-1])
            instead |= {went: [], came: [move, *in_place(went.old, came.new, came.path, came.line)]}
            # The comparison has just told which duplicate keys in it are new.
            instead |= {each: [] for each in _duplicates(came.new, came.path)}
    return [each for change in changes for each in instead.get(change, [change])]
