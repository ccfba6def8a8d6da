"""Sweeps: edits that were made all over the configs, each told by a count and an example."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from hashman._features.diff.report import grouping, passed_by, places, values, wording
from hashman._features.diff.report.grouping import Edit, Occurrence
from hashman._features.diff.report.statements import wrap
from hashman._features.diff.report.steps import Step, steps
from hashman._features.diff.trees.change import Path
from hashman._util.text import count, some

_MIN_PLACES = 10  # an edit that was made in this many places is a sweep
_MIN_PLACES_ALIKE = 3  # and is counted where the tokens around it are the same in this many
_KEYS_OF_ONE_PLACE = 5  # so few keys of one parent, such as avg, min and max, are one place
_MOST_NAMED_PLACES = 12


class Sweeps(NamedTuple):
    lines: list[str]
    remaining: list[Edit]  # those that the lines do not wholly cover


class _Part(NamedTuple):
    """A change, or one step of a change to a text, as it is wherever it is made."""

    words: str
    detail: Hashable  # what else must be equal: a `Step` has the surrounding tokens


class _Place(NamedTuple):
    file_name: str
    path: Path


def find(edits: list[Edit]) -> Sweeps:
    odd = _odd_ones_out(edits)
    parts_of_each = [_parts(edit) for edit in edits]
    by_part: dict[_Part, list[Edit]] = {}
    by_words: dict[str, list[Edit]] = {}
    for edit, parts in zip(edits, parts_of_each, strict=True):
        for part in parts:
            by_part.setdefault(part, []).append(edit)
            by_words.setdefault(part.words, []).append(edit)
    widespread = {words for words, made in by_words.items() if _count_places(made) >= _MIN_PLACES}
    counts = {part: _count_places(made) for part, made in by_part.items() if part.words in widespread}
    common = {part for part, number in counts.items() if number >= _least_places(part)}

    # A step that only occurs among rarer ones, such as a bracket, is better seen in its context.
    examples: dict[_Part, Edit] = {}
    remaining = []
    for edit, parts in zip(edits, parts_of_each, strict=True):
        if parts and parts <= common and id(edit) not in odd:
            for part in parts:
                examples.setdefault(part, edit)
        else:
            remaining.append(edit)
    widest_first = sorted(examples, key=lambda part: (-counts[part], part.words, repr(part.detail)))
    lines = [line for part in widest_first for line in _lines(part, by_part[part], examples[part])]
    return Sweeps(lines, remaining)


def _least_places(part: _Part) -> int:
    return _MIN_PLACES_ALIKE if isinstance(part.detail, Step) else _MIN_PLACES


def _odd_ones_out(edits: list[Edit]) -> set[int]:
    """The ids of edits that gave a value another result than most architectures gave it."""
    rivals: dict[Hashable, list[Edit]] = {}
    for edit in edits:
        if edit.change.kind == "changed":
            for old in {each.change.old.content for each in edit.occurrences if each.change.old}:
                rivals.setdefault((edit.file_name, edit.change.path, old), []).append(edit)
    odd: set[int] = set()
    for first, *others in (sorted(each, key=lambda edit: -len(edit.occurrences)) for each in rivals.values()):
        odd.update(map(id, others))
        if others and len(others[0].occurrences) == len(first.occurrences):
            odd.add(id(first))
    return odd


def _parts(edit: Edit) -> set[_Part]:
    change = edit.change
    needs_its_place = edit.differences or edit.null_archs or change.duplicate
    if needs_its_place or not change.named or change.kind == "moved":
        return set()
    if change.kind == "changed":
        return {_Part(_step_in_words(step), step) for step in steps(change) or ()}
    if change.kind == "renamed":
        return {_Part(f"renamed {change.old_label} -> {wording.label(change)}", None)}
    if change.kind == "removed":
        return {_Part(f"removed {wording.label(change)}", None)}
    return {_Part(wording.sentence(change), change.value.content)}


def _step_in_words(step: Step) -> str:
    old, new = values.show_tokens(step.old), values.show_tokens(step.new)
    if step.old and step.new:
        return f"replaced {old} -> {new}"
    return f"inserted {new}" if step.new else f"deleted {old}"


def _places(edits: list[Edit]) -> dict[_Place, set[str]]:
    """Each place, with the architectures that were edited there."""
    key_paths = {_Place(edit.file_name, edit.change.path) for edit in edits}
    keys_of = Counter(_Place(each.file_name, each.path[:-1]) for each in key_paths)
    found: dict[_Place, set[str]] = {}
    for edit in edits:
        place = _Place(edit.file_name, edit.change.parent)
        if keys_of[place] > _KEYS_OF_ONE_PLACE:
            place = _Place(edit.file_name, edit.change.path)
        found.setdefault(place, set()).update(edit.archs)
    return found


def _count_places(edits: list[Edit]) -> int:
    return len(_places(edits))


def _lines(part: _Part, edits: list[Edit], example: Edit) -> Iterator[str]:
    occurrences = grouping.occurrences_of(edits)
    archs_by_place = _places(edits)
    archs = sorted({each.arch for each in occurrences})
    line = part.words
    keys = sorted({wording.label(edit.change) for edit in edits})
    if isinstance(part.detail, Step) and len(keys) <= 3:
        line += f" in {', '.join(keys)}"
    line += (
        f"    {count(sum(map(len, archs_by_place.values())), 'place')}, at {len(archs_by_place):,} key paths"
    )
    line += f" in {_files(occurrences)} of {' '.join(archs)}"
    yield line + _passed_by(edits, set(archs))

    details = []
    if isinstance(part.detail, Step) and not part.detail.is_whole_text:
        details.append(f"as in {wording.sentence(example.change)}")
    parents = list(dict.fromkeys(edit.change.parent for edit in edits))
    if len(parents) <= _MOST_NAMED_PLACES and parents != [()]:
        first, *others = places.by_last_label(parents)
        details += [f"under {first}", *others]
    if details:
        yield from (f"  {each}" for each in wrap("", details))


def _files(occurrences: list[Occurrence]) -> str:
    names = sorted({each.file_name for each in occurrences})
    if len(names) <= 2:
        return some(names)
    return count(len({each.diff.file.path for each in occurrences}), "file")


def _passed_by(edits: list[Edit], edited: set[str]) -> str:
    """An architecture that got the edit elsewhere is named with the places where it did not."""
    is_addition = edits[0].change.kind == "added"
    find_names = passed_by.not_added if is_addition else passed_by.left_out
    missed: dict[str, dict[str, None]] = {}
    for edit in edits:
        for arch in find_names(edit.occurrences).archs:
            missed.setdefault(arch, {})[places.whole(edit.change.path[-2:])] = None
    names = [
        f"{arch} (at {some(list(missed[arch]), 2)})" if arch in edited else arch for arch in sorted(missed)
    ]
    remark = passed_by.Names(tuple(names)).remark(passed_by.NOT_ADDED if is_addition else passed_by.LEFT_OUT)
    return f"; {remark}" if remark else ""
