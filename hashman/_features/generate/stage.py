"""`generate --stage`: staging a project's files, and no others."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from hashman._errors import HashmanError
from hashman._features.generate.refusals import shown
from hashman._git.process import GitFailedError
from hashman._git.repo import Repo
from hashman._project.open_source import open_staged
from hashman._project.settings import OWN_FILE
from hashman._project.snapshot import Snapshot
from hashman._sources.base import UNMERGED
from hashman._sources.links import links_on_the_way, resolve
from hashman._util.paths import basename, escapes


def _in_index(snapshot: Snapshot) -> Snapshot:
    return snapshot.in_source(open_staged(snapshot.invocation))


def own_paths(snapshot: Snapshot) -> set[str]:
    """The covered files, the hashes file and hashman.toml, with the links that lead to them."""
    project, source = snapshot.project, snapshot.source
    paths = {file.real_path for file in snapshot.scan.files.values()}
    linked = [file.path for file in snapshot.scan.files.values() if file.path != file.real_path]
    for path in (project.hashes, project.settings_file):
        if path and not escapes(path) and (path == project.hashes or basename(path) == OWN_FILE):
            paths.add(resolve(source, path))
            linked.append(path)
    return paths | {link for path in linked for link in links_on_the_way(source, path)}


def _unmerged_paths(snapshot: Snapshot) -> list[str]:
    index = _in_index(snapshot)
    loaded = snapshot.source.loaded_paths
    index.source.load(*loaded)
    paths = {path for root in loaded for path in (root, *index.source.below(root))}
    return [path for path in paths if index.source.kind(path) == UNMERGED]


def unmerged_inputs(snapshot: Snapshot) -> Iterator[HashmanError]:
    """Staging would mark them as resolved, and a modify/delete conflict leaves no markers to show."""
    layout = snapshot.layout
    read = {file.real_path for file in snapshot.inputs.values()} | {snapshot.project.settings_file}
    unmerged = [
        path
        for path in _unmerged_paths(snapshot)
        if path in read or layout.input_key(path) or layout.keep.covers(path)
    ]
    if unmerged:
        yield HashmanError(
            f"the generator would read unmerged files: {shown(snapshot, unmerged)}",
            "Resolve them and `git add` them, then run this again.",
        )


def _update_index(repo: Repo, paths: Iterable[str], *options: str) -> None:
    """By literal names: a pathspec would match more, and cannot lead through a link."""
    names = b"".join(os.fsencode(path) + b"\0" for path in sorted(paths))
    if names:
        repo.run("update-index", *options, "-z", "--stdin", stdin=names)


def stage(snapshot: Snapshot, repo: Repo) -> None:
    """`snapshot` is of the working tree."""
    formerly = own_paths(_in_index(snapshot)) | set(filter(snapshot.layout.key, _unmerged_paths(snapshot)))
    present = own_paths(snapshot)
    removed = [path for path in formerly - present if not snapshot.source.kind(path)]
    try:
        _update_index(repo, removed, "--force-remove")
        _update_index(repo, present, "--add", "--replace", "--ignore-skip-worktree-entries")
    except GitFailedError as error:
        raise HashmanError(
            f"the configs are recorded, but not staged: {error.cause}", error.remedy
        ) from error
