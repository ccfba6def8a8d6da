"""Paths within a project's root: slash-separated and normalised, with "" for the root itself."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable

YAML_ENDINGS = (".yaml", ".yml")


def join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def parent(path: str) -> str:
    folder, _, _ = path.rpartition("/")
    return folder


def basename(path: str) -> str:
    _, _, name = path.rpartition("/")
    return name


def is_named_as_yaml(path: str) -> bool:
    return path.lower().endswith(YAML_ENDINGS)


def as_prefix(folder: str) -> str:
    """What the path of everything in a folder starts with."""
    return folder + "/" if folder else ""


def path_from(folder: str, path: str) -> str:
    """The way from a folder to a path."""
    if within(path, folder) and not escapes(path.removeprefix(as_prefix(folder))):
        return path.removeprefix(as_prefix(folder))
    # Either may start with "..", which `relpath` drops at "/". So both go below a made-up root.
    steps_up = max(folder.split("/").count(".."), path.split("/").count(".."))
    root = posixpath.join("/", *["_"] * steps_up)
    return posixpath.relpath(posixpath.join(root, path), posixpath.join(root, folder))


def common_folder(paths: Iterable[str]) -> str:
    """The deepest folder that holds all these files."""
    return posixpath.commonpath([parent(path) for path in paths])


def is_top(path: str) -> bool:
    """Whether this is the root or, outside a repository, one of the folders above it."""
    return basename(path) in ("", "..")


def ancestors(path: str) -> list[str]:
    """The path, then each folder above it, up to the top."""
    found = [path]
    while not is_top(found[-1]):
        found.append(parent(found[-1]))
    return found


def within(path: str, folder: str) -> bool:
    """Whether a path is this folder, or lies below it."""
    return not folder or path == folder or path.startswith(folder + "/")


def within_any(path: str, folders: set[str]) -> bool:
    """Whether a path is one of these folders, or lies below one. Their number does not slow it."""
    return not folders.isdisjoint(ancestors(path))


def outermost(paths: set[str]) -> list[str]:
    """Those of these paths that lie below no other."""
    return sorted(path for path in paths if is_top(path) or not within_any(parent(path), paths))


def escapes(path: str) -> bool:
    """Whether a path leads out of the root."""
    return within(path, "..") or has_drive(path)


def has_drive(path: str) -> bool:
    """Whether a path starts with a drive or a network share. Only on Windows can it."""
    drive, _ = os.path.splitdrive(path)
    return bool(drive)


def is_anchored(path: str) -> bool:
    """Whether a path ignores the folder that it is joined to. On Windows, `isabs` misses "/a" and "C:a"."""
    return path.startswith(("/", os.sep)) or has_drive(path)


def with_slashes(path: str) -> str:
    """A path of the operating system, with the separator that git and every shell take."""
    return path.replace(os.sep, "/")


def relative(path: str, to: str) -> str:
    """A path of the operating system, as one that starts at the folder `to`.

    No such path leads to another drive. There the result is absolute, and `escapes`.
    """
    try:
        return join(with_slashes(os.path.relpath(path, to)))
    except ValueError:
        return with_slashes(os.path.abspath(path))


def native(name: str) -> str:
    """A name from a UTF-8 document, as Python spells that file's name in this locale."""
    return os.fsdecode(name.encode("utf-8", "surrogateescape"))


def portable(name: str) -> str:
    """The reverse of `native`, so that what is written down is the same in every locale."""
    try:
        return os.fsencode(name).decode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # a message that quotes a document, in a locale that is not UTF-8
        return name
