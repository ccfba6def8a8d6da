"""Patterns for `paths` that cover every YAML file in some folders."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from posixpath import splitext

from hashman._errors import HashmanError
from hashman._features.init.by_hand import no_yaml_in
from hashman._features.init.roots import Root, YamlFolder, is_hidden, roots_of_named, yaml_below
from hashman._project.invocation import Invocation
from hashman._sources.base import Source
from hashman._util.paths import as_prefix, join, relative, within
from hashman._util.patterns import ARCH


@dataclass(frozen=True)
class Fit:
    patterns: tuple[str, ...]  # from the starting folder
    configs: str | None  # a folder whose children hold all the files, so that the `configs` form will do


def _literal(text: str) -> str:
    return re.sub(r"[*?[{}]", r"[\g<0>]", text)


def _agree(roots: list[Root]) -> list[Root]:
    """Drop each architecture folder that only one root has, if the roots have several others in common.

    The files of a dropped folder become shared.
    """
    times = Counter(arch for root in roots for arch in root.arch_folders)
    common = {arch for arch in times if times[arch] > 1}
    if len(common) > 1:
        roots = [replace(root, arch_folders=root.arch_folders & (common | root.arch_files)) for root in roots]
    return [root for root in roots if root.archs]


def _pattern_at_root(root: Root, name: str) -> str | None:
    """The pattern for a file in a root. None for a shared file that no architecture's pattern matches."""
    stem, ending = splitext(name)
    child, is_in_child, _ = name.partition("/")
    if is_in_child and root.arch_folders:
        return f"{ARCH if child in root.arch_folders else _literal(child)}/**/*{ending}"
    if is_in_child or not root.arch_files or not name.startswith(root.file_prefix):
        return None
    is_arch = stem.removeprefix(root.file_prefix) in root.arch_files
    return root.file_prefix + ARCH + ending if is_arch else _literal(name)


def _pattern_for(root: Root, name: str) -> str | None:
    if root.in_each_child is None:
        return _pattern_at_root(root, name)
    way = as_prefix(root.in_each_child)
    _, _, in_child = name.partition("/")
    pattern = _pattern_at_root(root, in_child.removeprefix(way)) if in_child.startswith(way) else None
    return f"*/{_literal(way)}{pattern}" if in_child and pattern else None


class _Patterns:
    """Collects the patterns for `paths`, in the order in which they must be tried."""

    def __init__(self, invocation: Invocation, source: Source) -> None:
        self._invocation = invocation
        self._source = source
        self.patterns: list[str] = []
        self.covered: set[str] = set()

    def _left_in(self, folder: str) -> list[str]:
        names = yaml_below(self._source, folder)
        return [name for name in names if not is_hidden(name) and join(folder, name) not in self.covered]

    def _cover(self, folder: str, patterns_by_name: dict[str, str]) -> None:
        way = relative(self._invocation.absolute(folder), self._invocation.folder)
        for pattern in sorted(set(patterns_by_name.values()), key=lambda each: (ARCH in each, each)):
            whole = _literal(as_prefix(way)) + pattern
            self.patterns.append(re.sub("^!", "?", whole))  # a leading ! would exclude, and has no escape
        self.covered.update(join(folder, name) for name in patterns_by_name)

    def add_root(self, root: Root) -> None:
        names = self._left_in(root.folder)
        self._cover(root.folder, {name: pattern for name in names if (pattern := _pattern_for(root, name))})

    def share_the_rest(self, folder: str) -> None:
        self._cover(folder, {name: f"**/*{splitext(name)[1]}" for name in self._left_in(folder)})


def _innermost_first(folders: list[str]) -> list[str]:
    """The folders, deepest first, so that a folder's patterns come before its parent's."""
    return sorted(set(folders), key=lambda folder: (-len(as_prefix(folder).split("/")), folder))


def _configs_folder(roots: list[Root], paths: set[str]) -> str | None:
    if len(roots) != 1 or roots[0].arch_files or roots[0].in_each_child is not None:
        return None
    prefix = as_prefix(roots[0].folder)
    are_in_children = all(path.startswith(prefix) and "/" in path.removeprefix(prefix) for path in paths)
    return roots[0].folder if are_in_children else None


def fit_paths(invocation: Invocation, source: Source, folders: list[str]) -> Fit:
    folders = _innermost_first(folders)
    found: dict[tuple[str, str | None], Root] = {}
    for folder in folders:
        names = yaml_below(source, folder)
        if not names:
            raise no_yaml_in(invocation.show(folder))
        for root in roots_of_named(YamlFolder(folder, names), is_start=within(invocation.start, folder)):
            found.setdefault((root.folder, root.in_each_child), root)
    roots = _agree(list(found.values()))

    patterns = _Patterns(invocation, source)
    for root in roots:
        patterns.add_root(root)
    for folder in [*folders, *(root.folder for root in roots)]:  # a root may be in a dot folder
        patterns.share_the_rest(folder)
    if not patterns.patterns:
        raise HashmanError(
            "the YAML files there are all dot files or in dot folders, which `init` skips",
            "Name the dot folder itself, or list the files under `paths` in hashman.toml.",
        )
    return Fit(tuple(patterns.patterns), _configs_folder(roots, patterns.covered))
