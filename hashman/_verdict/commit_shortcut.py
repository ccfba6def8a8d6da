"""Passes the usual commit in a time that depends on the size of the commit, not of the projects.

The usual commit leaves each project alone, or edits some configs and records them. This module can only
pass a commit. Any other commit gets the full verdict, from `commit.py`.
"""

from __future__ import annotations

from hashman._errors import ContentError
from hashman._git.in_progress import StagedChange, StagedChanges
from hashman._model import INPUTS_HASH, Key
from hashman._project.declared import MARKERS
from hashman._project.layout import Layout, layout_of
from hashman._project.projects import ProjectList
from hashman._project.settings import HASHES_NAME, Project
from hashman._sources.index import Index
from hashman._util.paths import basename, escapes, within


def _records_exactly(
    index: Index, project: Project, hashes_edit: StagedChange, edited: dict[Key, str]
) -> bool:
    """Whether an edit of the hashes file records the edited configs, and changes no other entry."""
    # Most commits leave the project alone, and need no JSON. For the others, git starts during the import.
    index.begin_reading()
    from hashman._project import hashes_file

    index.load(hashes_edit.path, *edited.values())
    try:
        old = hashes_file.parse(index.read_blob(hashes_edit.old_blob_id, hashes_file.MAX_BYTES))
        new = hashes_file.parse(index.read(hashes_edit.path, hashes_file.MAX_BYTES))
    except ContentError:
        return False
    index.prefetch(edited.values())
    digests = dict(zip(edited, index.digests(list(edited.values()), new.algorithm), strict=True))
    if project.is_generated:
        digests[INPUTS_HASH] = new.inputs_digest(project.generate)
    return new.entries == old.entries | digests


def _only_records_edits(index: Index, project: Project, layout: Layout, changes: list[StagedChange]) -> bool:
    """Whether the changes only edit covered files, and edit the hashes file to record exactly those."""
    hashes_edit = None
    edited = {}
    for change in changes:
        if not change.is_edit:
            return False
        if change.path == project.hashes:
            hashes_edit = change
        elif (key := layout.key(change.path)) and key not in edited:
            edited[key] = change.path
        else:
            return False
    return hashes_edit is not None and _records_exactly(index, project, hashes_edit, edited)


def _passes_in(index: Index, project: Project, staged: list[StagedChange]) -> bool:
    """Whether the staged changes surely leave a project alone, or only edit files and record the edits."""
    layout = layout_of(project)
    paths = [*layout.roots(index), project.hashes]
    if any(escapes(path) for path in paths):
        return False
    changes = [
        change
        for change in staged
        if layout.key(change.path) or any(within(change.path, path) for path in paths)
    ]
    if changes and not _only_records_edits(index, project, layout, changes):
        return False
    # Through a link, a change anywhere in the repository could be a change of the project.
    return not index.has_links(paths) and all(index.has_any(path) for path in paths)


def _may_change_the_projects(change: StagedChange) -> bool:
    name = basename(change.path)
    return name in MARKERS and not (name == HASHES_NAME and change.is_edit)


def plainly_passes(index: Index, listed: ProjectList, staged: StagedChanges) -> bool:
    """Whether the staged commit surely passes. False means only that it needs the full verdict."""
    if staged.all is None or not listed.projects or listed.broken or listed.warnings:
        return False
    if any(map(_may_change_the_projects, staged.all)) or index.has_links(listed.catalogue.settings_paths):
        return False
    return all(_passes_in(index, project, staged.all) for project in listed.projects)
