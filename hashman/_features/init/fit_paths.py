"""Patterns for `paths` that cover every YAML file in some folders."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from posixpath import splitext

from hashman._errors import HashmanError
from hashman._features.init.roots import (
    Root,
    common_archs,
    is_hidden,
    list_folder,
    roots_of_named,
    yaml_below,
)
from hashman._project.invocation import Invocation
from hashman._sources.base import Source
from hashman._util.paths import as_prefix, relative, within


@dataclass(frozen=True)
class Fit:
    patterns: tuple[str, ...]  # from the starting folder
    configs: str | None  # a folder for which the `configs` form does the same


def _literal(text: str) -> str:
    return re.sub(r"[*?[{}]", r"[\g<0>]", text)


def _agree(roots: list[Root]) -> list[Root]:
    """Where several roots have the same architectures, a folder that only one of them has is shared."""
    common = common_archs(root.arch_folders for root in roots)
    if common:
        roots = [replace(root, arch_folders=root.arch_folders & (common | root.arch_files)) for root in roots]
    return [root for root in roots if root.archs]


def _endings(names: list[str]) -> list[str]:
    return sorted({ending for _, ending in map(splitext, names)})


class _Patterns:
    """Patterns, in the order in which they must be tried."""

    def __init__(self, invocation: Invocation, source: Source) -> None:
        self._invocation = invocation
        self._source = source
        self.patterns: list[str] = []
        self._covered: set[str] = set()
        self.has_shared = False

    def _add(self, folder: str, pattern: str) -> None:
        way = relative(self._invocation.absolute(folder), self._invocation.folder)
        whole = _literal(as_prefix(way)) + pattern
        self.patterns.append(re.sub("^!", "?", whole))  # a leading ! would exclude, and has no escape
        if "{arch}" not in pattern:
            self.has_shared = True

    def _left_in(self, folder: str) -> list[str]:
        """The names of the files that no pattern covers yet."""
        names = yaml_below(self._source, folder)
        return [
            name for name in names if not is_hidden(name) and as_prefix(folder) + name not in self._covered
        ]

    def _cover(self, folder: str, pattern: str, names: list[str]) -> None:
        """Cover these files with a pattern that lacks only their endings."""
        for ending in _endings(names):
            self._add(folder, pattern + ending)
        self._covered.update(as_prefix(folder) + name for name in names)

    def _add_arch_files(self, root: Root) -> None:
        prefix = root.file_prefix
        files = [name for name in self._left_in(root.folder) if "/" not in name and name.startswith(prefix)]
        own = []
        for name in files:
            stem, _ = splitext(name)
            if stem.removeprefix(prefix) in root.arch_files:
                own.append(name)
            else:
                self._cover(root.folder, _literal(stem), [name])
        self._cover(root.folder, prefix + "{arch}", own)

    def _add_arch_folders(self, root: Root) -> None:
        own = []
        for child, names in list_folder(root.folder, self._left_in(root.folder)).children.items():
            in_child = [f"{child}/{name}" for name in names]
            if child in root.arch_folders:
                own += in_child
            else:
                self._cover(root.folder, f"{_literal(child)}/**/*", in_child)
        self._cover(root.folder, "{arch}/**/*", own)

    def add_root(self, root: Root) -> None:
        if root.arch_files:
            self._add_arch_files(root)
        if root.arch_folders:
            self._add_arch_folders(root)

    def share_the_rest(self, folder: str) -> None:
        self._cover(folder, "**/*", self._left_in(folder))


def _innermost_first(folders: list[str]) -> list[str]:
    """The folders, each before any that holds it, so that its patterns come first."""
    return sorted(set(folders), key=lambda folder: (-len(as_prefix(folder).split("/")), folder))


def fit_paths(invocation: Invocation, source: Source, folders: list[str]) -> Fit:
    folders = _innermost_first(folders)
    found: dict[str, Root] = {}
    for folder in folders:
        names = yaml_below(source, folder)
        if not names:
            raise HashmanError(
                f"{invocation.show(folder)} is missing, or holds no YAML file that git would store",
                "Correct the path, or leave it out.",
            )
        for root in roots_of_named(list_folder(folder, names), is_start=within(invocation.start, folder)):
            found.setdefault(root.folder, root)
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
    is_plain = len(roots) == 1 and not roots[0].arch_files and not patterns.has_shared
    return Fit(tuple(patterns.patterns), roots[0].folder if is_plain else None)
