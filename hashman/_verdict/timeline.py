"""A snapshot's project in other commits, and what has changed since."""

from __future__ import annotations

from contextlib import suppress

from hashman._errors import ContentError, HashmanError, NoProjectError, UnusableProjectError
from hashman._model import INPUTS_HASH, Key
from hashman._project.invocation import Invocation
from hashman._project.projects import ProjectList, list_projects
from hashman._project.snapshot import Snapshot
from hashman._sources.base import Source
from hashman._sources.commit import Commit
from hashman._sources.links import blob_behind
from hashman._verdict.drift import differing_keys
from hashman._verdict.moves import find_moved


class Commits:
    """The projects of some commits. Each is listed once, for all the projects of a run."""

    def __init__(self, invocation: Invocation) -> None:
        self._invocation = invocation
        self._listed: dict[str, ProjectList] = {}

    def open(self, commit: str) -> Source:
        return Commit(self._invocation.need_repo("comparing with a commit"), commit)

    def projects_in(self, commit: str) -> ProjectList:
        if commit not in self._listed:
            self._listed[commit] = list_projects(self._invocation, self.open(commit))
        return self._listed[commit]


def _hashes_blob_id(snapshot: Snapshot) -> str | None:
    with suppress(ContentError):
        return blob_behind(snapshot.source, snapshot.project.hashes)
    return None


def _must_agree(one: Snapshot, other: Snapshot) -> bool:
    """Whether two snapshots have the same settings, covered files and hashes file, and so the same drift."""
    return (
        one.project.has_settings_of(other.project)
        and one.scan.files == other.scan.files
        and [each.cause for each in one.scan.problems] == [each.cause for each in other.scan.problems]
        and _hashes_blob_id(one) == _hashes_blob_id(other)
        and one.source.exists(one.project.hashes) == other.source.exists(other.project.hashes)
    )


class Timeline:
    """A snapshot, with the same project as other commits have it."""

    def __init__(self, snapshot: Snapshot, commits: Commits | None = None) -> None:
        self.snapshot = snapshot
        self.commits = commits or Commits(snapshot.invocation)
        self._past: dict[str, Snapshot] = {}

    def project_in(self, commit: str) -> Snapshot:
        """The project in a commit, in place or moved. Raises NoProjectError if the commit lacks it."""
        if commit not in self._past:
            self._past[commit] = self._find_in(self.commits.projects_in(commit))
        return self._past[commit]

    def _find_in(self, past: ProjectList) -> Snapshot:
        try:
            in_place = past.counterpart(self.snapshot.project)
        except UnusableProjectError:
            if moved := find_moved(self.snapshot, past):
                return moved
            raise
        if in_place and in_place.real_hashes_path:
            return in_place
        if found := find_moved(self.snapshot, past) or in_place:
            return found
        raise NoProjectError("it does not have this project", "Compare with a commit that has it.")

    def is_untouched_since(self, commit: str) -> bool:
        """Whether the project's settings, covered files and hashes file are as a commit has them."""
        snapshot = self.snapshot
        with suppress(HashmanError):
            if snapshot.project.settings_file or snapshot.source.exists(snapshot.project.hashes):
                return _must_agree(self.project_in(commit), snapshot)
            # Nothing in the source declares it, as before its hashes file is added.
            past = self.commits.projects_in(commit).source
            return _must_agree(snapshot.in_source(past), snapshot)
        return False

    def changed_keys(self, commit: str) -> set[Key] | None:
        """The entries whose recorded or actual digest may have changed since a commit. None if unknown."""
        snapshot = self.snapshot
        try:
            past = self.project_in(commit)
            old_files, old_entries = past.files, past.hashes.entries
        except HashmanError:
            return None
        changed_files = differing_keys(old_files, snapshot.files)
        return changed_files | differing_keys(old_entries, snapshot.hashes.entries) | {INPUTS_HASH}
