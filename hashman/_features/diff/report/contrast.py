"""How an addition differs between the architectures that got it, in content or in position."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hashman._features.diff.report import places, wording
from hashman._features.diff.report.grouping import Edit
from hashman._features.diff.trees.align import common_start
from hashman._features.diff.trees.change import Path
from hashman._features.diff.trees.members import members
from hashman._util.text import agree, count, some
from hashman._yaml.nodes import Node, spell

_ABSENT = "(absent)"
_SHORT = 24  # values this short are always worth showing
_MOST_SHORT_ROWS = 3
_HEAD = 20  # characters shown of a value's start, and before its difference
_TAIL = 40  # and from its difference on
_MOST_ARCHS = 4  # more that have the usual text are "the others"

# The paths to which members moved, for each architecture and file name.
MovedIn = dict[tuple[str, str], set[Path]]


class _Row(NamedTuple):
    """Something that differs, as each architecture has it."""

    path: Path  # within the addition
    texts: list[str]

    @property
    def split(self) -> tuple[int, ...]:
        """Equal for rows that set the same architectures apart."""
        numbers: dict[str, int] = {}
        return tuple(numbers.setdefault(text, len(numbers)) for text in self.texts)

    @property
    def is_short(self) -> bool:
        return all(len(text) <= _SHORT for text in self.texts)


def with_differences(edit: Edit, moved_in: MovedIn) -> Edit:
    if len(edit.occurrences) == 1:
        return edit
    by_split: dict[tuple[int, ...], list[_Row]] = {}
    for row in _content_rows(edit, moved_in):
        by_split.setdefault(row.split, []).append(row)
    clauses = [clause for rows in by_split.values() for clause in _clauses(rows, edit.archs)]
    if positions := _differing_positions(edit):
        clauses.append(f"it stands {_by_arch(positions, edit.archs)}")
    return edit._replace(differences=tuple(clauses))


def _content_rows(edit: Edit, moved_in: MovedIn) -> list[_Row]:
    added = [each.change.value for each in edit.occurrences]
    if edit.change.kind != "added" or _all_equal(added):
        return []
    if not all(map(wording.is_small, added)):
        moves = [moved_in.get((arch, edit.file_name), set()) for arch in edit.archs]
        walk = _Walk(edit.change.path, moves)
        rows = list(walk.rows(list(added), ()))
        if rows or walk.has_skipped_a_move:
            return rows
    return [_Row((), list(map(spell, added)))]


def _all_equal(nodes: list[Node] | list[Node | None]) -> bool:
    return len({node.content if node else None for node in nodes}) == 1


class _Walk:
    """A walk down every architecture's version of a subtree at once."""

    def __init__(self, top: Path, moved_in: list[set[Path]]) -> None:
        self._top = top
        self._moved_in = moved_in
        self.has_skipped_a_move = False

    def rows(self, nodes: list[Node | None], path: Path) -> Iterator[_Row]:
        if _all_equal(nodes):
            return
        # What moved here is not new. Its edits are told with the move.
        if all(
            not node or self._top + path in moved for node, moved in zip(nodes, self._moved_in, strict=True)
        ):
            self.has_skipped_a_move = True
            return
        collections = [node for node in nodes if node and node.children]
        if len(collections) < len(nodes) or len({(node.kind, node.tag) for node in collections}) > 1:
            yield _Row(path, [spell(node) if node else _ABSENT for node in nodes])
            return
        tables = [_members_by_label(node) for node in collections]
        times_seen = Counter(key for table in tables for key in table)
        for key in times_seen:
            yield from self.rows([table.get(key) for table in tables], (*path, key.label))
        orders = [", ".join(key.label for key in table if times_seen[key] == len(tables)) for table in tables]
        if len(set(orders)) > 1:
            yield _Row((*path, "(order of keys)"), orders)


class _Key(NamedTuple):
    label: str
    nth: int  # tells duplicate keys apart


def _members_by_label(node: Node) -> dict[_Key, Node]:
    so_far: Counter[str] = Counter()
    table = {}
    for member in members(node):
        so_far[member.label] += 1
        table[_Key(member.label, so_far[member.label])] = member.value
    return table


def _differing_positions(edit: Edit) -> list[str] | None:
    """Where each architecture has the member, unless they agree on it in some way."""
    positions = [each.change.position for each in edit.occurrences if each.change.position]
    if len(positions) < len(edit.occurrences) or (edit.change.kind == "removed" and edit.change.named):
        return None
    if any(len(set(trait)) == 1 for trait in zip(*positions, strict=True)):
        return None
    return ["first" if each.after is None else f"after {each.after}" for each in positions]


def _clauses(rows: list[_Row], archs: tuple[str, ...]) -> list[str]:
    """Rows that set the same architectures apart. The first is spelt out, and so are a few short ones."""
    first, *rest = rows
    if len(rest) <= _MOST_SHORT_ROWS and all(row.is_short for row in rest):
        return [_clause(row, archs) for row in rows]
    labels = some(places.by_last_label([row.path for row in rest]), 4)
    if any(row.path[:-1] != first.path[:-1] for row in rest):
        parents = list(dict.fromkeys(row.path[:-1] for row in rest))
        labels = f"{count(len(rest), 'key')} under {some(places.by_last_label(parents), 3)}"
    return [f"{_clause(first, archs)} ({labels} {agree(len(rest), 'differs', 'differ')} too)"]


def _clause(row: _Row, archs: tuple[str, ...]) -> str:
    cuts = _distinguishing_cuts(set(row.texts))
    texts = _by_arch([cuts[text] for text in row.texts], archs)
    return f"{places.shortened(row.path, min_labels=2)} is {texts}" if row.path else texts


def _by_arch(texts: list[str], archs: tuple[str, ...]) -> str:
    """The odd ones out first, and the usual text last."""
    archs_by_text: dict[str, list[str]] = {}
    for text, arch in zip(texts, archs, strict=True):
        archs_by_text.setdefault(text, []).append(arch)
    *odd, usual = sorted(archs_by_text, key=lambda text: len(archs_by_text[text]))
    most = archs_by_text[usual]
    rest = " ".join(most) if len(most) <= _MOST_ARCHS else f"the other {len(most):,}"
    odd_ones = " and ".join(f"{text} in {' '.join(archs_by_text[text])}" for text in odd)
    return f"{odd_ones}, but {usual} in {rest}"


def _distinguishing_cuts(texts: set[str]) -> dict[str, str]:
    """Each text, cut down to its start and the place where it parts from the one most like it."""
    shared = dict.fromkeys(texts, 0)
    for one, other in pairwise(sorted(texts)):
        length = common_start(one, other)
        shared[one] = max(shared[one], length)
        shared[other] = length
    cuts = {text: _cut(text, shared[text]) for text in texts}
    return cuts if len(set(cuts.values())) == len(cuts) else {text: text for text in texts}


def _cut(text: str, difference: int) -> str:
    if len(text) <= wording.SMALL:
        return text
    end = difference + _TAIL
    ending = "..." if end < len(text) else ""
    if difference <= 3 * _HEAD:
        return text[:end] + ending
    return f"{text[:_HEAD]}...{text[difference - _HEAD : end]}{ending}"
