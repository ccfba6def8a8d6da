"""Which of several projects `generate` runs, and in which order."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from hashman._errors import HashmanError, raise_all
from hashman._features.generate.on_disk import reopened
from hashman._project.projects import ProjectList
from hashman._project.snapshot import Snapshot
from hashman._verdict.drift import find_drift

T = TypeVar("T")


def is_stale(snapshot: Snapshot) -> bool:
    """One that cannot be checked counts, as before its first run."""
    try:
        return bool(find_drift(snapshot))
    except HashmanError:
        return True


def generated_projects(listed: ProjectList) -> list[Snapshot]:
    """In the order written, so that one's configs can be the next one's inputs."""
    generated = [snapshot for snapshot in listed.snapshots if snapshot.project.is_generated]
    if not generated:
        raise_all([broken.error for broken in listed.broken])
        raise HashmanError(
            "this project has no generator",
            "Set `inputs` and `generate` in hashman.toml. To record other configs, run `hashman update`.",
        )
    return generated


def for_each(listed: ProjectList, act: Callable[[Snapshot], T]) -> list[T]:
    """Each project is opened when its turn comes. One that fails stops no other."""
    listed.require_known_skips()
    errors = [broken.error for broken in listed.broken]
    results = []
    for snapshot in generated_projects(listed):
        try:
            results.append(act(reopened(snapshot)))
        except HashmanError as error:
            errors.append(error)
    raise_all(errors)
    return results


def require_all_fresh(listed: ProjectList) -> None:
    for snapshot in generated_projects(listed)[:-1]:
        if is_stale(reopened(snapshot)):
            shown = snapshot.invocation.show(snapshot.project.hashes)
            raise HashmanError(
                f"{shown} is stale again, after a later generator ran",
                "Run this again. To be spared that, write each project after those whose configs it reads.",
            )
