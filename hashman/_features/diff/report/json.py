"""A whole diff as JSON."""

from __future__ import annotations

from dataclasses import asdict

from hashman._features.check.formats import dump, warning_as_json
from hashman._features.diff.diff import Diff, WholeArch
from hashman._features.diff.files import FileDiff
from hashman._features.diff.lines import LineDiff
from hashman._features.diff.trees.change import Change
from hashman._features.diff.trees.flow import as_yaml
from hashman._util.paths import portable
from hashman._yaml.nodes import SCALAR, Node, spell


def _arch_names(archs: list[str]) -> list[str]:
    return [portable(arch) for arch in archs]


def _label(label: str, key: Node | None) -> str:
    """A mapping's member goes by its key. The label of a list item may say more, and is then a text."""
    return as_yaml(key if key and spell(key) == label else Node(SCALAR, 1, text=label))


def _change(file: FileDiff, change: Change) -> dict[str, object]:
    old = as_yaml(change.old) if change.old else None
    new = as_yaml(change.new) if change.new else None
    if change.kind == "renamed":
        assert change.old_label is not None
        old, new = _label(change.old_label, change.old_key), _label(change.path[-1], change.new_key)
    return {
        "kind": change.kind,
        "path": list(change.path),
        "line": change.line,
        "old": old,
        "new": new,
        "after": change.follows,
        "from": None if change.origin is None else list(change.origin),
        "duplicate": change.duplicate,
        "left_out": _arch_names(file.left_out.get(change, [])),
        "not_added": _arch_names(file.not_added.get(change, [])),
        "leaves_null": change.leaves_null,
    }


def _changed_lines(diff: LineDiff | None) -> dict[str, object] | None:
    if diff is None or diff.refusal:
        return None
    lines = [
        {"kind": line.kind, "line": line.number, "text": line.text}
        for hunk in diff.hunks
        for line in hunk.lines
    ]
    return {"lines": lines, "omitted": 0}


def _file(file: FileDiff) -> dict[str, object]:
    return {
        "arch": portable(file.file.arch),
        "path": portable(file.file.path),
        "old_path": portable(file.old.path) if file.old else None,
        "status": file.status,
        "formatting_only": file.formatting_only,
        "not_comparable": file.trouble,
        "changed_lines": _changed_lines(file.lines),
        "changes": [_change(file, change) for change in file.changes],
    }


def _arch(whole: WholeArch) -> dict[str, object]:
    against = portable(whole.against) if whole.against else None
    return {"arch": portable(whole.arch), "status": whole.status, "against": against}


def as_json(diff: Diff) -> str:
    report = {
        "version": 1,
        "base": diff.base,
        "archs": [_arch(whole) for whole in diff.archs],
        "files": [_file(file) for file in diff.files],
        "warnings": [warning_as_json(notice) for notice in diff.warnings],
        "filtered_out": asdict(diff.filtered_out) if diff.filtered_out else None,
    }
    return dump(report)
