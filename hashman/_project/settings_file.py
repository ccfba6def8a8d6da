"""The projects that one hashman.toml or [tool.hashman] declares."""

from __future__ import annotations

import re
import sys

from hashman._errors import HashmanError, UnusableProjectError
from hashman._project.settings import HASHES_NAME, PYPROJECT, Settings, SettingsFile, read_skip, read_table
from hashman._util.paths import basename, join, parent
from hashman._util.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 1 << 20


class Declared(Record):
    """A project as a source declares it: by settings, or by a hashes file alone. It may be broken."""

    settings_file: str | None
    name: str | None = None
    hashes: str | None  # None if broken settings do not say
    settings: Settings  # the keys that could be read
    table: dict[str, Any] | None = None  # as written, if there is one that can be read
    unparsed: bytes = b""  # the settings file, if it cannot be read
    error: HashmanError | None = None
    is_skipped: bool = False

    @property
    def place(self) -> str:
        """The file that declares it."""
        return self.settings_file or self.hashes or ""

    @property
    def folder(self) -> str:
        return parent(self.place)


class Declarations(Record):
    projects: list[Declared]
    skip: tuple[str, ...] = ()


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
    text = data.replace(b"\0", b"").lower()
    if b"hashman" not in text:
        return None
    try:
        tools = _parse_toml(file, data).get("tool")
    except UnusableProjectError:
        if b"tool.hashman" in text:
            raise
        return None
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


def _declare(file: SettingsFile, name: str | None, table: dict[str, Any]) -> Declared:
    if name is not None:
        file = file.replace(shown=f"{file.shown} [{name}]")
    if name is not None and not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
        error = UnusableProjectError(
            f"{file.shown}: the name cannot be that of a file",
            "Write [project.NAME], with a NAME of letters, digits, dashes and underscores.",
        )
        return Declared(settings_file=file.path, name=name, hashes=None, settings={}, error=error)
    read = read_table(file, table)
    default = join(parent(file.path), f".hashman/{name}.json" if name else HASHES_NAME)
    return Declared(
        settings_file=file.path,
        name=name,
        hashes=read.settings.get("hashes") if "hashes" in table else default,
        settings=read.settings,
        table=table,
        error=read.error,
    )


def _declarations_in(file: SettingsFile, top: dict[str, Any]) -> Declarations:
    skip = read_skip(file, top["skip"]) if "skip" in top else ()
    tables = top.get("project", {})
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise UnusableProjectError(f"{file.shown}: a project has no name", "Write [project.NAME] for each.")
    projects = [_declare(file, name, table) for name, table in tables.items()]
    own_keys = {key: value for key, value in top.items() if key not in ("skip", "project")}
    if own_keys or not (skip or projects):
        projects.insert(0, _declare(file, None, own_keys))
    return Declarations(projects=projects, skip=skip)


def unreadable(path: str, data: bytes, error: HashmanError) -> Declarations:
    return Declarations(
        projects=[Declared(settings_file=path, hashes=None, settings={}, unparsed=data, error=error)]
    )


def parse(file: SettingsFile, data: bytes) -> Declarations | None:
    """None for a pyproject.toml that has no settings of hashman's."""
    try:
        top = _pyproject_table(file, data) if basename(file.path) == PYPROJECT else _parse_toml(file, data)
        return None if top is None else _declarations_in(file, top)
    except UnusableProjectError as error:
        return unreadable(file.path, data, error)
