"""Words for messages, and escaping that keeps file names and YAML content text in terminals and CI logs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence


def _escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # a byte that is not UTF-8
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode()


def plain(line: str) -> str:
    """One line with no control characters, and nothing that a CI runner takes for a command."""
    if not line.isprintable():
        line = "".join(char if char.isprintable() else _escape(char) for char in line)
    if line.lstrip().startswith("::"):
        line = line.replace(":", "\\x3a", 1)
    return line.replace("##[", "#\\x23[").replace("##vso[", "#\\x23vso[")


def plain_code(line: str) -> str:
    """As `plain`, but a `-` or `+` line of a diff keeps its tabs, with which code is indented."""
    return "\t".join(map(plain, line.split("\t"))) if line.startswith(("- ", "+ ")) else plain(line)


def document(lines: Iterable[str], escape: Callable[[str], str] = plain) -> str:
    return "".join(escape(line) + "\n" for line in lines)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def agree(number: int, singular: str, plural: str) -> str:
    """The form of a verb that goes with this number."""
    return singular if number == 1 else plural


def some(names: Sequence[str], most: int = 6) -> str:
    """The first few names, and how many others there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known word nearest to a mistyped one, or nothing."""
    import difflib

    folded = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word.lower(), folded, n=1)
    return f"Did you mean {folded[close[0]]}? " if close else ""
