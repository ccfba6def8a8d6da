"""The state of the entries that `explain` follows, and of their files, in an earlier commit.

Reading a commit costs as much as the project is large. Most commits only edit files and digests, so their
state is worked out from a later commit's, and from what differs between the two.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from hashman._errors import ContentError, HashmanError
from hashman._features.diff.versions import Version, version_of
from hashman._features.explain.commit_reader import PathChange
from hashman._git import lfs
from hashman._git.history import MOST_PATHS
from hashman._git.process import GitFailedError
from hashman._git.repo import Repo
from hashman._model import Key
from hashman._project import hashes_file
from hashman._project.snapshot import Snapshot
from hashman._sources.commit import Commit
from hashman._sources.links import blob_behind, file_behind
from hashman._util.paths import escapes, outermost
from hashman._verdict.timeline import Timeline

# In valid JSON, these digits can only be a whole string that is a key's value.
_ENDS_IN_A_DIGEST = re.compile(rb'(?P<before>.*:\s*")(?P<digest>[0-9a-f]{32,})(?P<after>"[\s}]*)', re.DOTALL)


def replaced_digests(valid: bytes, other: bytes) -> set[str] | None:
    """The digests that differ between two hashes files with the same layout, as `valid` has them.

    None if anything but digests may differ. This saves parsing the hashes file of every commit.
    """
    if len(valid) != len(other):
        return None
    pieces, other_pieces = valid.split(b","), other.split(b",")
    if len(pieces) != len(other_pieces):
        return None
    replaced = set()
    for piece, other_piece in zip(pieces, other_pieces, strict=True):
        if piece == other_piece:
            continue
        ours, theirs = _ENDS_IN_A_DIGEST.fullmatch(piece), _ENDS_IN_A_DIGEST.fullmatch(other_piece)
        if not ours or not theirs or len(piece) != len(other_piece):
            return None
        if ours.group("before", "after") != theirs.group("before", "after"):
            return None
        replaced.add(ours["digest"].decode())
    return replaced


def _read_blob(repo: Repo, path: str, blob_id: str, limit: int) -> bytes:
    return lfs.content(repo, path, repo.blobs.read(blob_id, limit), limit)


def stored_version(snapshot: Snapshot, key: Key, stored_at: str, blob_id: str) -> Version:
    """The version of an entry's file that a blob holds, named as the snapshot names that file."""
    read = partial(_read_blob, snapshot.invocation.need_repo("explain"), stored_at, blob_id)
    return version_of(snapshot, key, blob_id, read)


@dataclass(frozen=True)
class CommitState:
    """The entries that are being followed, and their files, in one commit."""

    commit: str
    # A snapshot of this commit, or of a later one that differs only in files' contents and in digests.
    snapshot: Snapshot
    watched_paths: list[str]  # no change elsewhere can alter the project
    settings_paths: set[str | None]  # the settings files, with links followed
    hashes_data: bytes
    recorded: dict[Key, str]
    blob_ids: dict[str, str]  # by real path

    @property
    def repo(self) -> Repo:
        return self.snapshot.invocation.need_repo("explain")

    @property
    def all_entries(self) -> dict[Key, str]:
        return hashes_file.parse(self.hashes_data).entries

    def is_like(self, later: CommitState) -> bool:
        """Whether undoing the changes since a later commit left the followed entries and files untouched."""
        return self.recorded is later.recorded and self.blob_ids is later.blob_ids

    def is_stale(self, key: Key) -> bool:
        file = self.snapshot.files.get(key)
        if file is None:
            return key in self.recorded
        actual = self.repo.blobs.digest(self.blob_ids[file.real_path], self.snapshot.hashes.algorithm)
        return actual != self.recorded.get(key)

    def version(self, key: Key) -> Version | None:
        file = self.snapshot.files.get(key)
        if file is None:
            return None
        return stored_version(self.snapshot, key, file.real_path, self.blob_ids[file.real_path])


def _with_same_settings(commit: str, later: Snapshot) -> Snapshot | None:
    """The project in a commit, if its settings and folder are the same as in `later`.

    This is a shortcut that avoids listing the commit's whole tree.
    """
    project, source = later.project, Commit(later.invocation.need_repo("explain"), commit)
    past = Snapshot(later.invocation, source, project)
    if not past.real_hashes_path or not source.exists(project.base):
        return None
    with suppress(ContentError):  # a bad link
        if all(
            blob_behind(source, path) == blob_behind(later.source, path) for path in project.settings_paths
        ):
            return past
    return None


def project_in(commit: str, later: Snapshot) -> Snapshot | None:
    """The project of `later`, as an earlier commit has it. None if it cannot be checked there."""
    try:
        snapshot = _with_same_settings(commit, later) or Timeline(later).project_in(commit)
        snapshot.require_checkable()
    except GitFailedError:
        raise  # or a commit that could not be fetched would move the blame to its child
    except HashmanError:
        return None
    return snapshot


def _watched_paths(snapshot: Snapshot) -> list[str]:
    paths = {*snapshot.source.loaded_paths, *snapshot.layout.folders, *snapshot.project.settings_paths}
    inside = outermost({path for path in paths if not escapes(path)})
    return inside if len(inside) <= MOST_PATHS else [""]


def read_state(commit: str, snapshot: Snapshot, keys: Collection[Key]) -> CommitState:
    """Read the state of these entries from a snapshot of the commit."""
    entries = snapshot.hashes.entries
    files = [snapshot.files[key] for key in keys if key in snapshot.files]
    snapshot.source.prefetch(file.real_path for file in files)
    settings_paths = {file_behind(snapshot.source, path) for path in snapshot.project.settings_paths}
    assert snapshot.hashes_data is not None
    return CommitState(
        commit=commit,
        snapshot=snapshot,
        watched_paths=_watched_paths(snapshot),
        settings_paths=settings_paths,
        hashes_data=snapshot.hashes_data,
        recorded={key: entries[key] for key in keys if key in entries},
        blob_ids={file.real_path: file.blob_id for file in files if file.blob_id},
    )


def _recorded_in(state: CommitState, data: bytes) -> dict[Key, str] | None:
    """The followed entries in another version of the hashes file. None if more than its digests differ."""
    replaced = replaced_digests(state.hashes_data, data)
    if replaced is not None and replaced.isdisjoint(state.recorded.values()):
        return state.recorded
    try:
        hashes = hashes_file.parse(data)
    except ContentError:
        return None
    known = state.snapshot.hashes
    if hashes.algorithm != known.algorithm or hashes.entries.keys() != known.entries.keys():
        return None
    return {key: hashes.entries[key] for key in state.recorded}


def undo(state: CommitState, changes: list[PathChange], commit: str) -> CommitState | None:
    """The state in `commit`, worked out by undoing the changes that lead from there to `state`.

    None if the changes do more than edit files and digests.
    """
    if any(not change.is_edit or change.path in state.settings_paths for change in changes):
        return None
    edits = {change.path: change.old_blob_id for change in changes}
    earlier = replace(state, commit=commit)
    if followed := {path: blob_id for path, blob_id in edits.items() if path in state.blob_ids}:
        if len(followed) > 1:  # a partial clone fetches a single one as it is read
            state.repo.promisors.fetch(followed.values())
        earlier = replace(earlier, blob_ids=state.blob_ids | followed)
    if state.snapshot.real_hashes_path in edits:
        data = state.repo.blobs.read(edits[state.snapshot.real_hashes_path], hashes_file.MAX_BYTES)
        recorded = _recorded_in(state, data)
        if recorded is None:
            return None
        earlier = replace(earlier, hashes_data=data, recorded=recorded)
    return earlier
