"""The sources that a user can choose, by the names that the flags and the Python API give them."""

from __future__ import annotations

from collections.abc import Callable

from hashman._git.history import require_commit
from hashman._project.invocation import Invocation
from hashman._sources.base import Source
from hashman._sources.commit import Commit
from hashman._sources.index import Index
from hashman._util.records import Record

# The imports within the functions keep the other sources off a commit hook's path.


def open_disk(invocation: Invocation) -> Source:
    from hashman._sources.disk import Disk

    return Disk(invocation.root, invocation.bounded)


def open_worktree(invocation: Invocation) -> Source:
    from hashman._sources.worktree import Worktree

    return Worktree(invocation.repo) if invocation.repo else open_disk(invocation)


def open_tracked(invocation: Invocation) -> Source:
    from hashman._sources.worktree import TrackedFiles

    return TrackedFiles(invocation.need_repo("--tracked"))


def open_staged(invocation: Invocation) -> Index:
    return Index(invocation.need_repo("--staged"))


def open_commit(invocation: Invocation, rev: str) -> Source:
    repo = invocation.need_repo("--rev")
    return Commit(repo, require_commit(repo, rev), rev)


class SourceChoice(Record):
    open: Callable[[Invocation], Source]
    uses_git: bool = True


DEFAULT_SOURCE = "worktree"
SOURCES = {
    DEFAULT_SOURCE: SourceChoice(open=open_worktree),
    "tracked": SourceChoice(open=open_tracked),
    "staged": SourceChoice(open=open_staged),
    "no-git": SourceChoice(open=open_disk, uses_git=False),
}
