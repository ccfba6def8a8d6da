"""Warnings about files that look guarded, and are not."""

from __future__ import annotations

from collections.abc import Iterable

from hashman._model import Finding, Notice
from hashman._project.snapshot import Snapshot
from hashman._util.paths import escapes, parent


def no_longer_covered(snapshot: Snapshot, gone: Iterable[tuple[str, str]]) -> list[Notice]:
    """Warn of recorded files that still exist, but that the settings no longer cover.

    `gone` holds the architecture and path of each file to consider. An architecture gets one warning.
    """
    gone = [(arch, path) for arch, path in gone if not (snapshot.source.bounded and escapes(path))]
    gone = [(arch, path) for arch, path in gone if path != snapshot.project.hashes]  # as for inputs_hash
    snapshot.source.load(*{parent(path) for _, path in gone if not snapshot.layout.key(path)})
    dropped: dict[str, list[str]] = {}
    for arch, path in gone:
        if not snapshot.layout.key(path) and snapshot.source.kind(path):
            dropped.setdefault(arch, []).append(path)
    warnings = []
    for arch, (path, *others) in dropped.items():
        message = "still exists, but the settings no longer cover it"
        if "--archs" in snapshot.project.origins.values() and not snapshot.layout.is_arch(arch):
            message = "still exists, but with this --archs it is no longer covered"
        if others:
            message += f", nor {len(others)} more"
        warnings.append(Notice(kind="uncovered", arch=arch, path=path, message=message))
    return warnings


def removed_but_present(snapshot: Snapshot, findings: Iterable[Finding]) -> list[Notice]:
    return no_longer_covered(
        snapshot, [(each.arch, each.path) for each in findings if each.kind == "removed"]
    )


def dropped_since(snapshot: Snapshot, past: Snapshot) -> list[Notice]:
    """Warn of files that `past` recorded and that the settings no longer cover.

    Once the hashes file has been regenerated, only an earlier snapshot shows that they were dropped.
    """
    if past.project.has_settings_of(snapshot.project):
        return []
    return no_longer_covered(
        snapshot, [(key.section, past.path(key)) for key in sorted(past.hashes.entries, key=past.path)]
    )


def link_as_file(snapshot: Snapshot) -> list[Notice]:
    """Warn if the hashes file is a symbolic link that git has checked out as a plain file."""
    path = snapshot.project.hashes
    if not snapshot.source.sees_untracked or snapshot.hashes_on_disk == path:
        return []
    target = snapshot.invocation.show(snapshot.hashes_on_disk)
    message = f"is a symbolic link, but core.symlinks is false, so hashman uses {target} in its place"
    return [Notice(kind="link", arch=None, path=path, message=message)]


def not_in_git(snapshot: Snapshot) -> list[Notice]:
    source, hashes = snapshot.source, snapshot.project.hashes
    message = "is not in git yet"
    warnings = []
    for path in source.untracked(snapshot.roots):
        key = snapshot.layout.key(path)
        if key and path != hashes:
            warnings.append(Notice(kind="untracked", arch=key.section, path=path, message=message))
    if not escapes(hashes) and source.is_untracked(snapshot.real_hashes_path or hashes):
        warnings.append(Notice(kind="untracked", arch=None, path=hashes, message=message))
    return warnings
