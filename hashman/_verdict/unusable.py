"""Telling whether a change concerns a project that cannot be opened. If not, its author is not to blame."""

from __future__ import annotations

from collections.abc import Iterable

from hashman._errors import UnusableProjectError
from hashman._project.settings import OWN_FILE, PYPROJECT
from hashman._util.paths import basename, within


def _may_belong(path: str, error: UnusableProjectError) -> bool:
    if basename(path) in (OWN_FILE, PYPROJECT):
        return True
    if error.known_paths is None:
        return path.lower().endswith((".yaml", ".yml", ".json"))
    return any(within(path, known) for known in error.known_paths)


def spares_any_project(changed_paths: Iterable[str], error: UnusableProjectError) -> bool:
    return not any(_may_belong(path, error) for path in changed_paths)
