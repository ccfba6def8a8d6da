"""What a job judges: the checked-out commit, and the working tree if the job has changed a covered file."""

from __future__ import annotations

from hashman._git.history import find_commit
from hashman._git.repo import Repo
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_worktree
from hashman._project.snapshot import Snapshot
from hashman._sources.base import FILE, Entry, Source
from hashman._sources.checkout import index_entries
from hashman._sources.commit import Commit
from hashman._sources.worktree import Worktree
from hashman._verdict.drift import differing_keys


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


def checked_out(invocation: Invocation) -> Source:
    """The commit, or else the files of a folder that has none."""
    repo = invocation.repo
    head = find_commit(repo, "HEAD") if repo else None
    return JobCommit(repo, head) if repo and head else open_worktree(invocation)


def changed_by_job(committed: Snapshot) -> Source | None:
    """The working tree, if a covered file in it differs from the commit's."""
    repo = committed.invocation.repo
    if repo is None or repo.bare or not isinstance(committed.source, JobCommit):
        return None
    in_job = Snapshot(committed.invocation, JobFiles(repo), committed.project)
    return in_job.source if differing_keys(committed.scan.files, in_job.scan.files) else None
