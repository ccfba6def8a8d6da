"""What the members of a mapping or list are called, so that they can be told apart across versions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from hashman._yaml.nodes import DOCUMENTS, MAPPING, NULL, SCALAR, Node, key_identity, repeated_keys, spell

_NAMING_KEYS = ("id", "name", "title")


class KeyLabel(str):
    """A label that is a mapping's key, and not the name or position of a list's item."""

    __slots__ = ()


@dataclass(slots=True)
class Member:
    label: str  # for people, and for finding the same member in another architecture
    name: str | None  # None for a list item that goes by its position
    key: Node | None  # a mapping's key, or the only key of a list item
    value: Node  # what that key holds, or else the whole item
    whole: Node  # a mapping's value, or the whole list item
    line: int
    value_line: int
    index: int  # its place in the collection, from 0
    named: bool = True  # whether the label is enough to say what this is; a position is not
    duplicate: bool = False  # its mapping has this key more than once
    repeats_key: bool = False  # a duplicate, and not the first of them
    inherited: bool = False  # `<<` offers this key, so its place in the order means nothing
    has_naming_key: bool = False  # a list item that goes by a key other than id, name or title
    shows_namespace: bool = False  # a Kubernetes object whose kind and name another one has too


def member_count(node: Node) -> int:
    return len(node.children) // 2 if node.kind == MAPPING else len(node.children)


def members(node: Node, line: int = 1) -> list[Member]:
    """The members of a node that starts on `line`."""
    return members_around(node, line, range(member_count(node)))


def members_around(node: Node, line: int, span: range) -> list[Member]:
    """The members in a span, and each other one whose name could bear on theirs."""
    if node.kind == MAPPING:
        return _mapping_members(node, line, span)
    if node.kind == DOCUMENTS:
        return _documents(node, line)
    indexes = [at for at, item in enumerate(node.children) if item.kind == MAPPING or at in span]
    return _list_items(node, line, indexes)


def _mapping_members(mapping: Node, line: int, span: range) -> list[Member]:
    repeats = repeated_keys(mapping)
    found = []
    for index in span:
        key, value = mapping.children[2 * index : 2 * index + 2]
        key_offset, value_offset = mapping.offsets[2 * index : 2 * index + 2]
        name, identity = spell(key), key_identity(key)
        member = Member(
            KeyLabel(name), name, key, value, value, line + key_offset, line + value_offset, index
        )
        member.duplicate = identity in repeats
        member.repeats_key = member.duplicate and index > repeats[identity]
        member.inherited = identity in mapping.inherited
        found.append(member)
    return found


def _list_items(node: Node, line: int, indexes: Iterable[int]) -> list[Member]:
    """Items that share a label go by their names. Those that share a name are numbered: "x #1", "x #2"."""
    children, offsets = node.children, node.offsets
    items = [_list_item(children[at], line + offsets[at], at) for at in indexes]
    label_counts = Counter(item.label for item in items)
    for item in items:
        if item.name is not None and label_counts[item.label] > 1:
            item.shows_namespace = item.label != item.name
            item.label = item.name
    total = Counter(item.name for item in items)
    so_far: Counter[str] = Counter()
    for item in items:
        if item.name is not None and total[item.name] > 1:
            so_far[item.name] += 1
            item.label += f" #{so_far[item.name]}"
    return items


def _documents(node: Node, line: int) -> list[Member]:
    documents = _list_items(node, line, range(len(node.children)))
    for position, document in enumerate(documents, 1):
        document.label = f"document {position if document.name is None else document.label}"
        document.key = None
        document.value, document.value_line = document.whole, document.line
        if document.whole.content == NULL.content:
            document.name = "(empty)"  # so that it is not paired with a document that has content
    return documents


def _list_item(item: Node, line: int, index: int) -> Member:
    member = Member(f"item {index + 1}", None, None, item, item, line, line, index, named=False)
    if item.kind == MAPPING:
        _name_item(member)
    return member


def _name_item(member: Member) -> None:
    """An item goes by its own id, name or title. Failing that, by those of its values, or its only key."""
    item = member.whole
    if (name := _own_name(item)) is not None:
        member.label, member.name, member.named = name, name, True
        return

    if _name_kubernetes_object(member):
        return

    mappings = [(key, value) for key, value in item.entries() if value.kind == MAPPING]
    inner_names = [(key, inner) for key, value in mappings if (inner := _own_name(value)) is not None]
    name = " / ".join(f"{spell(key)} {inner}" for key, inner in inner_names)
    if member_count(item) == 1:
        member.key, member.value = item.children
        _, value_offset = item.offsets
        member.value_line = member.line + value_offset
        member.label = member.name = name or KeyLabel(spell(member.key))
        member.named = True
    elif inner_names:
        fields = {key.text: value for key, value in item.entries() if value.kind == SCALAR}
        member.named = not fields
        if len(inner_names) == 1 and "kind" in fields:  # one name may serve several kinds
            [(_, inner)] = inner_names
            name, member.named = f"{spell(fields['kind'])} {inner}", True
        member.label = member.name = name


def _name_kubernetes_object(member: Member) -> bool:
    """Whether it is one. Its label has no namespace, because that often differs between architectures."""
    fields = {key.text: value for key, value in member.whole.entries()}
    if "kind" not in fields or "metadata" not in fields:
        return False
    metadata = {key.text: spell(value) for key, value in fields["metadata"].entries() if value.kind == SCALAR}
    kind, name = spell(fields["kind"]), metadata.get("name") or metadata.get("generateName")
    if name is None:
        return False
    member.named = True
    member.label = member.name = f"{kind} {name}"
    if "namespace" in metadata:
        member.name = f"{kind} {metadata['namespace']}/{name}"
    return True


def _own_name(node: Node) -> str | None:
    names = {
        key.text: value for key, value in node.entries() if key.text in _NAMING_KEYS and value.kind == SCALAR
    }
    return next((spell(names[key]) for key in _NAMING_KEYS if key in names), None)
