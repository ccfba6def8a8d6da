"""The changed lines of a file that cannot be compared as YAML."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from hashman._errors import ContentError
from hashman._features.diff.trees.align import Gap, gaps
from hashman._features.diff.trees.compose import MAX_BYTES
from hashman._features.diff.versions import Version

_MAX_LINES = 1_000_000
_WIDTH = 400  # of a line that only says where a change is
_MOST_PARENTS = 8
_DIRECTIVE_STARTS = (b"{{", b"{%")  # a template's directive is never the parent of a line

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
    hunks: list[Hunk] = field(default_factory=list)
    identity: Hashable = None  # equal for the same edits in the same places
    refusal: str | None = None  # why the lines were not compared


def _read_lines(version: Version | None) -> list[bytes]:
    """Raises ContentError if there is no text to read."""
    if version is None:
        return []
    data = version.read(MAX_BYTES)
    if b"\0" in data:
        raise ContentError("is binary")
    if len(data) > MAX_BYTES or max(data.count(b"\n"), data.count(b"\r")) > _MAX_LINES:
        limits = f"{MAX_BYTES >> 20} MiB and {_MAX_LINES:,} lines"
        raise ContentError(f"is too large: lines are compared up to {limits}")
    return data.removeprefix(BOM_UTF8).splitlines()


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _fitness_to_start(lines: list[bytes], position: int) -> tuple[bool, int, bool, int]:
    """A block best starts on text that is little indented and follows a blank line. Ties go to the later."""
    has_text = bool(lines[position].strip())
    follows_blank = position == 0 or not lines[position - 1].strip()
    return has_text, -_indent(lines[position]), follows_blank, position


def _best_shift(lines: list[bytes], block: range, room_above: int, room_below: int) -> int:
    """A block that came or went among lines like its own fits in several places. This picks one."""
    first = last = block.start
    while block.start - first < room_above and lines[first - 1] == lines[first - 1 + len(block)]:
        first -= 1
    while last - block.start < room_below and lines[last] == lines[last + len(block)]:
        last += 1
    best_start = max(range(first, last + 1), key=lambda start: _fitness_to_start(lines, start))
    return best_start - block.start


def _shifted(span: range, shift: int) -> range:
    return range(span.start + shift, span.stop + shift)


def _readable_gaps(old: list[bytes], new: list[bytes]) -> Iterator[Gap]:
    """The gaps, slid so that a block does not seem to start with the end of its neighbour."""
    found = list(gaps(old, new))
    starts = [gap.old.start for gap in found] + [len(old)]
    previous_stop = 0
    for gap, next_start in zip(found, starts[1:], strict=True):
        room_above = gap.old.start - previous_stop
        room_below = next_start - gap.old.stop
        if gap.old and gap.new:
            shift = 0
        elif gap.old:
            shift = _best_shift(old, gap.old, room_above, room_below)
        else:
            shift = _best_shift(new, gap.new, room_above, room_below)
        yield Gap(_shifted(gap.old, shift), _shifted(gap.new, shift))
        previous_stop = gap.old.stop + shift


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
            if not text or text.startswith(b"#"):
                continue
            while self._open and _indent(self._open[-1]) >= len(line) - len(text):
                self._open.pop()
            if not text.startswith(_DIRECTIVE_STARTS):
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


def _changed(kind: LineKind, span: range, lines: list[bytes]) -> list[ChangedLine]:
    return [ChangedLine(kind, position + 1, _text(lines[position])) for position in span]


def compare_lines(old_version: Version | None, new_version: Version | None) -> LineDiff:
    try:
        old, new = _read_lines(old_version), _read_lines(new_version)
    except ContentError as error:
        return LineDiff(refusal=f"it {error}")
    hunks, identity, outline = [], [], _Outline(old)
    for gap in _readable_gaps(old, new):
        outline.advance(gap.old.start)
        parents = outline.parents(old[gap.old.start] if gap.old else new[gap.new.start])
        lines = _changed("removed", gap.old, old) + _changed("added", gap.new, new)
        hunks.append(Hunk(list(map(_text, parents)), lines))
        identity.append((*parents, outline.landmark(gap), *((line.kind, line.text) for line in lines)))
    return LineDiff(hunks, tuple(identity))
