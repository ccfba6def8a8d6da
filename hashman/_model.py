"""The values that checks and updates hand to reports and to the Python API."""

from __future__ import annotations

# A hook runs on every commit, and importing typing and dataclasses costs more than its hashing.
# So modules on its path import from typing for the type checker only, and use Record.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import dataclass_transform

    @dataclass_transform(kw_only_default=True)
    class Record:
        """A dataclass to the type checker, a namespace with repr and == at run time."""

else:
    from types import SimpleNamespace as Record

# An entry of the hashes file: (architecture, path within it). A delta's name is not recorded.
Key = tuple[str, str]
DELTA = ""


class Finding(Record):
    """One file that disagrees with its entry. Paths start at the repository's root."""

    kind: str  # "modified", "added" or "removed"
    role: str  # "config" or "delta"
    arch: str
    path: str
    recorded: str | None
    actual: str | None
    inherited: bool


class Notice(Record):
    """A warning: worth knowing, never a failure."""

    kind: str
    arch: str | None
    path: str
    message: str


class CheckResult(Record):
    """The outcome of a check. `ok` is true when every finding is inherited."""

    ok: bool
    findings: list[Finding]
    warnings: list[Notice]
    hashes: str
    files: int
    added_archs: list[str]
    removed_archs: list[str]


class UpdateResult(Record):
    """The outcome of an update. `changed` is true when the file was, or would be, rewritten."""

    changed: bool
    changes: list[Finding]
    warnings: list[Notice]
    hashes: str
    files: int
    added_archs: list[str]
    removed_archs: list[str]
