"""What a job judges: the checked-out commit, unless the job has changed a covered file."""

from __future__ import annotations

from hashman._errors import HashmanError
from hashman._git.history import find_commit
from hashman._git.repo import Repo
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_worktree
from hashman._project.snapshot import Snapshot, take_snapshot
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


def _has_changed_files(invocation: Invocation, commit: Source, on_disk: Source) -> bool:
    try:
        committed = take_snapshot(invocation, commit)
    except HashmanError:  # the job may have made the project itself
        return True
    in_job = Snapshot(invocation, on_disk, committed.project)
    return bool(differing_keys(committed.scan.files, in_job.scan.files))


def source_to_judge(invocation: Invocation) -> Source:
    repo = invocation.repo
    head = find_commit(repo, "HEAD") if repo else None
    if repo is None or head is None:
        return open_worktree(invocation)
    commit = JobCommit(repo, head)
    if repo.bare:
        return commit
    on_disk = JobFiles(repo)
    return on_disk if _has_changed_files(invocation, commit, on_disk) else commit
