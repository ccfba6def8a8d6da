"""Finding the files that `init` reports on: those that do not parse, are generated, or are left out."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from hashman._errors import ContentError
from hashman._features.init.roots import yaml_below
from hashman._git import lfs
from hashman._project.snapshot import Snapshot
from hashman._util.paths import join
from hashman._util.progress import track
from hashman._yaml import validate

_HEADER_BYTES = 2000
_HEADING_STARTS = ("#", "---", "%")  # a comment, the start of a YAML document, a directive
_GENERATED = re.compile(r"(?i)#.*(auto-?generated|@generated|generated (by|from|with|file)|do not edit)")


@dataclass(frozen=True)
class Unparsed:
    path: str
    reason: str  # worded to follow the file's name


def _may_be_template(data: bytes) -> bool:
    """Whether a file that does not parse may be a template: it is neither too large nor in conflict."""
    try:
        validate.refuse_conflict_markers(data)
    except ContentError:
        return False
    return len(data) <= validate.MAX_BYTES


def first_unparsed(snapshot: Snapshot) -> Unparsed | None:
    """The first file that does not parse and may be a template, which is a reason for `validate = false`."""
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


def _heading(data: bytes) -> str:
    """The comments that come before a file's first line of content."""
    lines = data[:_HEADER_BYTES].decode("utf-8-sig", "replace").splitlines()
    filled = filter(None, map(str.strip, lines))
    return "\n".join(takewhile(lambda line: line.startswith(_HEADING_STARTS), filled))


def say_they_are_generated(snapshot: Snapshot) -> list[str]:
    """The configs whose heading says that they are generated. A comment further down is about one value."""
    paths = []
    for file in snapshot.files.values():
        with suppress(lfs.NotAtHandError):
            if _GENERATED.search(_heading(snapshot.content(file.real_path, _HEADER_BYTES))):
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
