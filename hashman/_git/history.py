"""Questions about commits and branches."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence

from hashman._errors import HashmanError
from hashman._git.process import fields
from hashman._git.repo import Repo

USUAL_DEFAULT_BRANCHES = ("main", "master")
DEEPEN = "Fetch more history, with `git fetch --unshallow` or `git fetch --deepen=100`."
MOST_PATHS = 200  # more would make too long a command line


def is_shallow(repo: Repo) -> bool:
    return os.path.exists(repo.git_path("shallow"))


def find_commit(repo: Repo, rev: str) -> str | None:
    """The id of the commit that a name stands for."""
    if not rev or rev.startswith(("-", "^")):
        return None
    # In two steps, because a name such as ":/text" would take "^{commit}" for more of its text.
    named = repo.ask("rev-parse", "-q", "--verify", rev)
    if not named:
        return None
    return repo.ask("rev-parse", "-q", "--verify", named + "^{commit}") or None


def require_commit(repo: Repo, rev: str) -> str:
    if found := find_commit(repo, rev):
        return found
    shallow = f" This clone is shallow. {DEEPEN}" if is_shallow(repo) else ""
    raise HashmanError(f'there is no commit "{rev}"', f"Check the name, or fetch it first.{shallow}")


def merge_bases(repo: Repo, one: str, other: str) -> list[str]:
    return repo.ask("merge-base", "--all", one, other).split()


def parents(repo: Repo, commit: str) -> list[str]:
    return repo.ask("rev-parse", f"{commit}^@").split()


def remotes(repo: Repo) -> list[str]:
    return repo.ask("remote").split()


def default_branch(repo: Repo, remote: str, likely: str | None = None) -> str | None:
    """The name of the remote's default branch, as far as this clone knows it."""
    prefix = f"refs/remotes/{remote}/"
    named = repo.ask("symbolic-ref", "-q", prefix + "HEAD").removeprefix(prefix)
    for branch in (named, likely, *USUAL_DEFAULT_BRANCHES):
        if branch and find_commit(repo, prefix + branch):
            return branch
    return None


def current_branch(repo: Repo) -> str | None:
    return repo.ask("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/") or None


def is_checked_out(repo: Repo, name: str) -> bool:
    """Whether a name stands for the branch that is checked out, or for its last commit."""
    branch = current_branch(repo)
    if repo.bare or branch is None:
        return False
    ref = repo.ask("rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", name)
    return ref == f"refs/heads/{branch}" if ref else find_commit(repo, name) == find_commit(repo, "HEAD")


def changed_paths(repo: Repo, old: str, new: str) -> list[str]:
    return fields(repo.run("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))


def uncommitted_paths(repo: Repo) -> list[str]:
    """The files that differ from HEAD or the index, and the untracked ones that are not ignored."""
    rows = fields(repo.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"))
    return [row[len("XY ") :] for row in rows]


def last_change(repo: Repo, tip: str, paths: Sequence[str]) -> str:
    """The commit that gave these paths the state that they have at the tip."""
    return repo.ask("rev-list", "-1", tip, "--", *(path or "." for path in paths)) or tip


def is_cut_off(repo: Repo, commit: str) -> bool:
    """Whether a commit that shows no parents has some, which a shallow clone left out."""
    header, _, _ = repo.run("cat-file", "commit", commit).partition(b"\n\n")
    return b"\nparent " in header


def describe(repo: Repo, commits: Collection[str]) -> dict[str, str]:
    """Each commit's short id, subject, author and date."""
    if not commits:
        return {}
    args = ("rev-list", "--no-walk", "--stdin", "--abbrev=10", '--format=%h "%s" (%an, %as)%x00')
    output = repo.run(*args, stdin="".join(f"{commit}\n" for commit in commits).encode())
    descriptions = {}
    for record in fields(output):
        header, _, description = record.lstrip().partition("\n")
        descriptions[header.removeprefix("commit ")] = description
    return descriptions
