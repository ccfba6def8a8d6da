"""Following symbolic links inside a source, so that every source gives the same answer."""

from __future__ import annotations

import os

from hashman._errors import ContentError
from hashman._sources.base import FILE, LINK, SUBMODULE, Source
from hashman._util.paths import ancestors, escapes, is_anchored, is_top, join, parent, within

_MAX_HOPS = 40  # as Linux
_MAX_TARGET_BYTES = 4096


def _follow(source: Source, link: str, hops: list[str]) -> str:
    """Where one link leads. `hops` collects the links that have been followed."""
    hops.append(link)
    if len(hops) > _MAX_HOPS:
        raise ContentError("is a symbolic link that loops")
    target = os.fsdecode(source.read(link, _MAX_TARGET_BYTES))
    if is_anchored(target):
        raise ContentError(f"is a symbolic link to an absolute path, {target}")
    dangles = ContentError(f"is a symbolic link to {target}, which is missing or not in git")
    real = parent(link)
    for part in target.split("/"):
        if part == ".." and not within(link, real):
            real = _resolve(source, real, hops)  # ".." of a link is the folder above its target
            if not source.is_folder(real):
                raise dangles
        real = join(real, part)
        if source.bounded and escapes(real):
            raise ContentError(f"is a symbolic link that leaves the repository, to {target}")
    if not is_top(parent(real)):
        source.load(parent(real))  # one listing then serves all links into that folder
    real = _resolve(source, real, hops)
    if not source.exists(real):
        raise dangles
    return real


def _resolve(source: Source, path: str, hops: list[str]) -> str:
    # Nothing is listed beyond a link, so only the deepest part that exists can be one.
    deepest = next(part for part in ancestors(path) if source.exists(part))
    if is_top(deepest) or source.kind(deepest) != LINK:
        return path
    rest = path[len(deepest) + 1 :]
    return _resolve(source, join(_follow(source, deepest, hops), rest), hops)


def resolve(source: Source, path: str) -> str:
    """The path with every link in it followed. It need not exist, but a link's target must."""
    return _resolve(source, path, [])


def links_on_the_way(source: Source, path: str) -> list[str]:
    """The links that `resolve` follows."""
    hops: list[str] = []
    _resolve(source, path, hops)
    return hops


def submodule_around(source: Source, path: str) -> str | None:
    """The submodule that a path is, or lies in."""
    deepest = next(part for part in ancestors(path) if source.exists(part))
    return deepest if not is_top(deepest) and source.kind(deepest) == SUBMODULE else None


def file_behind(source: Source, path: str) -> str | None:
    """The file that a path leads to, if any. Raises ContentError for a bad link on the way."""
    if source.bounded and escapes(path):
        return None
    real = resolve(source, path)
    return real if source.kind(real) == FILE else None


def blob_behind(source: Source, path: str) -> str | None:
    """The blob id of the file that a path leads to, if any."""
    real = file_behind(source, path)
    if real is None:
        return None
    source.resolve_blob_ids([real])
    return source.blob_id(real)


def read_behind(source: Source, path: str, limit: int) -> bytes | None:
    """The bytes of the file that a path leads to, if any."""
    real = file_behind(source, path)
    return None if real is None else source.read(real, limit)


def is_checked_out_as_file(source: Source, path: str) -> bool:
    """Whether a link is on the disk as a plain file that names its target, as with core.symlinks=false."""
    on_disk = os.path.join(source.root, path)
    return os.path.isfile(on_disk) and not os.path.islink(on_disk) and source.is_stored_as_link(path)
