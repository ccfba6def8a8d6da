"""Grouping the stale files by how they came to be so, each group with its changes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from hashman._features.diff.files import FileDiff, compare_pairs, pair_up
from hashman._features.diff.ignoring import Ignoring
from hashman._features.diff.versions import Archs, Trees, Version, version_in
from hashman._features.explain.origins import Origin, OriginKind, trace_origins
from hashman._features.explain.recorded import Baseline, find_baselines
from hashman._git import history
from hashman._model import INPUTS_HASH, Finding, Key
from hashman._project.selection import select_keys
from hashman._project.snapshot import Snapshot
from hashman._project.view import ProjectView, view_of
from hashman._verdict.drift import archs_only_in, find_drift

HOW_TO_DEEPEN = history.DEEPEN


@dataclass(frozen=True)
class Cause:
    """What the files of one story have in common."""

    kind: OriginKind
    commit: str | None = None
    recorded_is_lost: bool = False
    stand_in: str | None = None  # the commit whose versions are compared instead of the lost ones


@dataclass
class Story:
    """Stale files with one cause, and the changes in them."""

    cause: Cause
    commit_description: str | None = None
    findings: list[Finding] = field(default_factory=list)
    files: list[FileDiff] = field(default_factory=list)


@dataclass
class Explanation:
    project: ProjectView
    all_archs: list[str]
    stories: list[Story]
    ignored_changes: int


def _compare(snapshot: Snapshot, baselines: dict[Key, Baseline]) -> dict[Key, FileDiff]:
    """The changes in each stale file. A renamed file is listed under its old key and its new one."""
    old: Archs = {key.section: {} for key in baselines}
    new: Archs = {key.section: {} for key in baselines}
    keys: dict[Version, Key] = {}
    for key, baseline in baselines.items():
        if baseline.version:
            old[key.section][baseline.version.name] = baseline.version
            keys[baseline.version] = key
        has_nothing_to_go_by = baseline.recorded_is_lost and not baseline.version
        if key in snapshot.files and not has_nothing_to_go_by:
            version = version_in(snapshot, key)
            new[key.section][version.name] = version
            keys[version] = key
    trees = Trees()
    files = compare_pairs((pair for arch in old for pair in pair_up(old[arch], new[arch], trees)), trees)
    return {keys[side]: file for file in files for side in (file.old, file.new) if side}


def _cause(origin: Origin, baseline: Baseline) -> Cause:
    if baseline.recorded_is_lost and baseline.version and origin.agreement:
        return Cause(origin.kind, origin.commit, recorded_is_lost=True, stand_in=origin.agreement.commit)
    return Cause(origin.kind, origin.commit, baseline.recorded_is_lost)


def _stories(snapshot: Snapshot, drift: dict[Key, Finding]) -> list[Story]:
    repo = snapshot.invocation.repo
    if repo is None:
        return [Story(Cause("no-git"), findings=list(drift.values()))]
    origins = trace_origins(snapshot, set(drift))
    baselines = find_baselines(snapshot, {key: origins[key] for key in drift})
    files = _compare(snapshot, baselines)
    descriptions = history.describe(repo, {origin.commit for origin in origins.values() if origin.commit})
    stories: dict[Cause, Story] = {}
    for key, finding in drift.items():
        cause = _cause(origins[key], baselines[key])
        if cause not in stories:
            stories[cause] = Story(cause, descriptions[cause.commit] if cause.commit else None)
        stories[cause].findings.append(finding)
        file = files.get(key)
        if file and (baselines[key].version or not file.old):  # a rename is told once, under its old name
            stories[cause].files.append(file)
    return list(stories.values())


def explain(snapshot: Snapshot, names: Sequence[str], ignore: Sequence[str]) -> Explanation:
    """Explain the named architectures and paths. With no names, explain everything."""
    keys = select_keys(snapshot, snapshot.hashes.entries, names) if names else None
    drift = find_drift(snapshot, keys)
    inputs_hash = drift.pop(INPUTS_HASH, None)  # it has no file whose history could be told
    stories = _stories(snapshot, drift) if drift else []
    ignoring = Ignoring(ignore)
    for story in stories:
        story.files = ignoring.apply(story.files)
    if inputs_hash:
        stories.append(Story(Cause("inputs-hash"), findings=[inputs_hash]))
    return Explanation(view_of(snapshot), archs_only_in(snapshot.files, ()), stories, ignoring.changes)
