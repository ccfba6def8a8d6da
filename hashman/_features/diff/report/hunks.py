"""The changes in a set of files. The same lines are shown once, under all the places that got them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Container, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hashman._features.diff.files import FileDiff
from hashman._features.diff.report.edits import COMMENTS, Edit, edits_of, place_line, spell_path
from hashman._features.diff.report.names import ReplacedValue, Replacement, replaced_names
from hashman._features.diff.report.positions import tell_differing_positions
from hashman._features.diff.trees.change import Path
from hashman._util.text import agree, count, some
from hashman._yaml.nodes import LIST

_FEW_ARCHS = 6  # so many are always listed


class _Heading(NamedTuple):
    file_name: str
    archs: tuple[str, ...]


class _Site(NamedTuple):
    heading: _Heading
    place: Path | None


@dataclass
class _Hunk:
    first_lines: dict[_Site, int]  # where it starts, in each site's first architecture
    lines: list[str]


def _union(shared_lists: Iterable[list[str]]) -> list[str]:
    distinct = {id(archs): archs for archs in shared_lists}
    return sorted({arch for archs in distinct.values() for arch in archs})


def _remark_lines(remarks: dict[_Site, str | None]) -> list[str]:
    """The `!` lines of an edit. They name their site if the sites of the edit differ in them."""
    distinct = set(remarks.values())
    if len(distinct) == 1:
        return list(filter(None, distinct))
    return [
        f"{remark}, in {site.heading.file_name} at {spell_path(site.place or ())}"
        for site, remark in remarks.items()
        if remark
    ]


@dataclass(frozen=True)
class Report:
    all_archs: Collection[str]  # of the project
    show_all: bool

    def _arch_names(self, archs: Collection[str]) -> str:
        others = sorted(set(self.all_archs).difference(archs)) if len(archs) > _FEW_ARCHS else None
        if others is None or len(others) + len(archs) != len(self.all_archs) or 2 * len(others) >= len(archs):
            return " ".join(archs)
        everyone = f"all {len(self.all_archs):,} architectures"
        return f"{everyone} but {' '.join(others)}" if others else everyone

    def _still_old(self, archs: list[str]) -> str:
        return f"! {self._arch_names(archs)} still {agree(len(archs), 'has', 'have')} the old value"

    def _remark(self, edits: list[Edit], edited_lists: Container[tuple[str, str, Path | None]]) -> str | None:
        """On the architectures that some copies of an edit missed."""
        changes = [(edit.file, edit.change) for edit in edits if edit.change]
        if archs := _union(file.left_out.get(change, []) for file, change in changes):
            return self._still_old(archs)
        lacking = _union(file.not_added.get(change, []) for file, change in changes)
        # An architecture that changed the same list in its own way has not been forgotten.
        name, place = edits[0].file.file.name, edits[0].place
        archs = [arch for arch in lacking if (arch, name, place) not in edited_lists]
        return f"! not added in {self._arch_names(archs)}" if archs else None

    def _name_lines(self, replacement: Replacement, values: list[ReplacedValue]) -> Iterator[str]:
        archs = sorted({value.file.file.label for value in values})
        names = sorted({value.file.file.name for value in values})
        yield f"{some(names, 2)}    {self._arch_names(archs)}".rstrip()
        keys = sorted({value.change.path[-1] for value in values if value.change.path})
        of_keys = f" of {', '.join(keys)}" if 0 < len(keys) <= 4 else ""
        yield f"~ replaced {replacement.old} with {replacement.new} in {count(len(values), 'value')}{of_keys}"
        if missed := _union(value.missed for value in values):
            yield self._still_old(missed)

    def _hunks(self, edits: list[Edit]) -> list[_Hunk]:
        """Edits that were made at the same sites share a hunk, unless list items stand between them."""
        copies: dict[Hashable, dict[tuple[str, Path | None], list[Edit]]] = {}
        times_seen: Counter[Hashable] = Counter()  # the same lines twice at one place are shown twice
        for edit in edits:
            file = edit.file.file
            own = (file.path, edit.place, edit.identity)
            times_seen[own] += 1
            by_place = copies.setdefault((edit.identity, times_seen[own]), {})
            by_place.setdefault((file.name, edit.place), []).append(edit)
        edited_lists = {
            (edit.file.file.arch, edit.file.file.name, edit.change.parent)
            for edit in edits
            if edit.change and edit.change.container == LIST
        }
        hunks: dict[Hashable, _Hunk] = {}
        for by_place in copies.values():
            first_lines, remarks = {}, {}
            for (file_name, place), same in by_place.items():
                site = _Site(_Heading(file_name, tuple(edit.file.file.label for edit in same)), place)
                first_lines[site] = same[0].line
                remarks[site] = self._remark(same, edited_lists)
            hunk = hunks.setdefault((frozenset(first_lines), same[0].gap), _Hunk(first_lines, []))
            hunk.lines += [*same[0].lines, *_remark_lines(remarks)]
        return sorted(hunks.values(), key=_order)

    def _hunk_lines(self, hunk: _Hunk) -> Iterator[str]:
        by_heading: dict[_Heading, list[_Site]] = {}
        for site in sorted(
            hunk.first_lines, key=lambda site: (site.heading.file_name, -len(site.heading.archs))
        ):
            by_heading.setdefault(site.heading, []).append(site)
        for heading, sites in by_heading.items():
            yield f"{heading.file_name}    {self._arch_names(heading.archs)}".rstrip()
            yield from (
                place_line(site.place, hunk.first_lines[site]) for site in sites if site.place is not None
            )
        yield from hunk.lines

    def lines(self, files: list[FileDiff]) -> list[str]:
        files = sorted(files, key=lambda each: (each.file.name, each.file.arch))
        names = {} if self.show_all else replaced_names(files)
        counted = {(value.file.file.path, value.change) for values in names.values() for value in values}
        edits: list[Edit] = []
        for file in files:
            changes = [change for change in file.changes if (file.file.path, change) not in counted]
            edits += edits_of(file, changes, self.show_all)
        tell_differing_positions(edits)

        lines: list[str] = []
        for replacement, values in names.items():
            lines += ["", *self._name_lines(replacement, values)]
        if names:
            lines.append("  --all spells out each replaced value")
        above = None
        for hunk in self._hunks(edits):
            headings = {site.heading for site in hunk.first_lines}
            heading, *rest = self._hunk_lines(hunk)
            lines += rest if len(headings) == 1 and headings == above else ["", heading, *rest]
            above = headings
        return lines[1:]


def _order(hunk: _Hunk) -> tuple[bool, bool, str, bool, int, tuple[str, ...]]:
    """What spans several files comes first, or last if it is comments. In a file, the widest edit leads."""
    site = next(iter(hunk.first_lines))
    has_one_file = len({each.heading.file_name for each in hunk.first_lines}) == 1
    return (
        site.place == COMMENTS and not has_one_file,
        has_one_file,
        site.heading.file_name,
        site.place is not None,
        -len(site.heading.archs),
        site.heading.archs,
    )
