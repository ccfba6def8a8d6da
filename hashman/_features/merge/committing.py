"""Committing given trees on the checked-out branch: all of them or none, around any uncommitted work.

`git commit` makes each commit, so that the user's hooks, signing and identity apply.
"""

from __future__ import annotations

import os
import shutil
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from hashman._errors import HashmanError
from hashman._git.history import changed_paths, require_commit
from hashman._git.process import as_one_line, fields, run_to_end
from hashman._git.repo import Repo
from hashman._util.paths import ancestors, within_any

_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase or `git am`",
}


def unfinished_operation(repo: Repo) -> str | None:
    for marker, operation in _OPERATIONS.items():
        if os.path.exists(os.path.join(repo.git_dir, marker)):
            return operation
    return "merge" if repo.run("ls-files", "--unmerged") else None


def uncommitted_in_the_way(repo: Repo, trees: Sequence[str]) -> list[str]:
    """The uncommitted files, even ignored ones, that going from HEAD through these trees would overwrite."""
    paths = {path for tree in trees for path in changed_paths(repo, "HEAD", tree)}
    differences = ["diff", "--name-only", "--no-renames", "--no-ext-diff", "--no-relative", "-z"]
    changed = {*fields(repo.run(*differences, "--cached")), *fields(repo.run(*differences))}
    tracked = set(fields(repo.run("ls-files", "-z")))
    # A file is also in the way of a folder of its name, and the reverse.
    places = {place for path in paths for place in ancestors(path)}
    in_the_way = {path for path in changed if path in places or within_any(path, paths)}
    for path in paths - tracked:
        for place in ancestors(path):
            on_disk = Path(repo.top, place)
            is_file = on_disk.is_symlink() or on_disk.is_file()
            if is_file and place not in tracked:
                in_the_way.add(place)
        if Path(repo.top, path).is_dir():
            in_the_way.update(fields(repo.run("ls-files", "--others", "-z", "--", path)))
    return sorted(in_the_way)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


class Transaction:
    """Use it in a `with` block. If that raises, the branch, the index and the files are put back."""

    def __init__(self, repo: Repo, options: Sequence[str]) -> None:
        self._repo = repo
        self._options = options
        self._original = require_commit(repo, "HEAD")
        self._checked_out = self._original  # the commit or tree that the index and the files follow
        self._commit_index = os.path.join(repo.git_dir, "hashman-index")
        self._merge_head = os.path.join(repo.git_dir, "MERGE_HEAD")

    def __enter__(self) -> Transaction:
        self._repo.attempt("update-index", "-q", "--refresh")
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with _uninterrupted():
            for leftover in (self._commit_index, self._merge_head):
                with suppress(FileNotFoundError):
                    os.remove(leftover)
            if error_type:
                self._roll_back()

    def _roll_back(self) -> None:
        if require_commit(self._repo, "HEAD") != self._original:
            self._repo.run("update-ref", "-m", "hashman fix: undone", "HEAD", self._original)
        if self._checked_out != self._original:
            # With two trees, only the files that differ between them are touched.
            self._repo.run("read-tree", "--reset", "-u", self._checked_out, self._original)

    def _check_out(self, tree: str) -> None:
        with _uninterrupted():
            self._repo.run("read-tree", "-m", "-u", self._checked_out, tree)
            self._checked_out = tree

    def _run_git_commit(self, tree: str, message: str) -> None:
        # An index of its own keeps what the user has staged out of the commit.
        shutil.copy2(self._repo.index, self._commit_index)
        self._repo.with_env({"GIT_INDEX_FILE": self._commit_index}).run("read-tree", "-i", "--reset", tree)
        env = {**os.environ, "GIT_INDEX_FILE": self._commit_index}  # hooks must not get hashman's variables
        args = ["commit", "--quiet", "--cleanup=whitespace", "--file=-", *self._options]
        result = run_to_end(args, self._repo.top, env, message.encode())
        if result.code:
            said = as_one_line(result.stderr + result.stdout) or "a hook refused"
            raise HashmanError(
                f"git commit failed: {said}", "Nothing was changed. Mend that, then run this again."
            )

    def commit(self, tree: str, message: str, merged: str | None) -> None:
        """`merged` is the second parent, if any."""
        self._check_out(tree)
        if merged:
            Path(self._merge_head).write_bytes(f"{merged}\n".encode())
        self._run_git_commit(tree, message)
        if changed_paths(self._repo, tree, "HEAD"):
            raise HashmanError(
                "a hook changed the files of the commit",
                "Nothing was committed. Commit that hook's changes first.",
            )
