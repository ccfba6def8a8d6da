"""What the index and the working tree share: git tracks some of their files, and they follow HEAD."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Collection, Iterator

from hashman._errors import HashmanError
from hashman._git.history import find_commit
from hashman._git.listing import Listing, pathspecs
from hashman._git.process import fields
from hashman._git.repo import Repo
from hashman._sources.base import UNMERGED, Entry, Picker, Source
from hashman._sources.commit import Commit
from hashman._sources.in_git import InGit, stored_entry
from hashman._util.files import paths_in_folder

LIST_UNTRACKED = ("ls-files", "--others", "-z", "--exclude-standard")


def list_index(repo: Repo) -> Listing:
    return Listing(repo, "ls-files", "--stage", "-t", "-z")


def index_entries(index: Listing, paths: list[str]) -> dict[str, Entry]:
    entries = {}
    for path, details in index.rows(paths):
        _, mode, blob_id, stage = details.split(" ")
        if stage == "0":
            entries[path] = stored_entry(mode, blob_id)
        else:
            entries[path] = Entry(kind=UNMERGED, blob_id=None)
    return entries


class Checkout(InGit):
    def __init__(self, repo: Repo) -> None:
        if repo.bare:
            raise HashmanError(
                f"{repo.top} has no working tree", "Run this in a checkout, or check a commit with --rev REV."
            )
        super().__init__(repo, list_index(repo))

    def begin_listing(self) -> None:
        """Start git on the whole index now, which the search for projects will read."""
        self._listing.begin([""])

    @abstractmethod
    def _keeps(self, tracked_path: str) -> bool:
        """Whether a path of the index is part of this source. It is cheaper than listing the path."""

    def _is_on_disk(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def files_named(self, names: Collection[str]) -> list[str]:
        return [path for path in super().files_named(names) if self._keeps(path)]

    def children(self, folder: str) -> list[str]:
        tracked = self._listing.children(folder)
        return list({*tracked, *paths_in_folder(self.root, folder)}) if self.sees_untracked else tracked

    def head(self) -> str | None:
        return find_commit(self._repo, "HEAD")

    def fallbacks(self) -> Iterator[Source]:
        if head := self.head():
            yield Commit(self._repo, head)

    def candidates(self, fragment: str, pick: Picker, folder: str) -> Iterator[list[str]]:
        # Later rounds cost more, and are only reached if need be.
        tracked = pick(self.search(fragment))
        yield [path for path in tracked if self._keeps(path)]
        # A change that deletes the hashes file or most architectures still belongs to the project.
        head = self.head()
        committed = pick(Commit(self._repo, head).search(fragment)) if head else []
        yield [path for path in committed if self._is_on_disk(path)]  # deleted from the index alone
        yield pick(self.untracked([folder]))  # new
        yield tracked  # deleted from the disk alone
        yield committed  # deleted from both

    def untracked(self, folders: list[str]) -> list[str]:
        return fields(self._repo.run(*LIST_UNTRACKED, *pathspecs(folders)))

    def untracked_or_ignored(self, folders: list[str]) -> list[str]:
        return fields(self._repo.run("ls-files", "--others", "-z", *pathspecs(folders)))

    def is_untracked(self, path: str) -> bool:
        return not any(self._listing.rows([path]))

    def has_links(self, paths: list[str]) -> bool:
        """Whether the index may have a symbolic link at or below these paths. It parses no listing."""
        return b"120000 " in self._listing.raw_rows(paths)

    def is_stored_as_link(self, path: str) -> bool:
        # The index is at hand, and listing a path of the working tree takes two runs of git.
        return self.has_links([path]) and super().is_stored_as_link(path)

    def is_sparse(self, path: str) -> bool:
        return any(details.startswith("S") for _, details in self._listing.rows([path]))
