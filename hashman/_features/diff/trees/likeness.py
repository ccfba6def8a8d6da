"""Pairing things that are alike, though not equal."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from itertools import repeat
from typing import TypeVar

from hashman._features.diff.trees.members import members
from hashman._features.diff.trees.rows import Row
from hashman._yaml.nodes import MAPPING, Node, spell

Old = TypeVar("Old")
New = TypeVar("New")
MAX_PAIRS = 10_000  # `similar` tries every pair, so its callers give it no more than this
_FEATURE_DEPTH = 4  # or a deep tree would be walked again at each of its levels


def features(node: Node, min_words: int) -> set[Hashable]:
    """What a node is made of: its words, if it is a text of `min_words` or more, and otherwise its leaves."""
    words = re.findall(r"\w+", node.text)
    if len(words) >= min_words:
        return set(words)
    return set(_leaves({node}, ()))


def _leaves(nodes: set[Node], path: tuple[str | None, ...]) -> Iterator[Hashable]:
    """The leaves below all the nodes at one path. Those share most of their entries, which count once."""
    entries: set[tuple[Node, Node]] = set()
    below: defaultdict[str | None, set[Node]] = defaultdict(set)
    for node in nodes:
        if not node.depth or len(path) == _FEATURE_DEPTH:
            yield path, node.content
        elif node.kind == MAPPING:
            entries.update(node.entries())
        elif isinstance(node, Row) and len(path) + node.depth <= _FEATURE_DEPTH:
            yield from zip(repeat(path + (None,) * node.depth), node.number_contents())
        else:
            for member in members(node):
                below[member.name].add(member.value)
    for key, value in entries:
        below[spell(key)].add(value)
    for name, values in below.items():
        yield from _leaves(values, (*path, name))


def similar(old: Mapping[Old, Set[Hashable]], new: Mapping[New, Set[Hashable]]) -> list[tuple[Old, New]]:
    """Pairs that share over half of their features, and more with each other than with any rival."""
    scores_of_old: dict[Old, dict[New, float]] = {}
    scores_of_new: dict[New, dict[Old, float]] = {}
    for one, old_features in old.items():
        for other, new_features in new.items():
            score = shared_fraction(old_features, new_features)
            if score > 0.5:
                scores_of_old.setdefault(one, {})[other] = score
                scores_of_new.setdefault(other, {})[one] = score
    favourites_of_new = set(_favourites(scores_of_new))
    return [(one, other) for one, other in _favourites(scores_of_old) if (other, one) in favourites_of_new]


def shared_fraction(one: Set[Hashable], other: Set[Hashable]) -> float:
    total = len(one) + len(other)
    return 2 * len(one & other) / total if total else 0.0


def _favourites(scores: dict[Old, dict[New, float]]) -> Iterable[tuple[Old, New]]:
    """Each thing with its best candidate. A thing whose best candidates tie is left out."""
    for thing, candidates in scores.items():
        top_score = max(candidates.values())
        best = [candidate for candidate, score in candidates.items() if score == top_score]
        if len(best) == 1:
            yield thing, best[0]
