"""What every source offers: a listing that loads on demand, the bytes behind it, and facts about itself.

Code outside this package asks a source these questions, and never its class.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from hashman._util.paths import basename, is_top, within_any
from hashman._util.records import Record

FILE, LINK, SUBMODULE, UNMERGED = "file", "link", "submodule", "unmerged"

# Chooses what a search is after, from a list of paths.
Picker = Callable[[list[str]], list[str]]


class Entry(Record):
    kind: str
    blob_id: str | None  # None until git has been asked for it, and always without git


class Source(ABC):
    """A tree of files as git sees one: folders have no entries, and links are not followed."""

    # Whether it is some view of the files on this disk, so that the disk may fill its gaps.
    follows_disk = True
    # What messages call the commit, if this source is one.
    commit_name: str | None = None
    # Whether a file counts before `git add`. Such a source takes the hashes file from the disk.
    sees_untracked = False
    # Whether the disk may have a newer hashes file, which is waiting to be staged into this source.
    awaits_staging = False
    # Whether the root is a repository's top, which nothing may leave.
    bounded = True
    # Why searches could not look into some folders.
    search_errors: Sequence[OSError] = ()

    def __init__(self, root: str) -> None:
        self.root = root
        self._entries: dict[str, Entry] = {}
        self.loaded_paths: set[str] = set()  # all that lies at or below these has been listed
        self._sorted_paths: list[str] = []

    @abstractmethod
    def _list(self, paths: list[str]) -> dict[str, Entry]:
        """The entries at or below these paths, and no others."""

    @abstractmethod
    def search(self, fragment: str) -> list[str]:
        """Every path that holds this text."""

    def files_named(self, names: Collection[str]) -> list[str]:
        """Every file of this source that has one of these names. No submodule is entered."""
        return sorted(path for name in names for path in self.search(name) if basename(path) == name)

    @abstractmethod
    def children(self, folder: str) -> list[str]:
        """The paths of the files directly in a folder, and perhaps of its subfolders."""

    @abstractmethod
    def read(self, path: str, limit: int) -> bytes:
        """The bytes of a listed file or link. Reading stops soon after `limit` of them."""

    @abstractmethod
    def digests(self, paths: list[str], algorithm: str) -> list[str]:
        """The digests of listed files, in their order."""

    @abstractmethod
    def cli_args(self) -> list[str]:
        """The flags that select this source in a command that the user runs later."""

    # What a source may answer differently

    def update_args(self) -> list[str]:
        """The flags with which `update` records the files of this source."""
        return self.cli_args()

    def head(self) -> str | None:
        """The commit that this source is, or that its changes are on top of."""
        return None

    def fallbacks(self) -> Iterator[Source]:
        """Where git keeps earlier copies of this source's files, the newest first."""
        return iter(())

    def candidates(self, fragment: str, pick: Picker, folder: str) -> Iterator[list[str]]:
        """What a search near a folder finds, in rounds: the most trusted first."""
        yield pick(self.search(fragment))

    def resolve_blob_ids(self, paths: list[str]) -> None:
        """Work out the blob ids of these listed files, in one go. A comparison with a commit needs them."""

    def prefetch(self, paths: Iterable[str]) -> None:
        """Say that these listed files will be read, so that a partial clone can fetch them together."""

    def absent(self, paths: Iterable[str]) -> set[str]:
        """Those of these listed files that a partial clone would have to fetch."""
        return set()

    def untracked(self, folders: list[str]) -> list[str]:
        """The files that git neither knows nor ignores."""
        return []

    def untracked_or_ignored(self, folders: list[str]) -> list[str]:
        """The files that git does not know, ignored or not."""
        return []

    def is_untracked(self, path: str) -> bool:
        """Whether this source has an index, and the index lacks this path."""
        return False

    def is_stored_as_link(self, path: str) -> bool:
        """Whether git has a symbolic link at a path, whatever the disk has."""
        return self.kind(path) == LINK

    def is_sparse(self, path: str) -> bool:
        """Whether a sparse checkout leaves this file, or one below this folder, off the disk."""
        return False

    # The listing

    def _is_loaded(self, path: str) -> bool:
        return within_any(path, self.loaded_paths)

    def load(self, *paths: str) -> None:
        """List several paths at once: each listing costs a process, and a read of the index."""
        new = [path for path in dict.fromkeys(paths) if not self._is_loaded(path)]
        if new:
            self._entries = self._list(new) | self._entries
            self.loaded_paths.update(new)
            self._sorted_paths = sorted(self._entries)

    def kind(self, path: str) -> str | None:
        """What is at a path. None for a folder too."""
        if path not in self._entries:
            self.load(path)
        entry = self._entries.get(path)
        return entry.kind if entry else None

    def blob_id(self, path: str) -> str | None:
        return self._entries[path].blob_id

    def _span(self, folder: str) -> range:
        """Where the paths below a folder are, among the sorted ones."""
        self.load(folder)
        paths = self._sorted_paths
        if not folder:
            return range(len(paths))
        # "0" is the character after "/".
        return range(bisect_left(paths, folder + "/"), bisect_left(paths, folder + "0"))

    def is_folder(self, path: str) -> bool:
        return is_top(path) or bool(self._span(path))

    def exists(self, path: str) -> bool:
        return self.is_folder(path) or path in self._entries

    def below(self, folder: str) -> dict[str, Entry]:
        span = self._span(folder)
        return {path: self._entries[path] for path in self._sorted_paths[span.start : span.stop]}
