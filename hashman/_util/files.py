"""Reading files from the disk."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Mapping

from hashman._errors import HashmanError
from hashman._util.paths import as_prefix, with_slashes

CHUNK = 1 << 20  # how many bytes are read at a time


def read_link(path: str) -> bytes:
    """The target of a symbolic link, as git would store it."""
    return os.fsencode(with_slashes(os.readlink(path)))


def nearest_folder(path: str) -> str:
    """The path if it is a folder, or else the nearest folder above it."""
    while not os.path.isdir(path):
        above = os.path.dirname(path)
        if above == path:
            raise HashmanError(f"there is no drive or share {path}", "Check the path, and connect the drive.")
        path = above
    return path


def read_file(path: str, limit: int) -> bytes | None:
    """Up to `limit` + 1 bytes of a file, through any link; None if there is no such file."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return None
        with open(path, "rb") as file:
            return file.read(limit + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None


def paths_in_folder(root: str, folder: str) -> list[str]:
    """What lies directly in a folder, by paths from the root. Nothing, if there is no such folder."""
    try:
        return [as_prefix(folder) + name for name in os.listdir(os.path.join(root, folder))]
    except (FileNotFoundError, NotADirectoryError):
        return []


def find_program(name: str, env: Mapping[str, str]) -> str:
    """Where a program is on the PATH. Windows would try the current folder first, and run a branch's own."""
    file_name = f"{name}.exe" if sys.platform == "win32" else name
    for folder in os.get_exec_path(env):
        path = os.path.join(folder.strip('"'), file_name)
        if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    raise FileNotFoundError(errno.ENOENT, "it is not on the PATH", name)
