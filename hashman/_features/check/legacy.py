"""The three flags of rocprofiler-compute's hash_manager.py."""

from __future__ import annotations

import os

import click

from hashman._errors import HashmanError, SeveralElsewhereError, UnknownNameError
from hashman._features.check import report
from hashman._features.check.advice import Verdict
from hashman._features.check.update import UpdateOptions, is_being_generated, update
from hashman._features.options import PATH, SharedOptions, pass_shared, project_options
from hashman._project.invocation import Invocation, open_invocation
from hashman._project.open_source import open_worktree
from hashman._project.projects import list_projects
from hashman._project.snapshot import Snapshot
from hashman._project.view import view_of
from hashman._util import console
from hashman._util.paths import relative
from hashman._util.text import document
from hashman._verdict import check

_DEFAULT_HASHES = "src/utils/.config_hashes.json"


def _missing(cause: str, remedy: str) -> int:
    console.complain(HashmanError(cause, remedy))
    return 1  # as the script did


def _take_snapshot(invocation: Invocation) -> Snapshot:
    source = open_worktree(invocation)
    listed = list_projects(invocation, source)
    if (
        listed.why_empty
        and not isinstance(listed.why_empty, SeveralElsewhereError)
        and invocation.project is None
    ):
        default = relative(os.path.join(invocation.folder, _DEFAULT_HASHES), invocation.root)
        listed = list_projects(invocation.replace(hashes=default), source)
    return listed.only()


def _update(snapshot: Snapshot, archs: list[str], options: UpdateOptions) -> int:
    try:
        result = update(snapshot, archs, options)
    except UnknownNameError as error:
        return _missing(error.cause, error.remedy)
    console.write(report.update(view_of(snapshot), result, options))
    return 0


@click.command()
@click.option("--compute-all", is_flag=True, help="As `update --force --no-validate`.")
@click.option("--update", "arch", metavar="ARCH", help="As `update ARCH --no-validate`.")
@click.option("--detect-changes", is_flag=True, help="As `check`, but exits 0 even if there are findings.")
@click.argument("folder", type=PATH, metavar="DIR")
@click.argument("file", type=PATH, required=False)
@project_options
@pass_shared
def legacy(
    shared: SharedOptions,
    compute_all: bool,
    arch: str | None,
    detect_changes: bool,
    folder: str,
    file: str | None,
) -> int:
    """The flags of rocprofiler-compute's hash_manager.py.

    \b
    Example:
      hashman --compute-all src/rocprof_compute_soc/analysis_configs
    """
    if [compute_all, detect_changes, arch is not None].count(True) != 1:
        raise click.UsageError("--compute-all, --update and --detect-changes exclude each other")
    if not os.path.isdir(os.path.join(shared.directory or "", folder)):
        return _missing(f"there is no folder {folder}", "Name the folder that holds the architectures.")
    with open_invocation(shared.flags.replace(configs=folder, hashes=file or shared.hashes)) as invocation:
        snapshot = _take_snapshot(invocation)
        if detect_changes:
            result = check.detect_changes(snapshot)
            console.write(
                document(report.project_lines(Verdict(result=result, advice=[], project=view_of(snapshot))))
            )
            return 0
        options = UpdateOptions(validate=False, records_generated=is_being_generated(snapshot))
        if arch is None:
            return _update(snapshot, [], options.replace(replaces_broken_file=True))
        if not os.path.isdir(os.path.join(invocation.folder, folder, arch)):
            return _missing(f"there is no architecture {arch} in {folder}", "Check its name.")
        return _update(snapshot, [arch], options)
