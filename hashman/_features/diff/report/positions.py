"""Saying where an item stands, if the architectures that got it have it in different places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from hashman._features.diff.report.edits import Edit, position_after
from hashman._features.diff.trees.change import Position


def _agree_in_some_way(positions: list[Position]) -> bool:
    return any(len(set(values_of_field)) == 1 for values_of_field in zip(*positions, strict=True))


def _tell_positions(copies: list[Edit]) -> None:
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
    copies: dict[Hashable, list[Edit]] = {}
    seen: Counter[Hashable] = Counter()  # one list may get the same item twice
    for edit in edits:
        same = (edit.file.file.name, edit.place, edit.identity)
        seen[edit.file.file.arch, same] += 1
        copies.setdefault((same, seen[edit.file.file.arch, same]), []).append(edit)
    for same_edits in copies.values():
        _tell_positions(same_edits)
