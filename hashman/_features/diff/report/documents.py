"""A whole diff, as text and as Markdown."""

from __future__ import annotations

from hashman._features.check.report import paragraphs, warning_lines
from hashman._features.diff.diff import Diff, WholeArch
from hashman._features.diff.report.detail import Detail
from hashman._features.diff.report.whole_files import renamed_from
from hashman._util import markdown
from hashman._util.text import agree, count, document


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


def _edits_title(diff: Diff) -> str:
    groups = {each.file.arch for each in diff.edits}
    archs = [arch for arch in groups if not diff.project.layout.is_shared(arch)]
    if not archs:
        return f"{count(len(diff.edits), 'shared file')} changed"
    title = f"{count(len(diff.edits), 'file')} changed in {count(len(archs), 'architecture')}"
    return title if len(archs) == len(groups) else f"{title} and the shared files"


def _whole_arch_lines(whole: WholeArch, detail: Detail) -> list[str]:
    if whole.status == "removed" and not detail.spells_out_whole_files:
        return []
    if not whole.lacks:
        return detail.lines(whole.files)
    names = [file.file.name for file in whole.lacks]
    lacks = f"{whole.arch} lacks {count(len(names), 'file')} that {whole.against} has: {', '.join(names)}"
    return [lacks, *detail.lines([file for file in whole.files if file.new])]


def _filter_lines(diff: Diff) -> list[str]:
    left_out = diff.filtered_out
    if left_out is None:
        return []
    line = f"Left out by --only or --exclude: {count(left_out.files, 'file')}"
    if left_out.archs:
        line += f", and {count(left_out.archs, 'architecture')} that came, went or got a new name"
    return [line]


def _change_lines(diff: Diff, detail: Detail) -> list[str]:
    parts = []
    if diff.edits:
        parts.append([_edits_title(diff)])
        parts.append(detail.lines(diff.edits))
    for whole in diff.archs:
        parts.append([_title(whole)])
        parts.append(_whole_arch_lines(whole, detail))
    if not parts and diff.filtered_out:
        return ["None of the selected files differs"]
    if not parts:
        return [f"No config has changed since {diff.base[:10]}" if diff.base else "No config has changed"]
    return paragraphs(*parts)


def as_text(diff: Diff, detail: Detail) -> str:
    warnings = warning_lines(diff.project, diff.warnings)
    return document(paragraphs(_change_lines(diff, detail), warnings, _filter_lines(diff)))


def as_markdown(diff: Diff, detail: Detail) -> str:
    lines = ["### Config changes", "", *markdown.block(_change_lines(diff, detail))]
    # The warnings have a block of their own, so that a diff that is cut short cannot take them along.
    if diff.warnings:
        lines += ["", *markdown.block(warning_lines(diff.project, diff.warnings), room=50_000)]
    for line in _filter_lines(diff):
        lines += ["", line]
    return "\n".join(lines) + "\n\n"
