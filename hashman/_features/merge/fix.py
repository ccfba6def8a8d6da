"""`fix`: choosing its target, making its commits, and then moving the branch."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from hashman._errors import HashmanError
from hashman._features.generate.generate import GenerateOptions
from hashman._features.merge.commits import CommitOptions, make_commits
from hashman._features.merge.move_branch import Branch, checked_out_branch, move_branch, require_clear_way
from hashman._features.merge.plan import FixPlan, first_message, plan_fix
from hashman._features.merge.regenerate import Regenerated, regenerate, require_clean_projects
from hashman._git import history
from hashman._git.repo import Repo
from hashman._git.scratch import open_scratch
from hashman._git.target import commits_ahead, default_target, other_targets
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_worktree
from hashman._util import console
from hashman._util.signals import HeldSignals
from hashman._util.text import count, document, some
from hashman._verdict.change import Change


@dataclass(frozen=True)
class FixOptions:
    base: str | None = None
    dry_run: bool = False
    signoff: bool = False
    generation: GenerateOptions | None = None  # None without --generate
    ask: Callable[[str], bool] | None = None  # None if there is no terminal to ask on


@dataclass
class Fix:
    branch: Branch
    plan: FixPlan
    other_targets: dict[str, str]  # that the branch may be meant for, each with its command
    incoming: int = 0  # how many commits the merge brings in
    overlooks_edits: bool = False  # whether the project has uncommitted changes
    last_commit: str | None = None  # None in a dry run, or if there is nothing to commit
    generator_advice: str | None = None  # the command to run instead, if the merge takes a generator
    tip: str = ""  # where the branch is now
    regenerated: list[Regenerated] = field(default_factory=list)

    @property
    def has_moved(self) -> bool:
        return self.tip != self.branch.tip


class DeclinedError(HashmanError):
    """The user has answered no."""


def _unnamed_target(repo: Repo, head: str) -> str:
    """Unlike `diff`, it does not settle for HEAD, against which others' drift would be recorded too."""
    if on_remote := default_target(repo, head):
        return on_remote
    for branch in history.USUAL_DEFAULT_BRANCHES:
        if history.find_commit(repo, f"refs/heads/{branch}"):
            return branch
    raise HashmanError("cannot tell which branch this one is to be merged into", "Name it with --base REF.")


def _own_words(options: FixOptions, target: str | None) -> tuple[str, ...]:
    """The command's name and flags, without those that it shares with `generate`."""
    given = {"--generate": options.generation, "--signoff": options.signoff, "--dry-run": options.dry_run}
    return (
        "fix",
        *(flag for flag, is_given in given.items() if is_given),
        *(["--base", target] if target else []),
    )


def spell_fix(invocation: Invocation, options: FixOptions, target: str | None) -> str:
    name, *arguments = _own_words(options, target)
    return hashman_command(
        invocation, name, *arguments, *(options.generation.flags if options.generation else [])
    )


def needs_generator(invocation: Invocation, plan: FixPlan, command: str) -> HashmanError:
    if plan.stale_generated:
        stale = some([invocation.show(each.path) for each in plan.stale_generated], 3)
        cause = f"the configs are generated, and this branch made {stale} stale"
    else:
        cause = f"the configs are generated, and merging {plan.target_name} takes their generator"
    return HashmanError(cause, f"Nothing was changed. To run the generator too: {command}")


def _as_choices(commands_by_target: dict[str, str]) -> tuple[str, ...]:
    return tuple(f"For {target}: {command}" for target, command in commands_by_target.items())


def _confirm_target(invocation: Invocation, fix: Fix, options: FixOptions) -> None:
    """No rule can tell a backport from an old topic branch, so a person decides if there is any doubt."""
    target, others = fix.plan.target_name, fix.other_targets
    merge = f"merge {target} into {fix.branch.name}, which brings in {count(fix.incoming, 'commit')}"
    origin = f", but {fix.branch.name} started from {' and '.join(others)}" if others else ""
    remedy = "Nothing was changed. Name the target:"
    if options.ask and not options.dry_run:
        if not options.ask(f"The fix would {merge}{origin}. Is this branch meant for {target}?"):
            commands = others or {"another branch": spell_fix(invocation, options, "BRANCH")}
            raise DeclinedError("the target was declined", remedy, _as_choices(commands))
    elif others:
        commands = others | {target: spell_fix(invocation, options, target)}
        raise HashmanError(f"the fix would {merge}{origin}", remedy, _as_choices(commands))


def prepare_fix(invocation: Invocation, options: FixOptions) -> Fix:
    """It writes only git objects, and in a dry run not even those."""
    repo = invocation.need_repo("fix")
    branch = checked_out_branch(repo)
    target_name = options.base or _unnamed_target(repo, branch.tip)
    target = history.require_commit(repo, target_name)
    others = [] if options.base else other_targets(repo, branch.name, target)
    if options.dry_run:
        repo = open_scratch(repo).with_env({"GIT_INDEX_FILE": repo.index})

    generation = options.generation
    generates_all = bool(generation and (generation.force or generation.prune))
    plan = plan_fix(invocation.replace(repo=repo), branch.tip, target, target_name, generates_all)
    commands = {other: spell_fix(invocation, options, other) for other in others}
    fix = Fix(branch, plan, commands, tip=branch.tip)
    subject = plan.subject
    with suppress(HashmanError):
        on_disk = Change(invocation, open_worktree(invocation), [branch.tip])
        # It may just have been set, for a hook that refused.
        subject = first_message(on_disk.snapshots) or subject
        fix.overlooks_edits = not on_disk.is_empty_since(branch.tip)
    if not plan.commits:
        return fix

    if plan.merges:
        fix.incoming = commits_ahead(repo, target, branch.tip)
    if plan.to_generate and not generation:
        with_generator = replace(options, generation=GenerateOptions())
        # With no --base, that run still asks about its target.
        command = spell_fix(invocation, with_generator, options.base)
        if plan.stale_generated:
            raise needs_generator(invocation, plan, command)
        fix.generator_advice = command
        return fix
    if plan.merges and not options.base:
        _confirm_target(invocation, fix, options)
    require_clean_projects(invocation, plan)
    require_clear_way(invocation.replace(repo=repo), plan.commits[-1].tree)
    if not options.dry_run:
        commit_options = CommitOptions(subject, branch.name, options.signoff, runs_hook=True)
        fix.last_commit = make_commits(repo, branch.tip, plan.commits, commit_options)
    return fix


def apply_fix(invocation: Invocation, fix: Fix, options: FixOptions, signals: HeldSignals) -> None:
    """Move the branch, and then run any generators. `fix` says how far that got, even after an exception."""
    plan, model = fix.plan, fix.last_commit
    if model is None:
        return
    # Without a merge, the last commit is only a model for the generators' work.
    is_model_only = plan.to_generate and not plan.merges
    start = history.parents(invocation.need_repo("fix"), model)[0] if is_model_only else model
    if start != fix.tip:
        said = move_branch(invocation, fix.branch, start)
        fix.tip = start
        console.write_to_stderr(document(said.splitlines()))
    for timeline in plan.to_generate:
        assert options.generation
        signals.end_if_received()
        generation = replace(options.generation, command=_own_words(options, plan.target_name))
        branch, done = regenerate(plan, timeline, Branch(fix.branch.name, fix.tip), model, generation)
        fix.tip = branch.tip
        fix.regenerated.append(done)
