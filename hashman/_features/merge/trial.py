"""Merging two commits without touching the index or the working tree. It takes git 2.38."""

from __future__ import annotations

import os
from dataclasses import dataclass

from hashman._git.process import failure, fields
from hashman._git.repo import Repo

_IN_TRIAL = "_HASHMAN_TRIAL_MERGE"


@dataclass(frozen=True)
class TrialMerge:
    tree: str  # conflicted files have markers in it
    conflicts: list[str]


def can_trial_merge(repo: Repo) -> bool:
    return repo.git_version() >= (2, 38)


def is_within_trial() -> bool:
    """Whether a trial merge started this process, as its merge driver."""
    return _IN_TRIAL in os.environ


def trial_merge(repo: Repo, ours: str, theirs: str) -> TrialMerge:
    args = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories"]
    # From 2.47 on, a merge obeys this setting and merge-tree does not.
    if (choice := repo.ask("config", "diff.algorithm")) and repo.git_version() >= (2, 47):
        args.append(f"-Xdiff-algorithm={choice}")
    outcome = repo.with_env({_IN_TRIAL: "1"}).attempt(*args, ours, theirs)
    if outcome.code not in (0, 1) or not outcome.stdout:
        raise failure(outcome.stderr)
    tree, *conflicts = fields(outcome.stdout)
    return TrialMerge(tree, conflicts)
