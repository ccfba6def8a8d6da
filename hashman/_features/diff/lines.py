"""The changed lines of a file that cannot be compared as YAML."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections import Counter
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Literal, NamedTuple

from hashman._errors import ContentError
from hashman._features.diff.trees.align import Gap, common_start, gaps
from hashman._features.diff.versions import Version

_MAX_BYTES = 32 << 20
_MAX_LINES = 1_000_000
_MOST_KEPT = 1_000  # changed lines
_WIDTH = 400
_LEAD = 40  # how many characters a cut keeps before the first that changed
_MOST_PARENTS = 8
_NO_PARENT_STARTS = (b"#", b"{{", b"{%")  # comments and directives are indented at will

LineKind = Literal["removed", "added"]


class ChangedLine(NamedTuple):
    kind: LineKind
    number: int  # in the old file if it was removed, else in the new one
    text: str


class Hunk(NamedTuple):
    """Changed lines that follow each other."""

    parents: list[str]  # the less indented lines that they stand under
    lines: list[ChangedLine]


@dataclass
class LineDiff:
    hunks: list[Hunk] = field(default_factory=list)  # with the first of the changed lines
    total: int = 0  # how many lines changed
    identity: bytes = b""  # equal for the same edits in the same places, kept or not
    refusal: str | None = None  # why the lines were not compared


class _TooLongError(Exception):
    pass


def _read_lines(version: Version | None) -> list[bytes]:
    """Raises ContentError if there is no text to read."""
    if version is None:
        return []
    data = version.read(_MAX_BYTES)
    if b"\0" in data:
        raise ContentError("is binary")
    if len(data) > _MAX_BYTES or max(data.count(b"\n"), data.count(b"\r")) > _MAX_LINES:
        raise _TooLongError
    return data.removeprefix(BOM_UTF8).splitlines()


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


class _Outline:
    """Walks down the old file once, to say where each gap is in terms that other files share."""

    def __init__(self, lines: list[bytes]) -> None:
        self._lines = lines
        self._passed = 0
        self._open: list[bytes] = []  # ever more indented
        self._seen: Counter[bytes] = Counter()

    def advance(self, position: int) -> None:
        passed = self._lines[self._passed : position]
        self._passed = position
        self._seen.update(passed)
        for line in passed:
            text = line.lstrip()
            if text and not text.startswith(_NO_PARENT_STARTS):
                while self._open and _indent(self._open[-1]) >= len(line) - len(text):
                    self._open.pop()
                self._open.append(line[:_WIDTH])

    def parents(self, line: bytes) -> list[bytes]:
        indent = _indent(line)
        innermost = self._open[-2 * _MOST_PARENTS :]
        return [each.strip() for each in innermost if _indent(each) < indent][-_MOST_PARENTS:]

    def landmark(self, gap: Gap) -> tuple[bytes, int] | None:
        """The first line that went, or else the one before the new lines, and how often it came before."""
        if not gap.old and not self._passed:
            return None
        line = self._lines[self._passed if gap.old else self._passed - 1]
        return line, self._seen[line]


def _text(line: bytes) -> str:
    return line.decode(errors="surrogateescape")


def _cut(line: str, counterpart: str) -> str:
    """A long line keeps the place where it starts to differ from its counterpart."""
    if len(line) <= _WIDTH:
        return line
    start = max(0, common_start(line, counterpart) - _LEAD)
    before = "... " if start else ""
    after = " ..." if start + _WIDTH < len(line) else ""
    return before + line[start : start + _WIDTH] + after


def _changed(kind: LineKind, span: range, own: list[bytes], others: list[bytes]) -> list[ChangedLine]:
    """The lines of one side of a gap, as far as `span` goes."""
    lines = []
    for offset, position in enumerate(span):
        counterpart = others[offset] if offset < len(others) else b""
        lines.append(ChangedLine(kind, position + 1, _cut(_text(own[offset]), _text(counterpart))))
    return lines


def _share_room(removed: int, added: int, room: int) -> tuple[int, int]:
    """How many removed and added lines to show. Neither kind crowds out the other."""
    shown_removed = min(removed, max(room // 2, room - added))
    return shown_removed, min(added, room - shown_removed)


def _compare(old: list[bytes], new: list[bytes]) -> LineDiff:
    result, digest, outline = LineDiff(), blake2b(), _Outline(old)
    for gap in gaps(old, new):
        went, came = old[gap.old.start : gap.old.stop], new[gap.new.start : gap.new.stop]
        outline.advance(gap.old.start)
        parents = outline.parents((went or came)[0])
        digest.update(repr((parents, outline.landmark(gap), len(went), len(came))).encode())
        digest.update(b"\n".join([*went, *came, b""]))
        if result.total < _MOST_KEPT:
            removed, added = _share_room(len(went), len(came), _MOST_KEPT - result.total)
            lines = _changed("removed", gap.old[:removed], went, came)
            lines += _changed("added", gap.new[:added], came, went)
            result.hunks.append(Hunk(list(map(_text, parents)), lines))
        result.total += len(went) + len(came)
    result.identity = digest.digest()
    return result


def compare_lines(old: Version | None, new: Version | None) -> LineDiff | None:
    """None if a version is binary, or its content is not at hand."""
    try:
        return _compare(_read_lines(old), _read_lines(new))
    except ContentError:
        return None
    except _TooLongError:
        return LineDiff(refusal=f"lines are compared up to {_MAX_BYTES >> 20} MiB and {_MAX_LINES:,} lines")
