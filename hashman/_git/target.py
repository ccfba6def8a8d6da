"""Which branch a change is meant for, when nobody has named one. `fix`, `diff` and advice all ask here."""

from __future__ import annotations

from hashman._git import history
from hashman._git.repo import Repo

_CREATED = "branch: Created from "  # how a branch's reflog starts


def _default_branch(repo: Repo, remote: str) -> str | None:
    # Only a clone records its remote's default branch. A fork mostly has that of its upstream.
    return history.default_branch(repo, remote, likely=history.default_branch(repo, "origin"))


def commits_ahead(repo: Repo, tip: str, other: str) -> int:
    """How many commits `tip` has that `other` lacks."""
    return int(repo.ask("rev-list", "--count", tip, "--not", other, "--"))


def default_target(repo: Repo, head: str) -> str | None:
    """The default branch of `upstream` or `origin`, whichever lacks fewer of the commits of `head`."""
    remotes = history.remotes(repo)
    if len(remotes) > 1:
        remotes = [remote for remote in ("upstream", "origin") if remote in remotes]  # the first wins a tie
    targets = [f"{remote}/{branch}" for remote in remotes if (branch := _default_branch(repo, remote))]
    if len(targets) > 1:
        targets.sort(key=lambda target: commits_ahead(repo, head, f"refs/remotes/{target}"))
    return targets[0] if targets else None


def _starting_points(repo: Repo, branch: str) -> list[str]:
    """The refs that a branch tracks, or was created from."""
    ref = f"refs/heads/{branch}"
    refs = [repo.ask("for-each-ref", "--format=%(upstream)", ref)]
    for line in repo.ask("log", "-g", "--no-show-signature", "--format=%gs", ref, "--").splitlines():
        name = line.removeprefix(_CREATED)
        if line.startswith(_CREATED) and history.find_commit(repo, name):
            refs.append(repo.ask("rev-parse", "--symbolic-full-name", name))
    return [each for each in dict.fromkeys(refs) if history.find_commit(repo, each)]


def other_targets(repo: Repo, branch: str) -> list[str]:
    """The remotes' branches that this one may be meant for instead, as a backport is for its release."""
    found = []
    for ref in _starting_points(repo, branch):
        for remote in history.remotes(repo):
            name = ref.removeprefix(f"refs/remotes/{remote}/")
            if name not in (ref, branch, _default_branch(repo, remote)):
                found.append(f"{remote}/{name}")
    return found
