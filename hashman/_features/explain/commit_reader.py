"""Stepping from commit to commit, through `git diff-tree` processes that keep running."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from hashman._git import history
from hashman._git.listing import pathspecs
from hashman._git.process import Running, failure, fields, start
from hashman._git.repo import Repo
from hashman._util.paths import ancestors

_PARENTS = ("--parents", "--always", "--no-patch")
_CHANGES = ("-r", "--raw", "--no-commit-id", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
_END = b"/\n"  # diff-tree echoes a line that names no object, and no path starts like this one
_FILE_MODE = "100"  # how a plain file's mode starts
_MOST_IDLE_STEPS = 30  # this many steps cost about as much as one new git that walks the rest


class PathChange(NamedTuple):
    path: str
    is_edit: bool  # whether both commits have a plain file there
    old_blob_id: str


class _DiffTree:
    """A `git diff-tree --stdin` process, started by the first call of `ask`."""

    def __init__(self, repo: Repo, *args: str) -> None:
        self._repo = repo
        self._args = ("diff-tree", "--stdin", "-z", *args)
        self._git: Running | None = None

    def ask(self, line: str) -> list[str]:
        self._git = self._git or start(self._args, self._repo.top, self._repo.env)
        process = self._git.process
        assert process.stdin and process.stdout
        with suppress(OSError):  # a git that has died shows in the reply
            os.write(process.stdin.fileno(), f"{line}\n".encode() + _END)
        reply = bytearray()
        while reply != _END and not reply.endswith(b"\0" + _END):
            chunk = os.read(process.stdout.fileno(), 1 << 16)
            if not chunk:
                process.wait()
                raise failure(self._git.stderr.last_lines())
            reply += chunk
        return fields(bytes(reply))

    def close(self) -> None:
        if self._git:
            self._git.process.communicate()
            self._git = None


class CommitReader:
    """Reads commits' parents, and their changes at or below the paths last given to `watch`."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        # Two processes, because one that has compared two commits takes them for parent and child.
        self._parents = _DiffTree(repo, *_PARENTS)
        self._changes = _DiffTree(repo, *_CHANGES)
        self._watched: Sequence[str] = [""]
        # A walk asks most questions twice in a row.
        self._last_parents: dict[str, list[str]] = {}
        self._last_changes: dict[tuple[str, str], list[PathChange]] = {}

    def watch(self, paths: Sequence[str]) -> None:
        if paths != self._watched:
            self._changes.close()
            self._changes = _DiffTree(self._repo, *_CHANGES, *pathspecs(paths))
            self._watched = paths
            self._last_changes = {}

    def parents(self, commit: str) -> list[str]:
        if commit not in self._last_parents:
            (header,) = self._parents.ask(commit)
            _, *parents = header.split()
            self._last_parents = {commit: parents}
        return self._last_parents[commit]

    def changes(self, old: str, new: str) -> list[PathChange]:
        if (old, new) not in self._last_changes:
            reply = self._changes.ask(f"{new} {old}")
            changes = []
            for details, path in zip(reply[::2], reply[1::2], strict=True):
                old_mode, new_mode, old_blob_id, _, _ = details.removeprefix(":").split()
                is_edit = old_mode.startswith(_FILE_MODE) and new_mode.startswith(_FILE_MODE)
                changes.append(PathChange(path, is_edit, old_blob_id))
            self._last_changes = {(old, new): changes}
        return self._last_changes[old, new]

    def _differ(self, old: str, new: str, paths: frozenset[str]) -> bool:
        return any(not paths.isdisjoint(ancestors(change.path)) for change in self.changes(old, new))

    def last_change(self, tip: str, paths: frozenset[str]) -> str:
        """The newest commit from `tip` back that changes one of these watched paths.

        The answer is that of `history.last_change`, but a near commit is found without a new process.
        """
        commit = tip
        for _ in range(_MOST_IDLE_STEPS):
            alike = next(
                (each for each in self.parents(commit) if not self._differ(each, commit, paths)), None
            )
            if alike is None:
                return commit
            commit = alike
        return history.last_change(self._repo, commit, sorted(paths))

    def close(self) -> None:
        self._parents.close()
        self._changes.close()
