"""Reading and running a project's command."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from hashman._errors import HashmanError
from hashman._features.check.update import GENERATING
from hashman._project.snapshot import Snapshot
from hashman._util import console
from hashman._util.signals import HeldSignals
from hashman._util.text import document

_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
_SHELL_OPERATOR = re.compile(r"[&|;<>]+|[()`\n]")


def command_words(snapshot: Snapshot) -> list[str]:
    """The setting `generate`, split as pre-commit splits a hook's entry."""
    command, origin = snapshot.project.generate.strip(), snapshot.project.origins["generate"]
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise HashmanError(f"{origin} cannot be split into words: {error}", "Correct its quotes.") from error
    if operator := _SHELL_OPERATOR.search(_QUOTED.sub("", command)):
        raise HashmanError(
            f'{origin} has "{operator.group()}", but the command runs with no shell',
            "Put the commands in a script, or write: sh -c 'COMMANDS'",
        )
    return words


def find_generator(snapshot: Snapshot, name: str) -> str:
    """The absolute path of the command's first word."""
    folder = snapshot.invocation.absolute(snapshot.project.settings_folder)
    program = shutil.which(os.path.join(folder, name) if os.path.dirname(name) else name)
    if program is None:
        raise HashmanError(
            f'{snapshot.project.origins["generate"]} starts with "{name}", which is no program here',
            "Install it, make it executable, or correct the setting. A script's path starts with ./",
        )
    return os.path.abspath(program)


class _Impatience(Exception):
    """A second signal has come."""


@contextmanager
def _passing_on(signals: HeldSignals, process: subprocess.Popen[bytes]) -> Iterator[None]:
    """A first signal lets the generator clean up. A second one kills it, and ends the wait."""

    def pass_on(number: int) -> None:
        if signals.received.count(number) > 1:
            signals.listener = None
            raise _Impatience
        console.write_to_stderr(document(["", "hashman: waiting for the generator to end"]))
        if number != signal.SIGINT:  # which the terminal has sent to the generator too
            process.send_signal(number)

    try:
        signals.listener = pass_on
        yield
    except _Impatience:
        process.kill()
        process.wait()
        said = "warning: programs that the generator started may still run, and write configs."
        console.write_to_stderr(document([said]))
    finally:
        signals.listener = None


def _run(words: list[str], folder: str, env: dict[str, str], signals: HeldSignals) -> int:
    # The generator's own children inherit this pipe, so it closes once the last of them has ended.
    our_end, its_end = os.pipe()
    with open(our_end, "rb") as pipe:
        try:
            inherited = [] if sys.platform == "win32" else [its_end]
            process = subprocess.Popen(words, cwd=folder, env=env, pass_fds=inherited)
        finally:
            os.close(its_end)
        with _passing_on(signals, process):
            process.wait()
            if signals.received:  # a shell ends at once, and leaves its children writing
                pipe.read()
    return process.returncode


def run_generator(snapshot: Snapshot, signals: HeldSignals) -> None:
    """Its output goes where hashman's does. Raises HashmanError unless it succeeds."""
    invocation, project = snapshot.invocation, snapshot.project
    folder = invocation.absolute(project.settings_folder)
    name, *arguments = command_words(snapshot)
    # make takes its $(PWD) from the environment.
    env = os.environ | {"PWD": folder, GENERATING: invocation.absolute(project.hashes)}
    signals.end_if_received()
    try:
        code = _run([find_generator(snapshot, name), *arguments], folder, env, signals)
    except OSError as error:
        raise HashmanError(
            f"cannot run `{project.generate}`: {error.strerror}",
            "If it is a script, name its interpreter first.",
        ) from error
    signals.end_if_received()
    if code:
        how = f"was stopped by signal {-code}" if code < 0 else f"failed with exit code {code}"
        raise HashmanError(
            f"`{project.generate}` {how}",
            "Nothing was recorded, and the configs are as they were. Mend that, then run this again.",
            ("It runs with the configs set aside. If it reads one, name that in `keep`.",),
        )
