"""The commands `fix` and `merge-driver`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from hashman._features.merge import report
from hashman._features.merge.driver import merge_hashes_files
from hashman._features.merge.fix import FixOptions, prepare_fix
from hashman._features.merge.install import install, uninstall
from hashman._features.merge.merged_hashes import ThreeWay
from hashman._features.merge.move_branch import move_branch, uninterrupted
from hashman._features.merge.trial import can_trial_merge
from hashman._features.options import PATH, SharedOptions, open_snapshot, pass_shared, project_options
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import open_invocation
from hashman._util import console
from hashman._util.text import document, plain


def _ask(question: str) -> bool:
    return click.confirm(plain(question), err=True)


@click.command("fix")
@click.option(
    "--base", metavar="REF", help="The branch that this one is meant for (default: main, or the like)."
)
@click.option("--dry-run", is_flag=True, help="Say what would be done, and change nothing.")
@click.option("--signoff", is_flag=True, help="Add a Signed-off-by line to each commit.")
@project_options
@pass_shared
def fix_command(shared: SharedOptions, base: str | None, dry_run: bool, signoff: bool) -> int:
    """Make this branch pass the gate and merge cleanly.

    Commits the hashes that the branch made stale, and merges REF in if the hashes file is all that
    stands in the way. Exits 1, and changes nothing, if another file conflicts. Never pushes.

    \b
    Examples:
      hashman fix
      hashman fix --base upstream/main --dry-run
    """
    can_ask = console.is_terminal(sys.stdin) and console.is_terminal(sys.stderr)
    options = FixOptions(base, dry_run, signoff, _ask if can_ask else None)
    with open_invocation(shared.flags) as invocation:
        fix = prepare_fix(invocation, options)
        text = report.describe(fix, invocation.show)  # now, because the merge may remove the current folder
        with uninterrupted():
            if fix.new_tip:
                said = move_branch(invocation, fix.branch, fix.new_tip)
                console.write_to_stderr(document(said.splitlines()))
            console.write(text)
    return 1 if fix.plan.conflicts else 0


def _install(shared: SharedOptions) -> int:
    with open_snapshot(shared) as snapshot:
        install(snapshot)
        shown = snapshot.invocation.show(snapshot.project.hashes)
        undo = hashman_command(snapshot.invocation, "merge-driver", "--uninstall")
        lines = [f"This clone now merges {shown} entry by entry.", f"Undo it with: {undo}"]
        if not can_trial_merge(snapshot.invocation.need_repo("a merge driver")):
            lines.append("warning: that needs git 2.38. With this git, every merge of the file conflicts.")
        console.write(document(lines))
    return 0


def _uninstall(shared: SharedOptions) -> int:
    with open_snapshot(shared) as snapshot:
        has = "no longer has a" if uninstall(snapshot) else "has no"
        shown = snapshot.invocation.show(snapshot.project.hashes)
        console.write(document([f"This clone {has} merge driver for {shown}."]))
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
