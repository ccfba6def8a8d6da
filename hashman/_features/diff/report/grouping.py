"""Gathering the changes that can be told together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from hashman._features.diff.files import FileDiff
from hashman._features.diff.report import wording
from hashman._features.diff.report.steps import steps
from hashman._features.diff.trees.change import Change, Path


class Occurrence(NamedTuple):
    """A change, and the file that it was made in."""

    diff: FileDiff
    change: Change

    @property
    def arch(self) -> str:
        return self.diff.file.arch

    @property
    def file_name(self) -> str:
        return self.diff.file.name


class Edit(NamedTuple):
    """One change at one place of one file, in each architecture that has it."""

    occurrences: list[Occurrence]
    differences: tuple[str, ...] = ()  # in words: how what was added, or where, depends on the architecture

    @property
    def change(self) -> Change:
        """The first architecture's change, which stands for them all."""
        return self.occurrences[0].change

    @property
    def file_name(self) -> str:
        return self.occurrences[0].file_name

    @property
    def archs(self) -> tuple[str, ...]:
        return tuple(each.arch for each in self.occurrences)

    @property
    def null_archs(self) -> set[str]:
        """Those in which a removal leaves its collection null."""
        return {each.arch for each in self.occurrences if each.change.leaves_null}


class Block(NamedTuple):
    """The edits that the same architectures made to one collection of one file."""

    file_name: str
    archs: tuple[str, ...]
    parent: Path
    edits: list[Edit]

    @property
    def first_line(self) -> int:
        return min(edit.change.line for edit in self.edits)


def occurrences_of(edits: Iterable[Edit]) -> list[Occurrence]:
    return [each for edit in edits for each in edit.occurrences]


def edits(occurrences: Iterable[Occurrence]) -> list[Edit]:
    """Additions at one place are one edit here, whatever they hold. Their differences are not filled in."""
    found: dict[Hashable, Edit] = {}
    times_seen: Counter[Hashable] = Counter()  # the same change twice in one file is two edits
    for each in occurrences:
        what = each.file_name, each.change.parent, _what_changed(each.change)
        times_seen[each.arch, what] += 1
        found.setdefault((what, times_seen[each.arch, what]), Edit([])).occurrences.append(each)
    return list(found.values())


def blocks(edits: Iterable[Edit]) -> list[Block]:
    """Sorted by file. Within a file, what the most architectures share comes first."""
    by_place: dict[Hashable, Block] = {}
    for edit in edits:
        place = edit.file_name, edit.archs, edit.change.parent
        by_place.setdefault(place, Block(*place, [])).edits.append(edit)
    return sorted(by_place.values(), key=lambda block: (block.file_name, -len(block.archs), block.archs))


def identity(change: Change) -> Hashable:
    """A value that is equal for identical changes, whichever collection they were made in."""
    added = change.value.content if change.kind == "added" else None
    return _what_changed(change), added, change.leaves_null


def _what_changed(change: Change) -> Hashable:
    """A value that is equal for the changes to one collection that make one edit."""
    label = wording.label(change)
    if change.kind == "changed":
        assert change.old and change.new
        return label, steps(change) or (change.old.content, change.new.content)
    if change.kind == "added":
        is_told_by_content = not change.named and wording.is_small(change.value)
        return "added", change.value.content if is_told_by_content else label, change.duplicate
    if change.kind == "removed" and not change.named:
        return "removed", change.value.content
    return wording.sentence(change), change.origin
