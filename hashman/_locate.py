"""Which project a run is about: flags, then settings, then discovery."""

from __future__ import annotations

import os

from hashman import _settings
from hashman._errors import ContentError, HashmanError, NoProjectError
from hashman._paths import ancestors, escapes, join, parent
from hashman._settings import Project
from hashman._sources.base import Source
from hashman._sources.disk import read_file
from hashman._sources.links import resolve
from hashman._sources.stored import Commit, Index
from hashman._where import Where

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _candidates(where: Where, folder: str) -> list[str]:
    if where.bounded:
        folders = [] if escapes(folder) else ancestors(folder)
    else:
        folders = [join(folder, *[".."] * up) for up in range(where.full(folder).count(os.sep) + 1)]
    return [join(each, name) for each in folders for name in _settings.NAMES]


def _read(where: Where, source: Source, path: str, sparse: bool) -> bytes | None:
    if not isinstance(source, Commit):
        data = read_file(where.full(path), _settings.MAX_BYTES)
        if data is not None or not (sparse and isinstance(source, Index) and source.left_out(path)):
            return data
    try:
        real = resolve(source, path) if source.get(path) else None
    except ContentError as error:
        raise HashmanError(f"{where.show(path)} {error}", "Mend or remove the link.") from error
    return source.read(real, _settings.MAX_BYTES) if real and source.get(real) else None


def nearest_settings(
    where: Where, source: Source, folder: str, sparse: bool = False
) -> tuple[dict[str, Any] | None, list[str]]:
    """The nearest settings, and the files looked at, of which the last then holds them."""
    candidates = _candidates(where, folder)
    if isinstance(source, Commit):
        source.load(*candidates)
    for at, path in enumerate(candidates):
        data = _read(where, source, path, sparse)
        if data is not None and (found := _settings.parse(where, path, data)) is not None:
            return found, candidates[: at + 1]
    return None, candidates


def _check_start(where: Where, source: Source) -> None:
    on_disk = not isinstance(source, Commit) and os.path.isdir(where.full(where.start))
    if not on_disk and not source.is_folder(where.start):
        place = f" in commit {source.label}" if isinstance(source, Commit) else ""
        raise NoProjectError(
            f"there is no folder {where.show(where.start)}{place}", "Check the path given to -C."
        )


def locate(where: Where, source: Source, default_hashes: str | None = None) -> Project:
    """The project in a source. `default_hashes` serves where no hashes file is named or found."""
    settings, watched = nearest_settings(where, source, where.start, not os.path.isdir(where.folder))
    if where.configs is None and not (settings is not None and parent(watched[-1]) == where.start):
        _check_start(where, source)
    hashes = where.hashes
    if settings is None:
        from hashman._discover import find_hashes

        try:
            hashes = hashes or find_hashes(where, source)
        except NoProjectError:
            if not (hashes := default_hashes):
                raise
        settings, more = nearest_settings(where, source, parent(hashes), sparse=True)
        watched += more
        if settings and where.hashes and settings.get("hashes") != where.hashes:
            settings = None  # they are another project's
    file = None if settings is None else watched[-1]
    values = dict(settings or {})
    origins = {key: f"{where.show(file)}: {key}" for key in values if file}
    archs = tuple(_settings.check_pattern("archs", pattern, "--archs") for pattern in where.archs)
    for key, value in (("configs", where.configs), ("hashes", where.hashes), ("archs", archs or None)):
        if value is not None:
            values[key], origins[key] = value, f"--{key}"
    for key, example in (("configs", "configs"), ("hashes", _settings.HASHES_NAME)):
        if file and key not in values:
            raise HashmanError(f'{where.show(file)}: the key "{key}" is missing', f'Add: {key} = "{example}"')
    values.setdefault("hashes", hashes)
    if "configs" not in values:
        from hashman._discover import find_configs

        values["configs"] = find_configs(where, source, values["hashes"], archs or Project.archs)
    return Project(**values, settings=file, origins=origins, watched=tuple(dict.fromkeys(watched)))
