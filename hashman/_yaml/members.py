"""What the members of a mapping or list are called, so that they can be told apart across versions."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from hashman._yaml.nodes import DOCUMENTS, MAPPING, SCALAR, Node, spell

_NAMING_KEYS = ("id", "name", "title")


@dataclass(slots=True)
class Member:
    label: str  # for people, and for finding the same member in another architecture
    name: str | None  # None for a list item that goes by its position
    key: Node | None  # a mapping's key, or the only key of a list item
    value: Node  # what that key holds, or else the whole item
    whole: Node
    line: int
    telling: bool = True  # whether the label says what this is, as a position does not
    duplicate: bool = False


def _fields(node: Node) -> dict[str, Node]:
    return {key.text: value for key, value in node.pairs() if value.kind == SCALAR}


def _own_name(node: Node) -> str | None:
    fields = _fields(node)
    return next((spell(fields[key]) for key in _NAMING_KEYS if key in fields), None)


def _item(item: Node) -> Member:
    pairs, name, telling = item.pairs(), _own_name(item), True
    if name is None:
        wrapped = [(spell(key), own) for key, value in pairs if (own := _own_name(value)) is not None]
        name = " / ".join(map(" ".join, wrapped)) or None
        if len(pairs) == 1:
            key, value = pairs[0]
            return Member(name or spell(key), name or spell(key), key, value, item, item.line)
        fields = _fields(item)
        if len(wrapped) == 1 and "kind" in fields:  # as in Kubernetes, where one name serves several kinds
            name = f"{spell(fields['kind'])} {wrapped[0][1]}"
        else:
            telling = name is not None and not fields
    return Member(name or "", name, None, item, item, item.line, telling)


def members(node: Node) -> list[Member]:
    if node.kind == MAPPING:
        found = [Member(name := spell(key), name, key, value, value, key.line) for key, value in node.pairs()]
    else:
        found = [_item(item) for item in node.children]
    total = Counter(member.name for member in found)
    seen: Counter[str] = Counter()
    for position, member in enumerate(found, 1):
        if member.name is None:
            member.label = f"item {position}"
        elif total[member.name] > 1:
            seen[member.name] += 1
            member.duplicate = node.kind == MAPPING
            member.label += f" #{seen[member.name]}" * (node.kind != MAPPING)
        if node.kind == DOCUMENTS:
            member.label = f"document {position if member.name is None else member.label}"
            member.key, member.value = None, member.whole
    return found
