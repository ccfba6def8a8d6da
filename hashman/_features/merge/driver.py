"""The merge driver. It makes the whole merge outside the working tree, and takes the digests from that."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from difflib import SequenceMatcher

from hashman._errors import ContentError, HashmanError
from hashman._features.merge.incoming import commits_to_merge, open_our_tree, possible_merges
from hashman._features.merge.merged_hashes import (
    ThreeWay,
    clashing_keys,
    merge_by_key,
    right_hashes,
    takes_generator,
)
from hashman._features.merge.trial import is_within_trial, require_trial_merges, trial_merge
from hashman._git.repo import Repo
from hashman._model import INPUTS_HASH, Key
from hashman._project import hashes_file
from hashman._project.hashes_file import HashesFile
from hashman._project.invocation import Invocation
from hashman._project.projects import list_projects
from hashman._project.snapshot import Snapshot
from hashman._sources.commit import Commit
from hashman._verdict.drift import differing_keys

_UNKNOWN_DIGEST = "?"
# A driver is not told of -X, so it cannot know whether git will leave such a file in conflict.
_CLASHES = "has changes that clash: git leaves a conflict in it, unless an -X option settles them"


@dataclass(frozen=True)
class MergedFile:
    data: bytes
    conflicts: list[str]  # the reasons for any conflict markers in it
    is_generated: bool = False


@dataclass(frozen=True)
class _MergedEntries:
    hashes: HashesFile
    disputed: set[Key]  # the entries for which each side keeps its own digest, between conflict markers
    reasons: list[str]


def _conflict(ours: list[bytes], theirs: list[bytes]) -> list[bytes]:
    return [b"<<<<<<< ours", *ours, b"=======", *theirs, b">>>>>>> theirs"]


def _with_markers(ours: bytes, theirs: bytes) -> bytes:
    our_lines, their_lines = ours.splitlines(), theirs.splitlines()
    ending = b"\n" if ours.endswith(b"\n") else b""
    if our_lines == their_lines:
        # Without markers, the installed line would go on to git's merge by lines.
        return b"\n".join(_conflict(our_lines, their_lines)) + ending
    lines = []
    for tag, our_start, our_end, their_start, their_end in SequenceMatcher(
        None, our_lines, their_lines
    ).get_opcodes():
        if tag == "equal":
            lines += our_lines[our_start:our_end]
        else:
            lines += _conflict(our_lines[our_start:our_end], their_lines[their_start:their_end])
    return b"\n".join(lines) + ending


def _parse_base(data: bytes, algorithm: str) -> HashesFile:
    if not data.strip():  # both sides created the file
        return hashes_file.EMPTY.replace(algorithm=algorithm)
    sides = hashes_file.parse_sides(data)
    if sides.theirs is None:
        return sides.ours
    # git merged several merge bases, and they disagree.
    disputed = differing_keys(sides.ours.entries, sides.theirs.entries)
    return sides.ours.replace(entries=sides.ours.entries | dict.fromkeys(disputed, _UNKNOWN_DIGEST))


def _own_project(invocation: Invocation, source: Commit) -> Snapshot:
    """A driver's line that names no hashes file means the top-level project."""
    listed = list_projects(invocation, source)
    if invocation.hashes is None and len(listed.meant) > 1:
        nearest = listed.catalogue.nearest or [each for each in listed.meant if not each.settings_file]
        if len(top_level := [each for each in nearest if each.name is None]) == 1:
            return list_projects(invocation.replace(hashes=top_level[0].hashes), source).only()
    return listed.only()


def _checkable_project(invocation: Invocation, source: Commit) -> Snapshot | None:
    try:
        snapshot = _own_project(invocation, source)
        snapshot.require_checkable()
    except HashmanError:
        return None
    return snapshot


def _merged_project(
    invocation: Invocation, source: Commit, conflicts: Collection[str], sides: list[Snapshot]
) -> Snapshot:
    """A pyproject.toml may conflict in lines that are not hashman's. The sides' settings then still hold."""
    disputed = [path for side in sides for path in side.project.settings_paths if path in conflicts]
    if not disputed:
        return _own_project(invocation, source)
    if any(not side.project.has_settings_of(sides[0].project) for side in sides):
        raise HashmanError(f"{invocation.show(disputed[0])} {_CLASHES}", "Resolve it.")
    return Snapshot(invocation, source, sides[0].project)


def _try_merge(
    invocation: Invocation, repo: Repo, commits: list[str], files: ThreeWay[HashesFile]
) -> _MergedEntries:
    trial = trial_merge(repo, *commits)
    conflicts = set(trial.conflicts)
    sides = [side for commit in commits if (side := _checkable_project(invocation, Commit(repo, commit)))]
    merged = _merged_project(invocation, Commit(repo, trial.tree, "the merge"), conflicts, sides)
    clashing = {
        key: invocation.show(file.path)
        for snapshot in (*sides, merged)
        for key, file in snapshot.files.items()
        if file.real_path in conflicts
    }
    reasons = [f"{path} {_CLASHES}" for path in sorted(clashing.values())]
    hashes = right_hashes(merged, files, sides)
    if takes_generator(merged, hashes, files):
        raise HashmanError("neither side generated the configs from the merged inputs", "Generate them.")
    return _MergedEntries(hashes, set(clashing), reasons)


def _merge_entries(
    invocation: Invocation, versions: ThreeWay[bytes], files: ThreeWay[HashesFile]
) -> _MergedEntries:
    """Raises HashmanError if there is no telling what the merged files will be."""
    repo = invocation.need_repo("a merge")
    require_trial_merges(repo)
    scratch, our_tree = open_our_tree(repo)
    ours = _checkable_project(invocation, Commit(scratch, our_tree))
    outcomes = [
        _try_merge(invocation, scratch, commits_to_merge(scratch, our_tree, incoming), files)
        for incoming in possible_merges(scratch, our_tree, ours.real_hashes_path if ours else None, versions)
    ]
    if not outcomes:
        raise HashmanError("the commits that git is merging cannot be found", "Merge it by hand.")
    if any(outcome != outcomes[0] for outcome in outcomes):
        raise HashmanError("git may be merging any of several commits, which differ", "Merge it by hand.")
    return outcomes[0]


def _in_favour_of(side: HashesFile, outcome: _MergedEntries, clashing_unknown: set[tuple[str, ...]]) -> bytes:
    hashes = outcome.hashes
    entries = {key: digest for key, digest in hashes.entries.items() if key not in outcome.disputed}
    entries |= {key: digest for key, digest in side.entries.items() if key in outcome.disputed}
    unknown = hashes.unknown | {key: value for key, value in side.unknown.items() if key in clashing_unknown}
    return hashes_file.render(hashes.replace(entries=entries, unknown=unknown))


def merge_hashes_files(invocation: Invocation, versions: ThreeWay[bytes]) -> MergedFile:
    if is_within_trial():
        return MergedFile(versions.ours, [])  # a trial needs only the other files
    try:
        ours, theirs = hashes_file.parse(versions.ours), hashes_file.parse(versions.theirs)
        files = ThreeWay(_parse_base(versions.base, ours.algorithm), ours, theirs)
    except ContentError as error:
        return MergedFile(_with_markers(versions.ours, versions.theirs), [f"one version of it {error}"])
    try:
        outcome = _merge_entries(invocation, versions, files)
    except HashmanError as error:
        outcome = _MergedEntries(
            merge_by_key(files), differing_keys(ours.entries, theirs.entries), [error.cause]
        )
    clashing_unknown = clashing_keys(files.map(lambda file: file.unknown))
    reasons = outcome.reasons + [
        f'the key "{"/".join(key)}" changed on both sides' for key in sorted(clashing_unknown)
    ]
    data = _in_favour_of(ours, outcome, clashing_unknown)
    if reasons:
        data = _with_markers(data, _in_favour_of(theirs, outcome, clashing_unknown))
    return MergedFile(data, reasons, is_generated=INPUTS_HASH in ours.entries | theirs.entries)
