"""Names that were replaced in many places. Each is told in one line, and its values are not shown."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from hashman._features.diff.files import FileDiff
from hashman._features.diff.trees.change import Change
from hashman._yaml.nodes import is_string

_NAME = re.compile(r"(?<![\w$])((?:[^\W\d]|\$)[\w$]*)")
_MANY_PLACES = 10  # key paths, however many architectures have each


class Replacement(NamedTuple):
    old: str
    new: str


@dataclass(frozen=True)
class ReplacedValue:
    file: FileDiff
    change: Change

    @property
    def place(self) -> Hashable:
        return self.file.file.name, self.change.path

    @property
    def missed(self) -> list[str]:
        return self.file.left_out.get(self.change, [])


@lru_cache(maxsize=4096)
def _replacements(old_text: str, new_text: str) -> frozenset[Replacement]:
    """The names that were replaced wherever they stand in a text. Empty if anything else changed."""
    old, new = _NAME.split(old_text), _NAME.split(new_text)
    if old[::2] != new[::2]:  # what stands between the names
        return frozenset()
    pairs = set(map(Replacement, old[1::2], new[1::2]))
    if len({pair.old for pair in pairs}) < len(pairs):
        return frozenset()
    return frozenset(pair for pair in pairs if pair.old != pair.new)


def _replacements_in(change: Change) -> frozenset[Replacement]:
    old, new = change.old, change.new
    if change.kind == "changed" and old and new and is_string(old) and is_string(new):
        return _replacements(old.text, new.text)
    return frozenset()


def _candidates(files: list[FileDiff]) -> Iterator[ReplacedValue]:
    """The values in which only names changed, and alike in every architecture that changed them."""
    by_old_value: dict[Hashable, list[ReplacedValue]] = {}
    for file in files:
        for change in file.changes:
            if change.kind == "changed" and change.old and file.old and file.new:
                value = ReplacedValue(file, change)
                by_old_value.setdefault((value.place, change.old.content), []).append(value)
    for values in by_old_value.values():
        if len({each.change.value.content for each in values}) == 1 and _replacements_in(values[0].change):
            yield from values


def _by_replacement(values: list[ReplacedValue]) -> dict[Replacement, list[ReplacedValue]]:
    found: dict[Replacement, list[ReplacedValue]] = {}
    for value in values:
        for replacement in _replacements_in(value.change):
            found.setdefault(replacement, []).append(value)
    return found


def replaced_names(files: list[FileDiff]) -> dict[Replacement, list[ReplacedValue]]:
    """Each name with the values that its line stands for, the most first."""
    candidates = list(_candidates(files))
    reached = {
        replacement: {value.file.file.arch for value in values}
        for replacement, values in _by_replacement(candidates).items()
        if len({value.place for value in values}) >= _MANY_PLACES
    }

    def needs_no_place(value: ReplacedValue) -> bool:
        """Where an architecture was missed that got the name elsewhere, a reviewer must see the place."""
        replacements = _replacements_in(value.change)
        return all(each in reached and reached[each].isdisjoint(value.missed) for each in replacements)

    counted = _by_replacement(list(filter(needs_no_place, candidates)))
    return dict(sorted(counted.items(), key=lambda item: (-len(item[1]), item[0])))
