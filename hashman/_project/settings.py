"""A project's settings: what they are, and reading each from the value that TOML gave.

A new setting is a field of `Project` and a row of `_READERS`.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from hashman._errors import UnusableProjectError
from hashman._project.pattern_checks import arch_patterns, clean_patterns, file_pattern, path_pattern
from hashman._util.paths import ancestors, escapes, is_anchored, join, native, parent
from hashman._util.patterns import ARCH
from hashman._util.records import Record
from hashman._util.text import suggestion

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OWN_FILE, PYPROJECT = "hashman.toml", "pyproject.toml"
SETTINGS_NAMES = (OWN_FILE, PYPROJECT)  # in one folder, the first wins
HASHES_NAME = ".config_hashes.json"

# What one table sets, by key. Paths start at the root.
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
    keep: tuple[str, ...] = ()  # the configs that it reads, or edits in place

    settings_file: str | None = None
    name: str | None = None  # of its table, unless it stands at the top level
    origins: dict[str, str]  # for messages: the flag or file that set each key
    other_hashes: frozenset[str] = frozenset()  # the hashes files of the source's other projects
    neighbours: tuple[Project, ...] = ()  # those of them that have settings

    def has_settings_of(self, other: Project) -> bool:
        """Whether the two are alike, whatever other projects stand beside them."""
        return self.replace(other_hashes=other.other_hashes, neighbours=other.neighbours) == other

    @property
    def settings_paths(self) -> list[str]:
        """Its settings file or, with none, the places in which one would apply to it."""
        if self.settings_file:
            return [self.settings_file]
        folders = [] if escapes(self.hashes) else ancestors(parent(self.hashes))
        return [join(folder, name) for folder in folders for name in SETTINGS_NAMES]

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
            f"{setting.origin} must be a string or a list of strings",
            f'For example: {setting.key} = ["a", "b*"]',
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
            f"{setting.origin} has {ARCH}, which only `paths` may have", "Write * in its place."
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
    "keep": _read_inputs,
}
KEYS = tuple(_READERS)


def _misfit_keys(file: SettingsFile, table: dict[str, Any]) -> Iterator[UnusableProjectError]:
    """The keys that are unknown, or that do not go with the others."""
    for key, value in table.items():
        if key in ("skip", "project"):
            yield UnusableProjectError(
                f"{file.shown}: {key} stands in a project", "Move it to the top level."
            )
        elif key not in KEYS:
            tip = (
                "Settings go at the top level here, or under [project.NAME]. "
                if isinstance(value, dict)
                else suggestion(key, KEYS)
            )
            yield UnusableProjectError(
                f'{file.shown}: unknown key "{key}"', f"{tip}The keys are {', '.join(KEYS)}, skip."
            )
    for key in ("configs", "files", "delta"):
        if key in table and "paths" in table:
            yield UnusableProjectError(
                f"{file.shown}: paths stands beside {key}",
                "paths takes the place of configs, files and delta. Keep one form.",
            )
    for key, partner in (("inputs", "generate"), ("generate", "inputs"), ("keep", "generate")):
        if key in table and partner not in table:
            yield UnusableProjectError(
                f"{file.shown}: {key} stands without {partner}",
                "Set both: generate is the command that writes the configs, and inputs is what it reads.",
            )


class Table(Record):
    settings: Settings  # the keys that could be read
    error: UnusableProjectError | None  # the first mistake


def read_table(file: SettingsFile, table: dict[str, Any]) -> Table:
    errors = list(_misfit_keys(file, table))
    settings = {}
    for key, value in table.items():
        try:
            if key in _READERS:
                settings[key] = _READERS[key](_Setting(file=file, key=key, value=value))
        except UnusableProjectError as error:
            errors.append(error)
    return Table(settings=settings, error=errors[0] if errors else None)


def read_skip(file: SettingsFile, value: object) -> tuple[str, ...]:
    setting = _Setting(file=file, key="skip", value=value)
    if any(pattern.startswith(("!", "..")) for pattern in _read_texts(setting)):
        raise UnusableProjectError(
            f"{setting.origin} has a pattern that starts with ! or ..",
            "List folders below the settings file.",
        )
    return _read_inputs(setting)
