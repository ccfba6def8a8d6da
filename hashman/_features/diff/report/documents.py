"""A whole diff, as text and as Markdown."""

from __future__ import annotations

from collections import Counter

from hashman._features.check.report import paragraphs, warning_lines
from hashman._features.diff.diff import Diff, WholeArch
from hashman._features.diff.report.edits import renamed_from
from hashman._features.diff.report.hunks import Report
from hashman._model import INPUT
from hashman._util import markdown
from hashman._util.text import agree, count, document, plain_code, some


def _title(whole: WholeArch) -> str:
    files = count(len(whole.files), "file")
    differ = f"{files} {agree(len(whole.files), 'differs', 'differ')}"
    if whole.status == "between":
        return f"From {whole.against} to {whole.arch}: {differ}"
    if whole.status == "renamed" and whole.against:
        return f"{whole.arch}: architecture {renamed_from(whole.against, whole.arch)}, {differ}"
    if whole.status == "removed":
        return f"{whole.arch}: architecture removed, {files}"
    if whole.against:
        return f"{whole.arch}: new architecture, shown against its closest sibling, {whole.against}: {differ}"
    return f"{whole.arch}: new architecture, {files}"


def _headline(diff: Diff) -> str:
    inputs = [each.file for each in diff.edits if each.file.role == INPUT]
    configs = [each.file for each in diff.edits if each.file.role != INPUT]
    archs = {each.arch for each in configs if each.has_arch}
    parts = []
    if configs:
        place = f" in {count(len(archs), 'architecture')}" if archs else ""
        parts.append(f"{count(len(configs), 'file')} changed{place}")
    if inputs:
        parts.append(f"{count(len(inputs), 'input')} changed")
    for status, number in Counter(whole.status for whole in diff.archs).items():
        parts.append(f"{count(number, 'architecture')} {status}")
    if not parts:
        parts.append(
            "Nothing that was selected has changed" if diff.filtered_out else "No covered file has changed"
        )
    headline = ", ".join([*parts, f"since {diff.since}"] if diff.since else parts)
    return f"{headline}, in the project of {diff.of_project}" if diff.of_project else headline


def _whole_arch_lines(whole: WholeArch, report: Report) -> list[str]:
    if whole.status == "removed" and not report.show_all:
        return [f"  {file.file.name}" for file in whole.files]
    if not whole.lacks:
        return report.lines(whole.files)
    names = [file.file.name for file in whole.lacks]
    lacks = f"{whole.arch} lacks {count(len(names), 'file')} that {whole.against} has: {', '.join(names)}"
    return paragraphs([lacks], report.lines([file for file in whole.files if file.new]))


def _uncovered_lines(diff: Diff) -> list[str]:
    if not diff.uncovered:
        return []
    paths = some([diff.project.show(path) for path in diff.uncovered], 3)
    return [f"Also changed, but not covered, so not shown: {count(len(diff.uncovered), 'file')}: {paths}"]


def _filter_lines(diff: Diff) -> list[str]:
    left_out = diff.filtered_out
    if left_out is None:
        return []
    lines = []
    if left_out.files or left_out.archs:
        lines.append(f"Left out by --only or --exclude: {count(left_out.files, 'file')}")
    if left_out.archs:
        lines[0] += f", and {count(left_out.archs, 'architecture')} added, removed or renamed"
    return lines + ignored_lines(left_out.changes)


def ignored_lines(changes: int) -> list[str]:
    return [f"Left out by --ignore: {count(changes, 'change')}"] if changes else []


def _change_lines(diff: Diff, show_all: bool) -> list[str]:
    report = Report(diff.all_archs, show_all)
    is_between = any(whole.status == "between" for whole in diff.archs)
    parts = [[] if is_between else [_headline(diff)], report.lines(diff.edits)]
    for whole in diff.archs:
        parts += [[_title(whole)], _whole_arch_lines(whole, report)]
    return paragraphs(*parts, _uncovered_lines(diff))


def as_text(diff: Diff, show_all: bool = False) -> str:
    warnings = warning_lines(diff.project, diff.warnings)
    return document(paragraphs(_change_lines(diff, show_all), warnings, _filter_lines(diff)), plain_code)


def as_markdown(diff: Diff, show_all: bool = False, share: int = 1) -> str:
    """`share` is the number of diffs that the room for Markdown is divided among."""
    changes = markdown.block(_change_lines(diff, show_all), markdown.MAX_BYTES // share, language="diff")
    lines = ["### Config changes", "", *changes]
    # The warnings have a block of their own, so that a diff that is cut short cannot take them along.
    if diff.warnings:
        lines += ["", *markdown.block(warning_lines(diff.project, diff.warnings), room=50_000 // share)]
    for line in _filter_lines(diff):
        lines += ["", line]
    return "\n".join(lines) + "\n\n"
