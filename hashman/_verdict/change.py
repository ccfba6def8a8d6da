"""Which projects a change is judged on: its own, and those of its bases.

The bases' projects count so that no change passes by hiding a project. A project that is moved or newly
skipped is still judged. A change fails if it leaves configs without their settings or hashes file, unless
it retires one of several projects by removing both.
"""

from __future__ import annotations

from collections.abc import Sequence

from hashman._errors import HashmanError, UnusableProjectError
from hashman._model import Notice
from hashman._project.invocation import Invocation
from hashman._project.projects import Broken, ProjectList, is_same_project, list_projects
from hashman._project.settings import Project
from hashman._project.snapshot import Snapshot
from hashman._sources.base import Source
from hashman._util.paths import within
from hashman._util.records import Record
from hashman._util.text import some
from hashman._verdict.broken import is_left_alone
from hashman._verdict.moves import find_moved
from hashman._verdict.timeline import Commits, Timeline


class Unchecked(Record):
    """A project that fails a run because it could not be checked."""

    name: str | None
    hashes: str | None
    error: HashmanError


def not_checked(path: str, error: HashmanError) -> Notice:
    message = f"is not checked, and this change is not to blame: {error.cause}"
    return Notice(kind="not-checked", arch=None, path=path, message=message)


def _tail(path: str) -> str:
    return "/".join(path.split("/")[-2:])


def _surviving_configs(before: Snapshot, source: Source) -> list[str]:
    """Where a source has the configs of a base's project: in their place, or moved and perhaps edited."""
    old_files = before.configs.values()
    old_paths = {file.real_path for file in old_files}
    old_tails = {_tail(file.path) for file in old_files}
    old_blob_ids = {file.blob_id for file in old_files}
    in_base = before.source.below("")
    return [
        path
        for path, entry in source.below("").items()
        if path in old_paths
        or (path not in in_base and (_tail(path) in old_tails or entry.blob_id in old_blob_ids))
    ]


def _unguarded(before: Snapshot, source: Source, configs: list[str]) -> HashmanError:
    show, project = before.invocation.show, before.project
    if source.exists(project.hashes) and project.settings_file:
        table = f"the project {project.name}" if project.name else "hashman's settings"
        loss = f"{show(project.settings_file)} no longer has {table}"
    elif source.commit_name:
        loss = f"commit {source.commit_name} has no hashes file {show(project.hashes)}"
    else:
        loss = f"{show(project.hashes)} is missing"
    return HashmanError(
        f"{loss}, but the project's configs are still there: {some([show(path) for path in configs], 2)}",
        f"Restore it from commit {before.source.commit_name}. To retire one of several projects, remove both "
        "its settings and its hashes file. To retire the last, remove the hooks and the gate too.",
    )


class Change:
    """The projects on which a source is judged: its own, and those of `bases`, the commits that it builds on.

    `timelines` has the projects to check, and `unchecked` those that fail because they cannot be checked.
    """

    def __init__(
        self, invocation: Invocation, source: Source, bases: Sequence[str], commits: Commits | None = None
    ) -> None:
        self.commits = commits or Commits(invocation)
        self.listed = list_projects(invocation, source)
        self.listed.load_files()
        self.snapshots = list(self.listed.snapshots)
        self.unchecked: list[Unchecked] = []
        self.warnings = list(self.listed.warnings)
        self._drops_a_project = False
        self._broken = list(self.listed.broken)
        followed = set()
        for base in bases:
            past = self.commits.projects_in(base)
            past.load_files()
            for before in past.snapshots:
                if before.project.hashes not in followed and before.real_hashes_path:
                    followed.add(before.project.hashes)
                    self._follow(before)
            self._follow_broken(past)
        for broken in self._broken:
            self._blame(broken, bases)
        self.timelines = [Timeline(snapshot, self.commits) for snapshot in self.snapshots]

    def is_empty_since(self, commit: str) -> bool:
        """Whether the change leaves every project as a commit has it."""
        is_plain = not self.unchecked and not self._drops_a_project
        return is_plain and all(timeline.is_untouched_since(commit) for timeline in self.timelines)

    def _blame(self, broken: Broken, bases: Sequence[str]) -> None:
        """Fail the change for a broken project, or only warn if the change has left that project alone."""
        declared = broken.declared
        if any(is_left_alone(broken, self.listed, self.commits.projects_in(base)) for base in bases):
            self.warnings.append(not_checked(declared.hashes or declared.place, broken.error))
        else:
            self.unchecked.append(Unchecked(name=declared.name, hashes=declared.hashes, error=broken.error))

    def _judge_too(self, snapshot: Snapshot) -> None:
        if all(each.project.hashes != snapshot.project.hashes for each in self.snapshots):
            self.snapshots.append(snapshot)

    def _has_lost_its_settings(self, before: Snapshot, now: Snapshot) -> bool:
        """Whether a project has lost its own settings, while other settings remain in its folder or above."""
        was_set_up = before.project.settings_file and not now.project.settings_file
        return bool(was_set_up and self.listed.catalogue.nearest_to(before.project.settings_folder))

    def _forget(self, project: Project) -> None:
        """Discard the snapshot, error and warnings for a project's old place.

        They would only repeat that the project is gone from there.
        """
        self.snapshots = [each for each in self.snapshots if not is_same_project(each.project, project)]
        self._broken = [each for each in self._broken if not is_same_project(each.declared, project)]
        self.warnings = [each for each in self.warnings if each.path != project.hashes]

    def _is_broken_in_place(self, project: Project) -> bool:
        """Whether the source still has the file that declares a base's project, but cannot open it."""
        for declared in (each.declared for each in self._broken):
            # Settings that cannot be read at all may hold any table, and own any bare hashes file below them.
            if project.settings_file:
                may_be_it = declared.settings_file == project.settings_file
            else:
                may_be_it = within(project.hashes, declared.folder)
            has_lost_settings = project.settings_file and not declared.settings_file
            is_there = self.listed.source.exists(declared.place) and not has_lost_settings
            if is_there and (is_same_project(declared, project) or (may_be_it and declared.hashes is None)):
                return True
        return False

    def _follow(self, before: Snapshot) -> None:
        """Find a base's project in the source, in place or moved, and judge it. Drop it if it is gone."""
        if self._is_broken_in_place(before.project):
            return
        try:
            now = self.listed.counterpart(before.project)
        except UnusableProjectError:
            now = None
        if now and not now.is_empty and not self._has_lost_its_settings(before, now):
            self._judge_too(now)
        elif moved := find_moved(before, self.listed):
            self._forget(before.project)
            self._judge_too(moved)
        else:
            self._drop(before)

    def _follow_broken(self, past: ProjectList) -> None:
        """Judge the newly skipped projects, if the run no longer means a project that is broken in a base.

        A broken project has no snapshot for `_follow`, so a change could otherwise hide it with `skip`.
        """
        still_meant = {(each.place, each.name) for each in self.listed.meant}
        if all((each.declared.place, each.declared.name) in still_meant for each in past.broken):
            return
        skipped_before = {each.place for each in past.catalogue.projects if each.is_skipped}
        for declared in self.listed.catalogue.projects:
            if declared.is_skipped and declared.place not in skipped_before:
                try:
                    self._judge_too(self.listed.open(declared))
                except UnusableProjectError as error:
                    if all(each.declared is not declared for each in self._broken):
                        self._broken.append(Broken(declared=declared, error=error))

    def _drop(self, before: Snapshot) -> None:
        """Fail the change if a base's project is gone, and has left configs that no other project covers.

        Removing both the settings and the hashes file of one of several projects gets only a warning.
        """
        project, listed = before.project, self.listed
        self._drops_a_project = True
        others = [
            each for each in (*self.snapshots, *listed.others()) if not is_same_project(each.project, project)
        ]
        guarded = {file.real_path for each in others for file in each.configs.values()}
        unguarded = [path for path in _surviving_configs(before, listed.source) if path not in guarded]
        if not unguarded:
            self._broken = [each for each in self._broken if listed.source.exists(each.declared.place)]
            return
        self._forget(project)
        remaining = [each for each in listed.catalogue.projects if not each.is_skipped]
        has_left_nothing = not any(is_same_project(each, project) for each in remaining)
        if (
            project.settings_file
            and has_left_nothing
            and remaining
            and not listed.source.exists(project.hashes)
        ):
            shown = some([before.invocation.show(path) for path in unguarded], 2)
            message = f"is gone with its settings, so nothing guards {shown}"
            self.warnings.append(Notice(kind="uncovered", arch=None, path=project.hashes, message=message))
        else:
            error = _unguarded(before, listed.source, unguarded)
            self.unchecked.append(Unchecked(name=project.name, hashes=project.hashes, error=error))
