"""The commit that git is making while it runs a hook: its kind, its parents and its changes."""

from __future__ import annotations

import os
import re
from functools import cached_property

from hashman._git.process import fields
from hashman._git.repo import Repo
from hashman._util.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    # `git commit`, `git commit -a` (or -i, or -p), and `git commit PATH`.
    CommitKind = Literal["plain", "all", "paths"]


_OPTIONS = ("--cached", "--raw", "-z", "--no-renames", "--ignore-submodules=none", "--ita-invisible-in-index")


def commit_kind(repo: Repo) -> CommitKind | None:
    """The kind of commit that is being made, if any. The name of its index tells."""
    if "GIT_INDEX_FILE" not in repo.env:
        return None
    name = os.path.basename(repo.index)
    if name.startswith("next-index-"):
        return "paths"
    return "all" if name == "index.lock" else "plain"


def merged_parents(repo: Repo) -> list[str]:
    """The other parents of a merge commit that is being made."""
    # A merge without conflicts runs its hook before it writes MERGE_HEAD.
    # On Windows, Python gives the names of variables in upper case.
    variables = [name for name in os.environ if re.fullmatch("GITHEAD_[0-9a-fA-F]{40,64}", name)]
    parents = [name.removeprefix("GITHEAD_").lower() for name in variables]
    path = os.path.join(repo.git_dir, "MERGE_HEAD")
    if os.path.exists(path):
        with open(path) as file:
            parents += file.read().split()
    return list(dict.fromkeys(parents))


class StagedChange(Record):
    path: str
    status: str  # git's letter, such as M for modified, D for deleted and U for unmerged
    new_mode: str
    old_blob_id: str

    @property
    def is_edit(self) -> bool:
        """Whether an ordinary file was at this path, and still is."""
        return self.status == "M" and self.new_mode.startswith("100")


class StagedChanges:
    """git starts on them at once, and is waited for when they are first needed."""

    def __init__(self, repo: Repo) -> None:
        self._pending = repo.begin("diff-index", "-r", *_OPTIONS, "HEAD", "--")

    @cached_property
    def all(self) -> list[StagedChange] | None:
        """None if git cannot tell, as before the first commit."""
        result = self._pending.result()
        if result.code:
            return None
        changes = []
        rows = iter(fields(result.stdout))
        for details in rows:
            _, new_mode, old_id, _, status = details.split()
            change = StagedChange(path=next(rows), status=status, new_mode=new_mode, old_blob_id=old_id)
            changes.append(change)
        return changes
