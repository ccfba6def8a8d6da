"""What committing the working tree would store."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator

from hashman._errors import HashmanError
from hashman._git.listing import pathspecs
from hashman._git.process import Pending, failure, fields, output_of
from hashman._git.repo import Repo
from hashman._sources.base import FILE, LINK, SUBMODULE, UNMERGED, Entry, Source
from hashman._sources.checkout import LIST_UNTRACKED, Checkout, index_entries, list_index
from hashman._sources.in_git import KINDS_BY_MODE
from hashman._sources.index import Index
from hashman._util.files import read_link
from hashman._util.paths import basename, within_any

_DELETED_MODE = "000000"


def _seen_on_disk(command: Pending) -> list[str]:
    """The output of a command that looks at the disk. git skips what it cannot see, and still exits 0."""
    result = command.result()
    output = output_of(result)
    if result.unseen_file:
        raise failure(result.unseen_file)
    return fields(output)


class TrackedFiles(Checkout):
    """What `git commit -a` would store: every tracked file, as it is on the disk."""

    _scratch: Repo | None = None  # where git stores the changed files for us

    def _list(self, paths: list[str]) -> dict[str, Entry]:
        # git looks at the disk while its listing of the index is parsed.
        options = ["--raw", "-z", "--no-renames", "--ignore-submodules=dirty"]
        comparing = self._repo.begin("diff-files", *options, *pathspecs(paths))
        staged = index_entries(self._listing, paths)
        entries = {path: entry for path, entry in staged.items() if entry.kind != UNMERGED}
        changes = iter(_seen_on_disk(comparing))
        for details in changes:
            path = next(changes)
            _, new_mode, *_ = details.split()
            if new_mode == _DELETED_MODE:
                entries.pop(path, None)
            elif path in staged:
                entries[path] = Entry(kind=KINDS_BY_MODE.get(new_mode, FILE), blob_id=None)
        return entries

    def _keeps(self, tracked_path: str) -> bool:
        return self._is_on_disk(tracked_path) or self.is_sparse(tracked_path)

    def _add_to_scratch(self, paths: list[str], *options: str) -> Repo:
        """Add files to a fresh copy of the index."""
        import shutil

        from hashman._git.scratch import open_scratch, write_index

        if self._scratch is None:
            self._scratch = open_scratch(self._repo)
            self._blobs = self._scratch.blobs
        scratch = self._scratch
        if os.path.exists(self._repo.index):
            shutil.copy2(self._repo.index, scratch.index)  # with its time, or git misses same-second edits
        elif os.path.exists(scratch.index):
            os.remove(scratch.index)
        names = b"".join(os.fsencode(path) + b"\0" for path in paths)
        write_index(scratch, "update-index", "--add", "--replace", *options, "-z", "--stdin", stdin=names)
        return scratch

    def resolve_blob_ids(self, paths: list[str]) -> None:
        """Let git add the changed files to a copy of the index: only git knows how it converts them."""
        changed = [path for path in dict.fromkeys(paths) if self._entries[path].blob_id is None]
        if not changed:
            return
        scratch = self._add_to_scratch(changed, "--info-only")
        added = index_entries(list_index(scratch), [os.path.commonpath(changed).replace(os.sep, "/")])
        for path in changed:
            if path not in added:
                raise HashmanError(f"git cannot store a file named {path}", "Rename it.")
            self._entries[path] = added[path]
        self._prefetched.update(changed)  # they come from the disk, and no remote need have them
        # Storing a blob that exists already touches it in .git, so store only what the disk cannot give.
        if converted := [path for path in changed if not self._disk_has_blob(path)]:
            self._add_to_scratch(converted)

    def read(self, path: str, limit: int) -> bytes:
        absolute = os.path.join(self.root, path)
        if self._entries[path] == Entry(kind=LINK, blob_id=None) and os.path.islink(absolute):
            return read_link(absolute)
        self.resolve_blob_ids([path])
        return super().read(path, limit)

    def fallbacks(self) -> Iterator[Source]:
        return Index(self._repo).fallbacks()

    def cli_args(self) -> list[str]:
        return ["--tracked"]


class Worktree(TrackedFiles):
    """What `git add -A` and a commit would store."""

    sees_untracked = True

    def __init__(self, repo: Repo) -> None:
        super().__init__(repo)
        self._untracked: set[str] = set()  # among the paths that have been listed

    def _list(self, paths: list[str]) -> dict[str, Entry]:
        searching = self._repo.begin(*LIST_UNTRACKED, *pathspecs(paths))
        entries = super()._list(paths)
        for path in _seen_on_disk(searching):
            self._untracked.add(path)
            if path.endswith("/"):
                entries[path.removesuffix("/")] = Entry(kind=SUBMODULE, blob_id=None)
            elif os.path.islink(os.path.join(self.root, path)):
                entries[path] = Entry(kind=LINK, blob_id=None)
            else:
                entries[path] = Entry(kind=FILE, blob_id=None)
        return entries

    def files_named(self, names: Collection[str]) -> list[str]:
        patterns = [f"*{name}" for name in names]  # git has a quick way for this form
        searching = self._repo.begin("--no-literal-pathspecs", *LIST_UNTRACKED, "--", *patterns)
        tracked = super().files_named(names)
        untracked = [path for path in fields(output_of(searching.result())) if basename(path) in names]
        return sorted([*tracked, *untracked])

    def untracked(self, folders: list[str]) -> list[str]:
        if not all(map(self._is_loaded, folders)):
            return super().untracked(folders)
        wanted = set(folders)
        return sorted(path for path in self._untracked if within_any(path, wanted))

    def cli_args(self) -> list[str]:
        return []
