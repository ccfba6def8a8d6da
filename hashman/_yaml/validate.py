"""The look that `update` takes at a changed config before it records it."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass
from hashlib import blake2b

import yaml

from hashman._errors import ContentError
from hashman._util.paths import is_named_as_yaml
from hashman._yaml.events import ParseError, events
from hashman._yaml.nodes import (
    DOCUMENTS,
    MAPPING,
    SCALAR,
    Node,
    SeenKeys,
    empty_collection,
    scalar_node,
    start_digest,
)

MAX_BYTES = 64 << 20
_MAX_CACHED_SCALARS = 10_000


def refuse_conflict_markers(data: bytes) -> None:
    # Some conflicts are valid YAML, so markers are looked for by themselves.
    if marker := re.search(rb"^(\xef\xbb\xbf)?(<{7,}|>{7,})(\s|$)", data, re.MULTILINE):
        line = data.count(b"\n", 0, marker.start()) + 1
        raise ContentError(f"has conflict markers at line {line}")


@dataclass(frozen=True)
class Remark:
    """A warning about a file, worded to follow its name."""

    kind: str
    message: str


def inspect(path: str, data: bytes) -> list[Remark]:
    """Warnings about a file. Raises ContentError unless PyYAML reads it or YAML 1.2 allows it."""
    if not is_named_as_yaml(path):
        return []
    if len(data) > MAX_BYTES:
        return [Remark("not-validated", f"is larger than {MAX_BYTES >> 20} MiB, so it was not validated")]
    scan = _KeyScan()
    try:
        for event, line in events(data, MAX_BYTES):
            scan.read(event, line)
    except ParseError as refusal:
        return scan.warnings + _inspect_as_version_1_2(data, refusal)
    return scan.warnings


def _inspect_as_version_1_2(data: bytes, refusal: ParseError) -> list[Remark]:
    """Raises PyYAML's refusal, unless YAML 1.2 allows the file or it is too large to tell."""
    from hashman._yaml import version_1_2

    try:
        if version_1_2.allows(data):
            return []
    except version_1_2.TooLargeError as error:
        message = f"{error}, so it was not validated as YAML 1.2. For PyYAML, it {refusal}"
        return [Remark("not-validated", message)]
    raise refusal


@dataclass(slots=True)
class _ScannedCollection:
    node: Node  # its children are not kept
    anchor: str | None = None
    digest: blake2b | None = None  # None if its content is not needed
    keys: SeenKeys | None = None  # None unless it is a mapping
    child_count: int = 0

    def expects_key(self) -> bool:
        return self.keys is not None and self.child_count % 2 == 0


class _KeyScan:
    """Finds duplicate keys in a stream of events. It builds no tree, so a large file fits in memory."""

    def __init__(self) -> None:
        self.warnings: list[Remark] = []
        self._stack = [_ScannedCollection(Node(DOCUMENTS, 1))]
        self._anchored: dict[str | None, Node] = {}
        self._scalars: dict[Hashable, Node] = {}

    def read(self, event: yaml.Event, line: int) -> None:
        if isinstance(event, yaml.ScalarEvent):
            if self._needs_content(event):
                self._add(self._scalar(event, line), line, event.anchor)
            else:
                self._skip()
        elif isinstance(event, yaml.CollectionStartEvent):
            self._open(event, line)
        elif isinstance(event, yaml.CollectionEndEvent):
            self._close()
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor in self._anchored:
                self._add(self._anchored[event.anchor], line)
            else:  # it names a collection that is still open, so only the name tells it apart
                self._add(
                    Node(SCALAR, line, text=f"*{event.anchor}", content=f"*{event.anchor}".encode()), line
                )
        elif isinstance(event, yaml.DocumentStartEvent):
            self._anchored.clear()

    def _needs_content(self, event: yaml.NodeEvent) -> bool:
        """Content is needed for a key, for what an alias could use as a key, and for any part of those."""
        parent = self._stack[-1]
        return parent.expects_key() or event.anchor is not None or parent.digest is not None

    def _scalar(self, event: yaml.ScalarEvent, line: int) -> Node:
        """A config uses the same few keys all over, so each is resolved and hashed only once."""
        spelling = (event.value, event.tag, event.style)
        if spelling not in self._scalars:
            if len(self._scalars) == _MAX_CACHED_SCALARS:
                self._scalars.clear()
            self._scalars[spelling] = scalar_node(event, line)
        return self._scalars[spelling]

    def _open(self, event: yaml.CollectionStartEvent, line: int) -> None:
        node = empty_collection(event, line)
        digest = start_digest(node) if self._needs_content(event) else None
        keys = SeenKeys() if node.kind == MAPPING else None
        self._stack.append(_ScannedCollection(node, event.anchor, digest, keys))
        self._anchored.pop(event.anchor, None)

    def _close(self) -> None:
        closed = self._stack.pop()
        if closed.digest is None:
            self._skip()
        else:
            closed.node.content = closed.digest.digest()
            self._add(closed.node, closed.node.line, closed.anchor)

    def _skip(self) -> None:
        self._stack[-1].child_count += 1

    def _add(self, node: Node, line: int, anchor: str | None = None) -> None:
        parent = self._stack[-1]
        if anchor is not None:
            self._anchored[anchor] = node
        if parent.digest is not None:
            parent.digest.update(node.content)
        if parent.keys is not None and parent.expects_key():
            earlier_line = parent.keys.add(node, line)
            if earlier_line is not None:
                key = f'the duplicate key "{node.text}"' if node.kind == SCALAR else "a duplicate key"
                message = f"has {key} at line {line} (also {earlier_line})"
                self.warnings.append(Remark("duplicate-key", message))
        parent.child_count += 1
