"""Spelling commands for a user to paste into a shell."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterable

from hashman._util.text import plain

ON_WINDOWS = sys.platform == "win32"

# A line that only some shells can read ends with a comment that names them.
_FOR_POSIX = "  # for sh or Git Bash"
_FOR_POWERSHELL = "  # for PowerShell"
_FOR_POWERSHELL_OR_EDITED = f"{_FOR_POWERSHELL}; in cmd or Git Bash, drop the first character and this note"

# PowerShell splits a word such as -a.b in two, so only a plain option may start with a dash.
_NEEDS_NO_QUOTES = re.compile(r"[\w./][\w./:+-]*|-[\w-]*", re.ASCII)
# What some shell acts on even between double quotes. PowerShell takes curly quotes for straight ones.
_ACTIVE_IN_QUOTES = frozenset('"$`\\%!\u201c\u201d\u201e')


def _printable(word: str) -> bool:
    """Whether a report would print this word as it is."""
    return plain(word) == word and (word.isascii() or sys.getfilesystemencoding() == "utf-8")


def _quote_for_posix(word: str) -> str:
    if _printable(word):
        return shlex.quote(word)
    # printf, because dash does not know $'...'.
    octal = "".join(
        chr(byte) if bytes([byte]).isalnum() or byte in b"/._" else f"\\{byte:03o}"
        for byte in os.fsencode(word)
    )
    return f"\"$(printf '{octal}')\""


def _suits_any_shell(word: str) -> bool:
    # Windows PowerShell 5 drops an empty word.
    return bool(word) and _printable(word) and _ACTIVE_IN_QUOTES.isdisjoint(word)


def _quote_for_any_shell(word: str) -> str:
    return word if _NEEDS_NO_QUOTES.fullmatch(word) else f'"{word}"'


def _escape_for_powershell(char: str) -> str:
    if char.isascii() and char.isprintable() and char != "#":  # a CI runner acts on "##["
        return f"`{char}" if char in '"$`' else char
    if ord(char) > 0xFFFF:
        return f"$([char]::ConvertFromUtf32({ord(char):#x}))"
    return f"$([char]{ord(char):#x})"


def _quote_for_powershell(word: str) -> str:
    if _suits_any_shell(word):
        return _quote_for_any_shell(word)
    return f'"{"".join(map(_escape_for_powershell, word))}"'


def _spell_for_windows(words: list[str]) -> str:
    # cmd and Git Bash refuse a line that starts with "&", so they never misread one of these.
    line = " ".join(map(_quote_for_powershell, words))
    if not all(map(_suits_any_shell, words)):
        return f"& {line}{_FOR_POWERSHELL}"
    if line.startswith('"'):  # PowerShell would take the program for a string
        return f"& {line}{_FOR_POWERSHELL_OR_EDITED}"
    return line


def spell(words: Iterable[str]) -> str:
    """A command line that this machine's shells read back as these words, or that names its shell."""
    if ON_WINDOWS:
        return _spell_for_windows(list(words))
    return " ".join(map(_quote_for_posix, words))


def spell_for_any_machine(words: list[str]) -> str:
    """A command line that sh, cmd and PowerShell read alike, or that names its shell."""
    if all(map(_suits_any_shell, words)):
        return " ".join(map(_quote_for_any_shell, words))
    return " ".join(map(_quote_for_posix, words)) + _FOR_POSIX


def spell_argument(word: str) -> str:
    """One word, for the user to add to a command of their own."""
    return _quote_for_powershell(word) if ON_WINDOWS else _quote_for_posix(word)


def chain(commands: list[str]) -> str:
    """One line that runs spelled commands until one fails. Windows PowerShell 5 cannot read it."""
    bare = [command.removesuffix(_FOR_POSIX) for command in commands]
    return " && ".join(bare) + ("" if bare == commands else _FOR_POSIX)
