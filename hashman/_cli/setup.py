"""The commands that set a project or a clone up."""

from __future__ import annotations

from pathlib import Path

import click

from hashman._features.options import FOLDER, PATH, SharedOptions, open_snapshot, pass_shared, project_options
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import open_invocation
from hashman._util import console
from hashman._util.text import document


@click.command("init")
@click.argument("folders", type=FOLDER, nargs=-1, metavar="[FOLDER]...")
@project_options
@pass_shared
def init_command(shared: SharedOptions, folders: tuple[str, ...]) -> int:
    """Set a project up: write hashman.toml and the first hashes.

    It covers the YAML files in each FOLDER; without one, it chooses.
    An existing hashes file is left as it is, even if it is stale.

    \b
    Examples:
      hashman init
      hashman init apps clusters
    """
    from hashman._commands.init import setup
    from hashman._report import setup as report

    if folders and shared.configs:
        raise click.UsageError("FOLDER and --configs exclude each other")
    # Like --configs, a folder may lead to a repository that the starting folder is not in.
    with open_invocation(shared.flags.replace(configs=folders[0]) if folders else shared.flags) as opened:
        invocation = opened.replace(configs=None) if folders else opened
        console.write(report.init(setup.init(invocation, folders)))
    return 0


def _install(shared: SharedOptions) -> int:
    from hashman._commands.merge.install import install

    with open_snapshot(shared) as snapshot:
        install(snapshot)
        shown = snapshot.invocation.show(snapshot.project.hashes)
        undo = hashman_command(snapshot.invocation, "merge-driver", "--uninstall")
        console.write(document([f"This clone now merges {shown} entry by entry.", f"Undo it with: {undo}"]))
    return 0


def _uninstall(shared: SharedOptions) -> int:
    from hashman._commands.merge.install import uninstall

    with open_snapshot(shared) as snapshot:
        has = "no longer has a" if uninstall(snapshot) else "has no"
        shown = snapshot.invocation.show(snapshot.project.hashes)
        console.write(document([f"This clone {has} merge driver for {shown}."]))
    return 0


def _merge(shared: SharedOptions, base: Path, ours: Path, theirs: Path) -> int:
    from hashman._commands.merge.entries import merge_hashes_files
    from hashman._commands.merge.three_way import ThreeWay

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
