"""Which entries the user means by the names of architectures, files and folders."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence

from hashman._errors import UnknownNameError
from hashman._model import Key
from hashman._project.snapshot import Snapshot
from hashman._util.paths import ancestors, relative
from hashman._util.text import some, suggestion


def readings(snapshot: Snapshot, name: str) -> list[str]:
    """The paths that a name may stand for. Reports print paths from the current folder, even with -C."""
    invocation = snapshot.invocation
    absolute = [os.path.join(invocation.folder, name), os.path.abspath(name), os.path.realpath(name)]
    return [relative(path, invocation.root) for path in absolute]


def unknown_name(snapshot: Snapshot, name: str, archs: Collection[str]) -> UnknownNameError:
    shown = snapshot.invocation.show(snapshot.project.hashes)
    return UnknownNameError(
        f'"{name}" is neither an architecture nor a covered file of {shown}',
        f"{suggestion(name, archs)}The architectures are {some(sorted(archs), 12)}.",
    )


def select_keys(snapshot: Snapshot, recorded: Collection[Key], names: Sequence[str]) -> set[Key]:
    """The entries that these names stand for, among the snapshot's files and the `recorded` ones."""
    by_arch: dict[str, set[Key]] = {}
    by_path: dict[str, set[Key]] = {}
    for key in {*recorded, *snapshot.files}:
        by_arch.setdefault(key.section, set()).add(key)
        for path in ancestors(snapshot.path(key)):
            by_path.setdefault(path, set()).add(key)
    for key, file in snapshot.files.items():
        by_path.setdefault(file.real_path, set()).add(key)

    selected: set[Key] = set()
    for name in names:
        paths = [path for path in readings(snapshot, name) if path in by_path]
        if name.rstrip("/") in by_arch:
            selected |= by_arch[name.rstrip("/")]
        elif name and paths:
            selected |= by_path[paths[0]]
        else:
            raise unknown_name(snapshot, name, by_arch)
    return selected
