"""What `git commit` would store."""

from __future__ import annotations

from collections.abc import Iterator

from hashman._git.in_progress import commit_kind
from hashman._git.listing import pathspecs
from hashman._git.process import fields
from hashman._sources.base import Entry, Source
from hashman._sources.checkout import Checkout, index_entries

# The id of an empty file, in a SHA-1 and in a SHA-256 repository.
_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)


class Index(Checkout):
    awaits_staging = True

    def _list(self, paths: list[str]) -> dict[str, Entry]:
        entries = index_entries(self._listing, paths)
        # An intent-to-add entry is listed like an empty file, but no commit stores it.
        if empty := {path for path, entry in entries.items() if entry.blob_id in _EMPTY_BLOBS}:
            for path in empty.difference(self._really_staged(paths)):
                del entries[path]
        return entries

    def _really_staged(self, paths: list[str]) -> list[str]:
        empty_tree = self._repo.run("hash-object", "-t", "tree", "--stdin").decode().strip()
        args = ["diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z", empty_tree]
        return fields(self._repo.run(*args, *pathspecs(paths)))

    def has_any(self, path: str) -> bool:
        """Whether anything is at or below a path. It parses no listing."""
        return bool(self._listing.raw_rows([path]))

    def begin_reading(self) -> None:
        """Say that `read_blob` is coming."""
        self._blobs.begin()

    def read_blob(self, blob_id: str, limit: int) -> bytes:
        return self._blobs.read(blob_id, limit)

    def _keeps(self, tracked_path: str) -> bool:
        return True

    def fallbacks(self) -> Iterator[Source]:
        yield self
        yield from super().fallbacks()

    def cli_args(self) -> list[str]:
        if commit_kind(self._repo) in ("all", "paths"):
            return ["--tracked"]  # such a commit has an index of its own, which is gone afterwards
        return ["--staged"]
