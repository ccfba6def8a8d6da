"""Building a tree from libyaml's events, node by node."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import yaml

from hashman._errors import ContentError
from hashman._yaml.events import events
from hashman._yaml.nodes import (
    DOCUMENTS,
    LIST,
    MAPPING,
    NULL,
    SCALAR,
    Node,
    empty_collection,
    finish,
    key_identity,
    scalar_node,
)

MAX_BYTES = 32 << 20
MAX_NODES = 300_000
# What aliases may add, once expanded.
MAX_ALIASED_NODES = 50_000
MAX_ALIASED_CHARS = 8_000_000

_MERGE_KEY = finish(Node(SCALAR, 1, text="<<"))


class TooManyNodesError(ContentError):
    pass


class AliasError(ContentError):
    """An alias cannot be expanded."""


class _Source(NamedTuple):
    """A node that `<<` names."""

    node: Node
    offset: int  # from the mapping that has the `<<`


def _sources(value: Node, offset: int) -> Iterator[_Source]:
    if value.kind != LIST:
        yield _Source(value, offset)
        return
    for item, item_offset in zip(value.children, value.offsets, strict=True):
        yield _Source(item, offset + item_offset)


def _resolve_merge(mapping: Node) -> None:
    """Put what `<<` names in its place. The mapping's own keys win, and then the earlier sources.

    It stays a key where readers disagree or refuse: if it is there twice, or holds anything but mappings.
    """
    keys = [key.content for key in mapping.children[::2]]
    if keys.count(_MERGE_KEY.content) != 1:
        return
    at = 2 * keys.index(_MERGE_KEY.content)
    value = mapping.children[at + 1]
    if value.tag:
        return
    sources = []
    for source in _sources(value, mapping.offsets[at + 1]):
        if source.node.kind != MAPPING or source.node.tag:
            return
        sources.append(source)
    own = {key_identity(key) for key in mapping.children[::2] if key.content != _MERGE_KEY.content}
    offered: set[bytes] = set()
    merged: list[Node] = []
    offsets: list[int] = []
    for node, offset in sources:
        identities = list(map(key_identity, node.children[::2]))
        for number, identity in enumerate(identities):
            if identity not in own and identity not in offered:
                entry = slice(2 * number, 2 * number + 2)
                merged += node.children[entry]
                offsets += [offset + each for each in node.offsets[entry]]
        offered.update(identities)
    mapping.children[at : at + 2] = merged
    mapping.offsets[at : at + 2] = offsets
    mapping.inherited = frozenset(offered)


def close(collection: Node) -> Node:
    """Complete a collection that has all its children."""
    if collection.kind == MAPPING:
        _resolve_merge(collection)
    return finish(collection)


def adopt(parent: Node, child: Node) -> None:
    """Add a child whose own `line` is in the parent's file."""
    parent.children.append(child)
    parent.offsets.append(child.line - parent.line)


def whole_file(documents: Node) -> Node:
    """A file's one document, or the node that lists its several."""
    if len(documents.children) > 1:
        return finish(documents)
    return documents.children[0] if documents.children else NULL


class _OpenCollection(NamedTuple):
    node: Node
    anchor: str | None


class Composer:
    """Builds the nodes of one file, and holds that file to the limits."""

    def __init__(self) -> None:
        self.anchors: dict[str, Node] = {}
        self.anchor_uses = 0  # how many anchors and aliases were read
        self.node_count = 0
        self._aliased_nodes = 0
        self._aliased_chars = 0

    def count(self, nodes: int) -> None:
        self.node_count += nodes
        if self.node_count > MAX_NODES:
            raise TooManyNodesError(f"has over {MAX_NODES:,} nodes")

    def fill(self, parent: Node, stream: Iterable[tuple[Any, int]]) -> None:
        """Add the nodes of these events to `parent`, up to its end."""
        stack = [_OpenCollection(parent, None)]
        for event, line in stream:
            if isinstance(event, yaml.ScalarEvent):
                self.count(1)
                node = scalar_node(event, line)
                self._name(node, event.anchor)
            elif isinstance(event, yaml.AliasEvent):
                self.count(1)
                node = self._expand(event.anchor or "", line)
            elif isinstance(event, yaml.CollectionStartEvent):
                self.count(1)
                stack.append(_OpenCollection(empty_collection(event, line), event.anchor))
                if event.anchor is not None:
                    self.anchors.pop(event.anchor, None)
                continue
            elif isinstance(event, yaml.CollectionEndEvent):
                node, anchor = stack.pop()
                if node is parent:
                    return
                self._name(close(node), anchor)
            else:
                continue
            adopt(stack[-1].node, node)

    def _name(self, node: Node, anchor: str | None) -> None:
        if anchor is not None:
            self.anchors[anchor] = node
            self.anchor_uses += 1

    def _expand(self, anchor: str, line: int) -> Node:
        if anchor not in self.anchors:
            raise AliasError(f"has an alias that contains itself, at line {line}")
        node = self.anchors[anchor]
        self.anchor_uses += 1
        self._aliased_nodes += node.nodes
        self._aliased_chars += node.chars
        if self._aliased_nodes > MAX_ALIASED_NODES or self._aliased_chars > MAX_ALIASED_CHARS:
            raise AliasError(
                f"has aliases that expand to over {MAX_ALIASED_NODES:,} nodes "
                f"or {MAX_ALIASED_CHARS:,} characters"
            )
        return node


def compose(data: bytes) -> Node:
    """A file's one document, or a node that lists its several. Raises ContentError past the limits."""
    documents = Node(DOCUMENTS, 1)
    Composer().fill(documents, events(data, MAX_BYTES))
    return whole_file(documents)
