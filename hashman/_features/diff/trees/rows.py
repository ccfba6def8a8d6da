"""The rows of a table of numbers. A long table has millions of nodes, so a row keeps only its text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from hashman._yaml.nodes import LIST, SCALAR, Node, digest_of, finish

_LONGEST_ROW = 1_000  # bytes
_NUMBER = rb"-?[0-9][-+.e0-9]*"
_NUMBERS = rb"\[%s(?:, %s)*\]\n" % (_NUMBER, _NUMBER)
_ROW = re.compile(rb"( *)- (?:%s|(?P<nested>- )%s(?:\1  - %s)*)" % (_NUMBERS, _NUMBERS, _NUMBERS))
_IN_BRACKETS = re.compile(rb"\[(.*)\]")
_NO_KEYS: frozenset[bytes] = frozenset()


def _number(text: bytes) -> Node:
    return finish(Node(SCALAR, 1, text=text.decode()))


@lru_cache(maxsize=1 << 16)
def _content_of_number(text: bytes) -> bytes:
    return digest_of(SCALAR, text)


class Row(Node):
    """A list item that is `[1, 2]`, or a block list of such lines. Its children are built at each use."""

    __slots__ = ("_source",)

    def __init__(self, source: bytes, is_nested: bool) -> None:
        self._source = source
        self.kind, self.line, self.tag, self.text, self.inherited = LIST, 1, None, "", _NO_KEYS
        contents = []
        nodes = chars = 0
        for line in _IN_BRACKETS.findall(source):
            numbers = line.split(b", ")
            contents.append(digest_of(LIST, b"".join(map(_content_of_number, numbers))))
            nodes += len(numbers) + 1
            chars += len(line) - len(b", ") * (len(numbers) - 1)
        self.chars = chars
        if is_nested:
            self.content, self.nodes, self.depth = digest_of(LIST, b"".join(contents)), nodes + 1, 2
        else:
            self.content, self.nodes, self.depth = contents[0], nodes, 1

    def number_contents(self) -> Iterator[bytes]:
        for line in _IN_BRACKETS.findall(self._source):
            yield from map(_content_of_number, line.split(b", "))

    @property
    def children(self) -> list[Node]:  # type: ignore[override]
        lines = _IN_BRACKETS.findall(self._source)
        if self.depth == 1:
            return list(map(_number, lines[0].split(b", ")))
        return [Row(b"[%s]" % line, is_nested=False) for line in lines]

    @property
    def offsets(self) -> list[int]:  # type: ignore[override]
        if self.depth == 1:
            return [0] * (self.nodes - 1)
        return list(range(self._source.count(b"\n")))


def as_row(item: bytes) -> Row | None:
    """The row that these lines of a block list spell, if they spell one."""
    found = _ROW.fullmatch(item) if len(item) <= _LONGEST_ROW else None
    return Row(item, found["nested"] is not None) if found else None
