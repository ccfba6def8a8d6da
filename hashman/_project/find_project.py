"""Which project a run is about: flags come first, then settings, then discovery."""

from __future__ import annotations

import os

from hashman._errors import NoProjectError, UnusableProjectError
from hashman._project.find_settings import SettingsSearch, find_settings, find_settings_even_if_sparse
from hashman._project.invocation import Invocation
from hashman._project.pattern_checks import arch_patterns
from hashman._project.settings import HASHES_NAME, Project, Settings
from hashman._sources.base import Source
from hashman._util.paths import parent


def flagged_settings(invocation: Invocation) -> Settings:
    """The settings that flags give."""
    flagged: Settings = {}
    if invocation.configs is not None:
        flagged["configs"] = invocation.configs
    if invocation.hashes is not None:
        flagged["hashes"] = invocation.hashes
    if invocation.archs:
        flagged["archs"] = arch_patterns(invocation.archs, "--archs")
    return flagged


def _require_start(invocation: Invocation, source: Source) -> None:
    start = invocation.start
    if source.follows_disk and os.path.isdir(invocation.absolute(start)):
        return
    if not source.is_folder(start):
        place = f" in commit {source.commit_name}" if source.commit_name else ""
        raise NoProjectError(
            f"there is no folder {invocation.show(start)}{place}", "Check the path given to -C."
        )


def _discover_hashes(invocation: Invocation, source: Source, default: str | None) -> str | None:
    """The hashes file, where the disk has no settings. None if a sparse checkout hides a settings file."""
    from hashman._project.discovery import find_hashes  # a project with settings does without it

    try:
        return invocation.hashes or find_hashes(invocation, source)
    except NoProjectError:
        if default or find_settings_even_if_sparse(invocation, source, invocation.start).file:
            return default
        raise


def _settings_above(invocation: Invocation, source: Source, hashes: str | None) -> SettingsSearch:
    """The settings that apply to a hashes file that was named or discovered."""
    search = find_settings_even_if_sparse(invocation, source, parent(hashes) if hashes else invocation.start)
    is_another_projects = invocation.hashes and search.settings.get("hashes") != invocation.hashes
    return search.replace(file=None, settings={}) if is_another_projects else search


def _with_flags(invocation: Invocation, search: SettingsSearch, flagged: Settings) -> Settings:
    values = search.settings | flagged
    if "configs" not in flagged:
        return values
    if values.get("hashes") != search.settings.get("hashes"):  # the flags name another project
        return {key: value for key, value in values.items() if key not in ("paths", "inputs", "generate")}
    if "paths" in values:
        raise UnusableProjectError(
            f"{invocation.show(search.file or '')} sets paths, which --configs cannot go with",
            "Name no configs folder, or name another project's hashes file with --hashes.",
        )
    return values


def _complete(invocation: Invocation, source: Source, search: SettingsSearch, hashes: str | None) -> Project:
    """The project that these settings describe, with the flags on top and the gaps filled."""
    flagged = flagged_settings(invocation)
    values = _with_flags(invocation, search, flagged)
    origins = {}
    if search.file:
        shown = invocation.show(search.file)
        origins = {key: f"{shown}: {key}" for key in search.settings}
        for key, example in (("configs", "configs"), ("hashes", HASHES_NAME)):
            if key not in values and not (key == "configs" and "paths" in values):
                raise UnusableProjectError(
                    f'{shown}: the key "{key}" is missing', f'Add: {key} = "{example}"'
                )
    values.setdefault("hashes", hashes)
    if "paths" in values:
        values = {"archs": ("*",), "delta": ""} | values
    elif "configs" not in values:
        from hashman._project.discovery import find_configs

        archs = values.get("archs", Project.archs)
        values["configs"] = find_configs(invocation, source, values["hashes"], archs)
    return Project(
        **values,
        settings_file=search.file,
        settings_are_in_git=search.is_in_git,
        origins=origins | {key: f"--{key}" for key in flagged},
        consulted={path: search.settings if path == search.file else None for path in search.looked_at},
    )


def find_project(invocation: Invocation, source: Source, default_hashes: str | None = None) -> Project:
    """The project in a source. `default_hashes` serves where no hashes file is named or found."""
    # The disk is quickest, so the index is asked only for a folder that a sparse checkout leaves out.
    if os.path.isdir(invocation.folder):
        search = find_settings(invocation, source, invocation.start)
    else:
        search = find_settings_even_if_sparse(invocation, source, invocation.start)
    has_own_settings = search.file is not None and parent(search.file) == invocation.start
    if invocation.configs is None and not has_own_settings:
        _require_start(invocation, source)
    if search.file:
        return _complete(invocation, source, search, None)
    # There are no settings above the starting folder. There may be some above the hashes file.
    hashes = _discover_hashes(invocation, source, default_hashes)
    above = _settings_above(invocation, source, hashes)
    return _complete(invocation, source, above.replace(looked_at=search.looked_at + above.looked_at), hashes)
