"""A node as lines of YAML in block style. Equal content gives equal lines, and no other content does."""

from __future__ import annotations

from collections.abc import Iterator

from hashman._features.diff.trees.flow import as_key, as_yaml
from hashman._yaml.nodes import DOCUMENTS, LIST, MAPPING, SCALAR, Node, NodeKind, is_string
from hashman._yaml.scalars import needs_escapes, quote

_LONGEST_ROW = 16  # a list of up to so many numbers takes one line


def text_line(line: str) -> str:
    """One line of a longer text. It gets quotes if something in it could not be seen."""
    looks_quoted = line.startswith('"') and line.endswith('"')
    is_unclear = line.endswith(" ") or needs_escapes(line) or looks_quoted
    return quote(line) if is_unclear else line


def _is_row(node: Node) -> bool:
    if node.kind != LIST or node.depth != 1 or node.nodes > _LONGEST_ROW + 1:
        return False
    return all(item.kind == SCALAR and not is_string(item) for item in node.children)


def _is_block_collection(node: Node) -> bool:
    return node.depth > 0 and not _is_row(node)


def _after(start: str, node: Node) -> Iterator[str]:
    """A node after "KEY:", "-" or "---"."""
    if _is_block_collection(node):
        yield f"{start} {node.tag}" if node.tag else start
        yield from (f"  {line}" for line in _members(node))
    elif "\n" in node.text and is_string(node):
        yield f"{start} |" if node.text.endswith("\n") else f"{start} |-"
        yield from (f"  {text_line(line)}" for line in node.text.removesuffix("\n").split("\n"))
    else:
        yield f"{start} {as_yaml(node)}"


def _as_item(lines: Iterator[str]) -> Iterator[str]:
    yield f"- {next(lines)}"
    yield from (f"  {line}" for line in lines)


def _members(node: Node) -> Iterator[str]:
    if node.kind == MAPPING:
        for key, value in node.entries():
            yield from member_lines(value, key, MAPPING)
    else:
        for item in node.children:
            yield from member_lines(item, None, node.kind)


def member_lines(value: Node, key: Node | None, container: NodeKind | None) -> Iterator[str]:
    """A member of a mapping, list or stream of documents. With no container, a whole file."""
    is_bare_collection = _is_block_collection(value) and not value.tag
    if key is not None:
        lines = _after(f"{as_key(key)}:", value)
        yield from _as_item(lines) if container == LIST else lines
    elif container == LIST:
        yield from _as_item(_members(value)) if is_bare_collection else _after("-", value)
    elif is_bare_collection:
        if container == DOCUMENTS:
            yield "---"
        yield from _members(value)
    else:
        yield from _after("---", value)
