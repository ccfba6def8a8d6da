"""The comments of a YAML file, which its tree does not have."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from hashman._features.diff.trees.align import gaps
from hashman._yaml.events import LOADER

_LINE = re.compile("[^\r\n\x85\u2028\u2029]*(?:\r\n|.|$)", re.DOTALL)  # libyaml's line breaks
_COMMENT = re.compile("#[^\r\n\x85\u2028\u2029]*")


class Comment(NamedTuple):
    text: str
    line: int


class CommentDiff(NamedTuple):
    """Each distinct comment is there once."""

    went: tuple[Comment, ...] = ()
    came: tuple[Comment, ...] = ()


def _comments(text: str) -> Iterator[Comment]:
    """A comment is what starts with # and is in no scalar or tag."""
    lines = _LINE.findall(text)
    taken: dict[int, int] = {}  # for each line, the column at which its last scalar or tag ends
    for token in yaml.scan(text, LOADER):
        if isinstance(token, yaml.ScalarToken | yaml.TagToken):
            start, end = token.start_mark, token.end_mark
            is_block = isinstance(token, yaml.ScalarToken) and token.style in ("|", ">")
            for number in range(start.line + is_block, end.line):  # a block's first line may have a comment
                taken[number] = len(lines[number])
            if not (is_block and end.line == start.line):
                taken[end.line] = end.column
    for number, line in enumerate(lines):
        if comment := _COMMENT.search(line, taken.get(number, 0)):
            yield Comment(comment.group().rstrip(), number + 1)


def _lines_with_a_hash(data: bytes) -> list[bytes]:
    return [line for line in data.splitlines() if b"#" in line] if b"#" in data else []


def _surplus(own: list[Comment], other: list[Comment], unmatched: list[Comment]) -> tuple[Comment, ...]:
    """The comments that `own` has more often than `other`, each at its first place among the unmatched."""
    surplus = Counter(each.text for each in own) - Counter(each.text for each in other)
    first: dict[str, Comment] = {}
    for comment in unmatched:
        if comment.text in surplus:
            first.setdefault(comment.text, comment)
    return tuple(first.values())


def compare_comments(old: bytes, new: bytes) -> CommentDiff:
    """Both must parse. Scanning costs as much as that, so it is spared if no line with a # has changed."""
    if _lines_with_a_hash(old) == _lines_with_a_hash(new):
        return CommentDiff()
    before, after = (list(_comments(data.decode(json.detect_encoding(data)))) for data in (old, new))
    differing = list(gaps([each.text for each in before], [each.text for each in after]))
    went = [before[at] for gap in differing for at in gap.old]
    came = [after[at] for gap in differing for at in gap.new]
    return CommentDiff(_surplus(before, after, went), _surplus(after, before, came))
