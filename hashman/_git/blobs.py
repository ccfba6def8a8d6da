"""Reading and hashing blobs, through one `git cat-file` that keeps running."""

from __future__ import annotations

import os
from collections.abc import Generator, Mapping
from contextlib import closing, suppress

from hashman._git.process import Running, failure, start
from hashman._util.digests import hasher
from hashman._util.files import CHUNK

# Left to itself, git keeps 96 MiB of the versions that it has read.
_CAT_FILE = ("-c", "core.deltaBaseCacheLimit=16m", "cat-file", "--batch")
# A submodule has no blob. This and its commit id stand for one, whose content is that id.
SUBMODULE_MARK = "submodule:"


def _announced_size(header: bytes) -> int | None:
    """The size in cat-file's line "ID blob SIZE". None for any other reply, such as "ID missing"."""
    match header.split():
        case [_, b"blob", size]:
            return int(size)
    return None


class Blobs:
    def __init__(self, folder: str, env: Mapping[str, str]) -> None:
        self._folder = folder
        self._env = env
        self._idle: Running | None = None
        self._digests: dict[str, dict[str, str]] = {}  # by algorithm

    def begin(self) -> Running:
        """Start git, unless it is waiting for a request already."""
        self._idle = self._idle or start(_CAT_FILE, self._folder, self._env)
        return self._idle

    def _chunks(self, blob_id: str) -> Generator[bytes]:
        if blob_id.startswith(SUBMODULE_MARK):
            yield blob_id.removeprefix(SUBMODULE_MARK).encode()
            return
        # One request at a time: cat-file deadlocks on many unread replies.
        git = self.begin()
        process = git.process
        self._idle = None  # it can serve the next request only if this reply is read to its end
        assert process.stdin and process.stdout
        try:
            with suppress(OSError):  # a git that has died shows in the reply
                os.write(process.stdin.fileno(), blob_id.encode() + b"\n")
            left = _announced_size(process.stdout.readline())
            while left and (chunk := process.stdout.read(min(left, CHUNK))):
                left -= len(chunk)
                yield chunk
            if left != 0 or process.stdout.read(1) != b"\n":
                process.communicate()
                raise failure(git.stderr.last_lines() + f" cannot read object {blob_id}".encode())
            self._idle = git
        finally:
            if self._idle is not git:
                with process:
                    process.kill()

    def read(self, blob_id: str, limit: int) -> bytes:
        """A blob's bytes. Reading stops soon after `limit` of them."""
        data = bytearray()
        with closing(self._chunks(blob_id)) as chunks:
            for chunk in chunks:
                data += chunk
                if len(data) > limit:
                    break
        return bytes(data)

    def digests(self, algorithm: str) -> dict[str, str]:
        """The digests that are known, by blob id. Whoever has a blob's bytes from elsewhere may add one."""
        return self._digests.setdefault(algorithm, {})

    def digest(self, blob_id: str, algorithm: str) -> str:
        """A blob's digest, worked out once."""
        known = self.digests(algorithm)
        if blob_id not in known:
            state = hasher(algorithm)
            for chunk in self._chunks(blob_id):
                state.update(chunk)
            known[blob_id] = state.hexdigest()
        return known[blob_id]

    def close(self) -> None:
        if self._idle:
            self._idle.process.communicate()
            self._idle = None
