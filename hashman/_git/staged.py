"""What the index changes since HEAD."""

from __future__ import annotations

from functools import cached_property

from hashman._git.process import fields
from hashman._git.repo import Repo
from hashman._util.records import Record

_OPTIONS = ("--cached", "--raw", "-z", "--no-renames", "--ignore-submodules=none", "--ita-invisible-in-index")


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
        outcome = self._pending.outcome()
        if outcome.code:
            return None
        changes = []
        rows = iter(fields(outcome.stdout))
        for details in rows:
            _, new_mode, old_id, _, status = details.split()
            change = StagedChange(path=next(rows), status=status, new_mode=new_mode, old_blob_id=old_id)
            changes.append(change)
        return changes
