"""What is said of a file as a whole: that it came, went, was renamed or cannot be compared."""

from __future__ import annotations

import unicodedata
from collections.abc import Hashable, Iterable

from hashman._features.diff.files import FileDiff
from hashman._features.diff.report import changed_lines
from hashman._util.paths import portable


def lines(files: list[FileDiff]) -> list[str]:
    """Each note on a whole file, with the architectures that it holds for, and any changed lines."""
    alike: dict[Hashable, list[FileDiff]] = {}
    for file in files:
        if note_on(file):
            alike.setdefault(_what_is_told(file), []).append(file)
    told = []
    for first, *others in alike.values():
        archs = [each.file.arch for each in (first, *others)]
        told.append(heading(first.file.name, archs, note_on(first)))
        if first.new:
            told += changed_lines.short(first.lines)
    return told


def _what_is_told(file: FileDiff) -> Hashable:
    if file.new and file.lines and file.lines.total:
        # Why it is not comparable is left aside: that names a line, which differs between architectures.
        return file.file.name, file.old and file.old.name, file.lines.identity
    return file.file.name, note_on(file)


def _unicode_form(name: str) -> str:
    if unicodedata.is_normalized("NFC", name):
        return "NFC"
    return "NFD" if unicodedata.is_normalized("NFD", name) else "mixed"


def renamed_from(old: str, new: str) -> str:
    """It says how the names differ if they look the same."""
    old_text, new_text = portable(old), portable(new)
    if unicodedata.normalize("NFC", old_text) != unicodedata.normalize("NFC", new_text):
        return f"renamed from {old}"
    forms = f"{_unicode_form(old_text)} -> {_unicode_form(new_text)}"
    return f"renamed from {old} (the same name in another Unicode form: {forms})"


def note_on(file: FileDiff) -> str | None:
    notes: list[str] = []
    if file.old and file.status == "renamed":
        notes.append(renamed_from(file.old.name, file.file.name))
    elif file.status != "modified":
        notes.append(file.status)
    if file.trouble:
        notes.append(f"not comparable: {file.trouble}")
    if file.lines and file.lines.refusal:
        notes.append(file.lines.refusal)
    elif file.lines and not file.lines.total:
        notes.append("only line endings or a byte order mark differ")
    if file.formatting_only:
        notes.append("only comments, formatting or line endings differ")
    return "; ".join(notes) or None


def heading(name: str, archs: Iterable[str], note: str | None = None) -> str:
    return "    ".join(part for part in (name, " ".join(archs), note) if part)
