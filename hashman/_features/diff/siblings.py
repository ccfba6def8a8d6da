"""Comparing architectures: which of them an edit passed by, and which is closest to a new one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from math import fsum
from typing import NamedTuple

from hashman._errors import ContentError
from hashman._features.diff.files import FileDiff
from hashman._features.diff.trees.change import Change, Path
from hashman._features.diff.trees.members import members
from hashman._features.diff.trees.naming_key import items_by_possible_label
from hashman._features.diff.versions import Archs, Trees, Version, line_hashes
from hashman._yaml.nodes import NULL, SCALAR, Node


@dataclass
class _Edit:
    """One change, in each file that has it."""

    made_in: set[str] = field(default_factory=set)  # architectures
    passed_by: list[str] = field(default_factory=list)


@lru_cache(maxsize=64)
def _members_by_label(node: Node) -> dict[str, Node]:
    return items_by_possible_label(node) | {member.label: member.value for member in members(node)}


@lru_cache(maxsize=64)
def _member_marks(node: Node) -> set[Hashable]:
    marks = {member.label if member.named else member.value.content for member in members(node)}
    return {*marks, *items_by_possible_label(node)}


def _mark_of(addition: Change) -> Hashable:
    """What to look for in a sibling's collection: a name, or else the item itself."""
    return addition.path[-1] if addition.named else addition.value.content


def _node_at(tree: Node, path: Path) -> Node | None:
    node = tree
    for label in path:
        if label not in _members_by_label(node):
            return None
        node = _members_by_label(node)[label]
    return node


def _touched_paths(file: FileDiff | None) -> set[Path]:
    """The paths at which, or below which, a file was edited."""
    paths = {path for change in file.changes for path in (change.path, change.old_path)} if file else set()
    return {path[:length] for path in paths for length in range(len(path) + 1)}


class _Namesakes:
    """The edits to the files of one name, indexed so that each sibling is searched once."""

    def __init__(self, files: list[FileDiff]) -> None:
        self._files = {file.file.arch: file for file in files}
        self._by_old_value: dict[Path, dict[bytes, _Edit]] = {}
        self._additions: dict[Path, dict[Hashable, _Edit]] = {}  # by parent, then by mark
        for file in files:
            if file.old and file.new:
                for change in file.changes:
                    self._index(file, change)

    def _index(self, file: FileDiff, change: Change) -> None:
        if change.duplicate:
            return
        if change.old:
            edit = self._by_old_value.setdefault(change.old_path, {}).setdefault(change.old.content, _Edit())
            file.left_out[change] = edit.passed_by
        elif change.kind == "added":
            edit = self._additions.setdefault(change.parent, {}).setdefault(_mark_of(change), _Edit())
            file.not_added[change] = edit.passed_by
        else:
            return
        edit.made_in.add(file.file.arch)

    def search(self, sibling: Version, trees: Trees) -> None:
        """Note the edits that passed this sibling by. It is parsed only if one could have."""
        arch = sibling.arch
        touched = _touched_paths(self._files.get(arch))
        for path, by_content in self._by_old_value.items():
            if path not in touched:
                node = _node_at(trees.get(sibling), path)
                if node and node.content in by_content:
                    by_content[node.content].passed_by.append(arch)
        for parent, by_mark in self._additions.items():
            lacking = {
                mark: edit
                for mark, edit in by_mark.items()
                if arch not in edit.made_in and (*parent, mark) not in touched
            }
            node = _node_at(trees.get(sibling), parent) if lacking else None
            if node and (node.kind != SCALAR or node.content == NULL.content):
                for mark in lacking.keys() - _member_marks(node):
                    lacking[mark].passed_by.append(arch)


def mark_passed_by(files: list[FileDiff], archs: Archs, trees: Trees) -> None:
    """Fill in `left_out` and `not_added`. `files` are sorted by name. `archs` is the state after them."""
    by_name: dict[str, dict[str, Version]] = {}
    for arch, own in archs.items():
        for name, version in own.items():
            by_name.setdefault(name, {})[arch] = version
    for name, group in groupby(files, key=lambda each: each.file.name):
        siblings = by_name.get(name, {})
        if len(siblings) > 1:
            namesakes = _Namesakes(list(group))
            for sibling in siblings.values():
                with suppress(ContentError):
                    namesakes.search(sibling, trees)


class _Lines(NamedTuple):
    """The distinct lines of a file. Every pair of architectures is compared, and bits make that cheap."""

    total: int
    shared: int  # a bit for each line that some namesake has too


def _lines_by_arch(namesakes: dict[str, Version]) -> dict[str, _Lines]:
    hashes = {arch: line_hashes(version) for arch, version in namesakes.items()}
    times_seen: Counter[int] = Counter()
    for lines in hashes.values():
        times_seen.update(lines)
    shared = [line for line, times in times_seen.items() if times > 1]
    found = {}
    bit_of = {line: bit for bit, line in enumerate(shared)}
    for arch, lines in hashes.items():
        bits = bytearray(len(shared) // 8 + 1)
        for line in lines & bit_of.keys():
            byte, bit = divmod(bit_of[line], 8)
            bits[byte] |= 1 << bit
        found[arch] = _Lines(len(lines), int.from_bytes(bits, "little"))
    return found


class Closeness:
    """Compares the architectures in `newcomers` with any in `archs`, which has them too."""

    def __init__(self, archs: Archs, newcomers: Iterable[str]) -> None:
        self._archs = archs
        self._lines: dict[str, dict[str, _Lines]] = {arch: {} for arch in archs}  # then by file name
        for name in {name for arch in newcomers for name in archs[arch]}:
            namesakes = {arch: files[name] for arch, files in archs.items() if name in files}
            if len(namesakes) > 1:
                for arch, lines in _lines_by_arch(namesakes).items():
                    self._lines[arch][name] = lines

    def between(self, newcomer: str, other: str) -> float:
        """The mean, over the names that either has, of the fraction of lines that both have."""
        their_files = self._lines[other]
        fractions = []
        for name, mine in self._lines[newcomer].items():
            if theirs := their_files.get(name):
                common = (mine.shared & theirs.shared).bit_count()
                fractions.append(common / (mine.total + theirs.total - common or 1))
        name_count = len(self._archs[newcomer]) + len(self._archs[other]) - len(fractions)
        return fsum(fractions) / name_count
