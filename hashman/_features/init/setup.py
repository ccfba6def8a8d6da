"""Writing a project's settings and its first hashes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.check.update import UpdateOptions, update
from hashman._features.init.by_hand import no_yaml_in
from hashman._features.init.guess_settings import guess_project
from hashman._features.init.own_origin import HookOrigin, own_origin
from hashman._features.init.roots import yaml_below
from hashman._features.init.settings_text import as_toml
from hashman._features.init.survey import (
    Uncovered,
    Unparsed,
    first_unparsed,
    say_they_are_generated,
    uncovered_files,
)
from hashman._model import CheckResult, Notice, Step
from hashman._project.command_lines import as_steps, git_add_command, hashman_command
from hashman._project.hashes_copies import recorded_configs
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_worktree
from hashman._project.projects import flagged_settings, list_projects
from hashman._project.settings import OWN_FILE
from hashman._project.snapshot import Snapshot
from hashman._project.view import ProjectView, view_of
from hashman._sources.base import Source
from hashman._util import atomic
from hashman._util.paths import join, relative, within
from hashman._verdict.bases import Bases
from hashman._verdict.judge import judge
from hashman._verdict.timeline import Timeline


@dataclass(frozen=True)
class HookSetup:
    origin: HookOrigin
    steps: list[Step]
    driver_command: str


@dataclass(frozen=True)
class Setup:
    """What `init` did or would do, and what is left for the user."""

    project: ProjectView
    dry_run: bool
    settings_file: str
    new_settings: str | None  # None if there were settings already
    has_new_hashes: bool
    hashes_is_deleted: bool  # from the disk, while git still has it
    archs: list[str]
    files: int
    shared_files: int
    uncovered: Uncovered
    unparsed: Unparsed | None  # the file for which `init` turned `validate` off
    generated: list[str]  # configs that say they are generated, in a project without `generate`
    warnings: list[Notice]
    old_hashes: CheckResult | None  # the verdict on an existing hashes file, if it can be read
    check_command: str
    hooks: HookSetup | None  # None outside a repository


def _covers_just(snapshot: Snapshot, folders: list[str]) -> bool:
    """Whether a project has files in each of these folders, and in no other."""
    if folders == [snapshot.project.configs]:
        return True
    paths = [file.path for file in snapshot.scan.files.values()]
    each_has_files = all(any(within(path, folder) for path in paths) for folder in folders)
    none_is_elsewhere = all(any(within(path, folder) for folder in folders) for path in paths)
    return each_has_files and none_is_elsewhere


def _existing_project(invocation: Invocation, source: Source, folders: list[str]) -> Snapshot | None:
    """The project that settings describe already, if any. Raises if the flags contradict them."""
    listed = list_projects(invocation.without_flags().replace(project=invocation.project), source)
    if not listed.catalogue.nearest:
        if source.kind(join(invocation.start, OWN_FILE)):
            shown = invocation.show(join(invocation.start, OWN_FILE))
            raise HashmanError(f"{shown} exists, and has only `skip`", "Add the project to it by hand.")
        return None
    snapshot = listed.only()
    project = snapshot.project
    others = [key for key, value in flagged_settings(invocation).items() if getattr(project, key) != value]
    if folders and not _covers_just(snapshot, folders):
        others.insert(0, "configs")
    # Settings further up are this project's too, unless the user names other configs.
    if project.settings_folder != invocation.start and "configs" in others:
        return None
    if others:
        shown = invocation.show(project.settings_file or "")
        raise HashmanError(
            f"{shown} already sets a project up, with other {others[0]}",
            "Edit that file, or delete it and its hashes file to start anew. "
            "For a second project, add a table [project.NAME], or run `init` in another folder.",
        )
    return snapshot


def _has_hashes_file(snapshot: Snapshot) -> bool:
    """Whether the hashes file is on the disk or in git. Writing a deleted one anew would hide its drift."""
    invocation, path = snapshot.invocation, snapshot.project.hashes
    return os.path.lexists(invocation.absolute(path)) or bool(
        recorded_configs(invocation, snapshot.source, path).keys
    )


def _hook_setup(invocation: Invocation, new_files: list[str]) -> HookSetup:
    staging = [git_add_command(invocation, path) for path in new_files]
    steps = [
        Step(label="Install the hooks:", command="pre-commit install"),
        *as_steps(invocation, "Stage the files:", staging),
    ]
    driver_command = hashman_command(invocation, "merge-driver", "--install")
    return HookSetup(own_origin(), steps, driver_command)


def _check_old_hashes(snapshot: Snapshot) -> CheckResult | None:
    with suppress(HashmanError):
        return judge(Timeline(snapshot), Bases(commits=[])).result
    return None


def _from_root(invocation: Invocation, typed: Sequence[str]) -> list[str]:
    absolute = (os.path.realpath(os.path.join(invocation.folder, folder)) for folder in typed)
    return list(dict.fromkeys(relative(folder, invocation.root) for folder in absolute))


def init(invocation: Invocation, typed_folders: Sequence[str], dry_run: bool) -> Setup:
    source, folders = open_worktree(invocation), _from_root(invocation, typed_folders)
    unparsed = new_settings = None
    snapshot = _existing_project(invocation, source, folders)
    if snapshot:
        snapshot.raise_problems()
    else:
        snapshot = Snapshot(invocation, source, guess_project(invocation, source, folders))
        configs = snapshot.project.configs
        if configs is not None and not yaml_below(source, configs) and not snapshot.scan.files:
            raise no_yaml_in(invocation.show(configs))
        unparsed = first_unparsed(snapshot)
        new_settings = as_toml(invocation, snapshot.project.replace(validate=unparsed is None))
    project = snapshot.project
    settings_file = project.settings_file or join(invocation.start, OWN_FILE)

    has_new_hashes = not _has_hashes_file(snapshot)
    if has_new_hashes:
        update(snapshot, [], UpdateOptions(validate=False, dry_run=dry_run))
    if new_settings and not dry_run:
        with atomic.locked(invocation.absolute(settings_file)):
            atomic.replace(invocation.absolute(settings_file), new_settings)

    no_flags = invocation.without_flags()  # the settings say it all now
    return Setup(
        project=view_of(snapshot),
        dry_run=dry_run,
        settings_file=settings_file,
        new_settings=new_settings.decode() if new_settings else None,
        has_new_hashes=has_new_hashes,
        archs=sorted({key.arch for key in snapshot.files if key.arch}),
        files=len(snapshot.configs),
        shared_files=len([key for key in snapshot.configs if not key.arch]),
        hashes_is_deleted=not has_new_hashes and not os.path.lexists(invocation.absolute(project.hashes)),
        uncovered=uncovered_files(snapshot, folders),
        unparsed=unparsed,
        generated=[] if project.is_generated else say_they_are_generated(snapshot),
        warnings=snapshot.scan.warnings,
        old_hashes=None if has_new_hashes else _check_old_hashes(snapshot),
        check_command=hashman_command(no_flags, "check"),
        hooks=_hook_setup(no_flags, [settings_file, project.hashes]) if invocation.repo else None,
    )
