"""The commands that git hooks run."""

from __future__ import annotations

from typing import Any

import click

from hashman import _hooks
from hashman._cli.options import place, project_options


@click.command()
@project_options
def check(**options: Any) -> int:
    """Refuse a commit that makes the hashes stale.

    \b
    Example, as .git/hooks/pre-commit:
      exec hashman hook check
    """
    with place(options, "hook") as where:
        return _hooks.check(where)


@click.command()
@click.option("--no-validate", is_flag=True, help="Record configs even if they are not valid YAML.")
@project_options
def update(no_validate: bool, **options: Any) -> int:
    """Record what `hook check` would refuse, for you to stage.

    \b
    Example, as .git/hooks/pre-commit:
      exec hashman hook update
    """
    with place(options, "hook") as where:
        return _hooks.update(where, validate=not no_validate)


@click.command()
@click.argument("remote", default="")
@click.argument("url", default="", expose_value=False)
@project_options
def push(remote: str, **options: Any) -> int:
    """Refuse a push that makes the hashes stale.

    \b
    Example, as .git/hooks/pre-push:
      exec hashman hook push "$@"
    """
    with place(options, "hook") as where:
        return _hooks.push(where, remote)
