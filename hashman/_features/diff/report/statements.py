"""The lines that tell the edits to one collection."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from hashman._features.diff.report import passed_by, values, wording
from hashman._features.diff.report.grouping import Edit
from hashman._features.diff.report.steps import Swap, steps, swap_between
from hashman._features.diff.trees.change import Change, Path

WIDTH = 130
_SHORT_CONTENT = 50  # additions that show no more than this share a line
_WORTH_A_SWAP = 40  # a value shorter than this is quicker to read than a reference to another


def wrap(start: str, items: list[str], separator: str = ",") -> list[str]:
    """The items after `start`, on as many lines as they need."""
    first, *rest = items
    lines = [start + first]
    for item in rest:
        lines[-1] += separator
        if len(lines[-1]) + len(item) > WIDTH:
            lines.append(f"  {item}")
        else:
            lines[-1] += f" {item}"
    return lines


def lines(edits: list[Edit], place_names: dict[Path, str], name_siblings: bool = True) -> Iterator[str]:
    by_shape: dict[Hashable, list[Edit]] = {}
    for edit in edits:
        not_added = passed_by.not_added(edit.occurrences) if name_siblings else None
        by_shape.setdefault((_shape(edit), not_added), []).append(edit)
    for statement in _statements(list(by_shape.values())):
        *first_lines, last_line = _statement_lines(statement, place_names)
        remark = passed_by.not_added(statement.edits[0].occurrences).remark(passed_by.NOT_ADDED)
        yield from first_lines
        yield f"{last_line}    {remark}" if remark and name_siblings else last_line


def _shape(edit: Edit) -> Hashable:
    """A value that is equal for edits that can share a line."""
    change = edit.change
    if edit.differences or change.duplicate:
        return change
    if change.kind in ("added", "removed"):
        return change.kind
    if change.origin is not None:
        return "moved", change.origin
    return steps(change) or change


@dataclass
class _Statement:
    edits: list[Edit]  # of one shape
    likewise: list[tuple[Edit, Swap]] = field(default_factory=list)  # the first edit, but for one word


def _statements(groups: list[list[Edit]]) -> list[_Statement]:
    statements: list[_Statement] = []
    for edits in groups:
        if statements and len(edits) == 1 and (swap := _swap_between(statements[-1].edits[0], edits[0])):
            statements[-1].likewise.append((edits[0], swap))
        else:
            statements.append(_Statement(edits))
    return statements


def _swap_between(model: Edit, other: Edit) -> Swap | None:
    if not (steps(model.change) and steps(other.change)) or len(other.change.value.text) < _WORTH_A_SWAP:
        return None
    if model.archs != other.archs:
        return None
    pairs = zip(model.occurrences, other.occurrences, strict=True)
    swaps = {swap_between(mine.change, theirs.change) for mine, theirs in pairs}
    return swaps.pop() if len(swaps) == 1 else None


def _statement_lines(statement: _Statement, place_names: dict[Path, str]) -> list[str]:
    first = statement.edits[0]
    change = first.change
    if first.differences:
        return wrap(f"{_differing_member(change, place_names)}: ", list(first.differences), ";")
    changes = [edit.change for edit in statement.edits]
    if change.kind == "changed":
        return _changed_value_lines(statement)
    if change.origin is not None:
        moved = wrap("moved ", [wording.name(each) for each in changes])
        moved[-1] += f" here from {place_names[change.origin]}"
        return moved
    if change.kind == "removed":
        removed = wrap("removed ", [wording.member(each) for each in changes])
        removed[-1] += null_note(statement.edits)
        return removed
    if change.kind == "added":
        return _addition_lines(changes)
    return [wording.sentence(change)]


def _differing_member(change: Change, place_names: dict[Path, str]) -> str:
    if change.origin is not None:
        return f"moved {wording.name(change)} here from {place_names[change.origin]}"
    is_told_by_content = not change.named and (change.old or wording.is_small(change.value))
    return f"{change.kind} {wording.member(change) if is_told_by_content else wording.label(change)}"


def null_note(removals: list[Edit]) -> str:
    """What to add to the removals from one collection, if that is now null."""
    null_archs = {arch for edit in removals for arch in edit.null_archs}
    if not null_archs:
        return ""
    is_everywhere = null_archs == {arch for edit in removals for arch in edit.archs}
    return wording.null_note([] if is_everywhere else sorted(null_archs))


def _addition_lines(changes: list[Change]) -> list[str]:
    """Commas part the names of one content, and semicolons the contents."""
    if len(changes) == 1 or not all(change.named for change in changes):
        return wrap("added ", [wording.member(change) for change in changes])
    by_content: dict[Hashable, list[Change]] = {}
    for change in changes:
        is_shown = wording.content(change) is not None
        by_content.setdefault(change.value.content if is_shown else None, []).append(change)
    lines = []
    short: list[str] = []
    for *others, last in by_content.values():
        pieces = [*(f"{wording.name(change)}," for change in others), wording.member(last)]
        if len(wording.content(last) or "") > _SHORT_CONTENT:
            lines += wrap("added ", pieces, separator="")
            continue
        if short:
            short[-1] += ";"
        short += pieces
    return [*wrap("added ", short, separator=""), *lines] if short else lines


def _changed_value_lines(statement: _Statement) -> list[str]:
    """Values that had the same tokens replaced. Only the first is spelt out."""
    first = statement.edits[0]
    shown = values.old_and_new(first.change)
    reads_the_same = []
    same_edit_in = []  # the keys, and then the architectures, where the text around the edit differs
    for edit in statement.edits:
        if values.old_and_new(edit.change) == shown:
            reads_the_same.append(wording.label(edit.change))
        else:
            same_edit_in.append(wording.label(edit.change))
    same_edit_in += [each.arch for each in first.occurrences if values.old_and_new(each.change) != shown]

    first_line, *more_lines = shown
    told = wrap("", reads_the_same)
    told[-1] += f": {first_line}"
    told += [f"  {line}" for line in more_lines]
    if same_edit_in:
        _append_list(told, "the same edit in ", same_edit_in)
    if statement.likewise:
        swaps = [
            f"{wording.label(edit.change)} with {swap.other} for {swap.model}"
            for edit, swap in statement.likewise
        ]
        _append_list(told, "likewise ", swaps)
    return told


def _append_list(told: list[str], start: str, items: list[str]) -> None:
    first, *rest = wrap(start, items)
    told[-1] += f"    {first}"
    told += rest
