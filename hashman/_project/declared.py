"""Every project that a source declares, wherever a run starts. None is opened here."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence

from hashman._errors import ContentError, UnusableProjectError
from hashman._git.history import MOST_PATHS
from hashman._project import settings_file
from hashman._project.invocation import Invocation
from hashman._project.rules import Exclusion
from hashman._project.settings import HASHES_NAME, OWN_FILE, SETTINGS_NAMES, SettingsFile
from hashman._project.settings_file import MAX_BYTES, Declarations, Declared
from hashman._sources.base import UNMERGED, Source
from hashman._sources.links import is_checked_out_as_file, read_behind
from hashman._util.files import read_file
from hashman._util.paths import ancestors, basename, escapes, join, parent

MARKERS = (*SETTINGS_NAMES, HASHES_NAME)  # the names of the files that declare a project


def _folders_above(invocation: Invocation, folder: str) -> list[str]:
    """A folder, then each above it. Outside a repository, they go on to the top of the file system."""
    if not invocation.bounded:
        depth = invocation.absolute(folder).count(os.sep)
        return [join(folder, *[".."] * steps) for steps in range(depth + 1)]
    return [] if escapes(folder) else ancestors(folder)


def _bytes_of(invocation: Invocation, source: Source, path: str) -> bytes | None:
    """The working tree's settings come from the disk, even if git ignores them."""
    if source.sees_untracked and os.path.lexists(invocation.absolute(path)):
        if not is_checked_out_as_file(source, path):
            return read_file(invocation.absolute(path), MAX_BYTES)
    elif source.sees_untracked and not source.is_sparse(path):
        return None
    if source.kind(path) == UNMERGED:
        raise ContentError("is unmerged")
    return read_behind(source, path, MAX_BYTES) if source.kind(path) else None


def read_declarations(invocation: Invocation, source: Source, path: str) -> Declarations | None:
    """What a source's copy of a settings file says. None if there is none, or it is not hashman's."""
    try:
        data = _bytes_of(invocation, source, path)
    except ContentError as error:
        if basename(path) != OWN_FILE:
            return None
        failure = UnusableProjectError(f"{invocation.show(path)} {error}", "Mend that, and `git add` it.")
        return settings_file.unreadable(path, b"", failure)
    if data is None:
        return None
    # With the commit's name, or the user would look for a mistake on the disk.
    shown = invocation.show(path) + (f" in commit {source.commit_name}" if source.commit_name else "")
    return settings_file.parse(SettingsFile(path=path, shown=shown, bounded=invocation.bounded), data)


def _fetch(invocation: Invocation, source: Source, markers: Sequence[str]) -> set[str]:
    """Make these files ready to be read, all at once. Returns those that a commit hook passes over."""
    if source.sees_untracked:
        markers = [path for path in markers if not os.path.lexists(invocation.absolute(path))]
    for first in range(0, len(markers), MOST_PATHS):
        source.load(*markers[first : first + MOST_PATHS])
    markers = [path for path in markers if source.kind(path)]
    passed_over = set()
    if invocation.staged_changes and (absent := source.absent(markers)):
        passed_over = absent - {change.path for change in invocation.staged_changes.all or ()}
    source.prefetch(path for path in markers if path not in passed_over and basename(path) != HASHES_NAME)
    return passed_over


def _with_clashes_marked(invocation: Invocation, projects: list[Declared]) -> list[Declared]:
    owners = Counter(each.hashes for each in projects if not each.is_skipped)
    marked = []
    for each in projects:
        if each.hashes and owners[each.hashes] > 1 and not each.error and not each.is_skipped:
            error = UnusableProjectError(
                f"{describe(invocation, each)} shares {invocation.show(each.hashes)} with another project",
                "Give each project a hashes file of its own.",
            )
            each = each.replace(error=error)
        marked.append(each)
    return marked


def describe(invocation: Invocation, declared: Declared) -> str:
    return invocation.show(declared.place) + (f" [{declared.name}]" if declared.name else "")


class Catalogue:
    """`projects` has them all: first those of settings, the outer ones first, and then the bare ones."""

    def __init__(self, invocation: Invocation, source: Source) -> None:
        self._invocation, self._source = invocation, source
        self._by_folder: dict[str, Declarations] = {}
        above = _folders_above(invocation, invocation.start)
        paths_above = [join(folder, name) for folder in above for name in SETTINGS_NAMES]
        markers = []
        if invocation.bounded:
            markers = source.files_named(MARKERS)
            passed_over = _fetch(invocation, source, markers)
            markers = [path for path in markers if path not in passed_over]
            paths_above = paths_above if source.sees_untracked else []  # git may ignore them
        self._read(paths_above)
        if not invocation.bounded and not self._by_folder:
            markers = source.files_named(MARKERS)
        self.settings_paths = [path for path in markers if basename(path) != HASHES_NAME]
        self._read(self.settings_paths)

        self._skips = [
            skip
            for folder, declarations in self._by_folder.items()
            for skip in (Exclusion(folder, pattern) for pattern in declarations.skip)
            if not skip.matches(invocation.start)  # whoever starts there means the projects there
        ]
        in_order = sorted(self._by_folder, key=lambda folder: folder.split("/"))
        with_settings = [each for folder in in_order for each in self._by_folder[folder].projects]
        with_settings = [each.replace(is_skipped=self._is_skipped(each.folder)) for each in with_settings]
        self.projects = _with_clashes_marked(invocation, with_settings)
        self.nearest = self.nearest_to(invocation.start)
        owned = {each.hashes for each in self.projects}
        for path in markers:
            if basename(path) == HASHES_NAME and path not in owned and not self.possible_owner_of(path):
                self.projects.append(self.bare(path))

    def _read(self, paths: list[str]) -> None:
        for path in paths:
            if parent(path) in self._by_folder:  # hashman.toml comes first, and wins
                continue
            if declarations := read_declarations(self._invocation, self._source, path):
                self._by_folder[parent(path)] = declarations

    def _is_skipped(self, folder: str) -> bool:
        return bool(folder) and any(skip.matches(folder) for skip in self._skips)

    def possible_owner_of(self, hashes: str) -> Declared | None:
        """The broken settings nearest to a hashes file, if they do not say which one is theirs."""
        return next((each for each in self.nearest_to(parent(hashes)) if each.hashes is None), None)

    def nearest_to(self, start: str) -> list[Declared]:
        """The projects of the nearest settings that have any, from a folder up."""
        for folder in _folders_above(self._invocation, start):
            if folder in self._by_folder and self._by_folder[folder].projects:
                return [each for each in self.projects if each.settings_file and each.folder == folder]
        return []

    def bare(self, hashes: str) -> Declared:
        """The project of a hashes file that no settings name."""
        return Declared(
            settings_file=None, hashes=hashes, settings={}, is_skipped=self._is_skipped(parent(hashes))
        )

    def project_of(self, hashes: str) -> Declared:
        """The declared project that has this hashes file, or else a bare one."""
        return self.owner_of(hashes) or self.bare(hashes)

    def owner_of(self, hashes: str) -> Declared | None:
        def is_same(path: str) -> bool:
            return os.path.realpath(self._invocation.absolute(path)) == real_path

        real_path = os.path.realpath(self._invocation.absolute(hashes))
        named = [each for each in self.projects if each.hashes == hashes]
        linked = (each for each in self.projects if each.hashes and is_same(each.hashes))
        return named[0] if named else next(linked, None)
