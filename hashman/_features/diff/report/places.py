"""Key paths for people: short, and never alike for two places."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from hashman._features.diff.report.values import clip
from hashman._features.diff.trees.align import common_start
from hashman._features.diff.trees.change import Path

_LABEL_WIDTH = 19  # the room that a path gets for each label that it must keep
_SEPARATOR = " > "


def whole(path: Path) -> str:
    labels = (json.dumps(each, ensure_ascii=False) if _SEPARATOR in each else each for each in path)
    return _SEPARATOR.join(labels) or "(top level)"


def shortened(path: Path, min_labels: int = 3) -> str:
    """A long path loses its start, except for which document it is in."""
    start = [path[0]] if path and path[0].startswith("document ") else []
    labels = [clip(each, 100) for each in path[len(start) :]]
    kept = labels
    while len(kept) > min_labels and len(_SEPARATOR.join(kept)) > min_labels * _LABEL_WIDTH:
        kept = kept[1:]
    if len(kept) < len(labels):
        start.append("...")
    return whole((*start, *kept))


def distinct(paths: Iterable[Path], min_labels: int = 3) -> dict[Path, str]:
    """Each path shortened, or whole if it would then look like another."""
    short = {path: shortened(path, min_labels) for path in paths}
    times_seen = Counter(short.values())
    return {path: text if times_seen[text] == 1 else whole(path) for path, text in short.items()}


def in_braces(paths: Sequence[Path]) -> list[str]:
    """Several paths as one, `a > table {1, 2} > d`, in pieces to be joined by commas."""
    start = _common_start(paths)
    end = _common_start([path[len(start) :][::-1] for path in paths])[::-1]
    middles = [path[len(start) : len(path) - len(end)] for path in paths]
    if not all(middles):
        return list(distinct(paths).values())
    pieces = [whole(middle) for middle in middles]
    word, space, _ = pieces[0].partition(" ")
    shared = word + space if all(_is_numbered(each, word) for each in pieces) else ""
    pieces = [piece.removeprefix(shared) for piece in pieces]
    pieces[0] = shared + "{" + pieces[0]
    pieces[-1] += "}"
    if start:
        pieces[0] = shortened(start, min_labels=2) + _SEPARATOR + pieces[0]
    if end:
        pieces[-1] += _SEPARATOR + whole(end)
    return pieces


def by_last_label(paths: Sequence[Path]) -> list[str]:
    """A list of paths in the fewest words: their last labels, unless those are mostly the same."""
    times_seen = Counter(whole(path[-1:]) for path in paths)
    if len(times_seen) * 2 <= len(paths):
        return in_braces(paths)
    return [label if times == 1 else f"{label} ({times} of them)" for label, times in times_seen.items()]


def _is_numbered(text: str, word: str) -> bool:
    first, _, rest = text.partition(" ")
    return first == word and rest.isdecimal()


def _common_start(paths: Sequence[Path]) -> Path:
    first = min(paths)
    return first[: common_start(first, max(paths))]
