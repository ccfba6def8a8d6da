"""Where a hook starts."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager

from hashman._git.find_repo import nearest_dot_git
from hashman._project.invocation import Flags, Invocation, open_invocation


def _is_there_already(directory: str) -> bool:
    """Whether the current folder is the one that `directory` names from the repository's top."""
    top = nearest_dot_git(os.getcwd())
    return top is not None and os.path.realpath(os.path.join(top, directory)) == os.path.realpath(os.getcwd())


def open_for_hook(flags: Flags) -> AbstractContextManager[Invocation]:
    # git and pre-commit run a hook at the top, but prek runs it in the folder of its config.
    if flags.directory and _is_there_already(flags.directory):
        flags = flags.replace(directory=None)
    return open_invocation(flags, "hook")
