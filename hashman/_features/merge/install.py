"""Installing the merge driver in one clone: its config, and its info/attributes."""

from __future__ import annotations

import itertools
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from hashman._git.repo import Repo
from hashman._project.command_lines import program, project_flags
from hashman._project.invocation import Pick
from hashman._project.snapshot import Snapshot
from hashman._util import atomic
from hashman._util.paths import ancestors

# A driver that cannot start would leave our side, with no markers. Then git's line merge takes over.
_FALLBACK = "{ ! grep -q '^<<<<<<<' %A && git merge-file -L ours -L base -L theirs %A %O %B; }"


@dataclass(frozen=True)
class _Attributes:
    """What a clone's info/attributes says about one project."""

    other_lines: list[bytes]
    own_start: bytes  # the project's line, up to the name of its driver
    driver: str | None


def _exact_pattern(path: str) -> bytes:
    """The attributes pattern for exactly this path."""
    literal = re.sub(rb"[\\*?[]", rb"\\\g<0>", b"/" + os.fsencode(path))
    quoted = re.sub(rb'[\0- "\\]', lambda char: b"\\%03o" % ord(char.group()), literal)
    return literal if quoted == literal else b'"' + quoted + b'"'


def _read_attributes(repo: Repo, snapshot: Snapshot) -> _Attributes:
    file = Path(repo.git_path("info/attributes"))
    own_start = _exact_pattern(snapshot.real_hashes_path or snapshot.project.hashes) + b" merge="
    other_lines, driver = [], None
    for line in file.read_bytes().splitlines(keepends=True) if file.exists() else []:
        if own := re.fullmatch(re.escape(own_start) + rb"(?P<driver>hashman(-\d+)?)\s*", line):
            driver = own["driver"].decode()
        else:
            other_lines.append(line)
    return _Attributes(other_lines, own_start, driver)


def _write_attributes(repo: Repo, lines: list[bytes]) -> None:
    path = repo.git_path("info/attributes")
    with atomic.locked(path):
        if lines:
            atomic.replace(path, b"".join(line.removesuffix(b"\n") + b"\n" for line in lines))
        else:
            os.remove(path)


def _unused_driver_name(lines: list[bytes]) -> str:
    """Each project of a repository has a driver of its own, which carries that project's flags."""
    used = set(re.findall(rb"merge=(\S+)", b"\n".join(lines)))
    names = itertools.chain(["hashman"], (f"hashman-{number}" for number in itertools.count(2)))
    return next(name for name in names if name.encode() not in used)


def _driver_flags(snapshot: Snapshot) -> list[str]:
    """Flags that find this project from the top, where git runs a driver, by way of a folder that lasts."""
    invocation, project = snapshot.invocation, snapshot.project
    parts = [path for path in (project.configs, project.hashes, project.settings_file) if path]
    lasting = {folder for path in parts for folder in ancestors(path)}
    start = next((folder for folder in ancestors(invocation.start) if folder in lasting), "")
    pick = Pick(name=None, hashes=project.hashes)
    return project_flags(invocation.replace(folder=invocation.absolute(start), pick=pick), start)


def install(snapshot: Snapshot) -> None:
    repo = snapshot.invocation.need_repo("a merge driver")
    attributes = _read_attributes(repo, snapshot)
    name = attributes.driver or _unused_driver_name(attributes.other_lines)
    command = shlex.join([*program("hook"), "merge-driver", *_driver_flags(snapshot)]).replace("%", "%%")
    repo.run("config", "--local", f"merge.{name}.name", "hashman: merge config hashes entry by entry")
    repo.run("config", "--local", f"merge.{name}.driver", f"{command} %O %A %B || {_FALLBACK}")
    _write_attributes(repo, [*attributes.other_lines, attributes.own_start + name.encode()])


def uninstall(snapshot: Snapshot) -> bool:
    """Returns whether there was a driver to remove."""
    repo = snapshot.invocation.need_repo("a merge driver")
    attributes = _read_attributes(repo, snapshot)
    if attributes.driver is None:
        return False
    _write_attributes(repo, attributes.other_lines)
    if repo.ask("config", "--local", f"merge.{attributes.driver}.driver"):
        repo.run("config", "--local", "--remove-section", f"merge.{attributes.driver}")
    return True
