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
    duplicate: bool = False


def _own_name(node: Node) -> str | None:
    fields = {key.text: value for key, value in node.pairs() if value.kind == SCALAR}
    return next((spell(fields[key]) for key in _NAMING_KEYS if key in fields), None)


def _item(item: Node) -> Member:
    pairs = item.pairs()
    name = _own_name(item)
    if name is None:
        wrapped = [(spell(key), own) for key, value in pairs if (own := _own_name(value)) is not None]
        if len(pairs) == 1:
            key, value = pairs[0]
            name = " ".join(wrapped[0]) if wrapped else spell(key)
            return Member(name, name, key, value, item, item.line)
        name = wrapped[0][1] if len(wrapped) == 1 else ", ".join(map(" ".join, wrapped)) or None
    return Member(name or "", name, None, item, item, item.line)


def members(node: Node) -> list[Member]:
    if node.kind == MAPPING:
        found = [Member(name := spell(key), name, key, value, value, key.line) for key, value in node.pairs()]
    else:
        found = [_item(item) for item in node.children]
    total = Counter(member.name for member in found)
    seen: Counter[str] = Counter()
    for position, member in enumerate(found, 1):
        if node.kind == DOCUMENTS:
            member.label = f"document {position}" + f" ({member.name})" * (member.name is not None)
            member.key, member.value = None, member.whole
        elif member.name is None:
            member.label = f"item {position}"
        elif total[member.name] > 1:
            seen[member.name] += 1
            member.duplicate = node.kind == MAPPING
            member.label += f" #{seen[member.name]}" * (node.kind != MAPPING)
    return found
