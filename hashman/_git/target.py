"""Which branch a change is meant for, when nobody has named one. `fix`, `diff` and advice all ask here."""

from __future__ import annotations

from hashman._git import history
from hashman._git.repo import Repo

_OF_A_FORK = ("upstream", "origin")
_MOST_OTHERS = 3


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


def _branches(repo: Repo, *filters: str) -> set[str]:
    """The remotes' branches that pass some filters of `for-each-ref`."""
    return set(repo.ask("for-each-ref", "--format=%(refname)", *filters, "refs/remotes").splitlines())


def _starting_points(repo: Repo, branch: str, target: str) -> list[str]:
    """The remotes' branches that HEAD may have been started from, in place of the target.

    They are the one that it tracks, any that shares commits with it which the target lacks, and any that
    stands just where HEAD leaves the target.
    """
    refs = {repo.ask("for-each-ref", "--format=%(upstream)", f"refs/heads/{branch}")}
    own = repo.ask("rev-list", "--first-parent", "HEAD", "--not", target, "--").split()
    if own:
        refs |= _branches(repo, "--contains", own[-1], "--no-contains", "HEAD")
    for base in history.merge_bases(repo, "HEAD", target):
        refs |= _branches(repo, "--points-at", base, "--no-contains", target)
    return sorted(ref for ref in refs if ref.startswith("refs/remotes/") and history.find_commit(repo, ref))


def other_targets(repo: Repo, branch: str, target: str) -> list[str]:
    """The remotes' branches that this one may be meant for instead, as a backport is for its release."""
    found = []
    for ref in _starting_points(repo, branch, target):
        for remote in history.remotes(repo):
            name = ref.removeprefix(f"refs/remotes/{remote}/")
            if name not in (ref, branch, "HEAD", _default_branch(repo, remote)):
                namesakes = [f"{each}/{name}" for each in (_OF_A_FORK if remote in _OF_A_FORK else [remote])]
                existing = [each for each in namesakes if history.find_commit(repo, f"refs/remotes/{each}")]
                found.append(_closest(repo, "HEAD", existing))
    by_closeness = sorted(
        set(found), key=lambda each: (commits_ahead(repo, "HEAD", f"refs/remotes/{each}"), each)
    )
    return by_closeness[:_MOST_OTHERS]
