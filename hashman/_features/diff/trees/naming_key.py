"""Names for list items that have no id, name or title: a key whose values are unique in both versions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from hashman._features.diff.trees.members import Member, members_around
from hashman._yaml.nodes import LIST, MAPPING, SCALAR, Node, is_string, spell


class _Column(NamedTuple):
    """What one key would call the items of each version, in their order."""

    old: list[str]
    new: list[str]
    holds_strings: bool


def name_items(old: list[Member], new: list[Member]) -> None:
    """Label the nameless items of two versions of a list, so that they can be matched."""
    _name_items(_nameless(old), _nameless(new))


def items_by_possible_label(node: Node) -> dict[str, Node]:
    """The items of a list, by each label that a comparison with another version could give them."""
    if node.kind != LIST:
        return {}
    # Items share most of their nodes, so each pair of nodes is spelt once.
    times_made: Counter[tuple[Node, Node]] = Counter()
    holders: dict[tuple[Node, Node], Node] = {}
    for item in _nameless(members_around(node, 1, range(0))):
        entries = list(item.whole.entries())
        times_made.update(entries)
        holders.update(dict.fromkeys(entries, item.whole))
    times_used: Counter[str] = Counter()
    items = {}
    for (key, value), times in times_made.items():
        if value.kind == SCALAR:
            label = _label(key, value)
            times_used[label] += times
            items[label] = holders[key, value]
    return {label: item for label, item in items.items() if times_used[label] == 1}


def _nameless(items: list[Member]) -> list[Member]:
    return [
        item for item in items if item.name is None and item.whole.kind == MAPPING and item.whole.children
    ]


def _label(key: Node, value: Node) -> str:
    return f"{spell(key)}={spell(value)}"


def _name_items(old: list[Member], new: list[Member]) -> None:
    if not old or not new or len(old) == len(new) == 1:
        return
    column = max(_unique_columns(old, new), key=_fitness, default=None)
    if column is None:
        return
    names = {*column.old, *column.new}
    if len(old) == len(new) and _is_edited_in_place(old, new, column):
        names = {was for was, now in zip(column.old, column.new, strict=True) if was == now}
    for item, label in zip(old + new, column.old + column.new, strict=True):
        if label in names:
            item.label = item.name = label
            item.named = item.has_naming_key = True


def _unique_columns(old: list[Member], new: list[Member]) -> list[_Column]:
    """For each key that every item has, that tells the items apart, and that finds one of them again."""
    keys = {key.content: key for key, _ in old[0].whole.entries()}
    old_values = _unique_values(old, keys)
    new_values = _unique_values(new, old_values)
    columns = []
    for content, now in new_values.items():
        key, was = keys[content], old_values[content]
        labels = [_label(key, value) for value in was + now]
        column = _Column(labels[: len(old)], labels[len(old) :], all(map(is_string, was + now)))
        if _found_again(column):
            columns.append(column)
    return columns


def _unique_values(items: list[Member], keys: Iterable[bytes]) -> dict[bytes, list[Node]]:
    """The values of each of these keys that holds a different scalar in every item."""
    columns: dict[bytes, dict[bytes, Node]] = {key: {} for key in keys}
    for item in items:
        if not columns:
            break
        row = {
            key.content: value
            for key, value in item.whole.entries()
            if key.content in columns and value.kind == SCALAR
        }
        for key, values in list(columns.items()):
            if key in row and row[key].content not in values:
                values[row[key].content] = row[key]
            else:
                del columns[key]
    return {key: list(values.values()) for key, values in columns.items()}


def _found_again(column: _Column) -> int:
    return len(set(column.old) & set(column.new))


def _fitness(column: _Column) -> tuple[int, bool]:
    """Numbers are more often the same by chance than strings are."""
    return _found_again(column), column.holds_strings


def _is_edited_in_place(old: list[Member], new: list[Member], column: _Column) -> bool:
    """Whether pairing the items by position leaves no more to tell than pairing them by this key."""
    if column.old == column.new:
        return True
    by_position = sum(map(_distance, old, new))
    unpaired = dict(zip(column.old, old, strict=True))
    by_key = 0
    for label, item in zip(column.new, new, strict=True):
        by_key += _distance(unpaired.pop(label), item) if label in unpaired else len(_entries(item))
    return by_position <= by_key + sum(len(_entries(item)) for item in unpaired.values())


def _distance(old: Member, new: Member) -> int:
    """How many entries only one of two items has."""
    return 0 if old.whole.content == new.whole.content else len(_entries(old) ^ _entries(new))


def _entries(item: Member) -> set[bytes]:
    return {key.content + value.content for key, value in item.whole.entries()}
