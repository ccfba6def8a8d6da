"""Edits that were made alike in a few places, each told once with its places."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from hashman._features.diff.report import grouping, passed_by, places, statements, values, whole_files
from hashman._features.diff.report.grouping import Edit
from hashman._features.diff.trees.change import Path

_MIN_PLACES = 3


class Repeats(NamedTuple):
    lines: list[str]
    remaining: list[Edit]


class _Site(NamedTuple):
    """Where an edit was made, and whom it passed by there."""

    file_name: str
    archs: tuple[str, ...]
    parent: Path
    remark: str | None


def _site(edit: Edit) -> _Site:
    remark = passed_by.left_out(edit.occurrences).remark(passed_by.LEFT_OUT)
    remark = remark or passed_by.not_added(edit.occurrences).remark(passed_by.NOT_ADDED)
    return _Site(edit.file_name, edit.archs, edit.change.parent, remark)


def _is_repeated(edits: list[Edit]) -> bool:
    sites = {(edit.file_name, edit.archs, edit.change.parent) for edit in edits}
    return len(sites) == len(edits) and len({(name, parent) for name, _, parent in sites}) >= _MIN_PLACES


def find(edits: list[Edit], place_names: dict[Path, str]) -> Repeats:
    by_identity: dict[Hashable, list[Edit]] = {}
    for edit in edits:
        if not edit.differences and len(edit.null_archs) in (0, len(edit.archs)):
            by_identity.setdefault(grouping.identity(edit.change), []).append(edit)

    # Edits that were made at the same places share one list of them.
    by_sites: dict[tuple[_Site, ...], list[list[Edit]]] = {}
    told: set[int] = set()
    for copies in filter(_is_repeated, by_identity.values()):
        by_sites.setdefault(tuple(map(_site, copies)), []).append(copies)
        told.update(map(id, copies))
    lines = []
    for sites, repeated in by_sites.items():
        lines += _edit_lines(repeated, len({(site.file_name, site.parent) for site in sites}), place_names)
        lines += [f"  {line}" for line in _site_lines(sites)]
    return Repeats(lines, [edit for edit in edits if id(edit) not in told])


def _reads_the_same(copies: list[Edit]) -> bool:
    if copies[0].change.kind != "changed":
        return True
    return len({tuple(values.old_and_new(edit.change)) for edit in copies}) == 1


def _edit_lines(repeated: list[list[Edit]], place_count: int, place_names: dict[Path, str]) -> list[str]:
    start = f"In {place_count:,} places"
    if not all(map(_reads_the_same, repeated)):
        start += ", though the text around it differs"
    first, *rest = statements.lines([copies[0] for copies in repeated], place_names, name_siblings=False)
    return [f"{start}: {first}", *(f"    {line}" for line in rest)]


def _site_lines(sites: tuple[_Site, ...]) -> Iterator[str]:
    """A line for each file. Files that have the same places share it."""
    parents_by_file: dict[_Site, list[Path]] = {}
    for site in sites:
        parents_by_file.setdefault(site._replace(parent=()), []).append(site.parent)
    names: dict[tuple[tuple[str, ...], tuple[Path, ...], str | None], list[str]] = {}
    for file, parents in parents_by_file.items():
        names.setdefault((file.archs, tuple(parents), file.remark), []).append(file.file_name)
    for (archs, same_parents, remark), file_names in names.items():
        *first_lines, last_line = statements.wrap("", file_names)
        lines = statements.wrap(
            whole_files.heading(last_line, archs) + "    ", places.in_braces(same_parents)
        )
        if remark:
            lines[-1] += f"    {remark}"
        yield from first_lines + lines
