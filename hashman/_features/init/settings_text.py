"""A project's settings, as the text of a hashman.toml."""

from __future__ import annotations

import json

from hashman._errors import HashmanError
from hashman._project.invocation import Invocation
from hashman._project.settings import Project
from hashman._util.paths import portable, relative


def _toml_string(text: str) -> str:
    return json.dumps(portable(text), ensure_ascii=False).replace("\x7f", "\\u007f")


def _toml_patterns(patterns: tuple[str, ...]) -> str:
    strings = ", ".join(map(_toml_string, patterns))
    return strings if len(patterns) == 1 else f"[{strings}]"


def as_toml(invocation: Invocation, project: Project) -> bytes:
    def toml_path(path: str) -> str:
        return _toml_string(relative(invocation.absolute(path), invocation.folder) or ".")

    hashes, archs = f"hashes = {toml_path(project.hashes)}", f"archs = {_toml_patterns(project.archs)}"
    if project.configs is None:
        lines = [hashes, "paths = [", *(f"    {_toml_string(each)}," for each in project.paths), "]"]
        if project.archs != ("*",):
            lines.append(archs)
    else:
        files = f"files = {_toml_patterns(project.files)}"
        lines = [f"configs = {toml_path(project.configs)}", hashes, archs, files]
        if not project.delta:
            lines.append('delta = ""')
    if not project.validate:
        lines.append("validate = false  # some of the files do not parse as YAML")
    try:
        return "".join(line + "\n" for line in lines).encode()
    except UnicodeEncodeError as error:
        raise HashmanError("TOML cannot hold a path that is not UTF-8", "Rename that folder.") from error
