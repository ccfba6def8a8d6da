"""What is told of each change: its `-` and `+` lines, or a line in words."""

from __future__ import annotations

import json
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from hashman._features.diff.files import FileDiff
from hashman._features.diff.lines import LineDiff
from hashman._features.diff.report.values import changed_lines, unseen_difference
from hashman._features.diff.report.yaml_lines import member_lines
from hashman._features.diff.trees.change import Change, Path
from hashman._util.paths import is_named_as_yaml, portable
from hashman._yaml.nodes import LIST, MAPPING, SCALAR, Node, spell

_SEPARATOR = " > "
COMMENTS: Path = ("\0",)  # the place of a file's comments, which no key can be spelt as


@dataclass(slots=True)
class Edit:
    """One thing that was done at one place of one architecture's file."""

    file: FileDiff
    place: Path | None  # None for the file as a whole
    lines: tuple[str, ...]
    identity: Hashable  # equal for edits that are shown as one
    line: int = 0
    change: Change | None = None
    gap: int | None = None  # for a list item that came or went: how many items stayed before it


def _label(label: str) -> str:
    return json.dumps(label, ensure_ascii=False) if _SEPARATOR in label else label


def spell_path(path: Path) -> str:
    return _SEPARATOR.join(map(_label, path)) or "top level"


def place_line(path: Path, line: int) -> str:
    return f"@@ {'(comments)' if path == COMMENTS else spell_path(path)}    line {line}"


def position_after(label: str | None) -> str:
    return "at the start" if label is None else f"after {_label(label)}"


def _name(change: Change) -> str:
    """A plain item of a list goes by its value."""
    is_plain_item = not change.named and change.value.kind == SCALAR
    return _label(spell(change.value) if is_plain_item else change.path[-1])


def _lines_of(change: Change, value: Node) -> Iterator[str]:
    return member_lines(value, change.key, change.container)


def _rename(change: Change) -> list[str]:
    assert change.old_label is not None and change.old_key and change.new_key
    line = f"~ renamed {_label(change.old_label)} to {_name(change)}"
    unseen = unseen_difference(change.old_key, change.new_key)
    return [f"{line}: {unseen}" if unseen else line]


def _told(change: Change, show_all: bool) -> list[str]:
    if change.kind == "changed":
        assert change.old and change.new
        if change.is_of_tag:
            name = _name(change) if change.path else "the file"
            return [f"~ {name} had {change.old.text}, and now has {change.new.text}"]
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
        return [f"- {line}" for line in _lines_of(change, change.value)]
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
    return Edit(file, place, tuple(lines), identity, change.line, change)


def _in_words(file: FileDiff, place: Path | None, words: str, line: int = 0) -> Edit:
    return Edit(file, place, (f"~ {words}",), words, line)


def _new_order(file: FileDiff, moves: list[Change]) -> Edit:
    """All that changed in the order of a mapping's keys."""
    positions = ", ".join(f"{_name(move)} is now {position_after(move.follows)}" for move in moves)
    return _in_words(file, moves[0].parent, f"reordered the keys: {positions}", moves[0].line)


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
        parents, number = tuple(parent.removesuffix(":") for parent in hunk.parents), hunk.lines[0].number
        yield place_line(parents, number) if parents else f"@@ line {number}"
        for line in hunk.lines:
            yield f"{'+' if line.kind == 'added' else '-'} {line.text}"
        went, came = (
            [line.text.split() for line in hunk.lines if line.kind == kind] for kind in ("removed", "added")
        )
        if went == came:
            yield "~ only white space differs"


def _by_lines(file: FileDiff, diff: LineDiff) -> Edit:
    if diff.refusal:
        return _in_words(file, None, f"its content is not shown: {diff.refusal}")
    if not diff.hunks:
        words = "only line endings or a byte order mark differ" if file.old and file.new else "it is empty"
        return _in_words(file, None, words)
    # The reason is no part of the identity: it names a line, which differs between architectures.
    is_yaml = is_named_as_yaml(file.file.name)
    reason_lines = [f"~ compared by lines, because {file.trouble}"] if is_yaml else []
    return Edit(file, None, (*reason_lines, *_plain_lines(diff)), diff.identity)


def _comment_edits(file: FileDiff) -> Iterator[Edit]:
    for sign, comments in (("-", file.comments.went), ("+", file.comments.came)):
        for comment in comments:
            line = f"{sign} {comment.text}"
            yield Edit(file, COMMENTS, (line,), (COMMENTS, line), comment.line)


def _whole_tree(file: FileDiff) -> Iterator[str]:
    for change in file.changes:
        sign, value = ("+", change.new) if file.new else ("-", change.old)
        if value and len(change.path) <= 1:
            yield from (f"{sign} {line}" for line in _lines_of(change, value))


def _whole_file(file: FileDiff, show_all: bool) -> Edit:
    """A file that came or went. One that went is only named, unless all is shown."""
    lines = ["~ new file" if file.new else "~ removed the file"]
    if file.new or show_all:
        lines += _by_lines(file, file.lines).lines if file.lines else _whole_tree(file)
    return Edit(file, None, tuple(lines), tuple(lines))


def edits_of(file: FileDiff, changes: list[Change], show_all: bool) -> Iterator[Edit]:
    """`changes` are those of the file that are still to be told."""
    if file.old and file.status == "renamed":
        yield _in_words(file, None, renamed_from(file.old.name, file.file.name))
    if file.new and file.new.link_target:
        yield _in_words(file, None, f"it is a link to {file.new.link_target}")
    if file.formatting_only and not any(file.comments):
        yield _in_words(file, None, "only formatting, line endings or the place of a comment differ")
    if not (file.old and file.new):
        yield _whole_file(file, show_all)
        for change in changes:
            if change.duplicate and file.new:
                yield _in_words(file, change.parent, f"{_name(change)} is a duplicate key", change.line)
    elif file.lines:
        yield _by_lines(file, file.lines)
    else:
        yield from _edits_within(file, changes, show_all)
    if file.new or show_all:
        yield from _comment_edits(file)
