"""Which branch a change is meant for, when nobody has named one. `fix`, `diff` and advice all ask here."""

from __future__ import annotations

import re

from hashman._git import history
from hashman._git.repo import Repo

_OF_A_FORK = ("upstream", "origin")


def _default_branch(repo: Repo, remote: str) -> str | None:
    # Only a clone records its remote's default branch. A fork mostly has that of its upstream.
    return history.default_branch(repo, remote, likely=history.default_branch(repo, "origin"))


def commits_ahead(repo: Repo, tip: str, other: str) -> int:
    """How many commits `tip` has that `other` lacks."""
    return int(repo.ask("rev-list", "--count", tip, "--not", other, "--"))


def _closest(repo: Repo, head: str, targets: list[str]) -> str:
    """Of some remotes' branches, the one that lacks the fewest commits of `head`. The first wins a tie."""
    if len(targets) == 1:
        return targets[0]
    return min(targets, key=lambda target: commits_ahead(repo, head, f"refs/remotes/{target}"))


def default_target(repo: Repo, head: str) -> str | None:
    """The default branch of `upstream` or `origin`, or of the only remote."""
    remotes = history.remotes(repo)
    if len(remotes) > 1:
        remotes = [remote for remote in _OF_A_FORK if remote in remotes]
    targets = [f"{remote}/{branch}" for remote in remotes if (branch := _default_branch(repo, remote))]
    return _closest(repo, head, targets) if targets else None


def _reflog(repo: Repo, ref: str) -> list[str]:
    """The oldest entry comes first."""
    return repo.ask("log", "-g", "--no-show-signature", "--format=%gs", ref, "--").splitlines()[::-1]


def _created_from(repo: Repo, branch: str) -> str | None:
    """The name from which a branch was made, if a reflog still says so."""
    first = next(iter(_reflog(repo, f"refs/heads/{branch}")), "")
    created = re.match(r"branch: Created from (?P<name>[^~^]+)", first)
    if created and created["name"] == "HEAD":
        switch = re.compile(rf"checkout: moving from (?P<name>\S+) to {re.escape(branch)}")
        created = next(filter(None, map(switch.fullmatch, _reflog(repo, "HEAD"))), None)
    return created["name"] if created else None


def _starting_points(repo: Repo, branch: str) -> list[str]:
    """The refs that a branch tracks or was made from. A local branch stands for the one that it tracks."""
    refs = [f"refs/heads/{branch}"]
    if (name := _created_from(repo, branch)) and history.find_commit(repo, name):
        refs.append(repo.ask("rev-parse", "--symbolic-full-name", name))
    refs += [repo.ask("for-each-ref", "--format=%(upstream)", ref) for ref in refs if ref]
    return [each for each in dict.fromkeys(refs) if history.find_commit(repo, each)]


def other_targets(repo: Repo, branch: str) -> list[str]:
    """The remotes' branches that this one may be meant for instead, as a backport is for its release."""
    found = []
    for ref in _starting_points(repo, branch):
        for remote in history.remotes(repo):
            name = ref.removeprefix(f"refs/remotes/{remote}/")
            if name not in (ref, branch, _default_branch(repo, remote)):
                namesakes = [f"{each}/{name}" for each in (_OF_A_FORK if remote in _OF_A_FORK else [remote])]
                existing = [each for each in namesakes if history.find_commit(repo, f"refs/remotes/{each}")]
                found.append(_closest(repo, "HEAD", existing))
    return list(dict.fromkeys(found))
