"""Building the same tree as `compose`, without reading the same lines twice.

A block collection is cut into pieces, at the lines that start a member. A piece that holds a block collection
is cut again. Any other is a leaf: libyaml reads it alone, and its nodes serve wherever that text recurs.

A wrong cut, inside quotes or brackets, leaves a leaf that does not parse. So does a syntax error. Then the
whole file goes to `compose`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import yaml

from hashman._errors import ContentError
from hashman._features.diff.trees.compose import (
    MAX_BYTES,
    AliasError,
    Composer,
    TooManyNodesError,
    adopt,
    close,
    compose,
    whole_file,
)
from hashman._features.diff.trees.rows import as_row
from hashman._yaml.events import Surroundings, UnknownAliasError, check_syntax, events
from hashman._yaml.nodes import DOCUMENTS, LIST, MAPPING, Node, NodeKind, empty_collection

MAX_LINES = 1_500_000
_MOST_LEVELS = 8  # each level that is cut holds a copy of its text

# What libyaml refuses, takes for a line break, or may skip. Surrogates stand for bytes that are not UTF-8.
_UNUSUAL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\udc80-\udcff\ufeff\ufffe\uffff]")
_DOCUMENT_START = re.compile(rb"\n--- *(?=\n)")
_DOCUMENT_MARKER = re.compile(rb"\n(?:---|\.\.\.)")
_BLANK_LINES = re.compile(rb"(?: *(?:#.*)?\n)*")
_KEY = rb"\w[^:#\n]*:"
_FIRST_MEMBER = re.compile(rb"(?P<indent> *)(?:(?P<dash>-)|%s)[ \n]" % _KEY)
_LONE_KEY = re.compile(rb" *%s(?: +(?:#.*)?)?\n" % _KEY)
# Alone, a line that starts with one of these could be a whole mapping, and not a member of one.
_NO_KEY_STARTS = (b"{", b"&", b"!", b"*")


class _UncutError(Exception):
    """The file cannot be read in pieces."""


class _Block(NamedTuple):
    """The text of a block collection, from the line of its first member."""

    kind: NodeKind
    indent: int
    line: int
    text: bytes


@dataclass(slots=True)
class _Piece:
    """Members of a collection. Nothing here depends on where they stand."""

    children: tuple[Node, ...]
    offsets: tuple[int, ...]  # from the piece's first line
    line_count: int
    cost: int = 0  # how many nodes it counts for, the first time that a file has it


class _ParsedPiece(NamedTuple):
    """What has been read, by its text. A leaf with an anchor or an alias is read anew each time."""

    leaves: dict[bytes, _Piece]
    rows: dict[bytes, _Piece]


def _block_in(text: bytes, line: int) -> _Block | None:
    """The block collection that a text plainly starts with, after any comments."""
    blank = _BLANK_LINES.match(text)
    assert blank
    first = _FIRST_MEMBER.match(text, blank.end())
    if not first:
        return None
    kind: NodeKind = LIST if first["dash"] else MAPPING
    return _Block(kind, len(first["indent"]), line + blank[0].count(b"\n"), text[blank.end() :])


@lru_cache(maxsize=64)
def _before_member(kind: NodeKind, indent: int) -> re.Pattern[bytes]:
    # In a mapping, "- " and ": " go on with the value of the key above.
    start = rb"-[ \n]" if kind == LIST else rb"(?![-:]\s)[^\s#]"
    return re.compile(rb"\n(?= {%d}%s)" % (indent, start))


def _cut(block: _Block) -> list[bytes]:
    return _before_member(block.kind, block.indent).sub(b"\n\0", block.text).split(b"\0")


def _plain_text(data: bytes) -> bytes:
    """The file with LF as its only line break."""
    text = data.decode("utf-8-sig", errors="surrogateescape").replace("\r\n", "\n")
    if len(data) > MAX_BYTES or text.count("\n") > MAX_LINES or _UNUSUAL.search(text):
        raise _UncutError
    return text.encode()


def _documents(text: bytes) -> list[_Block]:
    if text.endswith(b"\n...\n"):
        text = text.removesuffix(b"...\n")
    # Each part starts with the line break that ends the line before it.
    parts = _DOCUMENT_START.split(b"\n" + text)
    blocks = []
    line = 0
    for number, part in enumerate(parts, 1):
        if number < len(parts):
            part += b"\n"
        block = _block_in(part, line)
        if block and not _DOCUMENT_MARKER.search(part):
            blocks.append(block)
        elif number > 1 or len(parts) == 1 or not _BLANK_LINES.fullmatch(part):
            raise _UncutError
        line += part.count(b"\n")
    return blocks


class _File:
    """One reading of a file. What it counts against the limits does not depend on earlier files."""

    def __init__(self, known: _ParsedPiece) -> None:
        self.built = 0  # a measure of the memory that it took
        self._known = known
        self._counted: dict[bytes, _Piece] = {}  # the known leaves that this file has had
        self._composer = Composer()

    def read(self, data: bytes) -> Node:
        documents = Node(DOCUMENTS, 1)
        for block in _documents(_plain_text(data)):
            self._composer.anchors.clear()
            adopt(documents, self._collection(block, level=1))
        return whole_file(documents)

    def _collection(self, block: _Block, level: int) -> Node:
        self._composer.count(1)
        node = Node(block.kind, block.line)
        children, offsets, counted = node.children, node.offsets, self._counted
        at = 0
        for text in _cut(block):
            piece = counted.get(text) or self._piece(text, block, block.line + at, level)
            children += piece.children
            for offset in piece.offsets:
                offsets.append(at + offset)
            at += piece.line_count
        self.built += 1 + len(children) // 16
        return close(node)

    def _piece(self, text: bytes, block: _Block, line: int, level: int) -> _Piece:
        if block.kind == LIST and (piece := self._known.rows.get(text) or self._row(text)):
            return piece
        piece = None
        if level < _MOST_LEVELS:
            cut = self._item if block.kind == LIST else self._entry
            piece = cut(text, block, line, level)
        return piece or self._leaf(text, block, line)

    def _row(self, text: bytes) -> _Piece | None:
        row = as_row(text)
        if row is None:
            return None
        self.built += 1
        piece = self._known.rows[text] = _Piece((row,), (0,), text.count(b"\n"))
        return piece

    def _item(self, text: bytes, block: _Block, line: int, level: int) -> _Piece | None:
        """A list item that is a block collection."""
        inner = _block_in(text.replace(b"-", b" ", 1), line)
        if not inner or inner.indent <= block.indent:
            return None
        return _Piece((self._collection(inner, level + 1),), (inner.line - line,), text.count(b"\n"))

    def _entry(self, text: bytes, block: _Block, line: int, level: int) -> _Piece | None:
        """A key whose value is a block collection."""
        head = _LONE_KEY.match(text)
        inner = _block_in(text[head.end() :], line + 1) if head else None
        if not head or not inner:
            return None
        least_indent = block.indent if inner.kind == LIST else block.indent + 1
        if inner.indent < least_indent:
            return None
        key, _ = (self._counted.get(head[0]) or self._leaf(head[0], block, line)).children
        return _Piece((key, self._collection(inner, level + 1)), (0, inner.line - line), text.count(b"\n"))

    def _leaf(self, text: bytes, block: _Block, line: int) -> _Piece:
        if piece := self._known.leaves.get(text):
            self._composer.count(piece.cost)
            self._counted[text] = piece
            return piece
        if text.startswith(_NO_KEY_STARTS, block.indent):
            raise _UncutError
        composer = self._composer
        nodes_before, anchor_uses_before = composer.node_count, composer.anchor_uses
        stream = events(text, MAX_BYTES, Surroundings(line - 1, _MOST_LEVELS, composer.anchors))
        start = next((event for event, _ in stream if isinstance(event, yaml.NodeEvent)), None)
        if not isinstance(start, yaml.CollectionStartEvent):
            raise _UncutError
        holder = empty_collection(start, line)
        if holder.kind != block.kind:
            raise _UncutError
        composer.fill(holder, stream)
        for _ in stream:  # a line that is indented too little is an error only now
            pass
        cost = composer.node_count - nodes_before
        self.built += cost
        piece = _Piece(tuple(holder.children), tuple(holder.offsets), text.count(b"\n"), cost)
        if composer.anchor_uses == anchor_uses_before:
            self._known.leaves[text] = self._counted[text] = piece
        return piece


def _compose_after(failure: Exception, data: bytes) -> Node:
    """Read a file that could not be read in pieces. A fault is named even if it lies past the node limit."""
    try:
        return compose(data)
    except TooManyNodesError:
        if isinstance(failure, AliasError | UnknownAliasError):
            raise failure from None
        check_syntax(data)
        raise


class Reader:
    """Reads files into trees that share their leaves."""

    def __init__(self) -> None:
        self.built = 0  # roughly how many nodes it and its trees hold
        self._known = _ParsedPiece(leaves={}, rows={})

    def read(self, data: bytes) -> Node:
        """A file's one document, or a node that lists its several. Raises ContentError past the limits."""
        file = _File(self._known)
        try:
            return file.read(data)
        except TooManyNodesError:
            check_syntax(data)
            raise
        except (_UncutError, ContentError) as failure:
            tree = _compose_after(failure, data)
            self.built += tree.nodes
            return tree
        finally:
            self.built += file.built
