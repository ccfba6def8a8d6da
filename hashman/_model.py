"""The values that pass between the layers. The four result classes are public."""

from __future__ import annotations

from hashman._util.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    class Key(NamedTuple):
        """What names an entry of the hashes file."""

        arch: str
        name: str  # the config's path within its architecture or from the settings file, or else DELTA

    # Not Record: the type checker would take the results for dataclasses, which they are not.
    class _Result: ...

else:
    from collections import namedtuple
    from types import SimpleNamespace as _Result

    Key = namedtuple("Key", ["arch", "name"])

# The hashes file does not record what a delta is called. No config's name starts with a slash.
DELTA = "/delta"
# Under `paths`, the files of no architecture are recorded as if they were this one's.
SHARED = "_shared"
# The files that a generator reads are recorded as if they were this one's.
INPUTS = "_inputs"
# The entry that ties the generator's command to the recorded inputs. It has no file.
INPUTS_HASH = Key(INPUTS, "/inputs_hash")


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
        ) -> None: ...


class Notice(_Result):
    """A warning: worth knowing, never a failure."""

    kind: str
    arch: str | None
    path: str
    message: str

    if TYPE_CHECKING:

        def __init__(self, *, kind: str, arch: str | None, path: str, message: str) -> None: ...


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
            root: str = ...,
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
            root: str = ...,
        ) -> None: ...
