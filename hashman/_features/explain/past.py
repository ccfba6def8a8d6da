"""Some entries and their files as an earlier commit has them.

Reading a commit costs as much as the project is large. Most commits only edit files and digests, so their
state is worked out from a later commit's, and from what differs between the two.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial

from hashman._errors import ContentError, HashmanError
from hashman._features.diff.versions import Version
from hashman._features.explain.commit_reader import Change
from hashman._features.explain.observed import ObservedCommit
from hashman._git import lfs
from hashman._git.history import MOST_PATHS
from hashman._git.process import GitFailedError
from hashman._git.repo import Repo
from hashman._model import Key
from hashman._project import hashes_file
from hashman._project.snapshot import Snapshot
from hashman._util.paths import ancestors, escapes
from hashman._verdict.moves import moved_candidates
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
class Shape:
    """What edits leave alone: the settings, the algorithm, and which files and entries there are."""

    repo: Repo
    today: Snapshot
    snapshot: Snapshot  # of the commit that was read. Its digests and blob ids hold for that one only.
    source: ObservedCommit

    @cached_property
    def watched_paths(self) -> list[str]:
        """No change elsewhere matters."""
        paths = {*self.source.extent(), *self.snapshot.layout.folders, *self.snapshot.project.consulted}
        outermost = [path for path in paths if not escapes(path) and paths.isdisjoint(ancestors(path)[1:])]
        return sorted(outermost) if len(outermost) <= MOST_PATHS else [""]

    @cached_property
    def moved_from(self) -> set[str]:
        """The hashes files that may be today's before a move. Their digests decide which one is."""
        return {candidate.project.hashes for candidate in moved_candidates(self.today, self.source)}


@dataclass(frozen=True)
class Past:
    commit: str
    shape: Shape
    hashes_data: bytes
    # These two hold only the entries that are followed, and their files by real path.
    recorded: dict[Key, str]
    blob_ids: dict[str, str]
    # In a project that has moved since: an entry that is the same today, which proves it to be this one.
    witness: Key | None

    @property
    def all_entries(self) -> dict[Key, str]:
        return hashes_file.parse(self.hashes_data).entries

    def is_like(self, later: Past) -> bool:
        """Whether undoing the changes since a later commit left all that is followed untouched."""
        return self.recorded is later.recorded and self.blob_ids is later.blob_ids

    def is_stale(self, key: Key) -> bool:
        snapshot = self.shape.snapshot
        file = snapshot.scan.files.get(key)
        if file is None:
            return key in self.recorded
        actual = self.shape.repo.blobs.digest(self.blob_ids[file.real_path], snapshot.hashes.algorithm)
        return actual != self.recorded.get(key)

    def version(self, key: Key) -> Version | None:
        snapshot = self.shape.snapshot
        file = snapshot.scan.files.get(key)
        if file is None:
            return None
        return stored_version(snapshot, key, file.real_path, self.blob_ids[file.real_path])


def read_shape(timeline: Timeline, commit: str) -> Shape | None:
    """Read a commit's project whole. None if it cannot be checked."""
    repo = timeline.snapshot.invocation.need_repo("explain")
    source = ObservedCommit(repo, commit)
    try:
        snapshot = timeline.find_in(source)
        snapshot.digests(snapshot.hashes.algorithm, keys=())
    except GitFailedError:
        raise  # or a commit that could not be fetched would move the blame to its child
    except HashmanError:
        return None
    return Shape(repo, timeline.snapshot, snapshot, source)


def _witness(shape: Shape, keys: Collection[Key]) -> Key | None:
    if shape.moved_from != {shape.snapshot.project.hashes}:
        return None
    entries, todays = shape.snapshot.hashes.entries, shape.today.hashes.entries
    # A stale entry is the least likely to change.
    return next(
        (key for key in (*keys, *entries) if key in entries and entries[key] == todays.get(key)), None
    )


def follow(shape: Shape, keys: Collection[Key]) -> Past:
    """These entries, in the commit from which a shape was read."""
    snapshot = shape.snapshot
    entries = snapshot.hashes.entries
    snapshot.digests(snapshot.hashes.algorithm, keys)  # a partial clone fetches the files together
    files = [snapshot.files[key] for key in keys if key in snapshot.files]
    witness = _witness(shape, keys)
    followed = [*keys, witness] if witness else keys
    assert snapshot.hashes_data is not None
    return Past(
        commit=shape.source.head(),
        shape=shape,
        hashes_data=snapshot.hashes_data,
        recorded={key: entries[key] for key in followed if key in entries},
        blob_ids={file.real_path: file.blob_id for file in files if file.blob_id},
        witness=witness,
    )


def _recorded_in(past: Past, data: bytes) -> dict[Key, str] | None:
    """The followed entries in another version of the hashes file. None unless that keeps the shape."""
    replaced = replaced_digests(past.hashes_data, data)
    if replaced is not None and replaced.isdisjoint(past.recorded.values()):
        return past.recorded
    try:
        hashes = hashes_file.parse(data)
    except ContentError:
        return None
    known = past.shape.snapshot.hashes
    if hashes.algorithm != known.algorithm or hashes.entries.keys() != known.entries.keys():
        return None
    if past.witness and hashes.entries[past.witness] != past.recorded[past.witness]:
        return None
    return {key: hashes.entries[key] for key in past.recorded}


def undo(past: Past, changes: list[Change], commit: str) -> Past | None:
    """The state in the commit that these changes start from. None if that may have another shape."""
    shape = past.shape
    if shape.moved_from and not past.witness:
        return None
    edits = {change.path: change.old_blob_id for change in changes if change.is_edit}
    hashes_path = shape.snapshot.real_hashes_path
    if any(shape.source.would_have_listed(change.path) for change in changes if not change.is_edit):
        return None
    if any(path in shape.source.read_paths for path in edits if path != hashes_path):
        return None

    earlier = replace(past, commit=commit)
    if followed := {path: blob_id for path, blob_id in edits.items() if path in past.blob_ids}:
        if len(followed) > 1:  # a partial clone fetches a single one as it is read
            shape.repo.promisors.fetch(followed.values())
        earlier = replace(earlier, blob_ids=past.blob_ids | followed)
    if hashes_path in edits:
        data = shape.repo.blobs.read(edits[hashes_path], hashes_file.MAX_BYTES)
        recorded = _recorded_in(past, data)
        if recorded is None:
            return None
        earlier = replace(earlier, hashes_data=data, recorded=recorded)
    return earlier
