"""The right hashes file for a merge, worked out from the merged files themselves."""

from __future__ import annotations

from collections.abc import Iterable

from hashman._errors import NoProjectError
from hashman._features.merge.three_way import ThreeWay, merge_mappings, merged_style
from hashman._model import Key
from hashman._project import hashes_file
from hashman._project.hashes_file import HashesFile
from hashman._project.snapshot import Snapshot
from hashman._verdict.drift import Drift, find_drift
from hashman._verdict.timeline import Timeline


def project_at(timeline: Timeline, commit: str) -> Snapshot | None:
    """None if the commit does not have the project yet."""
    try:
        snapshot = timeline.with_its_own_settings(commit)
    except NoProjectError:
        return None
    return snapshot if snapshot.real_hashes_path else None


def _hashes_of(snapshot: Snapshot | None) -> HashesFile:
    return snapshot.hashes if snapshot else hashes_file.EMPTY


def _still_inherited(
    target_drift: Drift, actual: dict[Key, str], files: ThreeWay[HashesFile]
) -> Iterable[Key]:
    """The target's stale entries that the branch leaves as they are."""
    for key, finding in target_drift.items():
        ours = files.ours.entries.get(key)
        branch_records_it = ours == actual.get(key) and ours != files.base.entries.get(key)
        if finding.actual == actual.get(key) and not branch_records_it:
            yield key


def right_hashes(merged: Snapshot, sides: ThreeWay[Snapshot | None]) -> HashesFile | None:
    """`sides.theirs` is the target. None if there is a conflict in keys that are not hashman's."""
    files = sides.map(_hashes_of)
    unknown = merge_mappings(files.map(lambda file: file.unknown))
    if unknown.clashes:
        return None
    algorithm = files.map(lambda file: file.algorithm).changed_side()
    actual = merged.digests(algorithm)
    entries = dict(actual)
    if sides.theirs and files.theirs.algorithm == algorithm:
        for key in _still_inherited(find_drift(sides.theirs), actual, files):
            entries.pop(key, None)
            if key in files.theirs.entries:
                entries[key] = files.theirs.entries[key]
    return merged_style(files).replace(entries=entries, unknown=unknown.values, algorithm=algorithm)
