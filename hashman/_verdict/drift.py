"""Drift: how a snapshot's files differ from what its hashes file records."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from hashman._model import INPUT, INPUTS_HASH, Finding, Key
from hashman._project.hashes_file import HashesFile
from hashman._project.snapshot import Snapshot

Drift = dict[Key, Finding]  # sorted by path


def differing_keys(one: Mapping[Key, object], other: Mapping[Key, object]) -> set[Key]:
    return {key for key, value in one.items() if other.get(key) != value} | (other.keys() - one.keys())


def archs_only_in(one: Iterable[Key], other: Iterable[Key]) -> list[str]:
    """The architectures that have entries in `one` and none in `other`."""
    return sorted({key.arch for key in one if key.arch} - {key.arch for key in other})


def _finding(snapshot: Snapshot, key: Key, recorded: str | None, actual: str | None) -> Finding:
    if recorded is None:
        kind = "added"
    elif actual is None:
        kind = "removed"
    else:
        kind = "modified"
    return Finding(
        kind=kind,
        role=key.role if key.is_config else INPUT,
        arch=key.section,
        path=snapshot.path(key),
        recorded=recorded,
        actual=actual,
        inherited=False,
        hashes=snapshot.project.hashes,
    )


def compare_digests(snapshot: Snapshot, recorded: Mapping[Key, str], actual: Mapping[Key, str]) -> Drift:
    keys = sorted(differing_keys(recorded, actual), key=snapshot.path)
    return {key: _finding(snapshot, key, recorded.get(key), actual.get(key)) for key in keys}


def drift_against(snapshot: Snapshot, hashes: HashesFile, keys: Collection[Key] | None = None) -> Drift:
    """How a snapshot's files differ from `hashes`, in the entries `keys`, or in all if that is None."""
    recorded = hashes.entries
    if keys is not None:
        recorded = {key: recorded[key] for key in keys if key in recorded}
    actual = snapshot.digests(hashes.algorithm, keys)
    if snapshot.project.is_generated and (keys is None or INPUTS_HASH in keys):
        actual[INPUTS_HASH] = hashes.inputs_digest(snapshot.project.generate)
    return compare_digests(snapshot, recorded, actual)


def find_drift(snapshot: Snapshot, keys: Collection[Key] | None = None) -> Drift:
    """How a snapshot's files differ from its own hashes file, in the entries `keys`, or in all."""
    return drift_against(snapshot, snapshot.hashes, keys)
