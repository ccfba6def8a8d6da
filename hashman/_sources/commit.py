"""What a commit holds."""

from __future__ import annotations

from hashman._git.listing import Listing, pathspecs
from hashman._git.process import fields
from hashman._git.repo import Repo
from hashman._sources.base import FILE, Entry
from hashman._sources.in_git import KINDS_BY_MODE, InGit
from hashman._util.paths import as_prefix


class Commit(InGit):
    follows_disk = False
    commit_name: str

    def __init__(self, repo: Repo, commit: str, name: str | None = None) -> None:
        super().__init__(repo, Listing(repo, "ls-tree", "-r", "-z", "--full-tree", commit))
        self._commit = commit
        self.commit_name = name or commit[:10]

    def _list(self, paths: list[str]) -> dict[str, Entry]:
        entries = {}
        for path, details in self._listing.rows(paths):
            mode, _, blob_id = details.split(" ")
            entries[path] = Entry(kind=KINDS_BY_MODE.get(mode, FILE), blob_id=blob_id)
        return entries

    def children(self, folder: str) -> list[str]:
        args = ["ls-tree", "-z", "--name-only", "--full-tree", self._commit]
        return fields(self._repo.run(*args, *pathspecs([as_prefix(folder)])))

    def head(self) -> str:
        return self._commit

    def cli_args(self) -> list[str]:
        return ["--rev", self.commit_name]

    def update_args(self) -> list[str]:
        return ["--staged"]  # once the commit is checked out, the index has its files
