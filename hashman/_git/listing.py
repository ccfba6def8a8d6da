"""What `ls-tree` and `ls-files` print: sorted rows of details, a tab, the path and a NUL."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from hashman._git.process import Pending, fields, output_of
from hashman._git.repo import Repo
from hashman._util.paths import as_prefix, within


def pathspecs(paths: Sequence[str]) -> list[str]:
    """The arguments that limit a command to these paths."""
    return [] if "" in paths else ["--", *paths]


def _path_at(rows: bytes, offset: int) -> bytes:
    """The path in the row that holds this offset."""
    row = rows[rows.rfind(b"\0", 0, offset) + 1 : rows.find(b"\0", offset)]
    _, _, path = row.partition(b"\t")
    return path


def _slice(rows: bytes, path: bytes) -> bytes:
    """The rows at or below a path. Parsing 100,000 rows to find them would take 50 ms more."""
    if not path:
        return rows

    def start_of(name: bytes) -> int:
        return bisect_left(range(len(rows)), name, key=lambda offset: _path_at(rows, offset))

    # "0" is the character after "/", and no name that starts with the path sorts before "\1".
    return rows[start_of(path) : start_of(path + b"\1")] + rows[start_of(path + b"/") : start_of(path + b"0")]


class Listing:
    """It keeps the rows of its last run of git, unparsed, and serves from those what it can."""

    def __init__(self, repo: Repo, *command: str) -> None:
        self._repo = repo
        self._command = command
        self._listed: Sequence[str] = ()
        self._rows = b""
        self._pending: Pending | None = None

    def begin(self, paths: Sequence[str]) -> None:
        """Start git on these paths, unless its last run covers them. The rows are read when asked for."""
        if all(any(within(path, listed) for listed in self._listed) for path in paths):
            return
        if self._pending:
            self._pending.abandon()
        self._pending = self._repo.begin(*self._command, *pathspecs(paths))
        self._listed = paths

    def raw_rows(self, paths: Sequence[str]) -> bytes:
        """The rows at or below these paths, as git printed them."""
        self.begin(paths)
        if self._pending:
            pending, listed = self._pending, self._listed
            self._pending, self._listed = None, ()  # so that a failure leaves nothing behind
            self._rows, self._listed = output_of(pending.result()), listed
        return b"".join(_slice(self._rows, os.fsencode(path)) for path in paths)

    def rows(self, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        """The path and the details of each file at or below these paths."""
        for row in fields(self.raw_rows(paths)):
            details, _, path = row.partition("\t")
            yield path, details

    def children(self, folder: str) -> list[str]:
        """The paths directly in a folder. The rows of all others stay unparsed."""
        row_end = rb"\t(" + re.escape(os.fsencode(as_prefix(folder))) + rb"[^/\0]*)\0"
        return list(dict.fromkeys(map(os.fsdecode, re.findall(row_end, self.raw_rows([folder])))))

    def _rows_holding(self, fragment: str) -> list[str]:
        """Every row of the whole listing that holds this text."""
        rows, needle = self.raw_rows([""]), os.fsencode(fragment)
        found = []
        row_end = 0
        while 0 <= (offset := rows.find(needle, row_end)) < len(rows):
            row_end = rows.find(b"\0", offset) + 1
            found.append(rows[rows.rfind(b"\0", 0, offset) + 1 : row_end])
        return fields(b"".join(found))

    def search(self, fragment: str) -> list[str]:
        """Every path that holds this text."""
        paths = dict.fromkeys(row[row.index("\t") + 1 :] for row in self._rows_holding(fragment))
        return [path for path in paths if fragment in path]
