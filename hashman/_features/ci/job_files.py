"""The working tree and the commit of a CI job."""

from __future__ import annotations

from hashman._git.repo import Repo
from hashman._sources.base import FILE, Entry
from hashman._sources.checkout import index_entries
from hashman._sources.commit import Commit
from hashman._sources.worktree import Worktree


class JobFiles(Worktree):
    """The working tree, in which a file that still has the bytes of its blob is unchanged.

    git can call such a file modified in a fresh clone: a CRLF blob under a later `text` attribute is one.
    """

    def resolve_blob_ids(self, paths: list[str]) -> None:
        if modified := [path for path in paths if self._entries[path] == Entry(kind=FILE, blob_id=None)]:
            staged = index_entries(self._listing, modified)
            for path in staged.keys() & modified:
                as_modified = self._entries[path]
                self._entries[path] = staged[path]
                if not self._disk_has_blob(path):
                    self._entries[path] = as_modified
        super().resolve_blob_ids(paths)


class JobCommit(Commit):
    """The commit that a job has checked out. To the author, it is simply their branch."""

    def __init__(self, repo: Repo, commit: str) -> None:
        super().__init__(repo, commit)
        # Messages must not name it: a trial merge is in no clone but the job's.
        self.commit_name = None  # type: ignore[assignment]

    def cli_args(self) -> list[str]:
        return []
