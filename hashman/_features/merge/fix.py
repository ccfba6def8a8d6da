"""Fixing the branch that is checked out."""

from __future__ import annotations

from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.diff.sides import default_base
from hashman._features.merge.committing import Transaction, uncommitted_in_the_way, unfinished_operation
from hashman._features.merge.plan import FixPlan, plan_fix
from hashman._git import history
from hashman._git.repo import Repo
from hashman._git.scratch import open_scratch
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_worktree
from hashman._project.snapshot import take_snapshot
from hashman._util.text import some
from hashman._verdict.timeline import Timeline


@dataclass(frozen=True)
class FixOptions:
    base: str | None = None
    dry_run: bool = False
    signoff: bool = False


def _require_settled_branch(invocation: Invocation) -> None:
    repo = invocation.need_repo("fix")
    if repo.bare:
        raise HashmanError(f"{repo.top} has no working tree", "Run this in a checkout of the branch.")
    if operation := unfinished_operation(repo):
        raise HashmanError(f"a {operation} is in progress", "Finish or abort it, then run this again.")
    if history.current_branch(repo) is None:
        raise HashmanError("no branch is checked out", "Switch to the branch that is to be merged.")


def _default_target(repo: Repo) -> str:
    """Unlike `diff`, it does not settle for HEAD, against which others' drift would be recorded too."""
    if (on_remote := default_base(repo)) != "HEAD":
        return on_remote
    for branch in history.USUAL_DEFAULT_BRANCHES:
        if history.find_commit(repo, f"refs/heads/{branch}"):
            return branch
    raise HashmanError("cannot tell which branch this one is to be merged into", "Name it with --base REF.")


def _has_uncommitted_edits(invocation: Invocation, head: str) -> bool:
    try:
        return not Timeline(take_snapshot(invocation, open_worktree(invocation))).is_untouched_since(head)
    except HashmanError:
        return False


def fix_branch(invocation: Invocation, options: FixOptions) -> FixPlan:
    """Returns what was done or, in a dry run, what would be."""
    _require_settled_branch(invocation)
    repo = invocation.need_repo("fix")
    target_name = options.base or _default_target(repo)
    head, target = history.require_commit(repo, "HEAD"), history.require_commit(repo, target_name)
    if options.dry_run:  # the plan's objects go to a throwaway folder
        repo = open_scratch(repo).with_env({"GIT_INDEX_FILE": repo.index})
    plan = plan_fix(invocation.replace(repo=repo), head, target, target_name)
    if not plan.commits:
        plan.overlooks_edits = _has_uncommitted_edits(invocation, head)
        return plan
    if in_the_way := uncommitted_in_the_way(repo, [commit.tree for commit in plan.commits]):
        shown = some([invocation.show(path) for path in in_the_way])
        raise HashmanError(
            f"the fix would overwrite uncommitted work in {shown}",
            "Nothing was changed. Commit, stash or discard that work, then run this again.",
        )
    if not options.dry_run:
        with Transaction(repo, ["--signoff"] if options.signoff else []) as transaction:
            for commit in plan.commits:
                transaction.commit(commit.tree, commit.message, commit.merged)
    return plan
