"""A node as YAML that parses back to the same content.

PyYAML's emitter would not do: it puts quotes around `1:30` in a flow collection, which makes it a string.
"""

from __future__ import annotations

import re

from hashman._yaml.nodes import DOCUMENTS, MAPPING, SCALAR, Node, spell_quoted, with_tag
from hashman._yaml.scalars import STRING_TAG, needs_escapes

_STARTS_AS_SYNTAX = re.compile(r"""[ ?:,\[\]{}#&*!|>'"%@`]|-( |$)|---|\.\.\.|$""")
_SYNTAX = re.compile(r": | #|[ :]$")
_SYNTAX_IN_COLLECTION = re.compile(r"[,?\[\]{}]")
_LONGEST_SIMPLE_KEY = 250  # parsers allow 1024 bytes without a "?"


def as_yaml(node: Node) -> str:
    """In flow style, with one line for each document."""
    if node.kind == DOCUMENTS:
        return "\n".join(f"--- {as_yaml(document)}" for document in node.children)
    if node.kind == SCALAR:
        return spell_quoted(node) if _needs_quotes(node) else with_tag(node, node.text)
    if node.kind == MAPPING:
        entries = (f"{as_key(key)}: {_in_collection(value)}" for key, value in node.entries())
        return with_tag(node, "{" + ", ".join(entries) + "}")
    return with_tag(node, "[" + ", ".join(map(_in_collection, node.children)) + "]")


def _needs_quotes(scalar: Node) -> bool:
    if scalar.tag == STRING_TAG or needs_escapes(scalar.text):
        return True
    return bool(_STARTS_AS_SYNTAX.match(scalar.text) or _SYNTAX.search(scalar.text))


def _in_collection(node: Node) -> str:
    return spell_quoted(node) if _SYNTAX_IN_COLLECTION.search(node.text) else as_yaml(node)


def as_key(node: Node) -> str:
    text = _in_collection(node)
    return text if len(text) <= _LONGEST_SIMPLE_KEY else f"? {text}"
