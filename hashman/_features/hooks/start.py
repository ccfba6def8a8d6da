"""Where a hook starts: reading its arguments, and opening its repository."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager

from hashman._git.find_repo import nearest_dot_git
from hashman._project.invocation import Flags, Invocation, open_invocation


def plain_flags(arguments: list[str]) -> Flags | None:
    """The project flags, read without click, whose import would double a commit hook's time.

    None if the arguments hold anything else. That leaves them, and any mistake, to click.
    """
    values: dict[str, list[str]] = {"-C": [], "--project": [], "--configs": [], "--hashes": [], "--archs": []}
    rest = iter(arguments)
    for argument in rest:
        if argument in values:
            flag, value = argument, next(rest, "")
        elif argument.startswith("-C"):
            flag, value = "-C", argument.removeprefix("-C")
        else:
            flag, _, value = argument.partition("=")
        if flag not in values or not value:
            return None
        values[flag].append(value)

    def last(flag: str) -> str | None:
        return values[flag][-1] if values[flag] else None

    if any(map(os.path.isfile, values["-C"] + values["--configs"])):
        return None
    return Flags(
        directory=last("-C"),
        project=last("--project"),
        configs=last("--configs"),
        hashes=last("--hashes"),
        archs=tuple(values["--archs"]),
    )


def _is_there_already(directory: str) -> bool:
    """Whether the current folder is the one that `directory` names from the repository's top."""
    top = nearest_dot_git(os.getcwd())
    return top is not None and os.path.realpath(os.path.join(top, directory)) == os.path.realpath(os.getcwd())


def open_for_hook(flags: Flags) -> AbstractContextManager[Invocation]:
    # git and pre-commit run a hook at the top, but prek runs it in the folder of its config.
    if flags.directory and _is_there_already(flags.directory):
        flags = flags.replace(directory=None)
    return open_invocation(flags, "hook")
