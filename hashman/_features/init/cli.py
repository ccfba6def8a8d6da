"""The command `init`."""

from __future__ import annotations

import click

from hashman._features.init import report, setup
from hashman._features.init.choose_folders import UnsureError
from hashman._features.options import FOLDER, SharedOptions, pass_shared, project_options
from hashman._project.invocation import open_invocation
from hashman._util import console


@click.command("init")
@click.argument("folders", type=FOLDER, nargs=-1, metavar="[FOLDER]...")
@click.option("--dry-run", is_flag=True, help="Show the architectures and the settings, and write nothing.")
@project_options
@pass_shared
def init_command(shared: SharedOptions, folders: tuple[str, ...], dry_run: bool) -> int:
    """Set a project up: write hashman.toml and the first hashes.

    It covers the YAML files in each FOLDER; without one, it looks for them, and asks if in doubt.
    An existing hashes file is left as it is, even if it is stale.

    \b
    Examples:
      hashman init --dry-run
      hashman init apps clusters
    """
    if folders and shared.configs:
        raise click.UsageError("FOLDER and --configs exclude each other")
    # Like --configs, a folder may lead to a repository that the starting folder is not in.
    with open_invocation(shared.flags.replace(configs=folders[0]) if folders else shared.flags) as opened:
        invocation = opened.replace(configs=None) if folders else opened
        try:
            console.write(report.init(setup.init(invocation, folders, dry_run)))
        except UnsureError as error:
            console.write(report.candidates(error.candidates))
            raise
    return 0
