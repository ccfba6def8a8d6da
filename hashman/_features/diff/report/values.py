"""An old and a new value, as lines that went and came."""

from __future__ import annotations

import re
import unicodedata

from hashman._features.diff.trees.align import Gap, gaps
from hashman._util.text import count
from hashman._yaml.nodes import Node, is_string
from hashman._yaml.scalars import escape_beyond_ascii

# An escape, a word of bounded length, a run of white space, or any other character.
_TOKEN = re.compile(r"\\(?:u[0-9a-f]{4}|U[0-9a-f]{8}|[ntr])|[\w$]{1,100}|\s+|.", re.DOTALL)
_LONG_LINE = 1_000  # a longer one loses its unchanged stretches
_CONTEXT_CHARACTERS = 60
_CONTEXT_LINES = 2


def split_tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def left_out(number: int, noun: str) -> str:
    """What stands in the place of a cut."""
    return f"... {count(number, noun)}"


def _shortened(unchanged: str) -> str:
    if len(unchanged) <= 3 * _CONTEXT_CHARACTERS:
        return unchanged
    note = left_out(len(unchanged) - 2 * _CONTEXT_CHARACTERS, "unchanged character")
    return f"{unchanged[:_CONTEXT_CHARACTERS]}[{note} ...]{unchanged[-_CONTEXT_CHARACTERS:]}"


def _without_unchanged_stretches(old_line: str, new_line: str) -> tuple[str, str]:
    if max(len(old_line), len(new_line)) <= _LONG_LINE:
        return old_line, new_line
    old, new = split_tokens(old_line), split_tokens(new_line)
    went, came, done = [], [], 0
    for gap in [*gaps(old, new), Gap(range(len(old), len(old)), range(0))]:
        unchanged = _shortened("".join(old[done : gap.old.start]))
        went += [unchanged, *old[gap.old.start : gap.old.stop]]
        came += [unchanged, *new[gap.new.start : gap.new.stop]]
        done = gap.old.stop
    return "".join(went), "".join(came)


def _context(lines: list[str], show_all: bool) -> list[str]:
    if not show_all and len(lines) > 2 * _CONTEXT_LINES + 1:
        note = left_out(len(lines) - 2 * _CONTEXT_LINES, "unchanged line")
        lines = [*lines[:_CONTEXT_LINES], note, *lines[-_CONTEXT_LINES:]]
    return [f"  {line}" for line in lines]


def changed_lines(old: list[str], new: list[str], show_all: bool) -> list[str]:
    """Two versions of a member. The lines that they share start with spaces."""
    lines: list[str] = []
    done = 0
    for gap in gaps(old, new):
        went, came = old[gap.old.start : gap.old.stop], new[gap.new.start : gap.new.stop]
        if len(went) == len(came) and not show_all:
            for at in range(len(went)):
                went[at], came[at] = _without_unchanged_stretches(went[at], came[at])
        lines += _context(old[done : gap.old.start], show_all)
        lines += [f"- {line}" for line in went] + [f"+ {line}" for line in came]
        done = gap.old.stop
    return lines + _context(old[done:], show_all)


def unseen_difference(old: Node, new: Node) -> str | None:
    """Words for a difference that is easy to miss."""
    if not (is_string(old) and is_string(new)):
        return None
    if old.text.removesuffix("\n") == new.text.removesuffix("\n"):
        return "only the final newline differs"
    if old.text.split() == new.text.split():
        return "only white space differs"
    if unicodedata.normalize("NFKC", old.text) != unicodedata.normalize("NFKC", new.text):
        return None
    was, now = split_tokens(old.text), split_tokens(new.text)
    gap = next(gaps(was, now))
    before, after = "".join(was[at] for at in gap.old[:9]), "".join(now[at] for at in gap.new[:9])
    return f"only the Unicode form differs: {escape_beyond_ascii(before)} became {escape_beyond_ascii(after)}"
