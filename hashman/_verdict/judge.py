"""The verdict on a change: it passes if it inherits every finding from a commit that it builds on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from hashman._errors import HashmanError
from hashman._model import CheckResult, Key, Notice, ProjectResult
from hashman._project.hashes_file import HashesFile
from hashman._project.snapshot import Snapshot
from hashman._util.records import Record
from hashman._verdict.bases import Bases
from hashman._verdict.drift import Drift, archs_only_in, find_drift
from hashman._verdict.timeline import Timeline
from hashman._verdict.warnings import dropped_since, link_as_file, removed_but_present


class Checked(Record):
    snapshot: Snapshot
    result: CheckResult


def inherited_keys(drift: Drift, base: Snapshot) -> set[Key]:
    """The rule of inheritance: the entries that have the same recorded and actual digests in a base.

    The path does not count, so a project that moves keeps its inheritance.
    """
    return {
        key
        for key, old in find_drift(base, drift.keys()).items()
        if old.recorded == drift[key].recorded and old.actual == drift[key].actual
    }


def _mark_inherited(timeline: Timeline, drift: Drift, base: str) -> None:
    """Mark the findings that a base has too as inherited. Raises HashmanError if it cannot be checked."""
    undecided = {key: finding for key, finding in drift.items() if not finding.inherited}
    if undecided:
        for key in inherited_keys(undecided, timeline.project_in(base)):
            drift[key].inherited = True


def summarise(snapshot: Snapshot, hashes: HashesFile, drift: Drift) -> CheckResult:
    findings = list(drift.values())
    removed = [finding for finding in findings if finding.kind == "removed"]
    project = snapshot.project
    ok, files = all(finding.inherited for finding in findings), len(snapshot.files) + len(removed)
    return CheckResult(
        ok=ok,
        findings=findings,
        warnings=removed_but_present(snapshot, findings) + snapshot.scan.warnings + link_as_file(snapshot),
        hashes=project.hashes,
        files=files,
        added_archs=archs_only_in(snapshot.files, hashes.entries) if findings else [],
        removed_archs=archs_only_in(hashes.entries, snapshot.files) if findings else [],
        root=snapshot.invocation.root,
        projects=[ProjectResult(name=project.name, hashes=project.hashes, ok=ok, files=files)],
    )


def _dropped_files(timeline: Timeline, bases: Bases) -> Iterator[Notice]:
    for base in bases.commits:
        with suppress(HashmanError):
            yield from dropped_since(timeline.snapshot, timeline.project_in(base))


def judge(timeline: Timeline, bases: Bases, keys: set[Key] | None = None) -> Checked:
    """Check a project's entries `keys`, or all, and mark the findings that are inherited from a base."""
    snapshot = timeline.snapshot
    drift = find_drift(snapshot, keys)
    no_base = [bases.why_none] if bases.why_none else []
    for base in bases.commits:
        try:
            _mark_inherited(timeline, drift, base)
        except HashmanError as error:
            no_base.append(f"the base, {base[:10]}, cannot be checked: {error.cause}")
    result = summarise(snapshot, snapshot.hashes, drift)
    for warning in _dropped_files(timeline, bases):
        if warning not in result.warnings:
            result.warnings.append(warning)
    for why in no_base:
        result.warnings.append(
            Notice(kind="no-base", arch=None, path=result.hashes, message=f"inherits nothing: {why}")
        )
    return Checked(snapshot=snapshot, result=result)
