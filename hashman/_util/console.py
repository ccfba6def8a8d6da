"""Writing to the terminal or pipe. The only module that prints."""

from __future__ import annotations

import errno
import os
import re
import sys
from contextlib import suppress

from hashman._errors import HashmanError, reasons_of
from hashman._util.text import document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

_COLOURS = {"added": 32, "removed": 31, "modified": 33, "renamed": 36, "warning:": 33, "error:": 31}


def _paint(text: str) -> str:
    def coloured(found: re.Match[str]) -> str:
        return f"{found['lead']}\33[{_COLOURS[found['word']]}m{found['word']}\33[0m"

    return re.sub(
        rf"^(?P<lead>hashman: | *)(?P<word>{'|'.join(_COLOURS)})(?= )", coloured, text, flags=re.MULTILINE
    )


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader has gone."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def shows_colour(stream: TextIO | None) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "") not in ("", "0"):
        return True
    if not is_terminal(stream) or os.environ.get("TERM") == "dumb":
        return False
    # Windows' old console prints the codes as they are. Windows Terminal sets WT_SESSION.
    return sys.platform != "win32" or "WT_SESSION" in os.environ


def encode_for(stream: TextIO, text: str) -> bytes:
    """Text in the encoding of file names: the locale's, and on Windows UTF-8, which hook managers read."""
    if shows_colour(stream):
        text = _paint(text)
    return text.encode(sys.getfilesystemencoding(), "backslashreplace")


def _send(stream: TextIO | None, content: str | bytes) -> None:
    if stream is None:
        return
    try:
        stream.buffer.write(encode_for(stream, content) if isinstance(content, str) else content)
        stream.buffer.flush()
    except OSError:
        # Python would otherwise try the same write again as it exits, and complain.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def write(content: str | bytes) -> None:
    try:
        _send(sys.stdout, content)
    except OSError as error:
        if is_closed_pipe(error):
            return  # a reader that has seen enough does not change the verdict
        raise HashmanError(f"cannot write the output: {error.strerror}", "Check where it goes.") from error


def write_to_stderr(text: str) -> None:
    with suppress(OSError):  # there is nowhere left to say so
        _send(sys.stderr, text)


def complain(error: HashmanError) -> None:
    for each in reasons_of(error):
        choices = [f"  {choice}" for choice in each.choices]
        write_to_stderr(document([f"hashman: error: {each.cause}", each.remedy, *choices]))


def append_to_step_summary(markdown: str) -> None:
    """Add to the page that GitHub Actions shows for a job, if there is one."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8", newline="\n") as file:
            file.write(markdown)


def write_file(path: str, text: str) -> None:
    """Replace what is at a path. A link there is not followed, because a pull request may have made it."""
    with suppress(FileNotFoundError):
        os.remove(path)
    with open(path, "x", encoding="utf-8", newline="\n") as file:
        file.write(text)
