"""The values that pass between the layers. The result classes are public."""

from __future__ import annotations

from hashman._util.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    class _KeyFields(NamedTuple):
        role: str
        arch: str
        name: str

    # Not Record: the type checker would take the results for dataclasses, which they are not.
    class _Result: ...

else:
    from collections import namedtuple
    from types import SimpleNamespace as _Result

    _KeyFields = namedtuple("_KeyFields", ["role", "arch", "name"])

CONFIG, DELTA, INPUT = "config", "delta", "input"
GENERATOR = "generator"  # the role of the one entry that has no file
# In the hashes file, the JSON and the API, these stand where an architecture's name would.
SHARED, INPUTS = "_shared", "_inputs"


class Key(_KeyFields):
    """What names an entry of the hashes file.

    `arch` is empty for a shared file and for an input. `name` is the file's path within its architecture, or
    from the settings file. It is empty for a delta, whose name is not recorded.
    """

    __slots__ = ()

    @property
    def is_config(self) -> bool:
        """Whether a generator would write it. A delta counts."""
        return self.role in (CONFIG, DELTA)

    @property
    def section(self) -> str:
        """What the hashes file lists it under."""
        return self.arch or (SHARED if self.is_config else INPUTS)


# The entry that ties the generator's command to the recorded inputs.
INPUTS_HASH = Key(GENERATOR, "", "")


def arch_of_section(section: str) -> str:
    """The architecture of the configs that are listed under a name."""
    return "" if section == SHARED else section


class Step(Record):
    """One line of advice: a label and a command to paste, or a sentence alone."""

    label: str
    command: str | None = None


class Finding(_Result):
    """One file that disagrees with its entry. Paths start at the repository's root."""

    kind: str  # "modified", "added" or "removed"
    role: str  # "config", "delta" or "input"
    arch: str
    path: str
    recorded: str | None
    actual: str | None
    inherited: bool
    hashes: str  # the hashes file of its project

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            kind: str,
            role: str,
            arch: str,
            path: str,
            recorded: str | None,
            actual: str | None,
            inherited: bool,
            hashes: str,
        ) -> None: ...


class Notice(_Result):
    """A warning: worth knowing, never a failure."""

    kind: str
    arch: str | None
    path: str
    message: str

    if TYPE_CHECKING:

        def __init__(self, *, kind: str, arch: str | None, path: str, message: str) -> None: ...


class ProjectResult(_Result):
    """One project's part in a result."""

    name: str | None  # None for a project at the top level of its settings
    hashes: str | None  # None if its broken settings do not say
    ok: bool
    files: int

    if TYPE_CHECKING:

        def __init__(self, *, name: str | None, hashes: str | None, ok: bool, files: int) -> None: ...


class CheckResult(_Result):
    """The outcome of a check. `ok` is true when every finding is inherited."""

    ok: bool
    findings: list[Finding]
    warnings: list[Notice]
    hashes: str
    files: int
    added_archs: list[str]
    removed_archs: list[str]
    root: str  # absolute: the folder that the paths start from
    projects: list[ProjectResult]

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            ok: bool,
            findings: list[Finding],
            warnings: list[Notice],
            hashes: str,
            files: int,
            added_archs: list[str],
            removed_archs: list[str],
            root: str,
            projects: list[ProjectResult],
        ) -> None: ...


class UpdateResult(_Result):
    """The outcome of an update. `changed` is true when the file was, or would be, rewritten."""

    changed: bool
    changes: list[Finding]
    warnings: list[Notice]
    hashes: str
    files: int
    added_archs: list[str]
    removed_archs: list[str]
    root: str  # absolute: the folder that the paths start from
    projects: list[ProjectResult]

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            changed: bool,
            changes: list[Finding],
            warnings: list[Notice],
            hashes: str,
            files: int,
            added_archs: list[str],
            removed_archs: list[str],
            root: str,
            projects: list[ProjectResult],
        ) -> None: ...
