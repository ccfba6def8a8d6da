"""The edits that are told where they were made: under their file, and then under their collection."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from hashman._features.diff.report import grouping, passed_by, places, statements, whole_files, wording
from hashman._features.diff.report.grouping import Block, Edit
from hashman._features.diff.trees.change import Path

_INDENT = "    "
_MOST_ROOMY_LINES = 8  # a longer report is set tightly
_TIGHT_WIDTH = 160


class _Paragraph(NamedTuple):
    """Statements, and the remark on whom they all left out."""

    lines: list[str]
    remark: str | None


class _Worded(NamedTuple):
    block: Block
    place: str
    paragraphs: list[_Paragraph]


def lines(edits: list[Edit], place_names: dict[Path, str]) -> list[str]:
    # What was added or changed is what a reviewer must not miss, so it comes before what only went.
    blocks = grouping.blocks(edits)
    removals = [block for block in blocks if _only_removes(block)]
    others = [_worded(block, place_names) for block in blocks if not _only_removes(block)]
    removal_lines: list[str] = []
    for name, same_file in groupby(removals, key=lambda block: block.file_name):
        removal_lines += _removal_lines(name, list(same_file))
    roomy = [*_under_headings(others, _roomy_lines), *removal_lines]
    if len(roomy) <= _MOST_ROOMY_LINES:
        return roomy
    return [*_under_headings(others, _tight_lines), *removal_lines]


def _under_headings(blocks: list[_Worded], lines_of: Callable[[_Worded], list[str]]) -> Iterator[str]:
    for (name, archs), same in groupby(blocks, key=lambda each: (each.block.file_name, each.block.archs)):
        yield whole_files.heading(name, archs)
        for worded in same:
            yield from lines_of(worded)


def _worded(block: Block, place_names: dict[Path, str]) -> _Worded:
    by_remark: dict[str | None, list[Edit]] = {}
    for edit in block.edits:
        by_remark.setdefault(passed_by.left_out(edit.occurrences).remark(passed_by.LEFT_OUT), []).append(edit)
    # A remark speaks of the lines above it, so the changes that left nobody out come last.
    remarks = sorted(by_remark, key=lambda remark: remark or "", reverse=True)
    paragraphs = [_Paragraph(list(statements.lines(by_remark[each], place_names)), each) for each in remarks]
    return _Worded(block, place_names[block.parent], paragraphs)


def _roomy_lines(worded: _Worded) -> list[str]:
    told = [f"  {worded.place}    (line {worded.block.first_line})"]
    for paragraph in worded.paragraphs:
        told += [_INDENT + line for line in paragraph.lines]
        if paragraph.remark:
            told.append(_INDENT + paragraph.remark)
    return told


def _tight_lines(worded: _Worded) -> list[str]:
    """Where there is room, a lone statement shares a line with its remark, and then with its place."""
    body = []
    for paragraph in worded.paragraphs:
        match paragraph:
            case [line], str(remark) if len(line) + len(remark) <= _TIGHT_WIDTH:
                body.append(f"{line}    {remark}")
            case _, str(remark):
                body += [*paragraph.lines, remark]
            case _:
                body += paragraph.lines
    line_number = f"(line {worded.block.first_line})"
    if len(body) == 1 and len(worded.place) + len(body[0]) <= _TIGHT_WIDTH:
        return [f"  {worded.place} {line_number}: {body[0]}"]
    return [f"  {worded.place}    {line_number}", *(_INDENT + line for line in body)]


def _only_removes(block: Block) -> bool:
    """Whether a block has only removals, none of which needs a remark."""
    return all(
        edit.change.kind == "removed"
        and not edit.change.duplicate
        and not edit.differences
        and not passed_by.left_out(edit.occurrences).archs
        for edit in block.edits
    )


def _removal_lines(name: str, blocks: list[Block]) -> Iterator[str]:
    """One heading for the file, and one entry for each collection that only lost members."""
    all_archs = sorted({arch for block in blocks for arch in block.archs})
    by_parent: dict[Path, list[Block]] = {}
    for block in blocks:
        by_parent.setdefault(block.parent, []).append(block)
    place_names = places.distinct(by_parent, min_labels=2)
    yield whole_files.heading(name, all_archs)
    for parent, same_parent in by_parent.items():
        pieces: list[str] = []
        for block in same_parent:
            if pieces:
                pieces[-1] += ";"
            *others, last = [wording.member(edit.change) for edit in block.edits]
            members = [*(f"{member}," for member in others), last]
            members[0] = f"{_who(block.archs, all_archs)}removed {members[0]}"
            pieces += members
        pieces[-1] += statements.null_note([edit for block in same_parent for edit in block.edits])
        start = f"{place_names[parent]} (line {same_parent[0].first_line}): "
        first, *rest = statements.wrap(start, pieces, separator="")
        yield f"  {first}"
        yield from (_INDENT + line for line in rest)


def _who(archs: tuple[str, ...], all_archs: list[str]) -> str:
    """The subject of a removal, unless it is all the architectures in the heading."""
    others = sorted(set(all_archs) - set(archs))
    if not others:
        return ""
    return f"all but {' '.join(others)} " if 2 * len(others) < len(archs) else f"{' '.join(archs)} "
