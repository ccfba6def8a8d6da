"""Writing a project's settings and its first hashes."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from hashman._errors import ContentError, HashmanError
from hashman._features.check.update import UpdateOptions, update
from hashman._features.init.guess_settings import Guess, guess_project
from hashman._features.init.own_origin import HookOrigin, own_origin
from hashman._features.init.roots import yaml_below
from hashman._git import lfs
from hashman._model import CheckResult, Notice, Step
from hashman._project import settings
from hashman._project.command_lines import as_steps, git_add_command, hashman_command, path_argument
from hashman._project.find_project import flagged_settings
from hashman._project.find_settings import find_settings
from hashman._project.hashes_copies import recorded_configs
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_worktree
from hashman._project.settings import Project
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._project.view import ProjectView, view_of
from hashman._sources.base import Source
from hashman._util import atomic
from hashman._util.paths import join, parent, portable, relative, within
from hashman._util.progress import track
from hashman._verdict.check import check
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


def _toml_string(text: str) -> str:
    return json.dumps(portable(text), ensure_ascii=False).replace("\x7f", "\\u007f")


def _toml_patterns(patterns: tuple[str, ...]) -> str:
    strings = ", ".join(map(_toml_string, patterns))
    return strings if len(patterns) == 1 else f"[{strings}]"


def as_toml(invocation: Invocation, project: Project) -> bytes:
    def toml_path(path: str) -> str:
        return _toml_string(relative(invocation.absolute(path), invocation.folder) or ".")

    hashes, archs = f"hashes = {toml_path(project.hashes)}", f"archs = {_toml_patterns(project.archs)}"
    if project.configs is None:
        lines = [hashes, "paths = [", *(f"    {_toml_string(each)}," for each in project.paths), "]"]
        if project.archs != ("*",):
            lines.append(archs)
    else:
        files = f"files = {_toml_patterns(project.files)}"
        lines = [f"configs = {toml_path(project.configs)}", hashes, archs, files]
        if not project.delta:
            lines.append('delta = ""')
    if not project.validate:
        lines.append("validate = false  # some of the files do not parse as YAML")
    try:
        return "".join(line + "\n" for line in lines).encode()
    except UnicodeEncodeError as error:
        raise HashmanError("TOML cannot hold a path that is not UTF-8", "Rename that folder.") from error


@dataclass(frozen=True)
class HookSetup:
    origin: HookOrigin
    directory: str  # what the hooks' -C must be
    steps: list[Step]


@dataclass(frozen=True)
class Written:
    """What `init` wrote, and what it chose on the way."""

    settings: bool
    hashes: bool
    unparsed: Unparsed | None  # the file for which it turned `validate` off
    runners_up: list[list[str]]


@dataclass(frozen=True)
class Setup:
    """What `init` did, and what is left for the user to do."""

    project: ProjectView
    settings_file: str
    written: Written
    configs: str | None  # None with `paths`
    patterns: tuple[str, ...]
    arch_sizes: dict[str, int]
    uncovered: list[str]  # YAML files
    other_choices: list[str]  # the commands that choose a runner-up
    warnings: list[Notice]
    result: CheckResult | None  # None if an existing hashes file cannot be read
    check_command: str
    hooks: HookSetup | None  # None outside a repository


def _covers_just(invocation: Invocation, source: Source, folders: list[str]) -> bool:
    """Whether the project in effect has files in each of these folders, and in no other."""
    snapshot = take_snapshot(invocation.replace(hashes=None, archs=()), source)
    if folders == [snapshot.project.configs]:
        return True
    paths = [file.path for file in snapshot.scan.files.values()]
    each_has_files = all(any(within(path, folder) for path in paths) for folder in folders)
    none_is_elsewhere = all(any(within(path, folder) for folder in folders) for path in paths)
    return each_has_files and none_is_elsewhere


def _is_set_up(invocation: Invocation, source: Source, folders: list[str]) -> bool:
    """Whether there are settings for this project already. Raises if they contradict the flags."""
    search = find_settings(invocation, source, invocation.start)
    if search.file is None:
        return False
    in_effect = {"archs": ("*",) if "paths" in search.settings else Project.archs} | search.settings
    others = [key for key, value in flagged_settings(invocation).items() if in_effect.get(key) != value]
    if folders and not _covers_just(invocation, source, folders):
        others.insert(0, "configs")
    # Settings further up are this project's too, unless the user names other configs.
    if parent(search.file) != invocation.start and "configs" in others:
        return False
    if others:
        raise HashmanError(
            f"{invocation.show(search.file)} already sets a project up, with other {others[0]}",
            "Edit that file, or delete it and its hashes file to start anew. "
            "For a second project, run `init` in another folder.",
        )
    return True


def _has_hashes_file(snapshot: Snapshot) -> bool:
    """One that is only deleted from the disk counts: written anew, it would come back without its drift."""
    invocation, path = snapshot.invocation, snapshot.project.hashes
    return os.path.lexists(invocation.absolute(path)) or bool(
        recorded_configs(invocation, snapshot.source, path).keys
    )


def _write_hashes_if_missing(snapshot: Snapshot) -> bool:
    """Returns whether it wrote them."""
    if _has_hashes_file(snapshot):
        return False
    update(snapshot, [], UpdateOptions(validate=False))
    return True


def _hook_setup(invocation: Invocation, new_files: list[str]) -> HookSetup:
    staging = [git_add_command(invocation, path) for path in new_files]
    steps = [
        Step(label="Install the hooks:", command="pre-commit install"),
        *as_steps(invocation, "Stage the files:", staging),
        Step(label="Merge hashes:", command=hashman_command(invocation, "merge-driver", "--install")),
    ]
    return HookSetup(own_origin(), invocation.start, steps)


def _uncovered(snapshot: Snapshot, folders: list[str]) -> list[str]:
    """The YAML files that are not covered, in the starting folder and those named."""
    paths = {
        join(folder, name)
        for folder in (snapshot.invocation.start, *folders)
        for name in yaml_below(snapshot.source, folder)
    }
    covered = {path for file in snapshot.files.values() for path in (file.path, file.real_path)}
    return sorted(paths - covered)


def _choose_command(invocation: Invocation, folders: list[str]) -> str:
    arguments = [path_argument(invocation, folder) for folder in folders]
    return hashman_command(invocation, "init", *arguments)


def _describe(invocation: Invocation, folders: list[str], written: Written) -> Setup:
    invocation = invocation.replace(configs=None, hashes=None, archs=())  # the settings say it all now
    snapshot = take_snapshot(invocation, open_worktree(invocation))
    project = snapshot.project
    assert project.settings_file
    result = None
    with suppress(HashmanError):
        result = check(invocation, snapshot.source).result
    return Setup(
        project=view_of(snapshot),
        settings_file=project.settings_file,
        written=written,
        configs=project.configs,
        patterns=project.paths or project.files,
        uncovered=_uncovered(snapshot, folders),
        other_choices=[_choose_command(invocation, each) for each in written.runners_up],
        arch_sizes=Counter(key.arch for key in sorted(snapshot.files)),
        warnings=snapshot.scan.warnings,
        result=result,
        check_command=hashman_command(invocation, "check"),
        hooks=_hook_setup(invocation, [project.settings_file, project.hashes]) if invocation.repo else None,
    )


def _write_project(invocation: Invocation, source: Source, guess: Guess) -> Written:
    snapshot = Snapshot(invocation, source, guess.project)
    unparsed = first_unparsed(snapshot)
    text = as_toml(invocation, guess.project.replace(validate=unparsed is None))
    wrote_hashes = _write_hashes_if_missing(snapshot)
    target = invocation.absolute(join(invocation.start, settings.OWN_FILE))
    with atomic.locked(target):
        atomic.replace(target, text)
    return Written(settings=True, hashes=wrote_hashes, unparsed=unparsed, runners_up=guess.runners_up)


def _complete_project(snapshot: Snapshot) -> Written:
    snapshot.raise_problems()
    wrote_hashes = _write_hashes_if_missing(snapshot)
    return Written(settings=False, hashes=wrote_hashes, unparsed=None, runners_up=[])


def _from_root(invocation: Invocation, typed: Sequence[str]) -> list[str]:
    absolute = (os.path.realpath(os.path.join(invocation.folder, folder)) for folder in typed)
    return list(dict.fromkeys(relative(folder, invocation.root) for folder in absolute))


def init(invocation: Invocation, typed_folders: Sequence[str]) -> Setup:
    source, folders = open_worktree(invocation), _from_root(invocation, typed_folders)
    if _is_set_up(invocation, source, folders):
        written = _complete_project(take_snapshot(invocation, source))
    else:
        written = _write_project(invocation, source, guess_project(invocation, source, folders))
    return _describe(invocation, folders, written)
