"""The command that makes a branch ready to merge."""

from __future__ import annotations

import click

from hashman._features.options import SharedOptions, pass_shared, project_options
from hashman._project.invocation import open_invocation
from hashman._util import console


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
    from hashman._commands.fix.branch import FixOptions, fix_branch
    from hashman._report import fix as report

    options = FixOptions(base, dry_run, signoff)
    with open_invocation(shared.flags) as invocation:
        plan = fix_branch(invocation, options)
        console.write(report.fix(plan, options))
    return 1 if plan.conflicts else 0
