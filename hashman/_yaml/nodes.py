"""YAML as a tree of nodes. Loaded values would hide duplicate keys, lines, and `1.10` against `1.1`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, Final, Literal
from urllib.parse import quote as percent_encode

import yaml

from hashman._errors import ContentError
from hashman._yaml.events import MAX_DEPTH, TOO_DEEP
from hashman._yaml.scalars import (
    STANDARD_TAG,
    STRING_TAG,
    implied_tag,
    is_always_string,
    needs_escapes,
    quote,
)

NodeKind = Literal["scalar", "mapping", "list", "documents"]
SCALAR: Final = "scalar"
MAPPING: Final = "mapping"
LIST: Final = "list"
DOCUMENTS: Final = "documents"  # a file with several documents

_SAFE_IN_TAG = ";/?:@&=+$~*'()"


@dataclass(slots=True, eq=False)
class Node:
    """One node may stand in many places, and in many files. So only its parent knows on which line it is."""

    kind: NodeKind
    line: int  # where it was first read
    tag: str | None = None  # only where the text does not imply it: "!!str" for "64", or a custom tag
    text: str = ""
    children: list[Node] = field(default_factory=list)  # in a mapping, keys and values take turns
    offsets: list[int] = field(default_factory=list)  # how many lines below this node each child starts
    content: bytes = b""  # a digest, equal exactly when the content is
    inherited: frozenset[bytes] = frozenset()  # the `key_identity` of each key that `<<` offers a mapping
    # The size of this subtree, with aliases expanded.
    nodes: int = 1
    chars: int = 0
    depth: int = 0

    def entries(self) -> Iterable[tuple[Node, Node]]:
        """A mapping's keys with their values. Any other node has none."""
        if self.kind != MAPPING:
            return ()
        return zip(self.children[::2], self.children[1::2], strict=True)


def start_digest(node: Node) -> blake2b:
    """The digest of a node without its children. Adding each child's content gives the node's content."""
    own = f"{node.kind}\0{node.tag or ''}\0{node.text}"
    return blake2b(own.encode(errors="surrogatepass"), digest_size=16)


_UNTAGGED = {kind: start_digest(Node(kind, 1)) for kind in (SCALAR, LIST)}


def digest_of(kind: Literal["scalar", "list"], body: bytes) -> bytes:
    """The content of a node without a tag, from a scalar's text or from the contents of a list's items."""
    digest = _UNTAGGED[kind].copy()
    digest.update(body)
    return digest.digest()


def finish(node: Node) -> Node:
    """Fill in the content and the size of a node that has all its children."""
    digest = start_digest(node)
    node.chars = len(node.text)
    if children := node.children:
        nodes = chars = depth = 0
        for child in children:
            nodes += child.nodes
            chars += child.chars
            if child.depth > depth:
                depth = child.depth
        node.nodes, node.chars, node.depth = nodes + 1, chars, depth + 1
        digest.update(b"".join([child.content for child in children]))
    node.content = digest.digest()
    if node.depth > MAX_DEPTH + 1:
        raise ContentError(TOO_DEEP)
    return node


NULL = finish(Node(SCALAR, 1, text="null"))


def _written_tag(event: Any, implied: str | None) -> str | None:
    """The tag on a node as YAML spells it, unless the node would have that tag anyway."""
    if event.tag in (None, "!"):
        return None
    if event.tag.startswith(STANDARD_TAG) and event.tag != STANDARD_TAG:
        tag = "!!" + percent_encode(event.tag.removeprefix(STANDARD_TAG), _SAFE_IN_TAG)
    elif event.tag.startswith("!"):
        tag = "!" + percent_encode(event.tag.removeprefix("!"), _SAFE_IN_TAG)
    else:
        tag = f"!<{percent_encode(event.tag, _SAFE_IN_TAG + ',')}>"
    return None if tag == implied else tag


def scalar_node(event: Any, line: int) -> Node:
    text = event.value
    # Quotes, a block style or a bare "!" make a string of any text.
    if event.tag in ("!", STANDARD_TAG + "str") or (event.tag is None and event.style):
        return finish(Node(SCALAR, line, None if is_always_string(text) else STRING_TAG, text))
    implied = implied_tag(text)
    tag = _written_tag(event, implied)
    is_null = tag is None and implied == "!!null"
    return finish(Node(SCALAR, line, tag, NULL.text if is_null else text))


def is_string(node: Node) -> bool:
    """Whether every reader takes this for a string."""
    return node.kind == SCALAR and (
        node.tag == STRING_TAG or (node.tag is None and is_always_string(node.text))
    )


def key_identity(key: Node) -> bytes:
    """Equal for keys that overwrite each other. To PyYAML `n` and `"n"` do, though their content differs."""
    if key.tag == STRING_TAG and key.kind == SCALAR and implied_tag(key.text) == STRING_TAG:
        return finish(Node(SCALAR, key.line, text=key.text)).content
    return key.content


def empty_collection(event: yaml.CollectionStartEvent, line: int) -> Node:
    """The mapping or list that an event starts."""
    if isinstance(event, yaml.MappingStartEvent):
        return Node(MAPPING, line, _written_tag(event, "!!map"))
    return Node(LIST, line, _written_tag(event, "!!seq"))


def spell(node: Node) -> str:
    """A node on one line, for people. A scalar has quotes only where it would mislead without.

    Two nodes are spelt alike only if their content is the same.
    """
    if node.kind == SCALAR:
        return spell_quoted(node) if would_mislead(node) else with_tag(node, node.text)
    if node.kind == MAPPING:
        entries = (f"{spell_in_list(key)}: {spell_in_list(value)}" for key, value in node.entries())
        return with_tag(node, "{" + ", ".join(entries) + "}")
    items = "[" + ", ".join(map(spell_in_list, node.children)) + "]"
    return f"--- {items}" if node.kind == DOCUMENTS else with_tag(node, items)


def would_mislead(scalar: Node) -> bool:
    """Whether the bare text would hide something, or pass for another value."""
    text = scalar.text
    if scalar.tag == STRING_TAG or not text or text != text.strip(" "):
        return True
    return text.startswith(('"', "[", "{", "!", ":", "--- ")) or needs_escapes(text)


def spell_in_list(node: Node) -> str:
    """As `spell`, for a node among others: a scalar that holds a separator has quotes too."""
    if any(separator in node.text for separator in (", ", ": ", "]", "}")):
        return spell_quoted(node)
    return spell(node)


def spell_quoted(scalar: Node) -> str:
    """Quotes make a string, so any other scalar gets its tag."""
    tag = scalar.tag or implied_tag(scalar.text)
    return quote(scalar.text) if tag == STRING_TAG else f"{tag} {quote(scalar.text)}"


def with_tag(node: Node, text: str) -> str:
    return f"{node.tag} {text}" if node.tag else text


class SeenKeys:
    """The keys of one mapping. Two keys are the same when one would overwrite the other.

    So `a` and `"a"` are the same key. The number `1` and the string `"1"` are different keys.
    """

    def __init__(self) -> None:
        self._lines: dict[bytes, int] = {}

    def add(self, key: Node, line: int) -> int | None:
        """Note a key. If it was seen before, return the line where it was last seen."""
        identity = key_identity(key)
        earlier_line = self._lines.get(identity)
        self._lines[identity] = line
        return earlier_line


def repeated_keys(mapping: Node) -> dict[bytes, int]:
    """The `key_identity` of each key that a mapping has more than once, with the index of its first entry."""
    identities = list(map(key_identity, mapping.children[::2]))
    if len(set(identities)) == len(identities):
        return {}
    first: dict[bytes, int] = {}
    repeated = {}
    for index, identity in enumerate(identities):
        if first.setdefault(identity, index) != index:
            repeated[identity] = first[identity]
    return repeated
