"""Moving the checked-out branch forward, around any uncommitted work. git does it, in one step."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from hashman._errors import HashmanError
from hashman._git.history import changed_paths, current_branch, require_commit
from hashman._git.process import as_one_line, config_variables, fields, run_to_end
from hashman._git.repo import Repo
from hashman._project.command_lines import as_phrase
from hashman._project.invocation import Invocation
from hashman._sources.commit import Commit
from hashman._sources.index import Index
from hashman._util.paths import ancestors, with_slashes, within_any
from hashman._util.shell import spell
from hashman._util.text import count, some

# In a reftable repository, some of these refs are not files.
_REFS_OF_OPERATIONS = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}
_FOLDERS_OF_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase or `git am`",
    "sequencer": "cherry-pick or revert",
}
# Without the others, a setting of the user's could make more of it than a fast-forward.
_MERGE_OPTIONS = (
    "--ff-only",
    "--no-squash",
    "--no-autostash",
    "--no-overwrite-ignore",
    "--no-verify-signatures",
)


@dataclass(frozen=True)
class Branch:
    name: str
    tip: str


def _unfinished_operation(repo: Repo) -> str | None:
    for folder, operation in _FOLDERS_OF_OPERATIONS.items():
        if os.path.exists(os.path.join(repo.git_dir, folder)):
            return operation
    for ref, operation in _REFS_OF_OPERATIONS.items():
        if repo.ask("rev-parse", "-q", "--verify", ref):
            return operation
    return "merge" if repo.run("ls-files", "--unmerged") else None


def checked_out_branch(repo: Repo) -> Branch:
    """Raises HashmanError unless there is one that is free to move."""
    if repo.bare:
        raise HashmanError(f"{repo.top} has no working tree", "Run this in a checkout of the branch.")
    if operation := _unfinished_operation(repo):
        raise HashmanError(f"a {operation} is in progress", "Finish or abort it, then run this again.")
    name = current_branch(repo)
    if name is None:
        raise HashmanError("no branch is checked out", "Switch to the branch that is to be merged.")
    return Branch(name, require_commit(repo, "HEAD"))


def _uncommitted_in_the_way(repo: Repo, tree: str) -> list[str]:
    """The uncommitted files, even ignored ones, that going from HEAD to a tree would overwrite."""
    paths = set(changed_paths(repo, "HEAD", tree))
    status = repo.run("status", "--porcelain", "-z", "--no-renames", "-uno", "--ignore-submodules=all")
    changed = {line[len("XY ") :] for line in fields(status)}
    tracked = set(fields(repo.run("ls-files", "-z")))

    # A file is also in the way of a folder of its name, and the reverse.
    places = {place for path in paths for place in ancestors(path)}
    in_the_way = {path for path in changed if path in places or within_any(path, paths)}
    for path in paths - tracked:
        for place in ancestors(path):
            on_disk = Path(repo.top, place)
            is_file = on_disk.is_symlink() or on_disk.is_file()
            if is_file and place not in tracked:
                in_the_way.add(place)
        if Path(repo.top, path).is_dir():
            in_the_way.update(fields(repo.run("ls-files", "--others", "-z", "--", path)))
    # git leaves a submodule's files alone, unless a file takes its place.
    for path in fields(repo.run("diff-tree", "-r", "-z", "--name-only", "--diff-filter=T", "HEAD", tree)):
        if Path(repo.top, path, ".git").exists():
            in_the_way.add(path)
    return sorted(in_the_way)


def require_clear_way(invocation: Invocation, tree: str) -> None:
    """git checks less: it would bring back a file that the user has deleted."""
    if in_the_way := _uncommitted_in_the_way(invocation.need_repo("fix"), tree):
        raise HashmanError(
            f"the fix would overwrite uncommitted work in {some(list(map(invocation.show, in_the_way)))}",
            "Nothing was changed. Commit, stash or discard that work, then run this again.",
        )


def _failed_checkout(invocation: Invocation, branch: Branch, new_tip: str, said: str) -> HashmanError:
    repo = invocation.need_repo("fix")
    cause = f"git could not check the fix out: {said}"
    written = _uncommitted_in_the_way(repo, new_tip)
    if not written:
        return HashmanError(cause, "Nothing was changed. Mend that, then run this again.")
    git = ["git", "-C", with_slashes(repo.top)]
    finish = [
        # With two trees, only the files that differ between them are touched.
        spell([*git, "read-tree", "--reset", "-u", "--no-recurse-submodules", branch.tip, new_tip]),
        spell([*git, "update-ref", f"refs/heads/{branch.name}", new_tip, branch.tip]),
    ]
    return HashmanError(
        cause,
        f"The branch has not moved, and your own work is untouched, but git had already rewritten or removed "
        f"{count(len(written), 'file')}. Mend the cause, then finish: {as_phrase(invocation, finish)}",
    )


def require_unmoved(repo: Repo, branch: Branch) -> None:
    if checked_out_branch(repo) != branch:
        raise HashmanError(f"{branch.name} has moved, or is no longer checked out", "Run this again.")


def _fetch_files(repo: Repo, new_tip: str) -> None:
    """In a partial clone, fetch what the checkout needs. A shielded git could not ask for a password."""
    if not repo.promisors.can_fetch:
        return
    index, commit = Index(repo), Commit(repo, new_tip)
    index.begin_listing()
    commit.load("")
    changed = changed_paths(repo, "HEAD", new_tip)
    commit.prefetch(path for path in changed if commit.kind(path) and not index.is_sparse(path))


def take_commit(repo: Repo, branch: Branch, new_tip: str) -> None:
    """Move the index and the branch to a commit whose files the working tree has already."""
    for args in (
        ["read-tree", "-i", "-m", branch.tip, new_tip],  # with two trees, other staged work stays
        ["update-ref", "-m", "hashman fix", f"refs/heads/{branch.name}", new_tip, branch.tip],
    ):
        result = run_to_end(args, repo.top, os.environ, shielded=True)
        if result.code:
            raise HashmanError(
                f"the regenerated files could not be committed: {as_one_line(result.stderr)}",
                "They are in the working tree. Mend that, and commit them.",
            )


def move_branch(invocation: Invocation, branch: Branch, new_tip: str) -> str:
    """Fast-forward a branch, if it is still checked out as it was. Returns what git and its hooks said."""
    repo = invocation.need_repo("fix")
    _fetch_files(repo, new_tip)
    require_clear_way(invocation, new_tip)
    require_unmoved(repo, branch)
    settings = [
        ("pull.twohead", "recursive"),  # "ours" would override --ff-only
        (f"branch.{branch.name}.mergeOptions", "--ff-only"),  # not "", which Windows would drop
        ("submodule.recurse", "false"),
    ]
    # Not the repository's own variables, which hooks must not get.
    env = {**os.environ, **config_variables(os.environ, settings), "GIT_REFLOG_ACTION": "hashman fix"}
    result = run_to_end(["merge", "--quiet", *_MERGE_OPTIONS, new_tip], repo.top, env, shielded=True)
    if result.code and require_commit(repo, "HEAD") != new_tip:
        raise _failed_checkout(invocation, branch, new_tip, as_one_line(result.stderr))
    return os.fsdecode(result.stderr)
