"""An old and a new value, as lines that went and came."""

from __future__ import annotations

import re
import unicodedata

from hashman._features.diff.trees.align import gaps
from hashman._util.text import count
from hashman._yaml.nodes import Node, is_string
from hashman._yaml.scalars import escape_beyond_ascii

# An escape, a word of bounded length, a run of white space, or any other character.
_TOKEN = re.compile(r"\\(?:u[0-9a-f]{4}|U[0-9a-f]{8}|[ntr])|[\w$]{1,100}|\s+|.", re.DOTALL)
_CONTEXT_LINES = 2


def split_tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def _context(lines: list[str], head: int, tail: int, show_all: bool) -> list[str]:
    """Unchanged lines: the first `head` and the last `tail`, with a count of those between."""
    hidden = len(lines) - head - tail
    if hidden > 1 and not show_all:
        lines = [*lines[:head], f"... {count(hidden, 'unchanged line')}", *lines[head + hidden :]]
    return [f"  {line}" for line in lines]


def changed_lines(old: list[str], new: list[str], show_all: bool) -> list[str]:
    """Two versions of a member. The lines that they share start with spaces."""
    lines: list[str] = []
    done = 0
    for gap in gaps(old, new):
        went, came = old[gap.old.start : gap.old.stop], new[gap.new.start : gap.new.stop]
        head = _CONTEXT_LINES if lines else 1  # before the first change, only the line of the key
        lines += _context(old[done : gap.old.start], head, _CONTEXT_LINES, show_all)
        lines += [f"- {line}" for line in went] + [f"+ {line}" for line in came]
        done = gap.old.stop
    return lines + _context(old[done:], _CONTEXT_LINES, 0, show_all)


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
