"""Guessing the folders and patterns of a project that has no settings yet."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.init.choose_folders import choose_folders
from hashman._features.init.fit_paths import fit_paths
from hashman._features.init.roots import MANY_SIBLINGS, YamlFolder, is_hidden, yaml_below
from hashman._model import CONFIG, Key
from hashman._project.choose import several
from hashman._project.declared import Catalogue
from hashman._project.discovery import find_configs, find_hashes_files
from hashman._project.hashes_copies import recorded_configs
from hashman._project.invocation import Invocation
from hashman._project.projects import flagged_settings
from hashman._project.settings import HASHES_NAME, OWN_FILE, Project
from hashman._sources.base import Source
from hashman._util.paths import escapes, join, parent, within
from hashman._util.patterns import matcher


@dataclass(frozen=True)
class _Known:
    """The configs folder and the hashes file, as far as flags or an existing hashes file name them."""

    configs: str | None
    hashes: str | None


def _fit_archs(recorded: set[str], found: set[str]) -> tuple[str, ...]:
    is_default = matcher(Project.archs)
    if not recorded:  # a stray folder beside gfx942 and gfx950 is no architecture
        mostly_default = len([arch for arch in found if is_default(arch)]) * 2 > len(found)
        return Project.archs if mostly_default else ("*",)
    if all(map(is_default, recorded)):
        return Project.archs
    return ("*",) if found <= recorded else tuple(sorted(recorded))


def _fit_files(project: Project, files: Collection[Key]) -> Project:
    """The project, with `files` and `delta` set so that they cover the given files."""
    is_arch, is_delta = matcher(project.archs), matcher([project.delta])
    files = [file for file in files if is_arch(file.section)]
    deltas_by_arch = Counter(file.arch for file in files if is_delta(file.name))
    has_deltas = max(deltas_by_arch.values(), default=0) <= 1
    names = [file.name for file in files if not (has_deltas and is_delta(file.name))]
    folders = "**/" if any("/" in name for name in names) else ""
    endings = {ending for _, ending in map(os.path.splitext, names)}
    return project.replace(
        files=tuple(f"{folders}*{ending}" for ending in sorted(endings)) or project.files,
        delta=project.delta if has_deltas else "",
    )


def _holds_any(source: Source, configs: str, recorded: set[Key]) -> bool:
    return any(source.kind(join(configs, key.section, key.name)) for key in recorded)


def _bare_hashes_file(invocation: Invocation, source: Source) -> str | None:
    """The hashes file near the starting folder that no settings name, if there is one."""
    catalogue = Catalogue(invocation, source)
    found = [catalogue.project_of(path) for path in find_hashes_files(invocation, source)]
    bare = [each for each in found if not each.settings_file and not each.is_skipped]
    # Flags may define a project below other settings.
    bare = [each for each in bare if each.folder == invocation.start or not catalogue.nearest_to(each.folder)]
    if len(bare) > 1:
        raise several(invocation, bare)
    return bare[0].hashes if bare else None


def _find_known(invocation: Invocation, source: Source, archs: tuple[str, ...]) -> _Known:
    start, named = invocation.start, _Known(invocation.configs, invocation.hashes)
    hashes = named.hashes or _bare_hashes_file(invocation, source)
    if hashes is None:
        return named
    recorded = recorded_configs(invocation, source, hashes).keys
    if named.configs is not None:
        return _Known(named.configs, hashes) if _holds_any(source, named.configs, recorded) else named
    if not recorded:
        return _Known(None, hashes) if within(hashes, start) else named
    configs = find_configs(invocation, source, hashes, archs)
    is_near = named.hashes or within(hashes, start) or within(configs, start) or within(start, configs)
    return _Known(configs, hashes) if is_near else named


def _require_inside(invocation: Invocation, paths: list[str]) -> None:
    if invocation.bounded and any(map(escapes, paths)):
        raise HashmanError(
            "the configs and the hashes file must be inside the repository", "Check the paths."
        )


def _files_in_children(source: Source, folder: str) -> list[Key]:
    names = yaml_below(source, folder)
    return [Key(CONFIG, *name.split("/", 1)) for name in names if "/" in name and not is_hidden(name)]


def _with_configs(
    invocation: Invocation, source: Source, configs: str, hashes: str, recorded: set[Key]
) -> Project:
    """A project in the `configs` form, fitted to the recorded files or, with none, to the YAML found.

    Patterns that cover more than is recorded would make the hashes file stale.
    """
    found = _files_in_children(source, configs)
    archs = flagged_settings(invocation).get("archs") or _fit_archs(
        {key.section for key in recorded}, {key.arch for key in found}
    )
    project = Project(configs=configs, hashes=hashes, archs=archs, origins={})
    return _fit_files(project, recorded or found)


def _needs_no_guess(invocation: Invocation, source: Source, folder: str) -> bool:
    """Whether a folder can be taken as `configs`: --archs names a child of it, or it holds no YAML.

    A folder without YAML files may still hold links to folders of them.
    """
    names = yaml_below(source, folder)
    is_flagged = matcher(flagged_settings(invocation).get("archs", ()))
    return not names or any(map(is_flagged, YamlFolder(folder, names).children))


def _with_every_child(invocation: Invocation, source: Source, configs: str, hashes: str) -> Project:
    """A project in the `configs` form whose architectures are all child folders, or those of --archs."""
    is_default = matcher(Project.archs)
    if not invocation.archs and not all(is_default(key.arch) for key in _files_in_children(source, configs)):
        invocation = invocation.replace(archs=("*",))
    return _with_configs(invocation, source, configs, hashes, set())


def _parent_for_all_siblings(source: Source, folders: list[str]) -> list[str]:
    """The folders' parent, if they are many and are all its children. Otherwise the folders themselves.

    The shell expands `clusters/*`, and a pattern for each cluster would miss the next one.
    """
    above = parent(folders[0])
    if len(folders) < MANY_SIBLINGS or any(parent(folder) != above for folder in folders):
        return folders
    siblings = {join(above, key.arch) for key in _files_in_children(source, above)}
    return [above] if siblings == set(folders) else folders


def _cover_folders(invocation: Invocation, source: Source, folders: list[str], hashes: str) -> Project:
    """A project that covers the YAML files in these folders, whatever is recorded."""
    if len(folders) == 1 and _needs_no_guess(invocation, source, folders[0]):
        return _with_every_child(invocation, source, folders[0], hashes)
    fit = fit_paths(invocation, source, folders)
    if fit.configs is not None:
        return _with_every_child(invocation, source, fit.configs, hashes)
    return Project(
        configs=None,
        paths=fit.patterns,
        hashes=hashes,
        archs=flagged_settings(invocation).get("archs", ("*",)),
        delta="",
        settings_file=join(invocation.start, OWN_FILE),
        origins={},
    )


def _choose(invocation: Invocation, source: Source, hashes: str) -> Project:
    chosen = choose_folders(invocation, source)
    match chosen.roots:
        case [root] if not root.arch_files and root.in_each_child is None:  # stray files stay uncovered
            return _with_configs(invocation, source, root.folder, hashes, set())
    return _cover_folders(invocation, source, chosen.folders, hashes)


def guess_project(invocation: Invocation, source: Source, folders: list[str]) -> Project:
    """The project for the folders named, for --configs or an existing hashes file, or else an evident one."""
    _require_inside(invocation, folders)
    archs = flagged_settings(invocation).get("archs", Project.archs)
    known = _Known(None, invocation.hashes)
    if len(folders) <= 1:
        known = _find_known(invocation.replace(configs=folders[0]) if folders else invocation, source, archs)
    hashes = known.hashes or join(invocation.start, HASHES_NAME)
    _require_inside(invocation, [hashes, known.configs or ""])

    if known.configs is not None:
        recorded = recorded_configs(invocation, source, hashes).keys
        if not folders or _holds_any(source, known.configs, recorded):
            return _with_configs(invocation, source, known.configs, hashes, recorded)
    if folders:
        return _cover_folders(invocation, source, _parent_for_all_siblings(source, folders), hashes)
    return _choose(invocation, source, hashes)
