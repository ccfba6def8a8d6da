"""The formats of `check --format`. A new one is a function of `Verdicts`, and a row of `FORMATS`."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from hashman._errors import HashmanError, reasons_of
from hashman._features.check import report
from hashman._features.check.advice import Verdict, Verdicts, failing_findings
from hashman._features.check.generated_advice import mistakes
from hashman._model import INPUT, SHARED, Finding, Notice, ProjectResult
from hashman._util import markdown
from hashman._util.digests import hasher
from hashman._util.paths import portable
from hashman._util.text import plain

_Reporter = Callable[[Verdicts], str]


_IN_PROPERTY = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})


_SENTENCES = {
    "modified": "{path} has changed, but its digest in {hashes} has not.",
    "added": "{path} is not recorded in {hashes}.",
    "removed": "{path} is gone, but is still recorded in {hashes}.",
}
_LONGEST_COMMAND = 500


# One finding in a sentence, for the formats that have no room for the whole report


def _sentence(finding: Finding, verdict: Verdict) -> str:
    hashes = verdict.result.hashes
    if finding.path == hashes:
        said = f"inputs_hash in {hashes} is out of date."
    else:
        said = _SENTENCES[finding.kind].format(path=finding.path, hashes=hashes)
    if finding.inherited:
        return f"{said} This is inherited: it was so before this change."
    if verdict.is_merges_fault:
        said += " That is so only once the branch is merged with its target."
    elif verdict.project.is_generated:
        said = " ".join([said, *mistakes(hashes, [finding])])
    for step in verdict.advice:
        if step.command:
            command = step.command if len(step.command) < _LONGEST_COMMAND else "see the log."
            return f"{said} {step.label} {command}"
    return said


def _location(finding: Finding, verdict: Verdict) -> str:
    """The file to point at. One that is gone cannot be shown, but its entry can."""
    return verdict.result.hashes if finding.kind == "removed" else finding.path


def _each_finding(verdicts: Verdicts) -> list[tuple[Finding, Verdict]]:
    return [(finding, verdict) for verdict in verdicts.projects for finding in verdict.result.findings]


def _error_sentence(error: HashmanError) -> str:
    return " ".join([f"{error.cause}.", error.remedy, *error.choices])


# JSON. File names go through `portable`, so they read the same in every locale.


def dump(value: object) -> str:
    # "##[" and "##vso[" are commands to CI runners, wherever in a line they stand.
    return json.dumps(value, indent=2).replace("##", "#\\u0023") + "\n"


def _finding_as_json(finding: Finding) -> dict[str, object]:
    return {
        "kind": finding.kind,
        "role": finding.role,
        "arch": portable(finding.arch),
        "path": portable(finding.path),
        "recorded": finding.recorded,
        "actual": finding.actual,
        "inherited": finding.inherited,
        "hashes": portable(finding.hashes),
    }


def warning_as_json(notice: Notice) -> dict[str, object]:
    return {
        "kind": notice.kind,
        "arch": portable(notice.arch) if notice.arch else None,
        "path": portable(notice.path),
        "message": portable(notice.message),
    }


def _project_as_json(project: ProjectResult) -> dict[str, object]:
    hashes = portable(project.hashes) if project.hashes else None
    return {"name": project.name, "hashes": hashes, "ok": project.ok, "files": project.files}


def as_json(verdicts: Verdicts) -> str:
    result = verdicts.outcome.result
    report = {
        "version": 1,
        "ok": result.ok,
        "findings": [_finding_as_json(finding) for finding in result.findings],
        "warnings": [warning_as_json(notice) for notice in result.warnings],
        "hashes": portable(result.hashes),
        "files": result.files,
        "added_archs": [portable(arch) for arch in result.added_archs],
        "removed_archs": [portable(arch) for arch in result.removed_archs],
        "projects": [_project_as_json(project) for project in result.projects],
    }
    return dump(report)


# GitHub Actions: workflow commands for annotations, and Markdown for the step summary


def _annotation(level: str, message: str, path: str | None = None) -> str:
    place = f"file={plain(path.translate(_IN_PROPERTY))},line=1," if path else ""
    return f"::{level} {place}title=hashman::{plain(message).replace('%', '%25')}\n"


def github_error(failure: HashmanError) -> str:
    return "".join(_annotation("error", _error_sentence(each)) for each in reasons_of(failure))


def as_github(verdicts: Verdicts) -> str:
    """The annotations, then the text report."""
    lines = []
    for finding, verdict in _each_finding(verdicts):
        # GitHub shows ten of each level, so inherited drift gets a level that crowds out nothing else.
        level = "notice" if finding.inherited else "error"
        lines.append(_annotation(level, _sentence(finding, verdict), _location(finding, verdict)))
    for warning in verdicts.outcome.result.warnings:
        lines.append(_annotation("warning", f"{warning.path} {warning.message}", warning.path))
    return "".join(lines) + report.check(verdicts)


def _table_row(finding: Finding) -> str:
    kind = f"{finding.kind}, inherited" if finding.inherited else finding.kind
    if finding.role == INPUT:
        arch = "inputs"
    else:
        arch = "" if finding.arch == SHARED else markdown.cell(finding.arch)
    return f"| {arch} | {markdown.cell(finding.path)} | {kind} |"


def _summary_lines(verdict: Verdict, share: int) -> list[str]:
    """`share` is the number of projects that the summary's room is divided among."""
    result, project = verdict.result, verdict.project
    lines = [report.headline(markdown.code(result.hashes), result)]
    if result.findings:
        rows = [_table_row(finding) for finding in sorted(result.findings, key=lambda each: each.inherited)]
        lines += ["", "| Architecture | File | Finding |", "|---|---|---|"]
        lines += markdown.table_rows(rows, room=markdown.MAX_BYTES // share)
    if notes := report.advice_lines(project, verdict.advice) + report.warning_lines(project, result.warnings):
        lines += ["", *markdown.block(notes, room=100_000 // share)]
    return lines


def github_summary(verdicts: Verdicts) -> str:
    outcome = verdicts.outcome
    parts = [_summary_lines(verdict, len(verdicts.projects)) for verdict in verdicts.projects]
    notes = [f"error: {_error_sentence(project.error)}" for project in outcome.unchecked]
    notes += report.general_warnings(outcome.invocation.show, outcome.warnings)
    lines = report.paragraphs(["### hashman"], *parts, markdown.block(notes, room=20_000) if notes else [])
    return "\n".join(lines) + "\n\n"


# GitLab's Code Quality report


def _gitlab_issue(
    *, kind: str, severity: str, description: str, path: str, identity: str
) -> dict[str, object]:
    return {
        "description": plain(portable(description)),
        "check_name": f"hashman/{kind}",
        # GitLab shows equal fingerprints once, and hides those that the target branch has too.
        "fingerprint": hasher("sha256", os.fsencode(f"{kind}\0{identity}")).hexdigest(),
        "severity": severity,
        "location": {"path": portable(path), "lines": {"begin": 1}},
    }


def as_gitlab(verdicts: Verdicts) -> str:
    issues = [
        _gitlab_issue(
            kind=finding.kind,
            severity="info" if finding.inherited else "major",
            description=_sentence(finding, verdict),
            path=_location(finding, verdict),
            identity=f"{finding.hashes}\0{finding.path}\0{finding.recorded}\0{finding.actual}",
        )
        for finding, verdict in _each_finding(verdicts)
    ]
    for project in verdicts.outcome.unchecked:
        said = _error_sentence(project.error)
        issues.append(
            _gitlab_issue(
                kind="error",
                severity="blocker",
                description=said,
                path=project.hashes or ".",
                identity=ascii(said),
            )
        )
    for warning in verdicts.outcome.result.warnings:
        said = f"{warning.path} {warning.message}"
        issues.append(
            _gitlab_issue(
                kind=warning.kind, severity="info", description=said, path=warning.path, identity=ascii(said)
            )
        )
    return dump(issues)


# JUnit XML, as Jenkins, Azure Pipelines and GitLab read it


def as_junit(verdicts: Verdicts) -> str:
    from xml.etree import ElementTree  # slow to import, and no other format needs it

    result = verdicts.outcome.result
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="hashman")
    times_used: Counter[str] = Counter()
    for finding, verdict in _each_finding(verdicts):
        name = plain(finding.path)  # ElementTree would write control characters, which XML forbids
        times_used[name] += 1
        if times_used[name] > 1:  # readers drop tests of the same name
            name += f" ({times_used[name]})"
        case = ElementTree.SubElement(
            suite, "testcase", classname=plain(f"hashman.{finding.arch}"), name=name
        )
        message = plain(_sentence(finding, verdict))
        outcome = ElementTree.SubElement(case, "skipped" if finding.inherited else "failure", message=message)
        outcome.text = message
    for project in verdicts.outcome.unchecked:
        message = plain(_error_sentence(project.error))
        case = ElementTree.SubElement(suite, "testcase", classname="hashman", name=plain(project.error.cause))
        ElementTree.SubElement(case, "error", message=message).text = message
    passed = [verdict.result.hashes for verdict in verdicts.projects if verdict.result.ok]
    for hashes in passed if passed or len(suite) else [result.hashes]:  # Jenkins fails a report with no test
        ElementTree.SubElement(suite, "testcase", classname="hashman", name=plain(hashes))
    failures = len(failing_findings(result))
    counts = {
        "tests": len(suite),
        "failures": failures,
        "errors": len(verdicts.outcome.unchecked),
        "skipped": len(result.findings) - failures,
    }
    suite.attrib |= {name: str(number) for name, number in counts.items()}
    ElementTree.indent(root)
    body: bytes = ElementTree.tostring(root, "us-ascii")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body.decode()}\n'


# The formats


@dataclass(frozen=True)
class Format:
    stdout: _Reporter
    # Where the output is redirected to a file, this keeps the job's log useful.
    stderr: _Reporter | None = None
    step_summary: _Reporter | None = None
    # What goes to standard output if the check cannot be made.
    error: Callable[[HashmanError], str] | None = None
    # Whether the advice is worded for a reader on another machine.
    is_for_ci: bool = False


FORMATS = {
    "text": Format(report.check),
    "json": Format(as_json),
    "github": Format(as_github, step_summary=github_summary, error=github_error, is_for_ci=True),
    "gitlab": Format(as_gitlab, stderr=report.check, is_for_ci=True),
    "junit": Format(as_junit, stderr=report.check, is_for_ci=True),
}
