"""YAML as a tree of nodes. Loaded values would hide duplicate keys, lines, and `1.10` against `1.1`."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import yaml

from hashman._errors import ContentError
from hashman._yaml.events import MAX_DEPTH, TOO_DEEP, events

MAX_BYTES = 8 << 20
MAX_NODES = 300_000
# What aliases may add, once expanded.
MAX_ALIASED_NODES = 50_000
MAX_ALIASED_CHARS = 8_000_000

SCALAR, MAPPING, LIST, DOCUMENTS = "scalar", "mapping", "list", "documents"
_STANDARD = "tag:yaml.org,2002:"
_resolver: Any = yaml.resolver.Resolver()


@dataclass(slots=True, eq=False)
class Node:
    kind: str
    line: int
    tag: str = ""  # only where the text does not imply it: "str" for "64" in quotes, or a custom tag
    text: str = ""
    children: list[Node] = field(default_factory=list)  # in a mapping, keys and values take turns
    content: bytes = b""  # a digest, equal exactly when the content is
    nodes: int = 1
    chars: int = 0
    depth: int = 0

    def pairs(self) -> list[tuple[Node, Node]]:
        return list(zip(self.children[::2], self.children[1::2], strict=True)) if self.kind == MAPPING else []


def _seal(node: Node) -> Node:
    state = blake2b(f"{node.kind}\0{node.tag}\0{node.text}".encode(errors="surrogatepass"), digest_size=16)
    node.chars = len(node.text)
    for child in node.children:
        state.update(child.content)
        node.nodes += child.nodes
        node.chars += child.chars
        node.depth = max(node.depth, child.depth + 1)
    node.content = state.digest()
    if node.depth > MAX_DEPTH + 1:
        raise ContentError(TOO_DEEP)
    return node


NULL = _seal(Node(SCALAR, 1, text="null"))


def _tag(event: Any, implied: str) -> str:
    """The tag that an event is given, unless it would have that one anyway."""
    tag = "" if event.tag in (None, "!") else str(event.tag)
    return "" if tag == implied else tag.replace(_STANDARD, "!!")


def _scalar(event: Any, line: int) -> Node:
    implied = _resolver.resolve(yaml.ScalarNode, event.value, (True, False))
    tag = _tag(event, implied)
    if event.tag in (None, "!") and (event.style or event.tag) and implied != _STANDARD + "str":
        tag = "!!str"
    is_null = not tag and implied == _STANDARD + "null"
    return _seal(Node(SCALAR, line, tag, NULL.text if is_null else event.value))


def compose(data: bytes) -> Node:
    """A file's one document, or a node that lists its several. Raises ContentError past the limits."""
    stack: list[tuple[Node, str | None]] = [(Node(DOCUMENTS, 1), None)]
    anchors: dict[str | None, Node] = {}
    count = aliased_nodes = aliased_chars = 0
    for event, line in events(data, MAX_BYTES):
        count += isinstance(event, yaml.NodeEvent)
        if count > MAX_NODES:
            raise ContentError(f"has over {MAX_NODES:,} nodes")
        if isinstance(event, yaml.ScalarEvent):
            node = anchors[event.anchor] = _scalar(event, line)
        elif isinstance(event, yaml.CollectionStartEvent):
            kind, name = (MAPPING, "map") if isinstance(event, yaml.MappingStartEvent) else (LIST, "seq")
            stack.append((Node(kind, line, _tag(event, _STANDARD + name)), event.anchor))
            anchors.pop(event.anchor, None)
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            node, anchor = stack.pop()
            anchors[anchor] = _seal(node)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise ContentError(f"has an alias that contains itself, at line {line}")
            node = anchors[event.anchor]
            aliased_nodes, aliased_chars = aliased_nodes + node.nodes, aliased_chars + node.chars
            if aliased_nodes > MAX_ALIASED_NODES or aliased_chars > MAX_ALIASED_CHARS:
                raise ContentError(
                    f"has aliases that expand to over {MAX_ALIASED_NODES:,} nodes "
                    f"or {MAX_ALIASED_CHARS:,} characters"
                )
        else:
            continue
        stack[-1][0].children.append(node)
    root = stack[0][0]
    return _seal(root) if len(root.children) > 1 else next(iter(root.children), NULL)


def spell(node: Node, nested: bool = False) -> str:
    """A node on one line, in flow style. A scalar has quotes only where it would mislead without."""
    text = node.text
    if node.kind == MAPPING:
        text = "{" + ", ".join(f"{spell(key, True)}: {spell(each, True)}" for key, each in node.pairs()) + "}"
    elif node.kind != SCALAR:
        text = "[" + ", ".join(spell(child, True) for child in node.children) + "]"
    elif (
        node.tag == "!!str"
        or text != text.strip(" ")
        or text.startswith(tuple('"[{!:'))
        or (nested and any(mark in text for mark in (", ", ": ", "]", "}")))
    ):
        text = json.dumps(text, ensure_ascii=False)
    return text if node.tag in ("", "!!str") else f"{node.tag} {text}"
