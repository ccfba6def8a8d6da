"""Walking back through history to the commit in which each entry went stale."""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal

from hashman._features.diff.versions import Version
from hashman._features.explain.commit_reader import CommitReader
from hashman._features.explain.commit_state import CommitState, project_in, read_state, undo
from hashman._features.explain.file_versions import prefetch_versions
from hashman._git import history
from hashman._git.history import MOST_PATHS
from hashman._model import Key
from hashman._project.snapshot import Snapshot
from hashman._util.paths import escapes

# "shallow" means this commit or an earlier one, which the clone lacks.
OriginKind = Literal["uncommitted", "commit", "shallow", "no-git", "inputs-hash"]


@dataclass(frozen=True)
class Agreement:
    """The last commit in which a file and its entry agreed."""

    commit: str
    version: Version | None  # None if the commit had neither the file nor the entry


@dataclass(frozen=True)
class Origin:
    """Where an entry went stale."""

    kind: OriginKind
    commit: str | None
    agreement: Agreement | None


@dataclass(frozen=True)
class _Trail:
    """Entries that are all stale at one commit."""

    tip: CommitState
    keys_there: dict[Key, Key]  # by today's key
    deciding_paths: frozenset[str]


@dataclass(frozen=True)
class _Parent:
    state: CommitState
    keys_there: dict[Key, Key]  # by today's key


def _key_in_parent(new_entries: dict[Key, str], old_entries: dict[Key, str], key: Key) -> Key:
    """An entry's key in the parent commit. It differs if the entry was renamed along with its file."""
    if key in old_entries or key not in new_entries:
        return key
    renamed = [
        old for old, digest in old_entries.items() if digest == new_entries[key] and old not in new_entries
    ]
    return max(renamed, key=lambda old: (old.arch == key.arch, old.name == key.name), default=key)


def _deciding_paths(snapshot: Snapshot, keys: set[Key]) -> frozenset[str]:
    """The paths of which a commit must change one to make these entries stale or right."""
    project = snapshot.project
    files = [snapshot.scan.files[key] for key in keys if key in snapshot.scan.files]
    link_targets = {file.real_path for file in files if file.real_path != file.path}
    paths = {
        project.hashes,
        snapshot.real_hashes_path or project.hashes,
        *project.settings_paths,
        *link_targets,
    }
    if link_targets or len(files) < len(keys) or len(keys) > MOST_PATHS:
        paths.update(snapshot.layout.folders)
    else:
        paths.update(file.path for file in files)
    return frozenset(path for path in paths if not escapes(path))


def _trail(tip: CommitState, keys_there: dict[Key, Key]) -> _Trail:
    return _Trail(tip, keys_there, _deciding_paths(tip.snapshot, set(keys_there.values())))


class _HistoryWalk:
    """Follows trails back through history and collects their origins. It keeps no past commit in memory."""

    def __init__(self, reader: CommitReader) -> None:
        self._reader = reader
        self.origins: dict[Key, Origin] = {}

    def _go_to_parent(self, tip: CommitState, parent: str, keys_there: dict[Key, Key]) -> _Parent | None:
        """The state and the keys of the followed entries in a parent. None if it cannot be checked."""
        if state := undo(tip, self._reader.changes(parent, tip.commit), parent):
            return _Parent(state, keys_there)
        snapshot = project_in(parent, tip.snapshot)
        if snapshot is None:
            return None
        new_entries, old_entries = tip.all_entries, snapshot.hashes.entries
        old_keys = {key: _key_in_parent(new_entries, old_entries, there) for key, there in keys_there.items()}
        return _Parent(read_state(parent, snapshot, old_keys.values()), old_keys)

    def step_back(self, trail: _Trail) -> list[_Trail]:
        """Go back to the last commit that concerns a trail, and note the entries that went stale in it.

        Returns the trails of the entries that were stale in a parent already.
        """
        tip = trail.tip
        self._reader.watch(tip.watched_paths)
        commit = self._reader.last_change(tip.commit, trail.deciding_paths)
        parent_ids = self._reader.parents(commit)
        remaining = trail.keys_there
        agreements: dict[Key, Agreement] = {}
        further: list[_Trail] = []
        for parent_id in parent_ids:
            parent = self._go_to_parent(tip, parent_id, remaining) if remaining else None
            if parent is None:
                continue
            state, old_keys = parent.state, parent.keys_there
            if not further and state.is_like(tip):  # the usual step, whose cost is the same for any trail
                return [replace(trail, tip=state)]
            if stale_earlier := {
                key: old_key for key, old_key in old_keys.items() if state.is_stale(old_key)
            }:
                further.append(_trail(state, stale_earlier))
            remaining = {key: there for key, there in remaining.items() if key not in stale_earlier}
            for key in remaining:
                agreements.setdefault(key, Agreement(parent_id, state.version(old_keys[key])))
        is_cut_off = not parent_ids and history.is_cut_off(tip.repo, commit)
        for key in remaining:
            self.origins[key] = Origin("shallow" if is_cut_off else "commit", commit, agreements.get(key))
        return further


def trace_origins(snapshot: Snapshot, keys: set[Key]) -> dict[Key, Origin]:
    """The origin of each stale entry. Entries walk back together until their histories part."""
    head = snapshot.source.head()
    committed = project_in(head, snapshot) if head else None
    if head is None or committed is None:
        return dict.fromkeys(keys, Origin("uncommitted", None, None))
    at_head = read_state(head, committed, keys)
    stale = {key for key in keys if at_head.is_stale(key)}
    origins = {
        key: Origin("uncommitted", None, Agreement(head, at_head.version(key))) for key in keys - stale
    }
    if not stale:
        return origins
    trail = _trail(at_head, {key: key for key in stale})
    prefetch_versions(at_head.repo, [head], sorted(path or "." for path in trail.deciding_paths))
    with closing(CommitReader(at_head.repo)) as reader:
        walk = _HistoryWalk(reader)
        trails = [trail]
        while trails:
            trails += walk.step_back(trails.pop())
    return origins | walk.origins
