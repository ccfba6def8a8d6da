"""What is told of each change: its `-` and `+` lines, or a line in words."""

from __future__ import annotations

import json
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from hashman._features.diff.files import FileDiff
from hashman._features.diff.lines import LineDiff
from hashman._features.diff.report.values import changed_lines, left_out, unseen_difference
from hashman._features.diff.report.yaml_lines import member_lines, text_line
from hashman._features.diff.trees.change import Change, Path
from hashman._util.paths import portable
from hashman._util.text import count
from hashman._yaml.nodes import LIST, MAPPING, SCALAR, Node, spell

_SEPARATOR = " > "
_LONGEST_LABEL = 200


@dataclass(slots=True)
class Edit:
    """One thing that was done at one place of one architecture's file."""

    file: FileDiff
    place: Path | None  # None for the file as a whole
    subject: Hashable  # other architectures' edits to the same subject at the same place are its rivals
    lines: tuple[str, ...]
    identity: Hashable  # equal for edits that are shown as one. It takes in what a cut leaves out.
    line: int = 0
    change: Change | None = None
    gap: int | None = None  # for a list item that came or went: how many items stayed before it
    summary: str | None = None  # a line that will do instead, if the edit has no rival


def _label(label: str) -> str:
    if len(label) > _LONGEST_LABEL:
        label = f"{label[:_LONGEST_LABEL]}[{left_out(len(label) - _LONGEST_LABEL, 'more character')}]"
    return json.dumps(label, ensure_ascii=False) if _SEPARATOR in label else label


def spell_path(path: Path) -> str:
    return _SEPARATOR.join(map(_label, path)) or "top level"


def place_line(path: Path, line: int) -> str:
    return f"@@ {spell_path(path)}    line {line}"


def position_after(label: str | None) -> str:
    return "at the start" if label is None else f"after {_label(label)}"


def _name(change: Change) -> str:
    """A plain item of a list goes by its value."""
    is_plain_item = not change.named and change.value.kind == SCALAR
    return _label(spell(change.value) if is_plain_item else change.path[-1])


def _lines_of(change: Change, value: Node) -> Iterator[str]:
    return member_lines(value, change.key, change.container)


def _removal(change: Change, show_all: bool) -> list[str]:
    lines = _lines_of(change, change.value)
    if show_all or not change.named:  # the first line of such an item may be that of all its neighbours
        return [f"- {line}" for line in lines]
    first, others = next(lines), sum(1 for _ in lines)
    if not others:
        return [f"- {first}"]
    is_evident = change.path[-1] in first
    return [f"- {first}    {left_out(others, 'more line')}" + ("" if is_evident else f" of {_name(change)}")]


def _rename(change: Change) -> list[str]:
    assert change.old_label is not None and change.old_key and change.new_key
    line = f"~ renamed {_label(change.old_label)} to {_name(change)}"
    unseen = unseen_difference(change.old_key, change.new_key)
    return [f"{line}: {unseen}" if unseen else line]


def _told(change: Change, show_all: bool) -> list[str]:
    if change.kind == "changed":
        assert change.old and change.new
        old, new = list(_lines_of(change, change.old)), list(_lines_of(change, change.new))
        unseen = unseen_difference(change.old, change.new)
        return changed_lines(old, new, show_all) + ([f"~ {unseen}"] if unseen else [])
    if change.kind == "renamed":
        return _rename(change)
    if change.kind == "moved" and change.origin is not None:
        return [f"~ moved {_name(change)} here from {spell_path(change.origin)}"]
    if change.kind == "moved" and change.position and not change.named:
        return [f"~ moved {_name(change)}: it is now item {change.position.from_start + 1}"]
    if change.kind == "moved":
        return [f"~ moved {_name(change)}: it is now {position_after(change.follows)}"]
    if change.kind == "removed":
        return _removal(change, show_all)
    if change.position is None:  # it is among the lines of a larger addition
        return []
    return [f"+ {line}" for line in _lines_of(change, change.value)]


def _edit(file: FileDiff, change: Change, show_all: bool) -> Edit:
    lines = _told(change, show_all)
    if change.duplicate:
        was = "was" if change.kind == "removed" else "is"
        lines.append(f"~ {_name(change)} {was} a duplicate key")
    identity: Hashable = tuple(lines)
    if change.kind == "changed" and change.old:
        identity = (identity, change.old.content, change.value.content)
    # The lines of a list item do not say which one it is.
    is_item = change.kind == "changed" and change.key is None
    place = change.path if is_item else change.parent
    subject = (change.kind, change.path[-1:] if change.named else None)
    return Edit(file, place, subject, tuple(lines), identity, change.line, change)


def _in_words(file: FileDiff, place: Path | None, words: str, line: int = 0) -> Edit:
    return Edit(file, place, words, (f"~ {words}",), words, line)


def _new_order(file: FileDiff, moves: list[Change]) -> Edit:
    """All that changed in the order of a mapping's keys."""
    positions = ", ".join(f"{_name(move)} is now {position_after(move.follows)}" for move in moves)
    edit = _in_words(file, moves[0].parent, f"reordered the keys: {positions}", moves[0].line)
    edit.subject = "order"
    if len(moves) > 1:
        edit.summary = f"~ reordered the keys: {len(moves):,} moved"
    return edit


def _edits_within(file: FileDiff, changes: list[Change], show_all: bool) -> Iterator[Edit]:
    reordered: dict[Path, list[Change]] = {}
    emptied: dict[Path, int] = {}
    earlier_items: Counter[tuple[Path, str]] = Counter()  # that came, or went, in each list
    for change in changes:
        if change.kind == "moved" and change.container == MAPPING:
            reordered.setdefault(change.parent, []).append(change)
        else:
            edit = _edit(file, change, show_all)
            if change.container == LIST and change.kind in ("added", "removed") and change.position:
                edit.gap = change.position.from_start - earlier_items[change.parent, change.kind]
                earlier_items[change.parent, change.kind] += 1
            yield edit
        if change.leaves_null:
            emptied.setdefault(change.parent, change.line)
    yield from (_new_order(file, moves) for moves in reordered.values())
    for place, line in emptied.items():
        yield _in_words(file, place, "nothing is left in it, so its value is now null", line)


def _unicode_form(name: str) -> str:
    if unicodedata.is_normalized("NFC", name):
        return "NFC"
    return "NFD" if unicodedata.is_normalized("NFD", name) else "a mixed form"


def renamed_from(old: str, new: str) -> str:
    """It says how the names differ if they look the same."""
    old_text, new_text = portable(old), portable(new)
    if unicodedata.normalize("NFC", old_text) != unicodedata.normalize("NFC", new_text):
        return f"renamed from {old}"
    return f"renamed from {old}, the same name in Unicode's {_unicode_form(old_text)}"


def _plain_lines(diff: LineDiff) -> Iterator[str]:
    for hunk in diff.hunks:
        yield place_line(tuple(parent.removesuffix(":") for parent in hunk.parents), hunk.lines[0].number)
        for line in hunk.lines:
            yield f"{'+' if line.kind == 'added' else '-'} {text_line(line.text)}"
    if omitted := diff.total - sum(len(hunk.lines) for hunk in diff.hunks):
        yield f"  {left_out(omitted, 'more changed line')}, past what hashman keeps: see git diff"


def _not_yaml(file: FileDiff) -> Edit:
    diff = file.lines
    said = f"not compared as YAML: {file.trouble}"
    if diff and diff.refusal:
        said += f"; {diff.refusal}"
    elif diff and not diff.total:
        said += "; only line endings or a byte order mark differ"
    if not diff or not diff.total:
        return _in_words(file, None, said)
    # The reason is no part of the identity: it names a line, which differs between architectures.
    lines = (f"~ compared by lines, because {file.trouble}", *_plain_lines(diff))
    return Edit(file, None, "lines", lines, diff.identity)


def _whole_file(file: FileDiff, show_all: bool) -> Edit:
    """One that came or went."""
    changes = [change for change in file.changes if len(change.path) <= 1]
    values = [(change, change.new if file.new else change.old) for change in changes]
    content = [line for change, value in values if value for line in _lines_of(change, value)]
    if file.new:
        lines = ["~ new file", *(f"+ {line}" for line in content)]
    elif show_all:
        lines = ["~ removed the file", *(f"- {line}" for line in content)]
    else:
        lines = [f"~ removed the file, with its {count(len(content), 'line')}"]
    return Edit(file, None, "file", tuple(lines), tuple(lines))


def edits_of(file: FileDiff, changes: list[Change], show_all: bool) -> Iterator[Edit]:
    """`changes` are those of the file that are still to be told."""
    if file.old and file.status == "renamed":
        yield _in_words(file, None, renamed_from(file.old.name, file.file.name))
    if file.formatting_only:
        yield _in_words(file, None, "only comments, formatting or line endings differ")
    if file.trouble:
        if file.status in ("added", "removed"):
            yield _in_words(file, None, "new file" if file.new else "removed the file")
        if file.new or show_all:
            yield _not_yaml(file)
    elif file.old and file.new:
        yield from _edits_within(file, changes, show_all)
    else:
        yield _whole_file(file, show_all)
        for change in changes:
            if change.duplicate and file.new:
                yield _in_words(file, change.parent, f"{_name(change)} is a duplicate key", change.line)
