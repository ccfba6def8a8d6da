"""Drift: how a snapshot's files differ from what its hashes file records."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from hashman._model import DELTA, INPUTS_HASH, Finding, Key
from hashman._project.hashes_file import HashesFile
from hashman._project.snapshot import Snapshot

Drift = dict[Key, Finding]  # sorted by path


def differing_keys(one: Mapping[Key, object], other: Mapping[Key, object]) -> set[Key]:
    return {key for key, value in one.items() if other.get(key) != value} | (other.keys() - one.keys())


def archs_only_in(snapshot: Snapshot, one: Iterable[Key], other: Iterable[Key]) -> list[str]:
    """The architectures that have entries in the first and none in the second."""
    archs = {key.arch for key in one} - {key.arch for key in other}
    return sorted(arch for arch in archs if not snapshot.layout.is_shared(arch))


def _role(snapshot: Snapshot, key: Key) -> str:
    if key == INPUTS_HASH or snapshot.layout.holds_inputs(key.arch):
        return "input"
    return "delta" if key.name == DELTA else "config"


def _finding(snapshot: Snapshot, key: Key, recorded: str | None, actual: str | None) -> Finding:
    if recorded is None:
        kind = "added"
    elif actual is None:
        kind = "removed"
    else:
        kind = "modified"
    return Finding(
        kind=kind,
        role=_role(snapshot, key),
        arch=key.arch,
        path=snapshot.path(key),
        recorded=recorded,
        actual=actual,
        inherited=False,
    )


def compare_digests(snapshot: Snapshot, recorded: Mapping[Key, str], actual: Mapping[Key, str]) -> Drift:
    keys = sorted(differing_keys(recorded, actual), key=snapshot.path)
    return {key: _finding(snapshot, key, recorded.get(key), actual.get(key)) for key in keys}


def drift_against(snapshot: Snapshot, hashes: HashesFile, keys: Collection[Key] | None = None) -> Drift:
    """How the files differ from some hashes file, among these entries or all of them."""
    recorded = hashes.entries
    if keys is not None:
        recorded = {key: recorded[key] for key in keys if key in recorded}
    actual = snapshot.digests(hashes.algorithm, keys)
    if snapshot.project.is_generated and (keys is None or INPUTS_HASH in keys):
        actual[INPUTS_HASH] = hashes.inputs_digest(snapshot.project.generate)
    return compare_digests(snapshot, recorded, actual)


def find_drift(snapshot: Snapshot, keys: Collection[Key] | None = None) -> Drift:
    """How the files differ from the snapshot's own hashes file, among these entries or all of them."""
    return drift_against(snapshot, snapshot.hashes, keys)
