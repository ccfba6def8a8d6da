"""The command `generate`."""

from __future__ import annotations

import click

from hashman._features.check import report
from hashman._features.check.update import UpdateOptions
from hashman._features.generate.generate import generate
from hashman._features.options import SharedOptions, open_snapshot, pass_shared, project_options
from hashman._project.view import view_of
from hashman._util import console


@click.command("generate")
@click.option("--no-validate", is_flag=True, help="Record configs even if they are not valid YAML.")
@project_options
@pass_shared
def generate_command(shared: SharedOptions, no_validate: bool) -> int:
    """Run the generator, and record its inputs and configs.

    It needs the settings `inputs` and `generate`.

    \b
    Example:
      hashman generate
    """
    options = UpdateOptions(validate=not no_validate, generator_has_run=True)
    with open_snapshot(shared) as snapshot:
        result = generate(snapshot, options)
        console.write(report.update(view_of(snapshot), result, options))
    return 0
