"""The settings: what they are, and reading them from hashman.toml or [tool.hashman].

A new setting is a field of `Project` and a row of `_READERS`.
"""

from __future__ import annotations

import sys
from functools import partial

from hashman._errors import UnusableProjectError
from hashman._project.pattern_checks import arch_patterns, clean_patterns, file_pattern, path_pattern
from hashman._util.paths import escapes, is_anchored, join, native, parent
from hashman._util.patterns import ARCH
from hashman._util.records import Record
from hashman._util.text import suggestion

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OWN_FILE, PYPROJECT = "hashman.toml", "pyproject.toml"
HASHES_NAME = ".config_hashes.json"
MAX_BYTES = 1 << 20

# What one file sets, by key. Paths start at the root.
Settings = dict[str, "Any"]


class Project(Record):
    """A project's settings, once flags, defaults and discovery have filled them in."""

    hashes: str
    configs: str | None = None
    paths: tuple[str, ...] = ()  # in the place of `configs`, `files` and `delta`
    archs: tuple[str, ...] = ("gfx*",)
    files: tuple[str, ...] = ("*.yaml",)
    delta: str = "config_delta/*_diff.yaml"  # "" turns deltas off
    style: str = "compact"
    hint: str = ""
    message: str = ""  # the subject of the commits that `fix` makes
    validate: bool = True
    inputs: tuple[str, ...] = ()  # what the configs are generated from
    generate: str = ""  # the command that does so

    settings_file: str | None = None
    settings_are_in_git: bool = True  # false if the source lacks them, so that they came from the disk
    origins: dict[str, str]  # for messages: the flag or file that set each key
    # Maps each path that was searched for settings to the settings that it supplied, or to None.
    consulted: dict[str, Settings | None]

    @property
    def settings_folder(self) -> str:
        return parent(self.settings_file or "")

    @property
    def base(self) -> str:
        """The folder in which the configs' patterns start."""
        return self.settings_folder if self.configs is None else self.configs

    @property
    def is_generated(self) -> bool:
        return bool(self.generate)

    @property
    def recording_command(self) -> str:
        """The one of hashman's commands that records this project's files."""
        return "generate" if self.is_generated else "update"


class SettingsFile(Record):
    path: str
    shown: str  # what messages call it
    bounded: bool  # whether its paths must stay below the root


class _Setting(Record):
    """One key of a settings file, with its value as TOML gave it."""

    file: SettingsFile
    key: str
    value: object

    @property
    def origin(self) -> str:
        return f"{self.file.shown}: {self.key}"


def _read_text(setting: _Setting) -> str:
    if not isinstance(setting.value, str):
        raise UnusableProjectError(
            f"{setting.origin} must be a string", f'Write it in quotes: {setting.key} = "...".'
        )
    return setting.value


def _read_line(setting: _Setting) -> str:
    line = _read_text(setting).strip()
    if not line or any(char < " " and char != "\t" for char in line):
        raise UnusableProjectError(
            f"{setting.origin} must be one line of text", "Correct it, or leave it out."
        )
    return line


def _read_texts(setting: _Setting) -> list[str]:
    values: list[Any] = setting.value if isinstance(setting.value, list) else [setting.value]
    if not values or not all(isinstance(value, str) for value in values):
        raise UnusableProjectError(
            f"{setting.origin} must be a string or a list of strings", f'For example: {setting.key} = "*"'
        )
    return [native(value) for value in values]


def _read_path(setting: _Setting) -> str:
    value = native(_read_text(setting))
    if "\\" in value or "\0" in value:
        raise UnusableProjectError(
            f'{setting.origin} has a backslash or NUL in "{value}"', "Separate folders with /."
        )
    path = join(parent(setting.file.path), value)
    if is_anchored(value) or (setting.file.bounded and escapes(path)) or ".git" in path.split("/"):
        raise UnusableProjectError(
            f'{setting.origin} is "{value}", which is absolute or leaves the repository',
            "Give a path inside the repository, relative to the settings file.",
        )
    return path


def _read_archs(setting: _Setting) -> tuple[str, ...]:
    return arch_patterns(_read_texts(setting), setting.origin)


def _read_files(setting: _Setting) -> tuple[str, ...]:
    return clean_patterns(_read_texts(setting), setting.origin, file_pattern)


def _read_paths(setting: _Setting) -> tuple[str, ...]:
    clean = partial(path_pattern, parent(setting.file.path), setting.file.bounded)
    return clean_patterns(_read_texts(setting), setting.origin, clean)


def _read_inputs(setting: _Setting) -> tuple[str, ...]:
    if any(ARCH in pattern for pattern in _read_texts(setting)):
        raise UnusableProjectError(
            f"{setting.origin} has {ARCH}, but an input belongs to no architecture", "Write * in its place."
        )
    return _read_paths(setting)


def _read_command(setting: _Setting) -> str:
    command = _read_text(setting)
    if not command.strip() or "\0" in command:
        raise UnusableProjectError(
            f"{setting.origin} is empty, or has a NUL", f'For example: {setting.key} = "python generate.py"'
        )
    return command


def _read_delta(setting: _Setting) -> str:
    if not isinstance(setting.value, str):
        raise UnusableProjectError(
            f"{setting.origin} must be a string",
            'Write it in quotes: delta = "...". Use "" to turn deltas off.',
        )
    return file_pattern(native(setting.value), setting.origin) if setting.value else ""


def _read_style(setting: _Setting) -> str:
    style = _read_text(setting)
    if style.lower() not in ("compact", "spaced"):
        raise UnusableProjectError(f'{setting.origin} is "{style}"', 'Use "compact" or "spaced".')
    return style.lower()


def _read_switch(setting: _Setting) -> bool:
    if not isinstance(setting.value, bool):
        raise UnusableProjectError(
            f"{setting.origin} must be true or false", f"Write, with no quotes: {setting.key} = false"
        )
    return setting.value


_READERS = {
    "configs": _read_path,
    "hashes": _read_path,
    "paths": _read_paths,
    "archs": _read_archs,
    "files": _read_files,
    "delta": _read_delta,
    "style": _read_style,
    "hint": _read_text,
    "message": _read_line,
    "validate": _read_switch,
    "inputs": _read_inputs,
    "generate": _read_command,
}
KEYS = tuple(_READERS)


def _parse_toml(file: SettingsFile, data: bytes) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    if len(data) > MAX_BYTES:
        raise UnusableProjectError(
            f"{file.shown} is larger than 1 MiB", "Keep hashman's settings in a small hashman.toml."
        )
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UnusableProjectError(
            f"{file.shown} is not UTF-8 text", "Save it as UTF-8, which TOML requires."
        ) from error
    except (ValueError, RecursionError) as error:
        raise UnusableProjectError(
            f"{file.shown} is not valid TOML: {error}",
            'Correct it. Values take straight quotes and paths take /, as in configs = "src/configs".',
        ) from error


def _pyproject_table(file: SettingsFile, data: bytes) -> dict[str, Any] | None:
    # Other people's pyproject.toml is neither ours to judge nor worth the import of a parser.
    if b"hashman" not in data.replace(b"\0", b"").lower():
        return None
    tools = _parse_toml(file, data).get("tool")
    if not isinstance(tools, dict):
        return None
    for name, table in tools.items():
        if name.lower() == "hashman":
            if not isinstance(table, dict):
                raise UnusableProjectError(
                    f"{file.shown}: tool.hashman is not a table", "Put the settings under [tool.hashman]."
                )
            return table
    return None


def _read_table(file: SettingsFile, table: dict[str, Any]) -> Settings:
    for key, value in table.items():
        if key not in KEYS:
            is_table = isinstance(value, dict)
            tip = (
                "Settings go at the top level here, under no [table]. " if is_table else suggestion(key, KEYS)
            )
            raise UnusableProjectError(
                f'{file.shown}: unknown key "{key}"', f"{tip}The keys are {', '.join(KEYS)}."
            )
    for key in ("configs", "files", "delta"):
        if key in table and "paths" in table:
            raise UnusableProjectError(
                f"{file.shown}: paths stands beside {key}",
                "paths takes the place of configs, files and delta. Keep one form.",
            )
    for key, partner in (("inputs", "generate"), ("generate", "inputs")):
        if key in table and partner not in table:
            raise UnusableProjectError(
                f"{file.shown}: {key} stands without {partner}",
                "Set both: generate is the command that writes the configs, and inputs is what it reads.",
            )
    return {key: _READERS[key](_Setting(file=file, key=key, value=value)) for key, value in table.items()}


def _known_paths(file: SettingsFile, table: dict[str, Any]) -> list[str] | None:
    """Where the project's files are, if broken settings still say that."""
    if "inputs" in table:  # which may be anywhere, and of any type
        return [""]
    try:
        return [
            _read_path(_Setting(file=file, key=key, value=table.get(key))) for key in ("configs", "hashes")
        ]
    except UnusableProjectError:
        return None


def parse(file: SettingsFile, data: bytes) -> Settings | None:
    """The settings in a file. None for a pyproject.toml that has none."""
    table = _pyproject_table(file, data) if file.path.endswith(PYPROJECT) else _parse_toml(file, data)
    if table is None:
        return None
    try:
        return _read_table(file, table)
    except UnusableProjectError as error:
        error.known_paths = _known_paths(file, table)
        raise
