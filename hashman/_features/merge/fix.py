"""All that `fix` does before it moves the branch: its target, its plan and its commits."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.merge.commits import CommitOptions, make_commits
from hashman._features.merge.move_branch import Branch, checked_out_branch, require_clear_way
from hashman._features.merge.plan import FixPlan, plan_fix
from hashman._git import history
from hashman._git.repo import Repo
from hashman._git.scratch import open_scratch
from hashman._git.target import commits_ahead, default_target, other_targets
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_worktree
from hashman._project.snapshot import take_snapshot
from hashman._util.text import count
from hashman._verdict.timeline import Timeline


@dataclass(frozen=True)
class FixOptions:
    base: str | None = None
    dry_run: bool = False
    signoff: bool = False
    ask: Callable[[str], bool] | None = None  # None if there is no terminal to ask on


@dataclass
class PreparedFix:
    branch: Branch
    plan: FixPlan
    other_targets: dict[str, str]  # that the branch may be meant for, each with its command
    incoming: int = 0  # how many commits the merge brings in
    overlooks_edits: bool = False  # whether the project has uncommitted changes
    new_tip: str | None = None  # None in a dry run, or if there is nothing to commit


def _unnamed_target(repo: Repo, head: str) -> str:
    """Unlike `diff`, it does not settle for HEAD, against which others' drift would be recorded too."""
    if on_remote := default_target(repo, head):
        return on_remote
    for branch in history.USUAL_DEFAULT_BRANCHES:
        if history.find_commit(repo, f"refs/heads/{branch}"):
            return branch
    raise HashmanError("cannot tell which branch this one is to be merged into", "Name it with --base REF.")


def _fix_command(invocation: Invocation, options: FixOptions, target: str) -> str:
    flags = [
        flag for flag, is_on in (("--signoff", options.signoff), ("--dry-run", options.dry_run)) if is_on
    ]
    return hashman_command(invocation, "fix", *flags, "--base", target)


def _confirm_target(invocation: Invocation, fix: PreparedFix, options: FixOptions) -> None:
    """No rule can tell a backport from an old topic branch, so a person decides if there is any doubt."""
    target, others = fix.plan.target_name, fix.other_targets
    merge = f"merge {target} into {fix.branch.name}, which brings in {count(fix.incoming, 'commit')}"
    origin = f", but {fix.branch.name} started from {' and '.join(others)}" if others else ""
    if options.ask and not options.dry_run:
        if options.ask(f"The fix would {merge}{origin}. Is this branch meant for {target}?"):
            return
    elif not others:
        return
    choices = others or {"another branch": _fix_command(invocation, options, "BRANCH")}
    choices = choices | {target: _fix_command(invocation, options, target)}
    commands = "   ".join(f"For {name}: `{command}`" for name, command in choices.items())
    raise HashmanError(f"the fix would {merge}{origin}", f"Nothing was changed. Name the target. {commands}")


def prepare_fix(invocation: Invocation, options: FixOptions) -> PreparedFix:
    """It writes only git objects, and in a dry run not even those."""
    repo = invocation.need_repo("fix")
    branch = checked_out_branch(repo)
    target_name = options.base or _unnamed_target(repo, branch.tip)
    target = history.require_commit(repo, target_name)
    others = [] if options.base else other_targets(repo, branch.name)
    if options.dry_run:
        repo = open_scratch(repo).with_env({"GIT_INDEX_FILE": repo.index})

    plan = plan_fix(invocation.replace(repo=repo), branch.tip, target, target_name)
    fix = PreparedFix(branch, plan, {other: _fix_command(invocation, options, other) for other in others})
    subject = plan.subject
    with suppress(HashmanError):
        on_disk = take_snapshot(invocation, open_worktree(invocation))
        subject = on_disk.project.message or subject  # it may just have been set, for a hook that refused
        fix.overlooks_edits = not Timeline(on_disk).is_untouched_since(branch.tip)
    if not plan.commits:
        return fix

    if plan.merges:
        fix.incoming = commits_ahead(repo, target, branch.tip)
        if not options.base:
            _confirm_target(invocation, fix, options)
    require_clear_way(invocation.replace(repo=repo), plan.commits[-1].tree)
    if not options.dry_run:
        commit_options = CommitOptions(subject=subject, signoff=options.signoff, runs_hook=True)
        fix.new_tip = make_commits(repo, branch.tip, plan.commits, commit_options)
    return fix
