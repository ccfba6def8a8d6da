"""The commands that check, write and list the hashes."""

from __future__ import annotations

import os
import sys

import click

from hashman._errors import HashmanError, raise_all
from hashman._features.check import report
from hashman._features.check.advice import Verdicts, with_advice
from hashman._features.check.formats import FORMATS, Format
from hashman._features.options import (
    PATH,
    SharedOptions,
    format_option,
    open_projects,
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


def _print(verdicts: Verdicts, form: Format) -> None:
    console.write(form.stdout(verdicts))
    if form.stderr:
        console.write_to_stderr(form.stderr(verdicts))
    if form.step_summary:
        console.append_to_step_summary(form.step_summary(verdicts))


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
            outcome = check(invocation, open_source(shared, invocation), base)
            _print(with_advice(outcome), form)
            outcome.raise_errors()
    except HashmanError as error:
        if form.error:
            console.write(form.error(error))
        raise
    return 0 if outcome.ok else 1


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
    from hashman._features.check.update import UpdateOptions
    from hashman._features.check.update_all import update_all

    options = UpdateOptions(
        dry_run=dry_run,
        replaces_broken_file=force,
        records_generated=force,
        validate=not no_validate,
        algorithm=algorithm,
    )
    with open_projects(shared) as listed:
        updates = update_all(listed, names, options)
        reports = [report.update_lines(view_of(each.snapshot), each.result, options) for each in updates.done]
        warnings = report.general_warnings(listed.invocation.show, listed.warnings)
        console.write(document(report.paragraphs(report.one_after_another(reports), warnings)))
        raise_all(updates.refusals)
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
        # md5sum could check neither of these.
        no_files = {INPUTS_HASH, *(key for key, file in snapshot.scan.files.items() if file.is_submodule)}
        lines = [
            _checksum_line(entries[key], snapshot.invocation.show(snapshot.path(key)))
            for key in sorted(entries.keys() - no_files, key=snapshot.path)
        ]
    if console.is_terminal(sys.stdout):
        console.write(document(lines))
    else:  # md5sum needs each name's own bytes
        console.write(b"".join(os.fsencode(line + "\n") for line in lines))
    return 0
