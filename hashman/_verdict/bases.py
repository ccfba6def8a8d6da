"""Finds a change's bases: the commits that the change builds on, and whose drift it inherits.

The hooks, `--base`, `ci` and `fix` all get their bases from this module.
"""

from __future__ import annotations

from hashman._git import history
from hashman._git.in_progress import merged_parents
from hashman._git.repo import Repo
from hashman._util.records import Record
from hashman._verdict.change import Change


class Bases(Record):
    commits: list[str]
    why_none: str | None = None  # set where the user expects a base, and there is none


class Destination(Record):
    """Where a push goes."""

    remote: str  # its name, or a URL
    branch: str | None  # None for any other ref, such as a tag
    old_tip: str | None  # where the ref was, as far as the hook is told
    # Hook managers put a parent of the first new commit in the place of an old tip that they do not know.
    old_tip_may_be_made_up: bool = False


def bases_of_commit(repo: Repo) -> Bases:
    """The bases of the commit that is being made: HEAD, and any commits that are being merged."""
    if history.find_commit(repo, "HEAD") is None:
        return Bases(commits=[])
    return Bases(commits=["HEAD", *merged_parents(repo)])


def bases_of_pull_request(repo: Repo, head: str | None, target: str) -> Bases:
    """The merge bases of `target` and `head`, for a change at or on top of `head`."""
    tip = history.require_commit(repo, target)
    commits = history.merge_bases(repo, tip, head) if head else []
    if commits:
        return Bases(commits=commits)
    if history.is_shallow(repo):
        return Bases(
            commits=[], why_none=f"this shallow clone has no merge base with {target}. {history.DEEPEN}"
        )
    return Bases(commits=[], why_none=f"there is no history in common with {target}")


def unless_its_own_base(bases: Bases, change: Change, target: str) -> Bases:
    """`bases`, or no bases if the only one is the checked commit and no project has changed since.

    A commit that inherited from itself would always pass, so the gate could never fail on a stale main.
    """
    head = change.listed.source.head()
    if head and bases.commits == [head] and change.is_empty_since(head):
        return Bases(commits=[], why_none=f"the merge base with {target} is the checked commit itself")
    return bases


def _remote_name(repo: Repo, name_or_url: str) -> str:
    names = history.remotes(repo)
    if name_or_url in names:
        return name_or_url
    for name in names:
        if name_or_url in (
            repo.ask("config", f"remote.{name}.url"),
            repo.ask("config", f"remote.{name}.pushurl"),
        ):
            return name
    return "origin"  # this clone has no branches of that URL, so origin's stand in


def _fork_points(repo: Repo, commit: str, published: str) -> list[str]:
    """The published commits that a commit's unpublished history builds on, or the commit itself if published.

    `published` is the option of `git rev-list` that selects the published branches.
    """
    lines = repo.ask("rev-list", "--boundary", commit, "--not", published).split()
    if not lines:
        return [commit]
    return [line.removeprefix("-") for line in lines if line.startswith("-")]


def _tracking_tip(repo: Repo, remote: str, branch: str | None) -> str | None:
    return history.find_commit(repo, f"refs/remotes/{remote}/{branch}") if branch else None


def _old_tip(repo: Repo, commit: str, remote: str, destination: Destination) -> str | None:
    """The commit that the destination ref had before the push, if known.

    The remote-tracking branch stands in for an old tip that is made up, or is not in this clone.
    """
    told = history.find_commit(repo, destination.old_tip) if destination.old_tip else None
    if (
        told
        and destination.old_tip_may_be_made_up
        and told in _fork_points(repo, commit, f"--remotes={remote}")
    ):
        told = None
    return told or _tracking_tip(repo, remote, destination.branch)


def bases_of_push(repo: Repo, commit: str, destination: Destination) -> Bases:
    """The bases of a pushed commit: the published commits whose drift it may bring to the destination."""
    remote, branch = _remote_name(repo, destination.remote), destination.branch
    tips = [_old_tip(repo, commit, remote, destination)]
    # Syncing a fork pushes what the branch of that name has on another remote.
    tips += [_tracking_tip(repo, other, branch) for other in history.remotes(repo) if other != remote]
    commits = []
    # The default branch gets no more, so that a published stale branch cannot be pushed into it.
    default_branch = history.default_branch(repo, remote)
    if branch is None or branch != default_branch:
        tips.append(_tracking_tip(repo, remote, default_branch))
        commits += _fork_points(repo, commit, "--remotes")
    for tip in tips:
        if tip:
            commits += history.merge_bases(repo, commit, tip)
    return Bases(commits=list(dict.fromkeys(commits)))
