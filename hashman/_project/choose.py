"""Which of a source's projects a run means, going by its starting folder and its flags."""

from __future__ import annotations

import os

from hashman._errors import HashmanError, NoProjectError, SeveralElsewhereError
from hashman._project.declared import Catalogue, describe
from hashman._project.invocation import Invocation
from hashman._project.settings import HASHES_NAME
from hashman._project.settings_file import Declared
from hashman._sources.base import Source
from hashman._util.paths import basename, within
from hashman._util.text import some, suggestion


def several(
    invocation: Invocation, projects: list[Declared], kind: type[HashmanError] = HashmanError
) -> HashmanError:
    names = some([describe(invocation, each) for each in projects], 12)
    by_name = "--project NAME, " if any(each.name for each in projects) else ""
    return kind(
        f"there are several projects here: {names}", f"Choose one with {by_name}-C DIR or --hashes FILE."
    )


def _require_start(invocation: Invocation, source: Source, catalogue: Catalogue) -> None:
    start = invocation.start
    has_own_settings = any(each.folder == start for each in catalogue.nearest)
    if invocation.configs is not None or has_own_settings:
        return
    is_on_disk = source.follows_disk and os.path.isdir(invocation.absolute(start))
    if not is_on_disk and not source.is_folder(start):
        place = f" in commit {source.commit_name}" if source.commit_name else ""
        raise NoProjectError(
            f"there is no folder {invocation.show(start)}{place}", "Check the path given to -C."
        )


def _further_afield(invocation: Invocation, source: Source, catalogue: Catalogue) -> list[Declared]:
    """For a folder with no project at or below it: one whose hashes file is lost, or else the only one."""
    from hashman._project.discovery import find_hashes_files, no_project  # most runs do without it

    found = [catalogue.project_of(path) for path in find_hashes_files(invocation, source)]
    found = [each for each in found if not each.is_skipped]
    if lost := [each for each in found if within(each.place, invocation.start)]:
        return lost
    elsewhere = [each for each in catalogue.projects if not each.is_skipped] or found
    if len(elsewhere) > 1:
        raise several(invocation, elsewhere, SeveralElsewhereError)
    if not elsewhere:
        raise no_project(invocation, source)
    return elsewhere


def _named(invocation: Invocation, projects: list[Declared], nearest: list[Declared]) -> list[Declared]:
    """A settings file that cannot be read may hold any name."""
    named = [each for each in projects if each.name == invocation.project]
    unreadable = [each for each in projects if each.error and each.table is None]
    if not named and not unreadable:
        names = [each.name for each in projects if each.name]
        known = (
            f"The names here are {some(names, 12)}." if names else "No settings here have a [project.NAME]."
        )
        raise NoProjectError(
            f'there is no project "{invocation.project}"', suggestion(str(invocation.project), names) + known
        )
    return [each for each in named if each in nearest] or named or unreadable[:1]


def _fitting_flags(
    invocation: Invocation, projects: list[Declared], nearest: list[Declared]
) -> list[Declared]:
    """The projects that --configs, --hashes or --archs may override. Settings below the start are spared."""
    near = nearest or [each for each in projects if basename(each.hashes or "") == HASHES_NAME]
    if invocation.configs is None:
        return near or projects
    return [
        each for each in nearest or projects if each.settings.get("configs") == invocation.configs
    ] or near


def choose(invocation: Invocation, source: Source, catalogue: Catalogue) -> list[Declared]:
    """The nearest come first. Raises NoProjectError if there is none."""
    _require_start(invocation, source, catalogue)
    nearest = catalogue.nearest
    if invocation.hashes:
        owner = catalogue.owner_of(invocation.hashes) or catalogue.possible_owner_of(invocation.hashes)
        if owner and invocation.project not in (None, owner.name):
            raise HashmanError(
                f"--hashes names the file of {describe(invocation, owner)}, and --project another project",
                "Pass only one of them.",
            )
        if owner or not (nearest or invocation.project):
            return [owner or catalogue.bare(invocation.hashes)]
    below = [
        each
        for each in catalogue.projects
        if within(each.place, invocation.start) and not each.is_skipped and each not in nearest
    ]
    projects = nearest + below or _further_afield(invocation, source, catalogue)
    if invocation.project is not None:
        projects = _named(invocation, projects, nearest)
    elif invocation.has_overrides:
        projects = _fitting_flags(invocation, projects, nearest)
        if not projects:
            raise NoProjectError(
                "no project here fits these flags", "Pass both --configs DIR and --hashes FILE."
            )
    means_one = invocation.project is not None or invocation.has_overrides or not invocation.bounded
    if means_one and len(projects) > 1:
        raise several(invocation, projects)
    return projects
