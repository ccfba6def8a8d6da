"""Keeping a copy of what the generator may overwrite, where that would otherwise be lost."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hashman._project.hashes_file import HashesFile
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._util import console, shell
from hashman._util.digests import hasher
from hashman._util.paths import with_slashes
from hashman._util.text import count, document


@dataclass(frozen=True)
class _Copy:
    path: str
    digest: str  # of the bytes on the disk
    blob_id: str | None  # None outside a repository, where there is no place to keep it


def _paths_at_risk(snapshot: Snapshot, recorded: list[HashesFile]) -> list[str]:
    """The configs whose content is neither recorded nor committed. What is staged is soon staged over."""
    source = snapshot.source
    committed = [each for each in source.fallbacks() if each.commit_name]
    for each in committed:
        each.load(*snapshot.roots)
    paths = set()
    for key, file in snapshot.scan.files.items():
        path = file.real_path
        if snapshot.layout.holds_inputs(key.arch):
            continue
        if any(each.kind(path) and each.blob_id(path) == file.blob_id for each in committed):
            continue
        if all(hashes.entries.get(key) != source.digest(path, hashes.algorithm) for hashes in recorded):
            paths.add(path)
    return sorted(paths)


def _digest_on_disk(invocation: Invocation, path: str) -> str:
    file = Path(invocation.absolute(path))
    return hasher("sha256", file.read_bytes()).hexdigest() if file.is_file() else ""


def _keep(invocation: Invocation, paths: list[str]) -> list[_Copy]:
    blob_ids: dict[str, str] = {}
    if invocation.repo and paths:
        # Each path is quoted as in C, because it may hold a line break.
        lines = ['"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(path)) + '"\n' for path in paths]
        stored = invocation.repo.run(
            "hash-object", "-w", "--no-filters", "--stdin-paths", stdin="".join(lines).encode()
        )
        blob_ids = dict(zip(paths, stored.decode().split(), strict=True))
    return [_Copy(path, _digest_on_disk(invocation, path), blob_ids.get(path)) for path in paths]


def _way_back(invocation: Invocation, copy: _Copy) -> str:
    shown = invocation.show(copy.path)
    if copy.blob_id is None:
        return shown
    top = invocation.show("")
    git = ["git"] if top == "." else ["git", "-C", with_slashes(top)]
    return f"{shell.spell([*git, 'cat-file', 'blob', copy.blob_id])} > {shell.spell_argument(shown)}"


def _warning(invocation: Invocation, lost: list[_Copy]) -> list[str]:
    said = f"warning: the generator overwrote unrecorded, uncommitted work in {count(len(lost), 'file')}."
    if not invocation.repo:
        said += " Outside a repository, hashman keeps no copy:"
    elif shell.ON_WINDOWS:  # where PowerShell 5 would change the encoding
        said += " To get it back, in cmd or Git Bash:"
    else:
        said += " To get it back:"
    return [said, *(f"  {_way_back(invocation, copy)}" for copy in lost)]


@contextmanager
def keeping_edits(snapshot: Snapshot, recorded: list[HashesFile]) -> Iterator[None]:
    """Says how to get back what is overwritten meanwhile, however that ends."""
    invocation = snapshot.invocation
    copies = _keep(invocation, _paths_at_risk(snapshot, recorded))
    try:
        yield
    finally:
        if lost := [copy for copy in copies if _digest_on_disk(invocation, copy.path) != copy.digest]:
            console.write(document(_warning(invocation, lost)))
