"""The command `diff`."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass

import click

from hashman._errors import HashmanError
from hashman._features.diff import diff as command
from hashman._features.diff.report.colour import painted
from hashman._features.diff.report.documents import as_markdown, as_text
from hashman._features.diff.report.json import as_json
from hashman._features.diff.scope import Filters
from hashman._features.diff.sides import new_side
from hashman._features.options import (
    PATH,
    SharedOptions,
    format_option,
    pass_shared,
    project_options,
)
from hashman._git.history import require_commit
from hashman._project.invocation import Invocation, open_invocation
from hashman._util import console
from hashman._util.pager import page
from hashman._util.shell import spell_argument

all_option = click.option(
    "--all", "show_all", is_flag=True, help="Also show replaced values, removed files and all context."
)
ignore_option = click.option(
    "--ignore", multiple=True, metavar="KEY", help="Leave out the changes at and below KEY. Repeatable."
)


def print_report(invocation: Invocation, text: str) -> None:
    if console.shows_colour(sys.stdout):
        text = painted(text)
    if console.is_terminal(sys.stdout):
        pager = (
            invocation.repo.ask("var", "GIT_PAGER") if invocation.repo else os.environ.get("PAGER", "less")
        )
        if page(console.encode_for(sys.stdout, text), pager):
            return
    console.write(text)


def _require_commits(invocation: Invocation, commits: _Range) -> None:
    for rev in filter(None, (commits.base, commits.head)):
        try:
            require_commit(invocation.need_repo("diff"), rev)
        except HashmanError as error:
            only = f"For an architecture or a path, write: --only {spell_argument(rev)}"
            raise HashmanError(error.cause, error.remedy, (only,) if invocation.repo else ()) from error


@dataclass(frozen=True)
class _Range:
    base: str | None = None
    head: str | None = None  # None for the working tree
    tip_with_tip: bool = False  # or else from the merge base


def _read_range(revs: tuple[str, ...]) -> _Range:
    match revs:
        case []:
            return _Range()
        case [both] if "..." in both:
            base, _, head = both.partition("...")
            return _Range(base or "HEAD", head or "HEAD")
        case [both] if ".." in both:
            base, _, head = both.partition("..")
            return _Range(base or "HEAD", head or "HEAD", tip_with_tip=True)
        case [base]:
            return _Range(base)
        case [base, head]:
            return _Range(base, head)
    raise click.UsageError(f"too many commits: {' '.join(revs)}")


def _read_one_commit(revs: tuple[str, ...]) -> _Range:
    if len(revs) > 1:
        raise click.UsageError(f"too many commits: {' '.join(revs)}")
    return _Range(head=revs[0] if revs else None)


@click.command("diff")
@click.argument("revs", nargs=-1, metavar="[BASE [HEAD]]")
@click.option(
    "--between", nargs=2, metavar="ARCH ARCH", help="Compare two architectures, in one commit if named."
)
@click.option("--only", multiple=True, type=PATH, metavar="ARCH|PATH", help="Show only this. Repeatable.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out what matches. Repeatable.")
@ignore_option
@all_option
@format_option("text", "markdown", "json")
@project_options
@pass_shared
def diff_command(
    shared: SharedOptions,
    revs: tuple[str, ...],
    between: tuple[str, str] | None,
    only: tuple[str, ...],
    exclude: tuple[str, ...],
    ignore: tuple[str, ...],
    show_all: bool,
    format_name: str,
) -> int:
    """Show what a branch changes in the configs, for a reviewer.

    Compares HEAD (default: the working tree) with its merge base with BASE (default: the default
    branch of upstream or origin, else HEAD). BASE..HEAD compares the two commits themselves.

    \b
    Examples:
      hashman diff
      hashman diff origin/main HEAD --format markdown
      hashman diff v1.0..v2.0 --only gfx942
      hashman diff --between gfx942 gfx950
    """
    commits = _read_one_commit(revs) if between else _read_range(revs)
    filters = Filters(only, exclude, ignore)
    with open_invocation(shared.flags) as invocation:
        _require_commits(invocation, commits)
        snapshot = new_side(invocation, commits.head)
        if between:
            result = command.between(snapshot, *between, filters)
        elif commits.base and commits.tip_with_tip:
            result = command.diff_of_tips(snapshot, commits.base, filters)
        else:
            result = command.diff(snapshot, commits.base, filters)
        if format_name == "json":
            console.write(as_json(result))
        elif format_name == "markdown":
            console.write(as_markdown(result, show_all).encode())
        else:
            print_report(invocation, as_text(result, show_all))
    return 0
