"""What a commit holds."""

from __future__ import annotations

from hashman._git.listing import Listing, pathspecs
from hashman._git.process import fields
from hashman._git.repo import Repo
from hashman._sources.base import Entry
from hashman._sources.in_git import InGit, stored_entry
from hashman._util.paths import as_prefix


class Commit(InGit):
    follows_disk = False
    # Whether messages name the commit. If not, they speak as of the reader's own branch.
    is_named_in_messages = True

    def __init__(self, repo: Repo, commit: str, name: str | None = None) -> None:
        super().__init__(repo, Listing(repo, "ls-tree", "-r", "-z", "--full-tree", commit))
        self._commit = commit
        self._name = name or commit[:10]
        self.commit_name = self._name if self.is_named_in_messages else None

    def _list(self, paths: list[str]) -> dict[str, Entry]:
        entries = {}
        for path, details in self._listing.rows(paths):
            mode, _, blob_id = details.split(" ")
            entries[path] = stored_entry(mode, blob_id)
        return entries

    def children(self, folder: str) -> list[str]:
        args = ["ls-tree", "-z", "--name-only", "--full-tree", self._commit]
        return fields(self._repo.run(*args, *pathspecs([as_prefix(folder)])))

    def head(self) -> str:
        return self._commit

    def cli_args(self) -> list[str]:
        return ["--rev", self._name]

    def update_args(self) -> list[str]:
        return ["--staged"]  # once the commit is checked out, the index has its files
