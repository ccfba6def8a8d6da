"""The commands `fix` and `merge-driver`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from hashman._errors import HashmanError, raise_all
from hashman._features.generate.generate import GenerateOptions
from hashman._features.merge import report
from hashman._features.merge.driver import merge_hashes_files
from hashman._features.merge.fix import DeclinedError, Fix, FixOptions, apply_fix, prepare_fix, spell_fix
from hashman._features.merge.install import install, uninstall
from hashman._features.merge.merged_hashes import ThreeWay
from hashman._features.merge.trial import can_trial_merge
from hashman._features.options import PATH, SharedOptions, open_projects, pass_shared, project_options
from hashman._git.history import find_commit
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import Invocation, open_invocation, system_error
from hashman._util import console
from hashman._util.signals import HeldSignals, holding_signals
from hashman._util.text import document, plain


def _ask(question: str) -> bool:
    return click.confirm(plain(question), err=True)


@click.command("fix")
@click.option(
    "--base", metavar="REF", help="The branch that this one is meant for (default: main, or the like)."
)
@click.option(
    "--generate", is_flag=True, help="Also run the generators that are needed, and commit their work."
)
@click.option("--prune", is_flag=True, help="As for `generate`. The generators then run in any case.")
@click.option("--force", is_flag=True, help="As for `generate`. The generators then run in any case.")
@click.option("--dry-run", is_flag=True, help="Say what would be done, and change nothing.")
@click.option("--signoff", is_flag=True, help="Add a Signed-off-by line to each commit.")
@project_options
@pass_shared
def fix_command(
    shared: SharedOptions,
    base: str | None,
    generate: bool,
    prune: bool,
    force: bool,
    dry_run: bool,
    signoff: bool,
) -> int:
    """Make this branch pass the gate and merge cleanly.

    Commits the hashes that the branch made stale, and merges REF in if the hashes file is all that
    stands in the way. Exits 1, and changes nothing, if another file conflicts. Never pushes.

    \b
    Examples:
      hashman fix
      hashman fix --generate
      hashman fix --base upstream/main --dry-run
    """
    if (prune or force) and not generate:
        raise click.UsageError("--prune and --force go with --generate")
    can_ask = console.is_terminal(sys.stdin) and console.is_terminal(sys.stderr)
    generation = GenerateOptions(prune=prune, force=force) if generate else None
    options = FixOptions(base, dry_run, signoff, generation, _ask if can_ask else None)
    with open_invocation(shared.flags) as invocation:
        try:
            fix = prepare_fix(invocation, options)
        except DeclinedError as declined:
            console.write(document([declined.remedy, *(f"  {choice}" for choice in declined.choices)]))
            return 1
        with holding_signals() as signals:
            return _apply(invocation, fix, options, signals)


def _apply(invocation: Invocation, fix: Fix, options: FixOptions, signals: HeldSignals) -> int:
    try:
        apply_fix(invocation, fix, options, signals)
    except (HashmanError, OSError, SystemExit) as error:
        if not fix.has_moved:
            raise
        if not isinstance(error, SystemExit):
            console.complain(error if isinstance(error, HashmanError) else system_error(error))
        # Undoing would also drop a commit that the user has made meanwhile.
        can_undo = find_commit(invocation.need_repo("fix"), f"refs/heads/{fix.branch.name}") == fix.tip
        finish = spell_fix(invocation, options, fix.plan.target_name)
        console.write_to_stderr(report.unfinished(fix, finish, can_undo))
        if isinstance(error, SystemExit):
            raise
        return 2
    console.write(report.describe(fix, invocation.show))
    return 1 if fix.plan.conflicts or fix.generator_advice else 0


def _install(shared: SharedOptions) -> int:
    with open_projects(shared) as listed:
        invocation = listed.invocation
        for snapshot in listed.snapshots:
            install(snapshot)
            shown = invocation.show(snapshot.project.hashes)
            console.write(document([f"This clone now merges {shown} entry by entry."]))
        raise_all([broken.error for broken in listed.broken])
        lines = [f"Undo it with: {hashman_command(invocation, 'merge-driver', '--uninstall')}"]
        if not can_trial_merge(invocation.need_repo("a merge driver")):
            lines.append("warning: that needs git 2.38. With this git, every merge of the file conflicts.")
        console.write(document(lines))
    return 0


def _uninstall(shared: SharedOptions) -> int:
    with open_projects(shared) as listed:
        for snapshot in listed.snapshots:
            has = "no longer has a" if uninstall(snapshot) else "has no"
            shown = snapshot.invocation.show(snapshot.project.hashes)
            console.write(document([f"This clone {has} merge driver for {shown}."]))
        raise_all([broken.error for broken in listed.broken])
    return 0


def _merge(shared: SharedOptions, base: Path, ours: Path, theirs: Path) -> int:
    with open_invocation(shared.flags, "hook") as invocation:
        merged = merge_hashes_files(invocation, ThreeWay(base, ours, theirs).map(Path.read_bytes))
        ours.write_bytes(merged.data)
        if not merged.conflicts:
            return 0
        sources, command, written = "configs", "update", "the hashes file"
        if merged.is_generated:
            sources, command, written = "inputs", "generate", "the configs and the hashes file"
        lines = [
            "hashman: the hashes file cannot be merged",
            *(f"  {reason}" for reason in merged.conflicts),
            f"Resolve any conflicts in the {sources}, then run: {hashman_command(invocation, command)}",
            f"Then `git add` {written}, and go on as `git status` says.",
        ]
        console.write_to_stderr(document(lines))
    return 1


@click.command("merge-driver")
@click.option("--install", is_flag=True, help="Set this clone up to merge the hashes file.")
@click.option("--uninstall", is_flag=True, help="Undo --install.")
@click.argument("versions", nargs=-1, type=PATH, metavar="[BASE OURS THEIRS]")
@project_options
@pass_shared
def merge_driver_command(
    shared: SharedOptions, install: bool, uninstall: bool, versions: tuple[str, ...]
) -> int:
    """Make the hashes file merge by itself in this clone.

    Once it is installed, git runs this command with three versions of the file.

    \b
    Example:
      hashman merge-driver --install
    """
    if install and not uninstall and not versions:
        return _install(shared)
    if uninstall and not install and not versions:
        return _uninstall(shared)
    if len(versions) == 3 and not install and not uninstall:
        return _merge(shared, *map(Path, versions))
    raise click.UsageError("merge-driver takes --install or --uninstall")
