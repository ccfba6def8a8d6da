"""What the generator sees and git may not: the files on the disk itself."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from hashman._git.repo import Repo
from hashman._project.open_source import open_worktree
from hashman._project.snapshot import Snapshot
from hashman._sources.base import LINK
from hashman._util.paths import as_prefix, basename, relative

_LITTER = ("__pycache__", "node_modules", ".DS_Store", "*~", "*.bak", "*.sw[a-p]", "[#]*#", ".#*")


@dataclass
class OnDisk:
    """What lies where a project's patterns reach, ignored or not. Litter is left out."""

    files: set[str] = field(default_factory=set)  # with the links that were not followed
    folders: set[str] = field(default_factory=set)


def _is_entered(snapshot: Snapshot, folder: str) -> bool:
    invocation, source = snapshot.invocation, snapshot.source
    absolute = invocation.absolute(folder)
    if not snapshot.layout.reaches(folder) or basename(folder) == ".git":
        return False
    if invocation.repo and os.path.lexists(os.path.join(absolute, ".git")):  # a submodule
        return False
    if snapshot.layout.is_dot_input(folder):  # one that git ignores is litter
        return source.is_folder(relative(os.path.realpath(absolute), invocation.root))
    return True


def _is_covered_link(snapshot: Snapshot, folder: str, name: str) -> bool:
    invocation = snapshot.invocation
    stored_at = os.path.join(os.path.realpath(invocation.absolute(folder)), name)
    return snapshot.source.kind(relative(stored_at, invocation.root)) == LINK


def look_at_disk(snapshot: Snapshot) -> OnDisk:
    """It follows only the links that the snapshot has, which are known not to loop."""
    found = OnDisk()
    waiting = [each for each in snapshot.layout.folders if os.path.isdir(snapshot.invocation.absolute(each))]
    while waiting:
        folder = waiting.pop()
        found.folders.add(folder)
        for child in os.scandir(snapshot.invocation.absolute(folder)):
            path = as_prefix(folder) + child.name
            if any(fnmatchcase(child.name, pattern) for pattern in _LITTER):
                continue
            if not os.path.isdir(child.path):
                found.files.add(path)
            elif not _is_entered(snapshot, path):
                continue
            elif child.is_symlink() and not _is_covered_link(snapshot, folder, child.name):
                found.files.add(path)
            else:
                waiting.append(path)
    return found


def blob_ids_on_disk(repo: Repo, paths: list[str], *options: str) -> dict[str, str]:
    """What `git hash-object` makes of these files."""
    if not paths:
        return {}
    # Each path is quoted as in C, because it may hold a line break.
    lines = ['"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(path)) + '"\n' for path in paths]
    output = repo.run("hash-object", *options, "--stdin-paths", stdin="".join(lines).encode())
    return dict(zip(paths, output.decode().split(), strict=True))


def reopened(snapshot: Snapshot) -> Snapshot:
    """The project as the working tree has it now."""
    return snapshot.in_source(open_worktree(snapshot.invocation))


def with_hidden_edits_shown(snapshot: Snapshot) -> Snapshot:
    """git misses an edit that keeps a file's size and time. Giving the file a new time shows it."""
    invocation, repo = snapshot.invocation, snapshot.invocation.repo
    if repo is None:
        return snapshot
    seen = {file.real_path: file.blob_id for file in snapshot.scan.files.values()}
    hidden = [path for path in seen if os.path.isfile(invocation.absolute(path))]
    for options in (["--no-filters"], []):  # git may or may not have converted a file
        actual = blob_ids_on_disk(repo, hidden, *options)
        hidden = [path for path in hidden if actual[path] != seen[path]]
    for path in hidden:
        os.utime(invocation.absolute(path))
    return reopened(snapshot) if hidden else snapshot
