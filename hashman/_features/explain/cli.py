"""The command `explain`."""

from __future__ import annotations

import click

from hashman._features.diff.cli import all_option, ignore_option, print_report
from hashman._features.explain import report, stories
from hashman._features.options import (
    PATH,
    SharedOptions,
    open_snapshot,
    pass_shared,
    project_options,
    rev_option,
    source_options,
)


@click.command("explain")
@click.argument("names", nargs=-1, type=PATH, metavar="[ARCH|PATH]...")
@source_options
@rev_option
@ignore_option
@all_option
@project_options
@pass_shared
def explain_command(
    shared: SharedOptions, names: tuple[str, ...], ignore: tuple[str, ...], show_all: bool
) -> int:
    """Say since when a file is stale, and what changed in it.

    \b
    Examples:
      hashman explain
      hashman explain gfx942 --staged
    """
    with open_snapshot(shared) as snapshot:
        print_report(snapshot.invocation, report.explain(stories.explain(snapshot, names, ignore), show_all))
    return 0
