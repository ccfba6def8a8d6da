"""The commands `fix` and `merge-driver`."""

from __future__ import annotations

from pathlib import Path

import click

from hashman._features.merge import report
from hashman._features.merge.driver import merge_hashes_files
from hashman._features.merge.fix import FixOptions, fix_branch
from hashman._features.merge.install import install, uninstall
from hashman._features.merge.merged_hashes import ThreeWay
from hashman._features.options import PATH, SharedOptions, open_snapshot, pass_shared, project_options
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import open_invocation
from hashman._util import console
from hashman._util.text import document


@click.command("fix")
@click.option("--base", metavar="REF", help="The branch to merge into (default: origin's default branch).")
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

    options = FixOptions(base, dry_run, signoff)
    with open_invocation(shared.flags) as invocation:
        plan = fix_branch(invocation, options)
        console.write(report.fix(plan, options))
    return 1 if plan.conflicts else 0


def _install(shared: SharedOptions) -> int:

    with open_snapshot(shared) as snapshot:
        install(snapshot)
        shown = snapshot.invocation.show(snapshot.project.hashes)
        undo = hashman_command(snapshot.invocation, "merge-driver", "--uninstall")
        console.write(document([f"This clone now merges {shown} entry by entry.", f"Undo it with: {undo}"]))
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
        lines = [
            "hashman: the hashes file cannot be merged",
            *(f"  {reason}" for reason in merged.conflicts),
            f"Resolve any conflicts in the configs, then run: {hashman_command(invocation, 'update')}",
            "Then `git add` the hashes file, and go on as `git status` says.",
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
