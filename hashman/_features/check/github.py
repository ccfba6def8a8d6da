"""GitHub Actions: workflow commands for annotations, and Markdown for the step summary."""

from __future__ import annotations

from hashman._errors import HashmanError
from hashman._features.check import report
from hashman._features.check.advice import Verdict
from hashman._features.check.findings import location, sentence
from hashman._model import Finding
from hashman._util import markdown
from hashman._util.text import plain

_IN_PROPERTY = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})


def _annotation(level: str, message: str, path: str | None = None) -> str:
    place = f"file={plain(path.translate(_IN_PROPERTY))},line=1," if path else ""
    return f"::{level} {place}title=hashman::{plain(message).replace('%', '%25')}\n"


def error(failure: HashmanError) -> str:
    return _annotation("error", f"{failure.cause}. {failure.remedy}")


def check(verdict: Verdict) -> str:
    """The annotations, then the text report."""
    lines = []
    for finding in verdict.result.findings:
        # GitHub shows ten of each level, so inherited drift gets a level that crowds out nothing else.
        level = "notice" if finding.inherited else "error"
        lines.append(_annotation(level, sentence(finding, verdict), location(finding, verdict)))
    for warning in verdict.result.warnings:
        lines.append(_annotation("warning", f"{warning.path} {warning.message}", warning.path))
    return "".join(lines) + report.check(verdict)


def _table_row(finding: Finding) -> str:
    kind = f"{finding.kind}, inherited" if finding.inherited else finding.kind
    return f"| {markdown.cell(finding.arch)} | {markdown.cell(finding.path)} | {kind} |"


def summary(verdict: Verdict) -> str:
    result = verdict.result
    lines = ["### hashman", "", report.headline(markdown.code(result.hashes), result)]
    if result.findings:
        rows = [_table_row(finding) for finding in sorted(result.findings, key=lambda each: each.inherited)]
        lines += ["", "| Architecture | File | Finding |", "|---|---|---|", *markdown.table_rows(rows)]
    notes = report.advice_lines(verdict.project, verdict.advice) + report.warning_lines(
        verdict.project, result.warnings
    )
    if notes:
        lines += ["", *markdown.block(notes, room=100_000)]
    return "\n".join(lines) + "\n\n"
