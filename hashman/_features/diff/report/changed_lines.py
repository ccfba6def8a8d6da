"""The changed lines of a file that is not comparable as YAML."""

from __future__ import annotations

import json

from hashman._features.diff.lines import ChangedLine, Hunk, LineDiff, share_room
from hashman._util.text import count

_MOST_IN_SHORT = 40
_SIGNS = {"removed": "-", "added": "+"}


def _line(line: ChangedLine) -> str:
    ends_in_space = line.text != line.text.rstrip()
    text = json.dumps(line.text, ensure_ascii=False) if ends_in_space else line.text
    return f"    {_SIGNS[line.kind]} {text}".rstrip()


def _hunk_lines(hunk: Hunk) -> list[str]:
    place = " > ".join(parent.removesuffix(":") for parent in hunk.parents)
    number = f"(line {hunk.lines[0].number})"
    return [f"  {place}    {number}" if place else f"  {number}", *map(_line, hunk.lines)]


def _first(hunks: list[Hunk], room: int) -> list[Hunk]:
    """The hunks, cut to so many lines."""
    shown = []
    for hunk in hunks:
        if not room:
            break
        went = [line for line in hunk.lines if line.kind == "removed"]
        came = [line for line in hunk.lines if line.kind == "added"]
        removed, added = share_room(len(went), len(came), room)
        shown.append(Hunk(hunk.parents, went[:removed] + came[:added]))
        room -= removed + added
    return shown


def _told(hunks: list[Hunk], total: int) -> list[str]:
    lines = [line for hunk in hunks for line in _hunk_lines(hunk)]
    if omitted := total - sum(len(hunk.lines) for hunk in hunks):
        lines.append(f"  ... and {count(omitted, 'more changed line')}")
    return lines


def short(diff: LineDiff | None) -> list[str]:
    return _told(_first(diff.hunks, _MOST_IN_SHORT), diff.total) if diff else []


def full(diff: LineDiff | None) -> list[str]:
    return _told(diff.hunks, diff.total) if diff else []
