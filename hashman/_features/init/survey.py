"""What the user must know of a new project's files, besides their architectures."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass

from hashman._errors import ContentError
from hashman._features.init.roots import yaml_below
from hashman._git import lfs
from hashman._project.snapshot import Snapshot
from hashman._util.paths import join
from hashman._util.progress import track
from hashman._yaml import validate

_HEADER_BYTES = 2000
_GENERATED = re.compile(
    rb"(?im)^\W*#.*(auto-?generated|@generated|generated (by|from|with|file)|do not edit)"
)


@dataclass(frozen=True)
class Unparsed:
    path: str
    reason: str  # worded to follow the file's name


def _may_be_template(data: bytes) -> bool:
    """A file that is too large, or in conflict, is no reason to stop validating the others."""
    try:
        validate.refuse_conflict_markers(data)
    except ContentError:
        return False
    return len(data) <= validate.MAX_BYTES


def first_unparsed(snapshot: Snapshot) -> Unparsed | None:
    files = list(snapshot.files.values())
    snapshot.source.prefetch(file.real_path for file in files)
    for file in track(files, "Validating"):
        try:
            data = snapshot.content(file.real_path, validate.MAX_BYTES)
        except lfs.NotAtHandError:
            continue
        try:
            validate.inspect(file.path, data)
        except ContentError as error:
            if _may_be_template(data):
                return Unparsed(file.path, str(error))
    return None


def say_they_are_generated(snapshot: Snapshot) -> list[str]:
    """The configs with such a comment near their top."""
    paths = []
    for file in snapshot.files.values():
        with suppress(lfs.NotAtHandError):
            if _GENERATED.search(snapshot.content(file.real_path, _HEADER_BYTES)[:_HEADER_BYTES]):
                paths.append(file.path)
    return sorted(paths)


@dataclass(frozen=True)
class Uncovered:
    inside: list[str]  # files of any type in the covered folders
    elsewhere: list[str]  # YAML files


def uncovered_files(snapshot: Snapshot, named_folders: list[str]) -> Uncovered:
    source, project, start = snapshot.source, snapshot.project, snapshot.invocation.start
    own = {path for file in snapshot.files.values() for path in (file.path, file.real_path)}
    own |= {project.hashes, project.settings_file or ""}
    inside = {path for folder in (*snapshot.layout.folders, *named_folders) for path in source.below(folder)}
    all_yaml = {join(start, name) for name in yaml_below(source, start)}
    return Uncovered(inside=sorted(inside - own), elsewhere=sorted(all_yaml - inside - own))
