"""The commands that git hooks run."""

from __future__ import annotations

import click

from hashman._features.hooks import commit
from hashman._features.hooks.start import open_for_hook
from hashman._features.options import CommandGroup, SharedOptions, pass_shared, project_options


@click.command()
@project_options
@pass_shared
def check(shared: SharedOptions) -> int:
    """Refuse a commit that makes the hashes stale.

    \b
    Example, as .git/hooks/pre-commit:
      exec hashman hook check
    """
    with open_for_hook(shared.flags) as invocation:
        return commit.check(invocation)


@click.command()
@click.option("--no-validate", is_flag=True, help="Record configs even if they are not valid YAML.")
@project_options
@pass_shared
def update(shared: SharedOptions, no_validate: bool) -> int:
    """Record what `hook check` would refuse, for you to stage.

    \b
    Example, as .git/hooks/pre-commit:
      exec hashman hook update
    """
    with open_for_hook(shared.flags) as invocation:
        return commit.update(invocation, validate=not no_validate)


@click.command()
@click.argument("remote", required=False)
@click.argument("url", required=False, expose_value=False)
@project_options
@pass_shared
def push(shared: SharedOptions, remote: str | None) -> int:
    """Refuse a push that makes the hashes stale.

    \b
    Example, as .git/hooks/pre-push:
      exec hashman hook push "$@"
    """
    from hashman._features.hooks.push import push

    with open_for_hook(shared.flags) as invocation:
        return push(invocation, remote)


@click.group("hook", cls=CommandGroup, commands=[check, update, push], no_args_is_help=False)
def hook_command() -> None:
    """What git hooks run, under pre-commit, prek or neither.

    \b
    Example, as .git/hooks/pre-commit:
      exec hashman hook check
    """
