"""The changes in a set of files: a short form that says each thing once, and a full one."""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from hashman._features.diff.files import FileDiff
from hashman._features.diff.report import (
    blocks,
    changed_lines,
    contrast,
    grouping,
    passed_by,
    places,
    repeats,
    sweeps,
    whole_files,
    wording,
)
from hashman._features.diff.report.grouping import Edit, Occurrence

_INDENT = "    "


def short(files: list[FileDiff]) -> list[str]:
    files = sorted(files, key=lambda each: (each.file.name, each.file.arch))
    swept = sweeps.find(_edits_worth_listing(files))
    paths = {path for edit in swept.remaining for path in (edit.change.parent, edit.change.old_path[:-1])}
    place_names = places.distinct(paths)
    repeated = repeats.find(swept.remaining, place_names)
    told_in_place = blocks.lines(repeated.remaining, place_names)
    return [*swept.lines, *whole_files.lines(files), *repeated.lines, *told_in_place]


def full(files: list[FileDiff]) -> list[str]:
    lines = []
    for file in files:
        lines.append(whole_files.heading(file.file.name, [file.file.arch], whole_files.note_on(file)))
        lines += changed_lines.full(file.lines)
        for parent, changes in groupby(file.changes, key=lambda change: change.parent):
            lines.append(f"  {places.whole(parent)}")
            for change in changes:
                lines.append(f"{_INDENT}{wording.full_sentence(change)}    (line {change.line})")
                for start, siblings in (
                    (passed_by.LEFT_OUT, file.left_out),
                    (passed_by.NOT_ADDED, file.not_added),
                ):
                    if change in siblings and siblings[change].archs:
                        lines.append(f"{_INDENT}{start} {' '.join(siblings[change].archs)}")
    return lines


def _edits_worth_listing(files: list[FileDiff]) -> list[Edit]:
    edited = [file for file in files if file.old and file.new]
    added = [file for file in files if file.old is None]
    moved_in = {
        (file.file.arch, file.file.name): {each.path for each in file.changes if each.origin is not None}
        for file in edited
    }

    def edits_in(some_files: list[FileDiff]) -> list[Edit]:
        occurrences = (Occurrence(file, change) for file in some_files for change in file.changes)
        return [contrast.with_differences(edit, moved_in) for edit in grouping.edits(occurrences)]

    # A new file is shown by its name, its duplicate keys, and what sets it apart from its new namesakes.
    copies = Counter(file.file.name for file in added)
    return edits_in(edited) + [
        edit
        for edit in edits_in(added)
        if edit.change.duplicate or edit.differences or len(edit.occurrences) < copies[edit.file_name]
    ]
