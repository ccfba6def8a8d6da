"""Markdown in which names and content stay text."""

from __future__ import annotations

import re

from hashman._util.text import plain, plain_code

# GitHub drops a step summary of over 1 MiB whole, and a check and a diff may share one.
MAX_BYTES = 400_000


def _fence(text: str, shortest: int) -> str:
    """A run of backticks that is longer than any in the text."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    text = plain(text)
    fence = _fence(text, 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def cell(text: str) -> str:
    # A table splits at "|" even inside code, and parsers differ on "\|" after a backslash.
    return code(text.replace("|", "\\x7c") if "\\" in text else text).replace("|", "\\|")


def _lines_that_fit(lines: list[str], room: int) -> list[str]:
    for number, line in enumerate(lines):
        room -= len(line.encode()) + 1
        if room < 0:
            return lines[:number]
    return lines


def _note_on_omitted(number: int) -> list[str]:
    return ["", f"{number:,} more lines do not fit here: the text format has them."] if number else []


def table_rows(rows: list[str], room: int) -> list[str]:
    """As many rows as there is room for, and a note on any others."""
    shown = _lines_that_fit(rows, room)
    return shown + _note_on_omitted(len(rows) - len(shown))


def block(lines: list[str], room: int = MAX_BYTES, language: str = "text") -> list[str]:
    """A code block with as many lines as there is room for, and a note on any others."""
    shown = _lines_that_fit([plain_code(line) for line in lines], room)
    fence = _fence("\n".join(shown), 3)
    return [fence + language, *shown, fence, *_note_on_omitted(len(lines) - len(shown))]
