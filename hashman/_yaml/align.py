"""Lining two sequences up, in bounded time: the members of collections, and the tokens of values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

# difflib is quadratic or worse, so a middle with more pairs, or more equal ones, is left unaligned.
_MAX_PAIRS = 1_000_000
_MAX_EQUAL_PAIRS = 10_000
_TOKENS = re.compile(r"[\w$]+(?:\.\w+)*|\s+|.", re.DOTALL).findall


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The positions of equal items, rising on both sides."""
    most = min(len(old), len(new))
    head = next((at for at in range(most) if old[at] != new[at]), most)
    tail = next((at for at in range(most - head) if old[-1 - at] != new[-1 - at]), most - head)
    one, other = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [(0, 0, head)]
    counts = Counter(item for item in other if item != " ")
    if len(one) * len(other) <= _MAX_PAIRS and 0 < sum(counts[item] for item in one) <= _MAX_EQUAL_PAIRS:
        found = SequenceMatcher(lambda item: item == " ", one, other, autojunk=False).get_matching_blocks()
        blocks += [(head + left, head + right, size) for left, right, size in found]
    blocks.append((len(old) - tail, len(new) - tail, tail))
    return [(left + at, right + at) for left, right, size in blocks for at in range(size)]


class TokenEdit(NamedTuple):
    """Text that stayed, then what replaced what. The last edit of a value only has text that stayed."""

    kept: str
    old: str
    new: str


def edits(old: str, new: str) -> list[TokenEdit]:
    one, other = _TOKENS(old), _TOKENS(new)
    found: list[TokenEdit] = []
    kept: list[str] = []
    anchors = [(-1, -1), *align(one, other), (len(one), len(other))]
    for (left, right), (next_left, next_right) in pairwise(anchors):
        gone, came = "".join(one[left + 1 : next_left]), "".join(other[right + 1 : next_right])
        if gone or came:
            between = "".join(kept)
            if found and not between.strip():  # words in a row are one edit
                last = found.pop()
                between, gone, came = last.kept, last.old + between + gone, last.new + between + came
            found.append(TokenEdit(between, gone, came))
            kept = []
        kept += one[next_left : next_left + 1]
    return [*found, TokenEdit("".join(kept), "", "")]
