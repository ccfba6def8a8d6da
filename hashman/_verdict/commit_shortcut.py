"""Passing the usual commit at a cost that follows the commit, and not the project.

The usual commit leaves the project alone, or edits some configs and records them. This module can only
pass a commit. Whatever it is not sure of gets the full verdict.
"""

from __future__ import annotations

from hashman._errors import ContentError
from hashman._git.in_progress import StagedChange, StagedChanges
from hashman._model import INPUTS_HASH, Key
from hashman._project.layout import Layout, layout_of
from hashman._project.settings import Project
from hashman._sources.index import Index
from hashman._util.paths import escapes, within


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
    digests = {key: index.digest(path, new.algorithm) for key, path in edited.items()}
    if project.is_generated:
        digests[INPUTS_HASH] = new.inputs_digest(project.generate)
    return new.entries == old.entries | digests


def _only_records_edits(index: Index, project: Project, layout: Layout, changes: list[StagedChange]) -> bool:
    """Whether these changes edit configs, and the hashes file to match."""
    hashes_edit = None
    edited = {}
    for change in changes:
        if not change.is_edit:
            return False
        if change.path == project.hashes:
            hashes_edit = change
        elif change.path not in project.consulted and (key := layout.key(change.path)) and key not in edited:
            edited[key] = change.path
        else:
            return False
    return hashes_edit is not None and _records_exactly(index, project, hashes_edit, edited)


def plainly_passes(index: Index, project: Project, staged: StagedChanges) -> bool:
    """False means only that it is not sure."""
    layout = layout_of(project)
    roots = layout.roots(index)
    paths = [*roots, project.hashes, *project.consulted]
    if not project.settings_are_in_git or any(escapes(path) for path in paths):
        return False
    index.begin_listing(paths)
    if staged.all is None:
        return False
    changes = [
        change
        for change in staged.all
        if layout.key(change.path) or any(within(change.path, path) for path in paths)
    ]
    if changes and not _only_records_edits(index, project, layout, changes):
        return False
    # Through a link, a change anywhere in the repository could be a change of the project.
    return not index.has_links(paths) and all(index.has_any(path) for path in [*roots, project.hashes])
