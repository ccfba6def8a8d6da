"""The copies of a hashes file to fall back on, when the first is missing or broken."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from hashman._errors import ContentError
from hashman._model import CONFIG, Key
from hashman._project import hashes_file
from hashman._project.hashes_file import HashesFile
from hashman._project.invocation import Invocation
from hashman._project.layout import Layout
from hashman._sources.base import Source
from hashman._sources.links import read_behind
from hashman._util.files import read_file
from hashman._util.records import Record


class RecordedConfigs(Record):
    keys: set[Key]
    trouble: str | None  # why there are none, worded to follow the file's name


def copy_on_disk(invocation: Invocation, path: str) -> bytes | None:
    return read_file(invocation.absolute(path), hashes_file.MAX_BYTES)


def _copies_in(sources: Iterable[Source], path: str) -> Iterator[bytes]:
    for source in sources:
        with suppress(ContentError):  # a bad link
            if (data := read_behind(source, path, hashes_file.MAX_BYTES)) is not None:
                yield data


def readable_copies_in_git(source: Source, path: str, layout: Layout) -> Iterator[HashesFile]:
    """The staged copy, then HEAD's."""
    for data in _copies_in(source.fallbacks(), path):
        with suppress(ContentError):
            copy = hashes_file.parse(data)
            layout.check_names(copy)
            yield copy


def _all_copies(invocation: Invocation, source: Source, path: str) -> Iterator[bytes]:
    """The source's own copy, then the disk's, then git's."""
    if source.awaits_staging or not source.follows_disk:
        yield from _copies_in([source], path)
    if source.follows_disk and (data := copy_on_disk(invocation, path)) is not None:
        yield data
    yield from _copies_in(source.fallbacks(), path)


def recorded_configs(invocation: Invocation, source: Source, path: str) -> RecordedConfigs:
    """The configs that are named by the first copy that names any."""
    troubles = []
    for data in _all_copies(invocation, source, path):
        try:
            sides = hashes_file.parse_sides(data)
            sides.ours.require_names_inside()
        except ContentError as error:
            troubles.append(str(error))
            continue
        keys = {*sides.ours.entries, *(sides.theirs.entries if sides.theirs else ())}
        if configs := {key for key in keys if key.role == CONFIG}:
            return RecordedConfigs(keys=configs, trouble=None)
        troubles.append("records no config")
    return RecordedConfigs(keys=set(), trouble=troubles[0] if troubles else "is missing")
