"""Fetching as little as lets a clone of any depth tell the merge bases of HEAD and another commit."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from hashman._git import history
from hashman._git.process import PLAIN_FETCH, config_variables, failure
from hashman._git.repo import Repo

_EVER_DEEPER = ("--deepen=1", "--deepen=100", "--unshallow")


@dataclass(frozen=True)
class Wanted:
    """A commit, and where to get it."""

    rev: str  # its name in this clone, once it is here
    remote: str = "origin"  # a name or a URL
    refspec: str | None = None  # None if it is in the history of what is here already


@dataclass(frozen=True)
class Fetched:
    failure: str | None  # what git said
    is_usable: bool  # the clone's own copy may serve in spite of a failure, though it can be old


def wanted_branch(remote: str, branch: str, local_ref: str | None = None) -> Wanted:
    local_ref = local_ref or f"refs/remotes/{remote}/{branch}"
    return Wanted(local_ref, remote, f"+refs/heads/{branch}:{local_ref}")


def unattended(repo: Repo, settings: Sequence[tuple[str, str]] = ()) -> Repo:
    """The repository, with git set to ask nothing and to run no hook, which would see the job's token."""
    # git 2.54 and later also run the hooks that its settings define, whatever the hooks folder is.
    events = repo.ask("config", "-z", "--name-only", "--get-regexp", r"^hook\..+\.event$").split("\0")[:-1]
    no_hooks = [(key.removesuffix("event") + "enabled", "false") for key in events]
    no_hooks.append(("core.hooksPath", os.devnull))
    # The settings go through the environment, since others could read a command line or a file.
    return repo.with_env(config_variables(repo.env, [*no_hooks, *settings]) | {"GIT_TERMINAL_PROMPT": "0"})


def cut_off_commits(repo: Repo, *revs: str) -> list[str]:
    """The commits in a range whose parents a shallow clone left out."""
    roots = repo.ask("rev-list", "--max-parents=0", *revs, "--").split()
    return [commit for commit in roots if history.is_cut_off(repo, commit)]


def _knows_merge_bases(repo: Repo, rev: str) -> bool:
    """Whether more history would change nothing. A shallow clone can show an old base and hide the newest."""
    tip = history.find_commit(repo, rev)
    if tip is None:
        return False
    if not history.is_shallow(repo):
        return True
    bases = history.merge_bases(repo, tip, "HEAD")
    return bases == [tip] or not cut_off_commits(repo, "HEAD", tip, "--not", *bases)


class _Fetcher:
    """Carries on after a fetch that fails, because another may bring the same commits."""

    def __init__(self, repo: Repo) -> None:
        self._repo = unattended(repo)
        self.first_failure: str | None = None

    def fetch(self, remote: str, refspecs: list[str], *options: str) -> bool:
        result = self._repo.attempt("fetch", *PLAIN_FETCH, *options, "--", remote, *refspecs)
        if result.code and self.first_failure is None:
            self.first_failure = failure(result.stderr).cause
        return result.code == 0


def _fetch_tip(repo: Repo, fetcher: _Fetcher, wanted: Wanted) -> None:
    """Also where the clone has a copy: in a workspace that is used again, a branch can be long outdated."""
    if wanted.refspec is None or history.find_commit(repo, wanted.rev) == wanted.refspec:
        return
    options = []
    # A depth keeps the whole history from coming, but cuts HEAD's short if the tip turns out to be in it.
    is_missing_id = wanted.refspec == wanted.rev
    if history.is_shallow(repo) and (is_missing_id or not history.parents(repo, "HEAD")):
        options.append("--depth=1")
    fetcher.fetch(wanted.remote, [wanted.refspec], *options)


def _deepen(repo: Repo, fetcher: _Fetcher, wanted: Wanted, option: str) -> None:
    """Ask for the commits at which history stops. HEAD itself may be a merge that no remote has."""
    for remote, rev in ((wanted.remote, wanted.rev), ("origin", "HEAD")):
        tip = history.find_commit(repo, rev)
        if tip and (commits := cut_off_commits(repo, tip)):
            fetcher.fetch(remote, commits, option)


def _fetch_history(repo: Repo, fetcher: _Fetcher, wanted: Wanted) -> None:
    for option in _EVER_DEEPER:
        if _knows_merge_bases(repo, wanted.rev):
            return
        _deepen(repo, fetcher, wanted, option)
    # Some servers give out branches only, and a fork lacks the newer commits of its upstream.
    for remote in dict.fromkeys(["origin", wanted.remote]):
        if history.is_shallow(repo) and not _knows_merge_bases(repo, wanted.rev):
            refspecs = [wanted.refspec] if wanted.refspec and remote == wanted.remote else []
            fetcher.fetch(remote, refspecs, "--unshallow")


def fetch_to_merge_base(repo: Repo, wanted: Wanted) -> Fetched:
    fetcher = _Fetcher(repo)
    _fetch_tip(repo, fetcher, wanted)
    tip_failure = fetcher.first_failure
    if not wanted.refspec or history.find_commit(repo, wanted.rev):
        _fetch_history(repo, fetcher, wanted)
    if fetcher.first_failure and not _knows_merge_bases(repo, wanted.rev):
        return Fetched(fetcher.first_failure, is_usable=False)
    return Fetched(tip_failure, is_usable=True)


def recorded_parents(repo: Repo, commit: str) -> list[str]:
    """A commit's parents, even where a shallow clone lacks them."""
    header, _, _ = repo.run("cat-file", "commit", commit).partition(b"\n\n")
    lines = header.split(b"\n")
    return [line.removeprefix(b"parent ").decode() for line in lines if line.startswith(b"parent ")]
