"""The commands that check, write and list the hashes."""

from __future__ import annotations

import os
import sys

import click

from hashman._errors import HashmanError
from hashman._features.check import report
from hashman._features.check.advice import Verdict, with_advice
from hashman._features.check.formats import FORMATS, Format
from hashman._features.options import (
    PATH,
    SharedOptions,
    format_option,
    open_snapshot,
    open_source,
    pass_shared,
    project_options,
    rev_option,
    source_options,
)
from hashman._model import INPUTS_HASH
from hashman._project.invocation import open_invocation
from hashman._project.view import view_of
from hashman._util import console
from hashman._util.text import document
from hashman._verdict.check import check


def _print(verdict: Verdict, form: Format) -> None:
    console.write(form.stdout(verdict))
    if form.stderr:
        console.write_to_stderr(form.stderr(verdict))
    if form.step_summary:
        console.append_to_step_summary(form.step_summary(verdict))


@click.command("check")
@source_options
@rev_option
@click.option("--base", metavar="REF", help="Do not fail for drift that the merge base with REF has too.")
@format_option(*FORMATS)
@project_options
@pass_shared
def check_command(shared: SharedOptions, base: str | None, format_name: str) -> int:
    """Compare the configs with their recorded hashes.

    Exits 0 if they agree, 1 if they do not, and 2 if it could not tell. Changes nothing.

    \b
    Examples:
      hashman check
      hashman check --base origin/main --format github
    """
    if base is not None and shared.flags.no_git:
        raise click.UsageError("--base and --no-git exclude each other")
    form = FORMATS[format_name]
    try:
        with open_invocation(shared.flags, "ci" if form.is_for_ci else "user") as invocation:
            checked = check(invocation, open_source(shared, invocation), base)
            _print(with_advice(checked), form)
    except HashmanError as error:
        if form.error:
            console.write(form.error(error))
        raise
    return 0 if checked.result.ok else 1


@click.command("update")
@click.argument("names", nargs=-1, type=PATH, metavar="[ARCH|PATH]...")
@source_options
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@click.option("--force", is_flag=True, help="Record generated configs as they are; replace a broken file.")
@click.option("--no-validate", is_flag=True, help="Record configs even if they are not valid YAML.")
@click.option(
    "--algorithm", type=click.Choice(["md5", "sha256"], case_sensitive=False), help="Convert the digests."
)
@project_options
@pass_shared
def update_command(
    shared: SharedOptions,
    names: tuple[str, ...],
    dry_run: bool,
    force: bool,
    no_validate: bool,
    algorithm: str | None,
) -> int:
    """Regenerate the hashes file, or only the entries named.

    \b
    Examples:
      hashman update
      hashman update gfx942 --dry-run
    """
    from hashman._features.check.update import UpdateOptions, update

    options = UpdateOptions(dry_run=dry_run, force=force, validate=not no_validate, algorithm=algorithm)
    with open_snapshot(shared) as snapshot:
        console.write(report.update(view_of(snapshot), update(snapshot, names, options), options))
    return 0


def _checksum_line(digest: str, path: str) -> str:
    escaped = path.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
    mark = "" if escaped == path else "\\"  # tells md5sum that the name has escapes
    return f"{mark}{digest}  {escaped}"


@click.command("list")
@source_options
@rev_option
@project_options
@pass_shared
def list_command(shared: SharedOptions) -> int:
    """Print the recorded digests for md5sum or sha256sum.

    \b
    Example:
      hashman list | md5sum -c
    """
    with open_snapshot(shared) as snapshot:
        entries = snapshot.hashes.entries
        lines = [
            _checksum_line(entries[key], snapshot.invocation.show(snapshot.path(key)))
            for key in sorted(entries.keys() - {INPUTS_HASH}, key=snapshot.path)
        ]
    if console.is_terminal(sys.stdout):
        console.write(document(lines))
    else:  # md5sum needs each name's own bytes
        console.write(b"".join(os.fsencode(line + "\n") for line in lines))
    return 0
