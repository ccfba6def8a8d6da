"""Reading a commit hook's usual arguments without click, whose import would double the hook's time."""

from __future__ import annotations

import os

from hashman._project.invocation import Flags


def plain_flags(arguments: list[str]) -> Flags | None:
    """The project flags, if the arguments hold nothing else. None leaves them, and any mistake, to click."""
    values: dict[str, list[str]] = {"-C": [], "--configs": [], "--hashes": [], "--archs": []}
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
        configs=last("--configs"),
        hashes=last("--hashes"),
        archs=tuple(values["--archs"]),
    )
