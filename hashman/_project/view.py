"""All that a report may know of a project. Nothing in it can run git."""

from __future__ import annotations

from collections.abc import Callable

from hashman._project.layout import Layout
from hashman._project.snapshot import Snapshot
from hashman._util.records import Record


class ProjectView(Record):
    show: Callable[[str], str]  # a path as it opens from the current folder
    layout: Layout
    hashes: str
    hint: str
    is_generated: bool


def view_of(snapshot: Snapshot) -> ProjectView:
    project = snapshot.project
    return ProjectView(
        show=snapshot.invocation.show,
        layout=snapshot.layout,
        hashes=project.hashes,
        hint=project.hint,
        is_generated=project.is_generated,
    )
