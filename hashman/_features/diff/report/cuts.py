"""Cutting long edits short, but never where one architecture's differs from another's."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby

from hashman._features.diff.report.edits import Edit, position_after
from hashman._features.diff.report.values import left_out
from hashman._features.diff.trees.align import gaps
from hashman._features.diff.trees.change import Position

_FIRST_LINES = 20  # of those that came, and as many of those that went
_LONGEST_LINE = 10_000

_Lines = tuple[str, ...]


def _rivals(edits: list[Edit]) -> Iterator[list[Edit]]:
    """The edits that several architectures made to one subject."""
    by_subject: dict[Hashable, list[Edit]] = {}
    for edit in edits:
        by_subject.setdefault((edit.file.file.name, edit.place, edit.subject), []).append(edit)
    return (rivals for rivals in by_subject.values() if len({edit.file.file.arch for edit in rivals}) > 1)


def _agree_in_some_way(positions: list[Position]) -> bool:
    return any(len(set(values_of_field)) == 1 for values_of_field in zip(*positions, strict=True))


def _tell_positions(copies: list[Edit]) -> None:
    """Say where each architecture has a member, if they differ in that."""
    changes = [edit.change for edit in copies if edit.change]
    positions = [
        change.position for change in changes if change.position and (change.new or not change.named)
    ]
    if len(positions) < len(copies) or _agree_in_some_way(positions):
        return
    for edit, position in zip(copies, positions, strict=True):
        edit.lines += (f"~ {position_after(position.after)}",)
        edit.identity = (edit.identity, position.after)


def tell_differing_positions(edits: list[Edit]) -> None:
    for rivals in _rivals(edits):
        copies: dict[Hashable, list[Edit]] = {}
        seen: dict[Hashable, int] = {}
        for edit in rivals:
            own = (edit.file.file.arch, edit.identity)
            seen[own] = seen.get(own, 0) + 1  # one list may get the same item twice
            copies.setdefault((edit.identity, seen[own]), []).append(edit)
        for same in copies.values():
            _tell_positions(same)


def _telling_lines(edits: list[Edit]) -> dict[Hashable, set[int]]:
    """For each identity that has a rival, the numbers of the lines that set it apart."""
    telling: dict[Hashable, set[int]] = {}
    for rivals in _rivals(edits):
        identities: dict[str, list[Hashable]] = {}
        for edit in rivals:
            identities.setdefault(edit.file.file.arch, []).append(edit.identity)
        if len(set(map(tuple, identities.values()))) == 1:
            continue
        (first_identity, first), *others = {edit.identity: edit.lines for edit in rivals}.items()
        for identity, lines in others:
            for gap in gaps(first, lines):
                # With the line before, which says where in the other a line is missing.
                telling.setdefault(first_identity, set()).update(range(gap.old.start - 1, gap.old.stop))
                telling.setdefault(identity, set()).update(range(gap.new.start - 1, gap.new.stop))
    return telling


def _depth(line: str) -> int:
    content = line[len("+ ") :]
    return len(content) - len(content.lstrip(" "))


def _with_their_keys(lines: _Lines, numbers: Iterable[int]) -> set[int]:
    """These lines, and those under which they stand."""
    wanted, kept = set(numbers), set()
    above: list[int] = []
    for number, line in enumerate(lines):
        while above and _depth(lines[above[-1]]) >= _depth(line):
            above.pop()
        above.append(number)
        if number in wanted:
            kept.update(above)
    return kept


def _clip(line: str) -> str:
    if len(line) <= _LONGEST_LINE:
        return line
    return f"{line[:_LONGEST_LINE]}[{left_out(len(line) - _LONGEST_LINE, 'more character')}]"


def _cut(lines: _Lines, telling: set[int]) -> _Lines:
    kept = _with_their_keys(lines, telling) if telling else set()
    room = dict.fromkeys("+-", _FIRST_LINES)
    for number, line in enumerate(lines):
        sign = line[0]
        if sign in room:
            room[sign] -= 1
            fits = room[sign] >= 0
        else:  # places and unchanged lines go with the changed lines around them
            fits = min(room.values()) >= 0
        if fits or sign == "~":
            kept.add(number)
    shown: list[str] = []
    for is_kept, run in groupby(range(len(lines)), key=kept.__contains__):
        numbers = list(run)
        if is_kept or len(numbers) == 1:
            shown += [lines[at] if at in telling else _clip(lines[at]) for at in numbers]
        else:
            shown.append(f"  {left_out(len(numbers), 'more line')}")
    return tuple(shown)


def cut_short(edits: list[Edit]) -> None:
    telling = _telling_lines(edits)
    done: dict[Hashable, _Lines] = {}
    for edit in edits:
        if edit.summary and edit.identity not in telling:
            edit.lines = (edit.summary,)
            edit.identity = edit.lines
        if edit.identity not in done:
            done[edit.identity] = _cut(edit.lines, telling.get(edit.identity, set()))
        edit.lines = done[edit.identity]
