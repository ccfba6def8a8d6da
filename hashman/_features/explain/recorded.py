"""Finding the version of a config that its entry records."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from hashman._features.diff.versions import Version
from hashman._features.explain.commit_state import stored_version
from hashman._features.explain.file_versions import StoredVersion, file_versions, prefetch_versions
from hashman._features.explain.origins import Origin
from hashman._git.history import MOST_PATHS
from hashman._git.repo import Repo
from hashman._model import Key
from hashman._project.snapshot import Snapshot
from hashman._sources.base import FILE
from hashman._sources.index import Index
from hashman._util.paths import ancestors


@dataclass(frozen=True)
class Baseline:
    """What a stale file is compared with."""

    version: Version | None
    # Whether the recorded version is in no commit. The last version that agreed with its entry stands in.
    recorded_is_lost: bool = False


def _tips(snapshot: Snapshot) -> list[str]:
    """The revisions to search history from: all refs, and the explained commit, which may be on none."""
    head = snapshot.source.head()
    return ["--all", head] if head else ["--all"]


def _known_versions(repo: Repo, tips: list[str], paths: list[str]) -> Iterator[StoredVersion]:
    # The staged version may have been recorded, and then edited again.
    if not repo.bare:
        index = Index(repo)
        index.load(*paths)
        for path in paths:
            if index.kind(path) == FILE and (staged := index.blob_id(path)):
                yield StoredVersion(path, staged)
    yield from file_versions(repo, tips, paths)


def _stored_at(snapshot: Snapshot, key: Key, agreed: Version | None) -> str:
    """The path at which history is searched for an entry's recorded version."""
    if key in snapshot.files:
        return snapshot.files[key].real_path
    return agreed.path if agreed else snapshot.path(key)


def _search_history(repo: Repo, snapshot: Snapshot, wanted: dict[str, set[Key]]) -> dict[Key, Version]:
    """The recorded versions that one walk of history finds. `wanted` has the entries for each path."""
    hashes, tips, paths = snapshot.hashes, _tips(snapshot), list(wanted)
    prefetch_versions(repo, tips, paths)
    missing = {key for keys in wanted.values() for key in keys}
    found = {}
    for version in _known_versions(repo, tips, paths):
        for key in [key for path in ancestors(version.path) for key in wanted.get(path, ())]:
            if key in missing and repo.blobs.digest(version.blob_id, hashes.algorithm) == hashes.entries[key]:
                found[key] = stored_version(snapshot, key, snapshot.path(key), version.blob_id)
                missing.remove(key)
        if not missing:
            break
    return found


def find_baselines(snapshot: Snapshot, origins: dict[Key, Origin]) -> dict[Key, Baseline]:
    repo, hashes = snapshot.invocation.need_repo("explain"), snapshot.hashes
    baselines = {}
    elsewhere = {}  # the agreed version of each entry that records some other version
    for key, origin in origins.items():
        agreed = origin.agreement.version if origin.agreement else None
        if key not in hashes.entries:
            baselines[key] = Baseline(None)
        elif agreed and repo.blobs.digest(agreed.identity, hashes.algorithm) == hashes.entries[key]:
            baselines[key] = Baseline(agreed)
        else:
            elsewhere[key] = agreed

    keys = list(elsewhere)
    found: dict[Key, Version] = {}
    for first in range(0, len(keys), MOST_PATHS):
        wanted: dict[str, set[Key]] = {}
        for key in keys[first : first + MOST_PATHS]:
            wanted.setdefault(_stored_at(snapshot, key, elsewhere[key]), set()).add(key)
        found |= _search_history(repo, snapshot, wanted)
    for key, agreed in elsewhere.items():
        baselines[key] = Baseline(found[key]) if key in found else Baseline(agreed, recorded_is_lost=True)
    return baselines
