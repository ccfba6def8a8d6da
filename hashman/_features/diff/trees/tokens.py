"""How one text became another, token by token."""

from __future__ import annotations

import re
from typing import NamedTuple

from hashman._features.diff.trees.align import gaps

_TOKEN = re.compile(r"\\(?:u[0-9a-f]{4}|U[0-9a-f]{8}|[ntr])|[\w$]+(?:\.\w+)*|\s+|.", re.DOTALL)
_LONGEST_TOKEN = 100  # a longer one is split, or a cut could hide where it changed


class TokenEdit(NamedTuple):
    kept_before: str  # the unchanged text since the previous edit
    old: str
    new: str


class TokenDiff(NamedTuple):
    edits: list[TokenEdit]
    kept_after: str  # the unchanged text after the last edit


def split_tokens(text: str) -> list[str]:
    """Escapes, words, runs of white space, and single other characters."""
    return [
        token[start : start + _LONGEST_TOKEN]
        for token in _TOKEN.findall(text)
        for start in range(0, len(token), _LONGEST_TOKEN)
    ]


def diff_tokens(old_text: str, new_text: str) -> TokenDiff:
    old, new = split_tokens(old_text), split_tokens(new_text)
    edits: list[TokenEdit] = []
    done = 0
    for gap in gaps(old, new):
        kept = "".join(old[done : gap.old.start])
        went = "".join(old[at] for at in gap.old)
        came = "".join(new[at] for at in gap.new)
        if edits and not kept.strip():  # words in a row are one edit
            last = edits.pop()
            edits.append(TokenEdit(last.kept_before, last.old + kept + went, last.new + kept + came))
        else:
            edits.append(TokenEdit(kept, went, came))
        done = gap.old.stop
    return TokenDiff(list(map(_keep_leading_space, edits)), "".join(old[done:]))


def _keep_leading_space(edit: TokenEdit) -> TokenEdit:
    """A space that became a space and some words is an insertion of those words, and likewise in reverse."""
    shorter, longer = sorted((edit.old, edit.new), key=len)
    if shorter.isspace() and longer.startswith(shorter) and not longer.isspace():
        return TokenEdit(
            edit.kept_before + shorter, edit.old.removeprefix(shorter), edit.new.removeprefix(shorter)
        )
    return edit
