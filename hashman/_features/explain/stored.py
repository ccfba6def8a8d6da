"""Versions of configs that are known by their blob, and keep no commit's snapshot in memory."""

from __future__ import annotations

from functools import partial

from hashman._features.diff.versions import Version
from hashman._git import lfs
from hashman._git.repo import Repo
from hashman._model import Key
from hashman._project.snapshot import Snapshot


def _read_blob(repo: Repo, path: str, blob_id: str, limit: int) -> bytes:
    return lfs.content(repo, path, repo.blobs.read(blob_id, limit), limit)


def stored_version(snapshot: Snapshot, key: Key, stored_at: str, blob_id: str) -> Version:
    """A blob, under the name that a snapshot has for an entry's file."""
    path = snapshot.path(key)
    read = partial(_read_blob, snapshot.invocation.need_repo("explain"), stored_at, blob_id)
    return Version(key.arch, snapshot.layout.sibling_name(key.arch, path), path, blob_id, read)
