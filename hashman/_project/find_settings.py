"""Finding the settings file that is nearest to a folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress

from hashman._errors import ContentError, UnusableProjectError
from hashman._git.history import MOST_PATHS
from hashman._project import settings
from hashman._project.invocation import Invocation
from hashman._project.rules import rule_for
from hashman._project.settings import Settings, SettingsFile
from hashman._sources.base import Source
from hashman._sources.index import Index
from hashman._sources.links import is_checked_out_as_file, read_behind
from hashman._util.files import read_file
from hashman._util.paths import ancestors, escapes, join, parent
from hashman._util.patterns import inclusions
from hashman._util.records import Record


class SettingsSearch(Record):
    looked_at: list[str]  # nearest first
    file: str | None  # the one that has settings
    settings: Settings
    is_in_git: bool = True  # false if the source lacks them, so that they came from the disk


def _candidates(invocation: Invocation, folder: str) -> list[str]:
    if not invocation.bounded:
        depth = invocation.absolute(folder).count(os.sep)
        folders = [join(folder, *[".."] * steps) for steps in range(depth + 1)]
    elif escapes(folder):
        folders = []
    else:
        folders = ancestors(folder)
    return [join(each, name) for each in folders for name in (settings.OWN_FILE, settings.PYPROJECT)]


def _parse(invocation: Invocation, path: str, data: bytes | None, commit_name: str | None) -> Settings | None:
    if data is None:
        return None
    shown = invocation.show(path)
    if commit_name:  # or the user would look for the mistake on the disk
        shown += f" in commit {commit_name}"
    return settings.parse(SettingsFile(path=path, shown=shown, bounded=invocation.bounded), data)


def stored_settings(invocation: Invocation, source: Source, path: str) -> Settings | None:
    """The settings in a source's own copy of a file."""
    if source.kind(path) is None:
        return None
    try:
        data = read_behind(source, path, settings.MAX_BYTES)
    except ContentError as error:
        raise UnusableProjectError(f"{invocation.show(path)} {error}", "Mend or remove the link.") from error
    return _parse(invocation, path, data, source.commit_name)


def _settings_on_disk(invocation: Invocation, source: Source, path: str) -> Settings | None:
    try:
        return _parse(invocation, path, read_file(invocation.absolute(path), settings.MAX_BYTES), None)
    except UnusableProjectError:
        if is_checked_out_as_file(source, path):
            return stored_settings(invocation, source, path)
        raise


def _settings_new_to_git(invocation: Invocation, source: Source, path: str) -> Settings | None:
    """The disk's settings, unless the source lacks them because it deletes them."""
    found = _settings_on_disk(invocation, source, path)
    with suppress(UnusableProjectError):
        if found is None or all(
            stored_settings(invocation, older, path) is None for older in source.fallbacks()
        ):
            return found
    return None


def _first_with_settings(paths: list[str], read: Callable[[str], Settings | None]) -> SettingsSearch:
    for number, path in enumerate(paths, 1):
        if (found := read(path)) is not None:
            return SettingsSearch(looked_at=paths[:number], file=path, settings=found)
    return SettingsSearch(looked_at=paths, file=None, settings={})


def _find_in_source(invocation: Invocation, source: Source, paths: list[str]) -> SettingsSearch:
    def read(path: str) -> Settings | None:
        stored = stored_settings(invocation, source, path)
        if stored is None and source.follows_disk:
            return _settings_new_to_git(invocation, source, path)
        return stored

    source.load(*paths)
    search = _first_with_settings(paths, read)
    return search.replace(
        is_in_git=not search.file or stored_settings(invocation, source, search.file) is not None
    )


def find_settings(invocation: Invocation, source: Source, folder: str) -> SettingsSearch:
    """The nearest settings in a source. Those that git does not know yet are the disk's."""
    paths = _candidates(invocation, folder)
    if not source.sees_untracked:
        return _find_in_source(invocation, source, paths)
    return _first_with_settings(paths, lambda path: _settings_on_disk(invocation, source, path))


def find_settings_even_if_sparse(invocation: Invocation, source: Source, folder: str) -> SettingsSearch:
    """The nearest settings, even if a sparse checkout leaves their file out. It reads the index."""
    if not source.sees_untracked:
        return find_settings(invocation, source, folder)

    def read(path: str) -> Settings | None:
        if not os.path.lexists(invocation.absolute(path)) and source.is_sparse(path):
            return stored_settings(invocation, source, path)
        return _settings_on_disk(invocation, source, path)

    return _first_with_settings(_candidates(invocation, folder), read)


def _input_roots(search: SettingsSearch) -> list[str]:
    base = parent(search.file or "")
    rules = [rule_for(base, pattern) for pattern in inclusions(search.settings.get("inputs", ()))]
    roots = {rule.only_path or rule.folder for rule in rules}
    return sorted(roots) if len(roots) <= MOST_PATHS and "" not in roots else []


def begin_listing_project(invocation: Invocation, index: Index) -> None:
    """Have git list what will most likely be needed: what the disk's settings name, or else every file."""
    paths = _candidates(invocation, invocation.start)
    with suppress(UnusableProjectError, OSError):  # the index's settings are the ones that count
        on_disk = _first_with_settings(paths, lambda path: _settings_on_disk(invocation, index, path))
        if on_disk.file:
            named = [on_disk.settings[key] for key in ("configs", "hashes") if key in on_disk.settings]
            index.begin_listing([*paths, *named, *_input_roots(on_disk)])
        elif invocation.configs is None or invocation.hashes is None:
            index.begin_listing([""])
