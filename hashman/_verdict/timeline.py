"""A snapshot's project in other commits, and what has changed since."""

from __future__ import annotations

from hashman._errors import HashmanError, NoProjectError
from hashman._model import INPUTS_HASH, Key
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.commit import Commit
from hashman._verdict.drift import differing_keys
from hashman._verdict.moves import find_moved, is_same_project


def _hashes_blob_id(snapshot: Snapshot) -> str | None:
    real_path = snapshot.real_hashes_path
    if real_path is None:
        return None
    snapshot.source.resolve_blob_ids([real_path])
    return snapshot.source.blob_id(real_path)


def _must_agree(one: Snapshot, other: Snapshot) -> bool:
    """Whether checks of two snapshots of one project must say the same."""
    return (
        _hashes_blob_id(one) == _hashes_blob_id(other)
        and one.source.exists(one.project.hashes) == other.source.exists(other.project.hashes)
        and one.stored_settings == other.stored_settings
        and one.scan.files == other.scan.files
        and [each.cause for each in one.scan.problems] == [each.cause for each in other.scan.problems]
    )


class Timeline:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._read_as_now: dict[str, Snapshot] = {}
        self._read_as_then: dict[str, Snapshot] = {}

    def with_current_settings(self, commit: str) -> Snapshot:
        """A commit, read with the snapshot's settings."""
        if commit not in self._read_as_now:
            invocation = self.snapshot.invocation
            source = Commit(invocation.need_repo("comparing with a commit"), commit)
            self._read_as_now[commit] = Snapshot(invocation, source, self.snapshot.project)
        return self._read_as_now[commit]

    def with_its_own_settings(self, commit: str) -> Snapshot:
        """The project as a commit has it, wherever that is. Raises NoProjectError if it has none."""
        if commit not in self._read_as_then:
            self._read_as_then[commit] = self._find_in(self.with_current_settings(commit))
        return self._read_as_then[commit]

    def _find_in(self, past: Snapshot) -> Snapshot:
        project = self.snapshot.project
        # Discovery reads the whole tree, so it is redone only if it could find something else.
        if (
            past.stored_settings == project.consulted
            and past.real_hashes_path
            and past.source.exists(project.base)
        ):
            return past
        if moved := find_moved(self.snapshot, past.source):
            return moved
        found = take_snapshot(past.invocation, past.source)
        if not is_same_project(found.project, project):
            raise NoProjectError("it does not have this project", "Compare with a commit that has it.")
        return found

    def is_untouched_since(self, commit: str) -> bool:
        """Whether nothing that a check looks at has changed since a commit."""
        try:
            return _must_agree(self.with_current_settings(commit), self.snapshot)
        except HashmanError:
            return False

    def changed_keys(self, commit: str) -> set[Key] | None:
        """The entries whose two digests may have changed since a commit. None if that is unknown."""
        snapshot = self.snapshot
        try:
            past = self.with_its_own_settings(commit)
            old_files, old_entries = past.files, past.hashes.entries
        except HashmanError:
            return None
        changed = differing_keys(old_files, snapshot.files) | differing_keys(
            old_entries, snapshot.hashes.entries
        )
        return changed | {INPUTS_HASH}
