"""Some entries and their files as an earlier commit has them.

Reading a commit costs as much as the project is large. Most commits only edit files and digests, so their
state is worked out from a later commit's, and from what differs between the two.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

from hashman._errors import ContentError, HashmanError
from hashman._features.diff.versions import Version
from hashman._features.explain.commit_reader import PathChange
from hashman._git import lfs
from hashman._git.history import MOST_PATHS
from hashman._git.process import GitFailedError
from hashman._git.repo import Repo
from hashman._model import Key
from hashman._project import hashes_file
from hashman._project.snapshot import Snapshot
from hashman._sources.links import file_behind
from hashman._util.paths import escapes, outermost
from hashman._verdict.timeline import Timeline

# In valid JSON, these digits can only be a whole string that is a key's value.
_ENDS_IN_A_DIGEST = re.compile(rb'(?P<before>.*:\s*")(?P<digest>[0-9a-f]{32,})(?P<after>"[\s}]*)', re.DOTALL)


def replaced_digests(valid: bytes, other: bytes) -> set[str] | None:
    """The digests of a valid hashes file in whose place another has others. None if more may differ."""
    if len(valid) != len(other) or not json.detect_encoding(valid).startswith("utf-8"):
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
    """A blob, under the name that a snapshot has for an entry's file."""
    path = snapshot.path(key)
    read = partial(_read_blob, snapshot.invocation.need_repo("explain"), stored_at, blob_id)
    return Version(key.arch, snapshot.layout.sibling_name(key.arch, path), path, blob_id, read)


@dataclass(frozen=True)
class CommitState:
    """The entries that are being followed, and their files, in one commit."""

    commit: str
    # Of this commit or a later one, with the same settings, files and entries. Its digests may be others.
    snapshot: Snapshot
    watched_paths: list[str]  # no change elsewhere can alter the project
    settings_paths: set[str | None]  # behind any links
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


def project_in(commit: str, later: Snapshot) -> Snapshot | None:
    """What a later snapshot's project was in a commit. None if that cannot be checked."""
    try:
        snapshot = Timeline(later).with_its_own_settings(commit)
        snapshot.require_checkable()
    except GitFailedError:
        raise  # or a commit that could not be fetched would move the blame to its child
    except HashmanError:
        return None
    return snapshot


def _watched_paths(snapshot: Snapshot) -> list[str]:
    paths = {*snapshot.source.loaded_paths, *snapshot.layout.folders, *snapshot.project.consulted}
    inside = outermost({path for path in paths if not escapes(path)})
    return inside if len(inside) <= MOST_PATHS else [""]


def read_state(commit: str, snapshot: Snapshot, keys: Collection[Key]) -> CommitState:
    """Start to follow these entries, from a snapshot of the commit itself."""
    entries = snapshot.hashes.entries
    files = [snapshot.files[key] for key in keys if key in snapshot.files]
    snapshot.source.prefetch(file.real_path for file in files)
    settings_paths = {file_behind(snapshot.source, path) for path in snapshot.project.consulted}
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
    """The state in the commit that these changes start from. None unless they only edit files and digests."""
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
