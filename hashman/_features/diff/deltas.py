"""Deltas that a change leaves behind: they are unchanged, but the difference that they describe is not."""

from __future__ import annotations

import re
from posixpath import splitext

from hashman._errors import ContentError
from hashman._features.diff.files import FileDiff
from hashman._features.diff.trees.compare import in_place_without_renames
from hashman._features.diff.versions import ArchFiles, Archs, Trees, Version
from hashman._model import Notice
from hashman._util.paths import basename
from hashman._util.text import some

# The paths at which two files differ, each with the target's value there. None if that is unknown.
_Difference = set[object] | None


def _difference(own: Version | None, target: Version | None, trees: Trees) -> _Difference:
    if own and target and own.identity == target.identity:
        return set()
    try:
        changes = in_place_without_renames(trees.get(own), trees.get(target))
        return {(each.path, each.new and each.new.content) for each in changes if each.kind != "moved"}
    except ContentError:
        return None


def _differences(own: ArchFiles, target: ArchFiles, names: set[str], trees: Trees) -> dict[str, _Difference]:
    return {name: _difference(own.get(name), target.get(name), trees) for name in names}


def _changed_differences(before: dict[str, _Difference], after: dict[str, _Difference]) -> list[str]:
    """The files in which the difference changed. One that was only renamed takes its difference along."""
    changed = []
    for name in sorted(before):
        if before[name] is None or after[name] is None:
            continue
        went = before[name] and before[name] not in after.values()
        came = after[name] and after[name] not in before.values()
        if went or came:
            changed.append(name)
    return changed


def _target_of(delta: Version, archs: Archs) -> str | None:
    """The architecture that a delta leads to, going by the whole words of its file's name."""
    stem, _ = splitext(basename(delta.name))
    others = (arch for arch in archs if arch in stem and arch != delta.arch)
    named = [arch for arch in others if re.search(rf"(?<![A-Za-z0-9]){re.escape(arch)}(?![a-z0-9])", stem)]
    return max(named, key=len, default=None)


def _edited_names(files: list[FileDiff]) -> dict[str, set[str]]:
    """For each architecture, the old and new names of the files whose content changed."""
    edited: dict[str, set[str]] = {}
    for file in files:
        if not file.formatting_only:
            edited.setdefault(file.file.arch, set()).update(
                side.name for side in (file.old, file.new) if side
            )
    return edited


def stale_deltas(
    files: list[FileDiff], deltas: dict[str, Version], old: Archs, new: Archs, trees: Trees
) -> list[Notice]:
    """`deltas` holds each architecture's delta after the change."""
    edited = _edited_names(files)
    warnings = []
    for arch, delta in deltas.items():
        target = _target_of(delta, new)
        if arch not in old or target is None or target not in old or delta.name in edited.get(arch, ()):
            continue
        names = edited.get(arch, set()) | edited.get(target, set())
        if target in deltas:
            names.discard(deltas[target].name)
        before = _differences(old[arch], old[target], names, trees)
        after = _differences(new[arch], new[target], names, trees)
        if changed := _changed_differences(before, after):
            message = f"is unchanged, but the difference to {target} changed in {some(changed, 2)}"
            warnings.append(Notice(kind="delta-stale", arch=arch, path=delta.path, message=message))
    return warnings
