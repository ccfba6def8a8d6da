"""The YAML files of a source, whether or not a project covers them."""

from __future__ import annotations

from hashman._sources.base import Source
from hashman._util.paths import as_prefix


def yaml_below(source: Source, folder: str) -> list[str]:
    """The YAML files below a folder, by their paths within it."""
    names = (path.removeprefix(as_prefix(folder)) for path in source.below(folder))
    return [name for name in names if name.lower().endswith((".yaml", ".yml"))]


def is_hidden(name: str) -> bool:
    """Whether wildcards pass a file by, because its name or a folder's starts with a dot."""
    return "/." in f"/{name}"
