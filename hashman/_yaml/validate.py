"""The look that `update` takes at a changed config before it records it."""

from __future__ import annotations

import re

import yaml

from hashman._errors import ContentError
from hashman._yaml.events import events

MAX_BYTES = 64 << 20


def inspect(path: str, data: bytes) -> list[str]:
    """Warnings about duplicate keys. Raises ContentError for a file that should not be recorded."""
    # Some conflicts are valid YAML, so markers are looked for by themselves.
    if marker := re.search(rb"^(\xef\xbb\xbf)?(<{7,}|>{7,})(\s|$)", data, re.MULTILINE):
        line = data.count(b"\n", 0, marker.start()) + 1
        raise ContentError(f"has conflict markers at line {line}")
    if not path.lower().endswith((".yaml", ".yml")):
        return []
    warnings = []
    # For each open collection: a mapping's keys with their lines, and how many nodes it has had.
    keys: list[dict[str, int] | None] = [None]
    counts = [0]
    for event, line in events(data, MAX_BYTES):
        if isinstance(event, yaml.NodeEvent):
            if (seen := keys[-1]) is not None and counts[-1] % 2 == 0 and isinstance(event, yaml.ScalarEvent):
                if event.value in seen:
                    first = seen[event.value]
                    warnings.append(f'has the duplicate key "{event.value}" at line {line} (also {first})')
                seen[event.value] = line
            counts[-1] += 1
        if isinstance(event, yaml.CollectionStartEvent):
            keys.append({} if isinstance(event, yaml.MappingStartEvent) else None)
            counts.append(0)
        elif isinstance(event, yaml.CollectionEndEvent):
            keys.pop()
            counts.pop()
    return warnings
