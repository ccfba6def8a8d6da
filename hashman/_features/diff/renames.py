"""Which of the files that went are among those that came, under another name."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from hashman._errors import ContentError
from hashman._features.diff.trees.likeness import MAX_PAIRS, similar
from hashman._features.diff.versions import ArchFiles, Trees, Version, line_hashes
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
