"""Which commits git is merging while it runs a merge driver, which is shown only three versions of a file."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hashman._features.merge.merged_hashes import ThreeWay
from hashman._git.history import find_commit, parents
from hashman._git.in_progress import merged_parents
from hashman._git.process import fields
from hashman._git.repo import Repo
from hashman._git.scratch import commit_tree, open_scratch, write_index
from hashman._util.files import read_file


@dataclass(frozen=True)
class Incoming:
    """What git merges into our side."""

    theirs: str
    base: str | None  # None in a true merge, whose bases follow from history


def _all_tips(repo: Repo) -> list[str]:
    """The arguments with which `git log` reaches every side of the merge in progress."""
    # No ref names what `git pull URL` merges, nor an automatic stash.
    names = ["FETCH_HEAD", "MERGE_AUTOSTASH"]
    for folder in ("rebase-merge", "rebase-apply"):
        names += (read_file(os.path.join(repo.git_dir, folder, "autostash"), 100) or b"").decode().split()
    unnamed = [commit for name in names if (commit := find_commit(repo, name))]
    return ["--all", "--reflog", *merged_parents(repo), *unnamed]


def _blob_id_of(repo: Repo, data: bytes) -> str:
    return repo.run("hash-object", "--no-filters", "--stdin", stdin=data).decode().strip()


def open_our_tree(repo: Repo) -> tuple[Repo, str]:
    """A scratch repository, and our side as a tree in it. A stash is merged into the index, not into HEAD."""
    scratch = open_scratch(repo)
    if not os.path.exists(repo.index):
        return scratch, scratch.ask("rev-parse", "HEAD^{tree}")
    shutil.copyfile(repo.index, scratch.index)
    return scratch, write_index(scratch, "write-tree", "--missing-ok").decode().strip()


def _differ_in_blob(repo: Repo, one: str, other: str, blob_id: str) -> bool:
    """Whether this blob is among the differences between two trees, at whichever path."""
    return bool(repo.run("diff-tree", "-r", "--name-only", f"--find-object={blob_id}", one, other))


def _announced(repo: Repo) -> Iterator[Incoming]:
    """What a merge or a rebase says that it is at. Either may have gone on to apply a stash."""
    for parent in merged_parents(repo):
        yield Incoming(theirs=parent, base=None)
    done = Path(repo.git_dir, "rebase-merge", "done")
    steps = done.read_bytes().splitlines() if done.exists() else []
    match os.fsdecode(steps[-1]).split() if steps else []:
        case ["pick" | "reword" | "edit" | "squash" | "fixup", *words]:
            name = next((word for word in words if not word.startswith("-")), "")
            if commit := find_commit(repo, name):
                yield from (Incoming(theirs=commit, base=parent) for parent in parents(repo, commit))


def _is_stashed_index(repo: Repo, commit: str) -> bool:
    """Whether a commit is the part of a stash that holds the index, which git never merges."""
    _, _, subject = repo.ask("rev-list", "-1", "--format=%s", commit).partition("\n")
    return subject.startswith("index on ")


def _former_paths(repo: Repo, path: str) -> list[str]:
    """Where a file of HEAD lay before it was moved."""
    log = ("log", "--follow", "--name-only", "--no-show-signature", "--format=", "-z")
    return [each for each in dict.fromkeys(fields(repo.run(*log, "HEAD", "--", path))) if each != path]


def _with_same_change(repo: Repo, path: str, base_blob: str, their_blob: str) -> Iterator[Incoming]:
    """Each cherry-pick, revert or stash that would take a file from one blob to the other.

    git does not say which commit it is at in these.
    """
    no_blob = _blob_id_of(repo, b"")  # what a driver is shown for a file that the base lacks

    def blob_in(commit: str) -> str:
        return repo.ask("rev-parse", "-q", "--verify", f"{commit}:{path}") or no_blob

    log = ("-c", "log.follow=false", "log", "--diff-merges=separate", "--full-history", "--no-renames")
    output = ("--no-patch", "--no-show-signature", "--format=%H")
    found = repo.ask(*log, *output, f"--find-object={their_blob}", *_all_tips(repo), "--", path)
    for commit in dict.fromkeys(found.split()):
        for parent in parents(repo, commit):
            if _is_stashed_index(repo, commit) or _is_stashed_index(repo, parent):
                continue
            change = (blob_in(parent), blob_in(commit))
            if change == (base_blob, their_blob):
                yield Incoming(theirs=commit, base=parent)
            elif change == (their_blob, base_blob):
                yield Incoming(theirs=parent, base=commit)


def possible_merges(repo: Repo, our_tree: str, path: str | None, versions: ThreeWay[bytes]) -> list[Incoming]:
    """The merges that would show a driver these versions of the file that our side has at `path`."""
    blobs = versions.map(lambda data: _blob_id_of(repo, data))

    def fitting(candidates: Iterable[Incoming]) -> list[Incoming]:
        return [
            each
            for each in dict.fromkeys(candidates)
            if _differ_in_blob(repo, our_tree, each.theirs, blobs.ours)
            and _differ_in_blob(repo, our_tree, each.theirs, blobs.theirs)
        ]

    found = fitting(_announced(repo))
    if path and not found:
        found = fitting(_with_same_change(repo, path, blobs.base, blobs.theirs))
    if path and not found:
        for former in _former_paths(repo, path):
            found += fitting(_with_same_change(repo, former, blobs.base, blobs.theirs))
    return found


def commits_to_merge(scratch: Repo, our_tree: str, incoming: Incoming) -> list[str]:
    """Our commit and theirs, made so that `git merge-tree` finds the right base."""
    if incoming.base is None:
        return [commit_tree(scratch, our_tree, "HEAD"), incoming.theirs]
    # Before git 2.40, merge-tree cannot be told the base. So both sides become its children.
    base = commit_tree(scratch, f"{incoming.base}^{{tree}}")
    return [commit_tree(scratch, our_tree, base), commit_tree(scratch, f"{incoming.theirs}^{{tree}}", base)]
