"""Pairing the old files with the new ones, and finding the changes within each pair."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from hashman._errors import ContentError
from hashman._features.diff.lines import LineDiff, compare_lines
from hashman._features.diff.trees.change import Change
from hashman._features.diff.trees.comments import CommentDiff, compare_comments
from hashman._features.diff.trees.compare import compare
from hashman._features.diff.trees.compose import MAX_BYTES
from hashman._features.diff.trees.likeness import MAX_PAIRS, similar
from hashman._features.diff.versions import ArchFiles, Trees, Version, line_hashes
from hashman._util.progress import track
from hashman._yaml.nodes import MAPPING, NULL, SCALAR, Node

_Renames = list[tuple[str, str]]  # old and new names


def _names_by_identity(files: ArchFiles) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name, version in files.items():
        names.setdefault(version.identity, []).append(name)
    return names


def _exact(gone: ArchFiles, came: ArchFiles) -> _Renames:
    new_names = _names_by_identity(came)
    renames = []
    for identity, old_names in _names_by_identity(gone).items():
        match old_names, new_names.get(identity):
            case [old_name], [new_name]:
                renames.append((old_name, new_name))
    return renames


def _values(node: Node, key: bytes | None = None, outer_key: bytes | None = None) -> Iterator[int]:
    """A hash of each value with the two keys above it. Keys alone would match any files of one schema."""
    if node.kind == MAPPING:
        for inner_key, value in node.entries():
            yield from _values(value, inner_key.content, key)
    elif node.kind != SCALAR:
        for child in node.children:
            yield from _values(child, key, outer_key)
    elif node.content != NULL.content:
        yield hash((outer_key, key, node.content))


def _value_hashes(trees: Trees, version: Version) -> set[int]:
    try:
        return set(_values(trees.get(version)))
    except ContentError:
        return set()


def _alike(features: Callable[[Version], set[int]], gone: ArchFiles, came: ArchFiles) -> _Renames:
    if not 0 < len(gone) * len(came) <= MAX_PAIRS:
        return []
    return similar(
        {name: features(version) for name, version in gone.items()},
        {name: features(version) for name, version in came.items()},
    )


def find_renames(gone: ArchFiles, came: ArchFiles, trees: Trees) -> dict[str, str]:
    """New names by old ones. Files are matched by their bytes, else their YAML, else their lines."""
    gone, came = dict(gone), dict(came)
    renames = {}
    for find in (_exact, partial(_alike, partial(_value_hashes, trees)), partial(_alike, line_hashes)):
        for old_name, new_name in find(gone, came):
            renames[old_name] = new_name
            del gone[old_name], came[new_name]
    return renames


@dataclass
class FileDiff:
    old: Version | None
    new: Version | None
    changes: list[Change] = field(default_factory=list)
    trouble: str | None = None  # why the content cannot be compared
    lines: LineDiff | None = None  # what stands in for the changes of such a file
    has_ignored_changes: bool = False
    comments: CommentDiff = field(default_factory=CommentDiff)
    # The architectures that a change missed. The files that got the same change share one list.
    left_out: dict[Change, list[str]] = field(default_factory=dict)  # they still have the old value
    not_added: dict[Change, list[str]] = field(default_factory=dict)  # they have its collection

    @property
    def file(self) -> Version:
        """The new version, or the old one of a file that was removed."""
        version = self.new or self.old
        assert version
        return version

    @property
    def status(self) -> str:
        if self.old is None:
            return "added"
        if self.new is None:
            return "removed"
        return "modified" if self.old.name == self.new.name else "renamed"

    @property
    def same_bytes(self) -> bool:
        return self.old is not None and self.new is not None and self.old.identity == self.new.identity

    @property
    def formatting_only(self) -> bool:
        if self.old is None or self.new is None:
            return False
        return not (self.same_bytes or self.changes or self.trouble or self.has_ignored_changes)


def pair_up(old: ArchFiles, new: ArchFiles, trees: Trees) -> list[FileDiff]:
    """The files that differ between two states of one architecture. Their changes are not filled in."""
    gone = {name: version for name, version in old.items() if name not in new}
    came = {name: version for name, version in new.items() if name not in old}
    pairs = [
        FileDiff(old[name], new[name])
        for name in old.keys() & new
        if old[name].identity != new[name].identity
    ]
    for old_name, new_name in find_renames(gone, came, trees).items():
        pairs.append(FileDiff(gone.pop(old_name), came.pop(new_name)))
    pairs += [FileDiff(version, None) for version in gone.values()]
    pairs += [FileDiff(None, version) for version in came.values()]
    return pairs


def _by_lines(pair: FileDiff, trouble: str) -> FileDiff:
    return FileDiff(pair.old, pair.new, trouble=trouble, lines=compare_lines(pair.old, pair.new))


def _comments(pair: FileDiff) -> CommentDiff:
    old, new = (side.read(MAX_BYTES) if side else b"" for side in (pair.old, pair.new))
    return compare_comments(old, new)


def _compared(pair: FileDiff, trees: Trees) -> FileDiff:
    if pair.same_bytes:
        return pair
    try:
        new = trees.get(pair.new)
    except ContentError as error:
        return _by_lines(pair, f"it {error}")
    try:
        old = trees.get(pair.old)
    except ContentError as error:
        return _by_lines(pair, f"the old version {error}" if pair.new else f"it {error}")
    try:
        return FileDiff(pair.old, pair.new, compare(old, new), comments=_comments(pair))
    except ContentError as error:
        return _by_lines(pair, f"it {error}")


def compare_pairs(pairs: Iterable[FileDiff], trees: Trees) -> list[FileDiff]:
    """The pairs with their changes, sorted by name and then by architecture."""
    in_order = sorted(pairs, key=lambda pair: (pair.file.name, pair.file.arch))
    return [_compared(pair, trees) for pair in track(in_order, "Comparing")]
