"""Running a project's command."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess

from hashman._errors import HashmanError
from hashman._project.snapshot import Snapshot

_RUNNING_FOR = "_HASHMAN_GENERATING"  # holds the path of the hashes file
_NO_SHELL = "It runs with no shell: for &&, | or >, put the commands in a script."


def _words(command: str, origin: str, folder: str) -> list[str]:
    try:
        name, *arguments = shlex.split(command)  # as pre-commit splits a hook's entry
    except ValueError as error:
        raise HashmanError(f"{origin} cannot be split into words: {error}", "Correct its quotes.") from error
    program = shutil.which(os.path.join(folder, name) if os.path.dirname(name) else name)
    if program is None:
        raise HashmanError(
            f'{origin} starts with "{name}", which is no program here',
            "Install it, make it executable, or correct the setting. A script's path starts with ./",
        )
    return [os.path.abspath(program), *arguments]


def run_generator(snapshot: Snapshot) -> None:
    """Its output goes where hashman's does. Raises HashmanError unless it succeeds."""
    invocation, project = snapshot.invocation, snapshot.project
    origin, hashes = project.origins["generate"], invocation.absolute(project.hashes)
    if os.environ.get(_RUNNING_FOR) == hashes:
        raise HashmanError(f"{origin} runs `hashman generate` again", "Set it to the generator itself.")
    folder = invocation.absolute(project.settings_folder)
    words = _words(project.generate, origin, folder)
    try:
        code = subprocess.run(words, cwd=folder, env=os.environ | {_RUNNING_FOR: hashes}).returncode
    except OSError as error:
        raise HashmanError(
            f"cannot run `{project.generate}`: {error.strerror}",
            "Nothing was recorded. If it is a script, name its interpreter first.",
        ) from error
    if code:
        how = f"was stopped by signal {-code}" if code < 0 else f"failed with exit code {code}"
        remedy = "Nothing was recorded. Mend that, then run this again."
        if not {"&&", "|", ">"}.isdisjoint(words):
            remedy += f" {_NO_SHELL}"
        raise HashmanError(f"`{project.generate}` {how}", remedy)
