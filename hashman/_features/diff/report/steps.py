"""When two changes to a text are the same edit, though the texts differ elsewhere."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from hashman._features.diff.report import values
from hashman._features.diff.trees.change import Change
from hashman._features.diff.trees.tokens import TokenDiff, split_tokens

_EDGE = "\0"  # stands for the start or the end of a text
_SHORT_WORD = re.compile(r"\w{1,12}")  # a swap of longer ones is harder to read than the value
_NEAR = 200  # a neighbouring token is looked for within this many characters


class Step(NamedTuple):
    """Tokens that were replaced, with the token on either side."""

    before: str
    old: str
    after: str
    new: str
    nth: int | None = None  # which match in the old text this is, unless all were replaced like this

    @property
    def pattern(self) -> str:
        return self.before + self.old + self.after

    @property
    def is_whole_text(self) -> bool:
        return self.before == self.after == _EDGE


@lru_cache(maxsize=4096)
def steps(change: Change) -> tuple[Step, ...] | None:
    """Equal steps turn equal texts into equal texts. None unless one scalar became another."""
    diff = values.token_diff(change)
    return None if diff is None else _steps_of(diff)


def _steps_of(diff: TokenDiff) -> tuple[Step, ...]:
    kept = [*(edit.kept_before for edit in diff.edits), diff.kept_after + _EDGE]
    kept[0] = _EDGE + kept[0]
    found = []
    starts = []
    old_text = ""
    for at, edit in enumerate(diff.edits):
        step = Step(_last_token(kept[at]), edit.old, _first_token(kept[at + 1]), edit.new)
        found.append(step)
        starts.append(len(old_text) + len(kept[at]) - len(step.before))
        old_text += kept[at] + edit.old
    old_text += kept[-1]

    times_made = Counter(found)
    matches = {step: _starts_of(step.pattern, old_text) for step in times_made}
    return tuple(
        step if len(matches[step]) == times_made[step] else step._replace(nth=matches[step].index(start))
        for step, start in zip(found, starts, strict=True)
    )


def _first_token(text: str) -> str:
    """With any white space before it."""
    near = split_tokens(text[:_NEAR])
    return "".join(near[: 2 if near and near[0].isspace() else 1])


def _last_token(text: str) -> str:
    """With any white space after it."""
    near = split_tokens(text[-_NEAR:])
    return "".join(near[-2 if near and near[-1].isspace() else -1 :])


def _starts_of(pattern: str, text: str) -> list[int]:
    starts = []
    at = text.find(pattern)
    while at != -1:
        starts.append(at)
        at = text.find(pattern, at + 1)
    return starts


class Swap(NamedTuple):
    """One word in place of another."""

    model: str
    other: str


def swap_between(model: Change, other: Change) -> Swap | None:
    """The word in which two changes of a text differ, if there is just one, as AVG and MIN often are."""
    swaps = set()
    for mine, theirs in ((model.old, other.old), (model.new, other.new)):
        assert mine and theirs
        my_tokens, their_tokens = split_tokens(mine.text), split_tokens(theirs.text)
        if mine.tag != theirs.tag or len(my_tokens) != len(their_tokens):
            return None
        swaps |= set(map(Swap, my_tokens, their_tokens))
    kept = {swap.model for swap in swaps if swap.model == swap.other}
    match [swap for swap in swaps if swap.model != swap.other]:
        case [swap] if swap.model not in kept and all(_SHORT_WORD.fullmatch(word) for word in swap):
            return swap
    return None
