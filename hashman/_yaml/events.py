"""YAML as a stream of events, within limits. Composing or loading can crash on hostile input."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from itertools import islice
from typing import Any, NamedTuple

import yaml

from hashman._errors import ContentError

MAX_DEPTH = 100
TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep"
LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MOST_OPEN_BRACKETS = 1_000
# A bracket, unless it is plainly closed before any other opens.
_OPEN_BRACKET = re.compile(rb"""[\[{](?![^\[\]{}"'#!\n]*[\]}])""")


class ParseError(ContentError):
    """PyYAML cannot read it, and not because of a limit."""


class UnknownAliasError(ParseError):
    pass


class Surroundings(NamedTuple):
    """What comes before a text that is a part of a file."""

    lines: int = 0
    depth: int = 0
    anchors: Container[str] = ()


_WHOLE_FILE = Surroundings()
_FAULTS = (yaml.YAMLError, ValueError, OverflowError)


def events(data: bytes, max_bytes: int, outer: Surroundings = _WHOLE_FILE) -> Iterator[tuple[Any, int]]:
    """Each event with its line. Raises ContentError for anything that is not well-formed YAML."""
    if len(data) > max_bytes:
        raise ContentError(f"is larger than {max_bytes >> 20} MiB")
    depth = outer.depth
    first_line = outer.lines + 1
    anchors: set[str | None] = set()
    try:
        for event in yaml.parse(data, LOADER):
            line = event.start_mark.line + first_line if event.start_mark else 0
            if isinstance(event, yaml.ScalarEvent):
                anchors.add(event.anchor)
            elif isinstance(event, yaml.CollectionStartEvent):
                anchors.add(event.anchor)
                depth += 1
                if depth > MAX_DEPTH:
                    raise ContentError(TOO_DEEP)
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            elif isinstance(event, yaml.DocumentStartEvent):
                anchors.clear()
            elif isinstance(event, yaml.AliasEvent):
                anchor = str(event.anchor)
                if anchor not in anchors and anchor not in outer.anchors:
                    raise UnknownAliasError(f"does not parse as YAML: unknown alias *{anchor} at line {line}")
            yield event, line
    except _FAULTS as error:
        raise _refusal(error) from error


def check_syntax(data: bytes) -> None:
    """Raise what `events` would for a syntax error, if libyaml can look for one quickly by itself."""
    # libyaml's time grows with the square of the depth of brackets.
    too_deep = next(islice(_OPEN_BRACKET.finditer(data), _MOST_OPEN_BRACKETS, None), None)
    if too_deep or not hasattr(LOADER, "raw_parse"):
        return
    try:
        LOADER(data).raw_parse()
    except _FAULTS as error:
        raise _refusal(error) from error


def _refusal(error: Exception) -> ContentError:
    if not isinstance(error, yaml.MarkedYAMLError):
        return ParseError("does not parse as YAML: it is binary, or not UTF-8 text")
    if "nesting depth" in str(error.problem):  # libyaml scans ahead, and can meet its own limit first
        return ContentError(TOO_DEEP)
    place = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
    return ParseError(f"does not parse as YAML: {error.problem}{place}")
