"""What the sources share whose files are git's blobs."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterable
from functools import partial

from hashman._git.blobs import SUBMODULE_MARK
from hashman._git.listing import Listing
from hashman._git.repo import Repo
from hashman._sources.base import FILE, LINK, SUBMODULE, Entry, Source
from hashman._util.cores import hash_files
from hashman._util.digests import blob_hasher, hasher
from hashman._util.files import CHUNK
from hashman._util.progress import track

KINDS_BY_MODE = {"120000": LINK, "160000": SUBMODULE}  # any other mode is a file's


def stored_entry(mode: str, object_id: str) -> Entry:
    """The entry for a row of a tree, or of the index."""
    kind = KINDS_BY_MODE.get(mode, FILE)
    return Entry(kind=kind, blob_id=SUBMODULE_MARK + object_id if kind == SUBMODULE else object_id)


_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)


def _read_if_blob(path: str, blob_id: str, consume: Callable[[bytes], object]) -> bool:
    """Pass on the bytes of a file, and say whether they were those of the blob."""
    try:
        file = os.open(path, _READ_ONLY)
        try:
            status = os.fstat(file)
            left = status.st_size if stat.S_ISREG(status.st_mode) else 0
            state = blob_hasher(blob_id, left)
            while left and (chunk := os.read(file, min(left, CHUNK))):
                left -= len(chunk)
                state.update(chunk)
                consume(chunk)
        finally:
            os.close(file)
    except OSError:
        return False
    return state.hexdigest() == blob_id


def _digest_if_blob(algorithm: str, path: str, blob_id: str) -> str | None:
    """The digest of a file, if it holds the blob."""
    state = hasher(algorithm)
    return state.hexdigest() if _read_if_blob(path, blob_id, state.update) else None


class InGit(Source):
    """Its listing has a blob id for each file."""

    def __init__(self, repo: Repo, listing: Listing) -> None:
        super().__init__(repo.top)
        self._repo = repo
        self._listing = listing
        self._blobs = repo.blobs
        self._prefetched: set[str] = set()  # paths

    def search(self, fragment: str) -> list[str]:
        return self._listing.search(fragment)

    def _known_id(self, path: str) -> str:
        blob_id = self._entries[path].blob_id
        assert blob_id, "resolve_blob_ids comes first"
        return blob_id

    def _may_be_on_disk(self, path: str) -> bool:
        return not self._repo.bare and self._entries[path].kind == FILE

    def _read_from_disk(self, path: str, consume: Callable[[bytes], object]) -> bool:
        """Try the checked-out file. It mostly holds the blob, and is twice as fast as asking git."""
        if not self._may_be_on_disk(path):
            return False
        return _read_if_blob(f"{self.root}/{path}", self._known_id(path), consume)

    def _disk_has_blob(self, path: str) -> bool:
        return self._read_from_disk(path, lambda chunk: None)

    def absent(self, paths: Iterable[str]) -> set[str]:
        if not self._repo.promisors.can_fetch:
            return set()
        stored = [path for path in paths if self._entries[path].kind != SUBMODULE]
        blob_ids = {path: blob_id for path in stored if (blob_id := self.blob_id(path))}
        missing = self._repo.promisors.missing(blob_ids.values())
        return {
            path for path, blob_id in blob_ids.items() if blob_id in missing and not self._disk_has_blob(path)
        }

    def prefetch(self, paths: Iterable[str]) -> None:
        if self._repo.promisors.can_fetch:
            new = set(paths) - self._prefetched
            self._prefetched |= new
            self._repo.promisors.fetch({self._known_id(path) for path in self.absent(new)})

    def read(self, path: str, limit: int) -> bytes:
        if self._entries[path].kind == LINK and path not in self._prefetched:
            # A scan follows one link after another.
            self.prefetch(each for each, entry in self._entries.items() if entry.kind == LINK)
        data = bytearray()

        def keep(chunk: bytes) -> None:
            if len(data) <= limit:
                data.extend(chunk)

        if self._read_from_disk(path, keep):
            return bytes(data)
        return self._blobs.read(self._known_id(path), limit)

    def digests(self, paths: list[str], algorithm: str) -> list[str]:
        known = self._blobs.digests(algorithm)
        blob_ids = [self._known_id(path) for path in paths]
        to_read = {
            blob_id: f"{self.root}/{path}"
            for path, blob_id in zip(paths, blob_ids, strict=True)
            if blob_id not in known and self._may_be_on_disk(path)
        }
        from_disk = hash_files(partial(_digest_if_blob, algorithm), list(to_read.values()), list(to_read))
        known.update((blob_id, digest) for blob_id, digest in zip(to_read, from_disk, strict=True) if digest)
        return [self._blobs.digest(blob_id, algorithm) for blob_id in track(blob_ids, "Hashing")]
