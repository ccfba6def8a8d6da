"""Whether a change is to blame for a project that cannot be opened."""

from __future__ import annotations

from collections.abc import Callable

from hashman._project.layout import layout_of
from hashman._project.projects import Broken, ProjectList, project_from
from hashman._project.settings_file import Declared
from hashman._sources.base import Source
from hashman._util.paths import YAML_ENDINGS, escapes, within

_CONFIG_ENDINGS = (*YAML_ENDINGS, ".json")


def _changed_paths(old: Source, new: Source, folder: str) -> set[str]:
    def contents(source: Source) -> set[tuple[str, str | None]]:
        paths = [*source.below(folder), *([folder] if folder and source.kind(folder) else [])]
        source.resolve_blob_ids(paths)
        return {(path, source.blob_id(path)) for path in paths}

    return {path for path, _ in contents(old) ^ contents(new)}


def _still_names_its_files(declared: Declared) -> bool:
    """Whether broken settings still say where the hashes file, the configs and any inputs are."""
    settings, table = declared.settings, declared.table
    if table is None or declared.hashes is None:
        return False
    names_inputs = "inputs" in settings or not {"inputs", "generate"} & table.keys()
    return names_inputs and bool({"configs", "paths"} & settings.keys())


def _named_places(declared: Declared) -> tuple[list[str], Callable[[str], bool]]:
    """The folders that broken settings still name, and a test for the project's files in those."""
    project = project_from(declared, declared.settings | {"hashes": declared.hashes}, {})
    layout = layout_of(project)

    def belongs(path: str) -> bool:
        # The key `files` may be the mistyped one.
        is_among_configs = project.configs is not None and within(path, project.configs)
        return path == project.hashes or is_among_configs or bool(layout.key(path))

    return [*layout.folders, project.hashes], belongs


def _guessed_places(declared: Declared, lists: list[ProjectList]) -> tuple[list[str], Callable[[str], bool]]:
    """The folder of a project whose settings do not name its files, and a test for its likely files there.

    The test leaves out the files that belong to another project, before or after the change.
    """
    everyone = [each for listed in lists for each in listed.catalogue.projects]
    others = [each for each in everyone if (each.place, each.name) != (declared.place, declared.name)]
    # A lone hashes file may serve configs anywhere.
    folder = declared.folder if declared.settings_file or others else ""
    inner_folders = [each.folder for each in others if each.folder != folder and within(each.folder, folder)]
    layouts = [each.layout for listed in lists for each in listed.snapshots]
    table = declared.table or {}
    has_inputs = "inputs" in table or "generate" in table or b"inputs" in declared.unparsed

    def belongs(path: str) -> bool:
        if path == declared.settings_file or any(path == each.hashes for each in others):
            return False
        if any(within(path, inner) for inner in inner_folders) or any(layout.key(path) for layout in layouts):
            return False
        # The repository's root is everybody's folder, so there only what may be a config counts.
        return bool(folder) or has_inputs or path.lower().endswith(_CONFIG_ENDINGS)

    return [folder], belongs


def _are_written_alike(one: Declared, other: Declared) -> bool:
    return one.table == other.table and one.unparsed == other.unparsed


def is_left_alone(broken: Broken, projects: ProjectList, base: ProjectList) -> bool:
    """Whether a base has the project just as broken, and the change touches none of its files."""
    declared = broken.declared
    namesakes = (each for each in base.broken if each.declared.place == declared.place)
    before = next((each for each in namesakes if each.declared.name == declared.name), None)
    is_new_to_git = not projects.source.exists(declared.place) and not base.source.exists(declared.place)
    if not is_new_to_git and (before is None or not _are_written_alike(before.declared, declared)):
        return False
    if _still_names_its_files(declared):
        folders, belongs = _named_places(declared)
    else:
        folders, belongs = _guessed_places(declared, [projects, base])
    changed = (_changed_paths(base.source, projects.source, each) for each in folders if not escapes(each))
    return not any(belongs(path) for paths in changed for path in paths)
