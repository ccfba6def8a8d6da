"""Showing a long report on a terminal, as git does."""

from __future__ import annotations

import os
import shutil
import subprocess
from contextlib import suppress

from hashman._util.signals import holding_signals


def page(data: bytes, command: str) -> bool:
    """`command` is for a shell. Returns False, with nothing shown, if it names no pager that is here."""
    if command in ("", "cat") or (" " not in command and not shutil.which(command)):
        return False
    # As for git: less ends at once if the text fits the screen, shows colour, and leaves the text there.
    env = {"LESS": "FRX", "LV": "-c"} | dict(os.environ)
    # Ctrl-C is the pager's to act on, and the user may quit before the end.
    with holding_signals(), suppress(BrokenPipeError):
        subprocess.run(command, shell=True, input=data, env=env)
    return True
