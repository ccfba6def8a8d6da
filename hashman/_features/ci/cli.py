"""The command `ci`."""

from __future__ import annotations

import os

import click

from hashman._errors import HashmanError
from hashman._features.ci.gate import Gate, run_gate
from hashman._features.ci.job import Job, Service
from hashman._features.ci.mend import mend, require_all_reached
from hashman._features.ci.report import heading, publish, publish_error, result_lines
from hashman._features.ci.services import detect_job
from hashman._features.diff.diff import diff
from hashman._features.diff.report.documents import as_markdown, as_text
from hashman._features.options import SharedOptions, pass_shared, project_options
from hashman._project.invocation import Invocation, open_invocation
from hashman._util import console
from hashman._util.text import document


def _show_diff(job: Job, gate: Gate) -> None:
    if gate.base is None:
        console.write(document(["There is no diff, because this run has no base."]))
        return
    for snapshot in gate.snapshots:
        try:
            changes = diff(snapshot, gate.base)
        except HashmanError as error:  # the diff is a courtesy: the verdict is the check's
            console.write(document([f"warning: there is no diff: {error.cause}"]))
            continue
        if len(gate.snapshots) > 1 and not changes.edits and not changes.archs:
            continue
        if job.service.is_like_github:
            console.append_to_step_summary(as_markdown(changes, share=len(gate.snapshots)))
        if job.service is not Service.GITHUB:  # Gitea shows no step summary before 1.27
            console.write("\n" + as_text(changes))


def _mend(invocation: Invocation, job: Job, signoff: bool) -> None:
    """A failure fails only a run on the default branch. Elsewhere, the author is not to blame for it."""
    results = []
    try:
        run = mend(invocation, job, signoff)
        console.write(heading(run))
        for result in run.results:
            console.write(result_lines(result))
            results.append(result)
        require_all_reached(results)
    except HashmanError as error:
        if job.is_on_default_branch:
            raise
        console.write(document(["", f"warning: {error.cause}", f"  {error.remedy}"]))


@click.command("ci")
@click.option("--base", metavar="REF", help="Inherit drift from REF, whatever the service says.")
@click.option("--diff", "with_diff", is_flag=True, help="Also show what changed in the configs.")
@click.option("--fix", "with_fix", is_flag=True, help="Then push the commits that pull requests need.")
@click.option("--signoff", is_flag=True, help="Add a Signed-off-by line to the commits of --fix.")
@project_options
@pass_shared
def ci_command(
    shared: SharedOptions, base: str | None, with_diff: bool, with_fix: bool, signoff: bool
) -> int:
    """Gate a pull request or push, on any CI service.

    Finds the base, fetches what the clone lacks, checks, and writes the service's own kind of report.

    \b
    Example:
      hashman ci --diff
    """
    job = detect_job(os.environ)
    try:
        with open_invocation(shared.flags, "ci", workspace=job.workspace) as invocation:
            gate = run_gate(invocation, job, base)
            publish(job.service, gate.verdicts)
            if with_diff:
                _show_diff(job, gate)
            gate.verdicts.outcome.raise_errors()
            if with_fix:
                _mend(invocation, job, signoff)
    except HashmanError as error:
        publish_error(job.service, error)
        raise
    return 0 if gate.verdicts.outcome.ok else 1
