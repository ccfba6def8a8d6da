"""Finding all the projects of a commit."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from hashman._errors import HashmanError, NoProjectError, UnusableProjectError
from hashman._project.find_settings import stored_settings
from hashman._project.invocation import Invocation
from hashman._project.settings import HASHES_NAME, OWN_FILE, PYPROJECT
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.base import Source
from hashman._util.paths import basename
from hashman._verdict.moves import invocation_at


def _project_at(invocation: Invocation, source: Source, marker: str) -> Snapshot:
    return take_snapshot(invocation_at(invocation.replace(archs=()), marker), source)


def all_projects(invocation: Invocation, source: Source, suspects: Iterable[str] = ()) -> list[Snapshot]:
    """Those that can be opened. `suspects` may be the hashes files of projects that only flags name."""
    names = (OWN_FILE, PYPROJECT, HASHES_NAME)
    markers = [path for name in names for path in source.search(name) if basename(path) == name]
    source.load(*markers)
    found: dict[str, Snapshot] = {}
    for marker in markers:
        with suppress(NoProjectError, UnusableProjectError):
            if basename(marker) != PYPROJECT or stored_settings(invocation, source, marker):
                snapshot = _project_at(invocation, source, marker)
                found.setdefault(snapshot.project.hashes, snapshot)
    for path in suspects:
        if path.endswith(".json") and path not in found:
            with suppress(HashmanError):
                snapshot = _project_at(invocation, source, path)
                snapshot.require_checkable()  # or it is some other JSON
                found.setdefault(snapshot.project.hashes, snapshot)
    return [snapshot for snapshot in found.values() if snapshot.real_hashes_path]
