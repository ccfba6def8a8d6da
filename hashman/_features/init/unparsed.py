"""Finding covered files that are not YAML, as templates are not."""

from __future__ import annotations

from dataclasses import dataclass

from hashman._errors import ContentError
from hashman._git import lfs
from hashman._project.snapshot import Snapshot
from hashman._util.progress import track
from hashman._yaml import validate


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
