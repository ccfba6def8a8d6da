"""What must be staged with the hashes file, so that the next commit passes."""

from __future__ import annotations

from contextlib import suppress

from hashman._errors import HashmanError
from hashman._model import CheckResult, Finding
from hashman._project.open_source import open_staged, open_worktree
from hashman._project.snapshot import Snapshot
from hashman._sources.base import LINK, Source
from hashman._util.paths import common_folder, escapes, within
from hashman._verdict.timeline import Timeline


def _own_paths(snapshot: Snapshot) -> set[str]:
    """The files and links that make up a project, besides its hashes file."""
    project = snapshot.project
    paths = {file.real_path for file in snapshot.scan.files.values()}
    for root in snapshot.roots:
        paths.update(
            path for path in [root, *snapshot.source.below(root)] if snapshot.source.kind(path) == LINK
        )
    if project.settings_file:
        paths.add(project.settings_file)
    return {path for path in paths if not escapes(path)}


def _differs(path: str, source: Source, index: Source) -> bool:
    kind = source.kind(path)
    return kind != index.kind(path) or (kind is not None and source.blob_id(path) != index.blob_id(path))


def _with_new_archs_as_folders(worktree: Snapshot, paths: set[str], archs: list[str]) -> list[str]:
    """A new architecture is named by its folder, unless that holds something else too."""
    for arch in archs:
        files = [file.path for key, file in worktree.scan.files.items() if key.arch == arch]
        folder = common_folder(files)
        inside = {path for path in paths if within(path, folder)} if len(files) > 1 and folder else set()
        if inside and inside == worktree.source.below(folder).keys():
            paths = (paths - inside) | {folder}
    return sorted(paths)


def unstaged_files(snapshot: Snapshot, result: CheckResult) -> list[str]:
    """The project's files that differ between this source and the index, except for inherited drift."""
    invocation, source = snapshot.invocation, snapshot.source
    if not invocation.repo or not source.follows_disk or source.awaits_staging:
        return []
    index = Snapshot(invocation, open_staged(invocation), snapshot.project)
    paths = _own_paths(snapshot) | _own_paths(index)
    source.resolve_blob_ids([path for path in paths if source.kind(path)])
    inherited = {finding.path for finding in result.findings if finding.inherited}
    unstaged = {path for path in paths - inherited if _differs(path, source, index.source)}
    return _with_new_archs_as_folders(snapshot, unstaged, result.added_archs)


def forgotten_files(staged: Snapshot, failing: list[Finding]) -> list[str]:
    """The new configs that the staged hashes record, if all that is wrong is that they are not staged."""
    if not staged.source.awaits_staging or any(finding.kind != "removed" for finding in failing):
        return []
    keys = staged.hashes.entries.keys() - staged.files
    with suppress(HashmanError):  # there may be no commit yet
        keys -= Timeline(staged).with_its_own_settings("HEAD").hashes.entries.keys()
    worktree = Snapshot(staged.invocation, open_worktree(staged.invocation), staged.project)
    if len(keys) != len(failing) or worktree.scan.problems:
        return []
    if worktree.digests(staged.hashes.algorithm, keys) != {key: staged.hashes.entries[key] for key in keys}:
        return []
    paths = {worktree.files[key].real_path for key in keys}
    return _with_new_archs_as_folders(worktree, paths, sorted({key.arch for key in keys}))
