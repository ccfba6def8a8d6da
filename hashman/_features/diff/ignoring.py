"""`--ignore`: leaving out the changes at and below keys of some names."""

from __future__ import annotations

import glob
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from hashman._features.diff.files import FileDiff
from hashman._features.diff.trees.change import Path
from hashman._features.diff.trees.members import KeyLabel


class Ignoring:
    def __init__(self, keys: Sequence[str]) -> None:
        self._patterns = ["*".join(map(glob.escape, key.split("*"))) for key in keys]
        self.changes = 0  # how many it has left out

    def _is_ignored(self, path: Path) -> bool:
        keys = [label for label in path if isinstance(label, KeyLabel)]
        return any(fnmatchcase(key, pattern) for key in keys for pattern in self._patterns)

    def apply(self, files: list[FileDiff]) -> list[FileDiff]:
        """A file of which nothing is left to tell goes too. A new or removed file stays whole."""
        kept = []
        for file in files:
            # A rename or a move counts only if both of its ends do.
            changes = [
                each
                for each in file.changes
                if not (self._is_ignored(each.path) and self._is_ignored(each.old_path))
            ]
            if len(changes) == len(file.changes) or not (file.old and file.new):
                kept.append(file)
                continue
            self.changes += len(file.changes) - len(changes)
            if changes or any(file.comments) or file.status == "renamed":
                kept.append(replace(file, changes=changes, has_ignored_changes=True))
        return kept
