"""The disk as it is, without git."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Collection
from functools import partial

from hashman._sources.base import FILE, LINK, Entry, Source
from hashman._util.cores import hash_files
from hashman._util.digests import hasher
from hashman._util.files import CHUNK, paths_in_folder, read_link
from hashman._util.paths import ancestors, as_prefix, basename, escapes, parent


def _raise(error: OSError) -> None:
    raise error


def _digest_of_file(algorithm: str, path: str) -> str:
    state = hasher(algorithm)
    with open(path, "rb") as file:
        while chunk := file.read(CHUNK):
            state.update(chunk)
    return state.hexdigest()


class Disk(Source):
    sees_untracked = True

    def __init__(self, root: str, bounded: bool) -> None:
        super().__init__(root)
        self.bounded = bounded
        self.search_errors: list[OSError] = []

    def _walk(self, top: str, on_error: Callable[[OSError], None]) -> dict[str, Entry]:
        found = {}
        folders = [top]
        while folders:
            folder = folders.pop()
            try:
                children = list(os.scandir(os.path.join(self.root, folder)))
            except OSError as error:
                on_error(error)
                continue
            for child in children:
                path = as_prefix(folder) + child.name
                if child.is_symlink():
                    found[path] = Entry(kind=LINK, blob_id=None)
                elif child.is_file():
                    found[path] = Entry(kind=FILE, blob_id=None)
                elif child.is_dir() and child.name != ".git":
                    folders.append(path)
        return found

    def _list(self, paths: list[str]) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for path in paths:
            above = os.path.normpath(os.path.join(self.root, parent(path)))
            if os.path.realpath(above) != above:
                continue  # beyond a link, where git lists nothing either
            try:
                mode = os.lstat(os.path.join(self.root, path)).st_mode
            except (FileNotFoundError, NotADirectoryError):
                continue
            if stat.S_ISDIR(mode):
                found |= self._walk(path, _raise)
            elif stat.S_ISLNK(mode):
                found[path] = Entry(kind=LINK, blob_id=None)
            elif stat.S_ISREG(mode):
                found[path] = Entry(kind=FILE, blob_id=None)
        return found

    def below(self, folder: str) -> dict[str, Entry]:
        # Outside a repository, paths that start with ".." can have been listed too.
        prefix = as_prefix(folder)
        listed = super().below(folder)
        return {path: entry for path, entry in listed.items() if not escapes(path.removeprefix(prefix))}

    def children(self, folder: str) -> list[str]:
        return paths_in_folder(self.root, folder)

    def search(self, fragment: str) -> list[str]:
        return [path for path in self._walk("", self.search_errors.append) if fragment in path]

    def files_named(self, names: Collection[str]) -> list[str]:
        def is_in_submodule(path: str) -> bool:
            folders = filter(None, ancestors(parent(path)))
            return any(os.path.lexists(os.path.join(self.root, each, ".git")) for each in folders)

        return sorted(
            path for path in self.search("") if basename(path) in names and not is_in_submodule(path)
        )

    def read(self, path: str, limit: int) -> bytes:
        absolute = os.path.join(self.root, path)
        if os.path.islink(absolute):
            return read_link(absolute)
        with open(absolute, "rb") as file:
            return file.read(limit + 1)

    def digests(self, paths: list[str], algorithm: str) -> list[str]:
        absolute_paths = [os.path.join(self.root, path) for path in paths]
        return hash_files(partial(_digest_of_file, algorithm), absolute_paths)

    def cli_args(self) -> list[str]:
        return ["--no-git"] if self.bounded else []  # outside a repository it is the default
