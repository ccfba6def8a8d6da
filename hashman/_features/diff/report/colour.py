"""Colour for a report on a terminal, as git has it. Within a changed line, the changed words stand out."""

from __future__ import annotations

import re

from hashman._features.diff.report.values import split_tokens
from hashman._features.diff.trees.align import gaps

_COLOURS = {"- ": 31, "+ ": 32, "@@": 36, "! ": 33, "~ ": 35}
_REPLACED_LINES = re.compile(r"^(?P<went>(?:- .*\n)+)(?P<came>(?:\+ .*\n)+)", re.MULTILINE)


def _stand_out(tokens: list[str], spans: list[range]) -> str:
    marked = list(tokens)
    for span in filter(None, spans):
        marked[span.start] = "\33[7m" + marked[span.start]
        marked[span.stop - 1] += "\33[27m"
    return "".join(marked)


def _mark_changed_words(found: re.Match[str]) -> str:
    went, came = found["went"].splitlines(), found["came"].splitlines()
    # The last lines that went are the counterparts of the first that came.
    paired = min(len(went), len(came))
    for old_at, new_at in zip(range(len(went) - paired, len(went)), range(paired), strict=True):
        old, new = split_tokens(went[old_at][2:]), split_tokens(came[new_at][2:])
        if old[:1] == new[:1]:  # or they are about different keys
            changed = list(gaps(old, new))
            went[old_at] = "- " + _stand_out(old, [gap.old for gap in changed])
            came[new_at] = "+ " + _stand_out(new, [gap.new for gap in changed])
    return "".join(f"{line}\n" for line in went + came)


def _painted_line(line: str) -> str:
    if line[:2] in _COLOURS:
        return f"\33[{_COLOURS[line[:2]]}m{line}\33[0m"
    if not line or line.startswith((" ", "warning: ")):
        return line
    # Only the file's name is bold, since its architectures can fill several rows of the screen.
    name, gap, archs = line.partition("    ")
    return f"\33[1m{name}\33[0m{gap}{archs}"


def painted(report: str) -> str:
    lines = _REPLACED_LINES.sub(_mark_changed_words, report).splitlines()
    return "".join(f"{_painted_line(line)}\n" for line in lines)
