"""Checking the merged entries against the files that the merge will really give.

The three hashes files mislead if a commit was stale, or if the settings changed. So the whole merge is
rehearsed, and its result may have no finding that neither side has.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from hashman._errors import HashmanError
from hashman._features.merge import merge_sides
from hashman._features.merge.configs import SAME_LINES, our_side
from hashman._features.merge.merge_sides import Incoming
from hashman._features.merge.merged_hashes import ThreeWay
from hashman._features.merge.trial import can_trial_merge, trial_merge
from hashman._git.repo import Repo
from hashman._git.scratch import commit_tree
from hashman._model import Key
from hashman._project.hashes_file import HashesFile
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.commit import Commit
from hashman._verdict.drift import differing_keys, drift_against, find_drift

_WOULD_BE_STALE = "would be stale after the merge, as when a commit was stale or the settings changed"


@dataclass
class Objections:
    entries: dict[Key, str] = field(default_factory=dict)  # why each of these may be wrong
    general: list[str] = field(default_factory=list)


def _checkable(invocation: Invocation, source: Commit) -> Snapshot | None:
    """A side's project, unless it is too broken to be checked."""
    try:
        snapshot = take_snapshot(invocation, source)
        find_drift(snapshot, keys=())
    except HashmanError:
        return None
    return snapshot


def _merged_project(
    invocation: Invocation, source: Commit, conflicts: Collection[str], sides: list[Snapshot]
) -> Snapshot:
    disputed = [path for side in sides for path in side.project.consulted if path in conflicts]
    if not disputed:
        return take_snapshot(invocation, source)
    if any(side.project != sides[0].project for side in sides):
        raise HashmanError(f"{invocation.show(disputed[0])} {SAME_LINES}", "Resolve it.")
    return Snapshot(invocation, source, sides[0].project)


def _new_findings(merged: Snapshot, proposal: HashesFile, sides: list[Snapshot]) -> set[Key]:
    """The entries that would have a finding that no side has."""
    suspects = merged.files.keys() | proposal.entries.keys()
    for side in sides:
        changed = differing_keys(side.files, merged.files)
        suspects &= changed | differing_keys(side.hashes.entries, proposal.entries)
    drift = drift_against(merged, proposal, suspects)
    for side in sides:
        for key, finding in find_drift(side, list(drift)).items():
            if (finding.recorded, finding.actual) == (drift[key].recorded, drift[key].actual):
                del drift[key]
    return set(drift)


class _Rehearsal:
    def __init__(self, invocation: Invocation, repo: Repo) -> None:
        self._invocation = invocation
        self._scratch, self._our_tree = merge_sides.open_our_tree(repo)

    def possible_merges(self, versions: ThreeWay[bytes]) -> list[Incoming]:
        """The merges that would show the driver these versions."""
        repo = self._scratch
        blobs = versions.map(lambda data: merge_sides.blob_id_of(repo, data))

        def fitting(candidates: Iterable[Incoming]) -> list[Incoming]:
            return [
                each
                for each in dict.fromkeys(candidates)
                if merge_sides.differ_in_blob(repo, self._our_tree, each.theirs, blobs.ours)
                and merge_sides.differ_in_blob(repo, self._our_tree, each.theirs, blobs.theirs)
            ]

        if announced := fitting(merge_sides.announced(repo)):
            return announced
        try:
            path = our_side(self._invocation).real_hashes_path
        except HashmanError:
            return []
        if path is None:
            return []
        if found := fitting(merge_sides.with_same_change(repo, path, blobs.base, blobs.theirs)):
            return found
        return fitting(
            each
            for former in merge_sides.former_paths(repo, path)
            for each in merge_sides.with_same_change(repo, former, blobs.base, blobs.theirs)
        )

    def _commits_to_merge(self, incoming: Incoming) -> tuple[str, str]:
        scratch = self._scratch
        if incoming.base is None:
            return commit_tree(scratch, self._our_tree, "HEAD"), incoming.theirs
        # Before git 2.40, merge-tree cannot be told the base. So both sides become its children.
        base = commit_tree(scratch, f"{incoming.base}^{{tree}}")
        theirs = commit_tree(scratch, f"{incoming.theirs}^{{tree}}", base)
        return commit_tree(scratch, self._our_tree, base), theirs

    def objections(self, incoming: Incoming, proposal: HashesFile) -> dict[Key, str]:
        invocation, scratch = self._invocation, self._scratch
        commits = self._commits_to_merge(incoming)
        trial = trial_merge(scratch, *commits)
        conflicts = set(trial.conflicts)
        sides = [side for commit in commits if (side := _checkable(invocation, Commit(scratch, commit)))]
        try:
            merged = _merged_project(invocation, Commit(scratch, trial.tree, "the merge"), conflicts, sides)
            merged.raise_problems()
        except HashmanError:
            if len(sides) < len(commits):
                return {}  # it was broken before the merge
            raise
        stale = dict.fromkeys(_new_findings(merged, proposal, sides), _WOULD_BE_STALE)
        return stale | {key: SAME_LINES for key, file in merged.files.items() if file.real_path in conflicts}


def rehearse(invocation: Invocation, versions: ThreeWay[bytes], proposal: HashesFile) -> Objections:
    """What speaks against a merged hashes file, in any merge that git may be making."""
    found = Objections()
    if not invocation.repo or not can_trial_merge(invocation.repo):
        return found
    try:
        rehearsal = _Rehearsal(invocation, invocation.repo)
        for incoming in rehearsal.possible_merges(versions):
            found.entries |= rehearsal.objections(incoming, proposal)
    except HashmanError as error:
        found.general.append(f"the merged files cannot be checked: {error.cause}")
    return found
