"""The command `generate`."""

from __future__ import annotations

from functools import partial

import click

from hashman._errors import raise_all
from hashman._features.check.generated_advice import regenerate_commands
from hashman._features.generate.generate import GenerateOptions, generate
from hashman._features.generate.in_turn import for_each, is_stale, require_all_fresh
from hashman._features.generate.report import describe, generated_lines
from hashman._features.generate.stage import stage, unmerged_inputs
from hashman._features.options import SharedOptions, open_projects, pass_shared, project_options
from hashman._project.command_lines import as_steps, hashman_command
from hashman._project.snapshot import Snapshot
from hashman._project.view import view_of
from hashman._util import console
from hashman._util.text import document


def _check(snapshot: Snapshot) -> bool:
    from hashman._features.generate.prove import prove  # it brings in all of `diff`

    proof = prove(snapshot)
    advice = as_steps(snapshot.invocation, "Regenerate:", regenerate_commands(snapshot))
    console.write(describe(proof, advice))
    return proof.ok


def _generate(options: GenerateOptions, is_one_of_several: bool, snapshot: Snapshot) -> None:
    if not is_one_of_several or is_stale(snapshot):
        console.write(document(generated_lines(view_of(snapshot), generate(snapshot, options))))
        return
    shown = snapshot.invocation.show(snapshot.project.hashes)
    lines = [f"{shown} is up to date, so its generator did not run"]
    if options.force or options.prune:
        lines.append(
            f"  To run it all the same: {hashman_command(snapshot.invocation, 'generate', *options.flags)}"
        )
    console.write(document(lines))
    if options.stage:
        raise_all(list(unmerged_inputs(snapshot)))
        stage(snapshot, snapshot.invocation.need_repo("--stage"))


@click.command("generate")
@click.option("--stage", "with_stage", is_flag=True, help="Then stage the project's files, and no others.")
@click.option("--prune", is_flag=True, help="Delete the configs that were not made again.")
@click.option("--force", is_flag=True, help="Record configs that changed though no input did, or are empty.")
@click.option("--no-validate", is_flag=True, help="Record configs even if they are not valid YAML.")
@click.option("--check", is_flag=True, help="Record nothing. Exit 1 unless it gives just what is there.")
@project_options
@pass_shared
def generate_command(
    shared: SharedOptions, with_stage: bool, prune: bool, force: bool, no_validate: bool, check: bool
) -> int:
    """Run the generator from nothing, and record its inputs and configs.

    It needs the settings `inputs` and `generate`. After a failure, the configs are as they were.
    Of several projects, it runs those that are stale.

    \b
    Examples:
      hashman generate --stage
      hashman generate --check
    """
    options = GenerateOptions(prune=prune, force=force, stage=with_stage, validate=not no_validate)
    if check and options.flags:
        raise click.UsageError(f"--check and {options.flags[0]} exclude each other")
    with open_projects(shared) as listed:
        if check:
            return 0 if all(for_each(listed, _check)) else 1
        for_each(listed, partial(_generate, options, len(listed.meant) > 1))
        require_all_fresh(listed)
    return 0
