"""The digest that a config will have once git has merged it.

A merge driver is shown no commits and no other files. So the three versions are found in history
by their digests, and merged by `git merge-tree`: `git merge-file` does not always agree with a merge.
"""

from __future__ import annotations

import os
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.merge.merge_sides import all_tips
from hashman._features.merge.merged_hashes import ThreeWay
from hashman._features.merge.trial import TrialMerge, can_trial_merge, trial_merge
from hashman._git.file_versions import file_versions, link_versions, prefetch_versions
from hashman._git.repo import Repo
from hashman._git.scratch import commit_index, open_scratch, write_index
from hashman._model import DELTA, Key
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_commit, open_staged
from hashman._project.snapshot import Snapshot, take_snapshot
from hashman._sources.commit import Commit
from hashman._util.paths import within

# A driver is not told of -X, so it cannot know whether git will leave such a file in conflict.
SAME_LINES = "has changes that clash: git leaves a conflict in it, unless an -X option settles them"


@dataclass(frozen=True)
class Digests:
    settled: dict[Key, str]
    conflicts: dict[Key, str]  # why each of the other entries has no digest


def _find_blobs(repo: Repo, wanted: set[tuple[str, str]], algorithm: str) -> dict[tuple[str, str], str]:
    """The blob id for each path and digest that history has."""
    found = {}
    for version in file_versions(repo, all_tips(repo), sorted({path for path, _ in wanted})):
        digest = repo.blobs.digest(version.blob_id, algorithm)
        if (version.path, digest) in wanted:
            found[version.path, digest] = version.blob_id
            if len(found) == len(wanted):
                break
    return found


def _commit_blobs(scratch: Repo, blob_ids: dict[str, str], *parents: str) -> str:
    listing = b"".join(os.fsencode(f"100644 {blob_id}\t{path}\0") for path, blob_id in blob_ids.items())
    write_index(scratch, "update-index", "-z", "--index-info", stdin=listing)
    return commit_index(scratch, *parents)


def _merge_blobs(scratch: Repo, versions: dict[str, ThreeWay[str]]) -> TrialMerge:
    base = _commit_blobs(scratch, {path: blob_ids.base for path, blob_ids in versions.items()})
    ours = _commit_blobs(scratch, {path: blob_ids.ours for path, blob_ids in versions.items()}, base)
    theirs = _commit_blobs(scratch, {path: blob_ids.theirs for path, blob_ids in versions.items()}, base)
    return trial_merge(scratch, ours, theirs)


def our_side(invocation: Invocation) -> Snapshot:
    is_bare = invocation.need_repo("a merge").bare
    return take_snapshot(invocation, open_commit(invocation, "HEAD") if is_bare else open_staged(invocation))


def ever_linked(invocation: Invocation, keys: set[Key]) -> set[Key]:
    """Those of these entries that are, or lie behind, a symbolic link in some commit."""
    if not keys:
        return set()
    repo, layout = invocation.need_repo("a merge"), our_side(invocation).layout
    folders = [folder or "." for folder in layout.folders]
    links = {version.path for version in link_versions(repo, all_tips(repo), folders)}
    paths = {key: layout.path(key) for key in keys}
    for key in keys:
        if key.name == DELTA and (folder := layout.arch_folder(key.arch)):  # a delta's name is not recorded
            paths[key] = folder
    return {
        key for key, path in paths.items() if any(within(path, link) or within(link, path) for link in links)
    }


def merge_configs(invocation: Invocation, edited: dict[Key, ThreeWay[str]], algorithm: str) -> Digests:
    """The merged digest of each config that both sides edited, given its three digests."""
    result = Digests({}, {})
    if not edited:
        return result
    repo = invocation.need_repo("a merge")
    if not can_trial_merge(repo):
        raise HashmanError("merging that takes git 2.38 or later", "Upgrade git.")
    ours = our_side(invocation)
    paths = {
        key: ours.scan.files[key].real_path if key in ours.scan.files else ours.path(key) for key in edited
    }
    prefetch_versions(repo, all_tips(repo), sorted(paths.values()))
    blobs = _find_blobs(repo, {(paths[key], digest) for key in edited for digest in edited[key]}, algorithm)

    versions = {}
    for key, digests in edited.items():
        if all((paths[key], digest) in blobs for digest in digests):
            versions[paths[key]] = ThreeWay(*(blobs[paths[key], digest] for digest in digests))
        else:
            result.conflicts[key] = "changed on both sides, and one of its recorded versions is in no commit"
    if not versions:
        return result

    scratch = open_scratch(repo)
    merge = _merge_blobs(scratch, versions)
    merged = Commit(scratch, merge.tree)
    merged.load("")
    for key in edited.keys() - result.conflicts:
        if paths[key] in merge.conflicts:
            result.conflicts[key] = SAME_LINES
        else:
            result.settled[key] = merged.digest(paths[key], algorithm)
    return result
