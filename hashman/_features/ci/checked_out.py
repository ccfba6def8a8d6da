"""What a job judges: the checked-out commit, and the working tree if the job has changed a covered file."""

from __future__ import annotations

from hashman._git.history import find_commit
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

    is_named_in_messages = False  # a trial merge is in no clone but the job's

    def cli_args(self) -> list[str]:
        return []


def checked_out(invocation: Invocation) -> Source:
    """The commit, or else the files of a folder that has none."""
    repo = invocation.repo
    head = find_commit(repo, "HEAD") if repo else None
    return JobCommit(repo, head) if repo and head else open_worktree(invocation)


def changed_by_job(committed: list[Snapshot]) -> Source | None:
    """The working tree, if a covered file in it differs from the commit's."""
    repo = committed[0].invocation.repo if committed else None
    if repo is None or repo.bare or not isinstance(committed[0].source, JobCommit):
        return None
    job_files = JobFiles(repo)
    for snapshot in committed:
        in_job = snapshot.in_source(job_files)
        if differing_keys(snapshot.scan.files, in_job.scan.files):
            return job_files
    return None
