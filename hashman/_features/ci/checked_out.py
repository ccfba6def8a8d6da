"""What a job judges: the checked-out commit, unless the job has changed a covered file."""

from __future__ import annotations

from hashman._errors import HashmanError
from hashman._features.ci.job_files import JobCommit, JobFiles
from hashman._git.history import find_commit
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_worktree
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.base import Source
from hashman._verdict.drift import differing_keys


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
