"""What the sources share whose files are git's blobs."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterable

from hashman._git.listing import Listing
from hashman._git.repo import Repo
from hashman._sources.base import FILE, LINK, SUBMODULE, Source
from hashman._util.digests import blob_hasher, hasher
from hashman._util.files import CHUNK

KINDS_BY_MODE = {"120000": LINK, "160000": SUBMODULE}  # any other mode is a file's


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

    def _read_from_disk(self, path: str, consume: Callable[[bytes], object]) -> bool:
        """Try the checked-out file. It mostly holds the blob, and is twice as fast as asking git."""
        if self._repo.bare or self._entries[path].kind != FILE:
            return False
        return _read_if_blob(f"{self.root}/{path}", self._known_id(path), consume)

    def _disk_has_blob(self, path: str) -> bool:
        return self._read_from_disk(path, lambda chunk: None)

    def prefetch(self, paths: Iterable[str]) -> None:
        promisors = self._repo.promisors
        if not promisors.can_fetch:
            return
        new = set(paths) - self._prefetched
        self._prefetched |= new
        blob_ids = {path: blob_id for path in new if (blob_id := self.blob_id(path))}
        missing = promisors.missing(blob_ids.values())
        promisors.fetch(
            {
                blob_id
                for path, blob_id in blob_ids.items()
                if blob_id in missing and not self._disk_has_blob(path)
            }
        )

    def _prefetch_with_its_kind(self, path: str) -> None:
        """Unless a path has been prefetched, prefetch all that is listed and of the same kind."""
        if path not in self._prefetched:
            kind = self._entries[path].kind
            self.prefetch(each for each, entry in self._entries.items() if entry.kind == kind)

    def read(self, path: str, limit: int) -> bytes:
        if self._entries[path].kind == LINK:
            self._prefetch_with_its_kind(path)  # a scan follows one link after another
        data = bytearray()

        def keep(chunk: bytes) -> None:
            if len(data) <= limit:
                data.extend(chunk)

        if self._read_from_disk(path, keep):
            return bytes(data)
        return self._blobs.read(self._known_id(path), limit)

    def digest(self, path: str, algorithm: str) -> str:
        known, blob_id = self._blobs.digests(algorithm), self._known_id(path)
        if blob_id not in known:
            state = hasher(algorithm)
            if self._read_from_disk(path, state.update):
                known[blob_id] = state.hexdigest()
        return self._blobs.digest(blob_id, algorithm)
