"""The two levels of detail at which changes are told: the short form, and that of --all."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from hashman._features.diff.files import FileDiff
from hashman._features.diff.report import changes


@dataclass(frozen=True)
class Detail:
    lines: Callable[[list[FileDiff]], list[str]]
    spells_out_whole_files: bool  # those that came or went


SHORT = Detail(changes.short, spells_out_whole_files=False)
FULL = Detail(changes.full, spells_out_whole_files=True)
