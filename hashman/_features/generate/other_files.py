"""Which files a generator changes besides the project's own."""

from __future__ import annotations

import os
import stat

from hashman._git.history import uncommitted_paths
from hashman._git.repo import Repo
from hashman._util.digests import hasher
from hashman._util.files import read_file

_LARGEST_READ = 32 << 20  # a larger file goes by its size and time

# For each file that differs from HEAD or the index and is not ignored, what tells its versions apart.
Uncommitted = dict[str, object]


def _fingerprint(path: str) -> object:
    if not os.path.lexists(path):
        return None
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        return os.readlink(path)
    if not stat.S_ISREG(status.st_mode):
        return status.st_mode
    if status.st_size > _LARGEST_READ or not os.access(path, os.R_OK):
        return status.st_mode, status.st_size, status.st_mtime_ns
    return status.st_mode, hasher("sha256", read_file(path, _LARGEST_READ) or b"").digest()


def uncommitted_files(repo: Repo | None) -> Uncommitted:
    if repo is None:
        return {}
    return {path: _fingerprint(os.path.join(repo.top, path)) for path in uncommitted_paths(repo)}


def changed_files(before: Uncommitted, after: Uncommitted) -> set[str]:
    return {path for path, _ in before.items() ^ after.items()}
