"""Checks and updates, for people."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hashman._features.check.advice import Verdict, failing_findings
from hashman._features.check.listing import finding_lines
from hashman._model import CheckResult, Notice, Step, UpdateResult
from hashman._project.view import ProjectView
from hashman._util.text import agree, count, document, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hashman._features.check.update import UpdateOptions


def paragraphs(*groups: Iterable[str]) -> list[str]:
    """The groups of lines that are not empty, with a blank line between them."""
    lines: list[str] = []
    for group in map(list, groups):
        if lines and group:
            lines.append("")
        lines += group
    return lines


def _untracked_files(project: ProjectView, notices: list[Notice]) -> str:
    hashes_first = sorted(notices, key=lambda each: each.path != project.hashes)
    paths = [project.show(each.path) for each in hashes_first]
    return f"{count(len(paths), 'file')} are not in git yet: {some(paths, 3)}"


def _stale_deltas(project: ProjectView, notices: list[Notice]) -> str:
    archs = " ".join(each.arch for each in notices if each.arch)
    return f"the deltas of {archs} are {notices[0].message.removeprefix('is ')}"


# For the kinds that come in crowds: one sentence for several warnings with the same message.
_SUMMARIES = {"untracked": _untracked_files, "delta-stale": _stale_deltas}


def warning_lines(project: ProjectView, warnings: Iterable[Notice]) -> list[str]:
    groups: dict[object, list[Notice]] = {}
    for number, warning in enumerate(warnings):
        key = (warning.kind, warning.message) if warning.kind in _SUMMARIES else number
        groups.setdefault(key, []).append(warning)
    lines = []
    for first, *others in groups.values():
        if others:
            lines.append(f"warning: {_SUMMARIES[first.kind](project, [first, *others])}")
        else:
            lines.append(f"warning: {project.show(first.path)} {first.message}")
    return lines


def warnings(project: ProjectView, notices: Iterable[Notice]) -> str:
    return document(warning_lines(project, notices))


def step_lines(steps: Sequence[Step]) -> list[str]:
    return [f"{step.label:<18} {step.command}" if step.command else step.label for step in steps]


def advice_lines(project: ProjectView, advice: Sequence[Step]) -> list[str]:
    """The project's own hint, then the steps."""
    return paragraphs(project.hint.splitlines(), step_lines(advice)) if advice else []


def headline(shown: str, result: CheckResult) -> str:
    files = count(result.files, "file")
    if failing := len(failing_findings(result)):
        return f"{shown} is out of date: {failing:,} of {files} {agree(failing, 'differs', 'differ')}"
    if result.findings:
        return f"{shown} has no new drift, but inherits {count(len(result.findings), 'stale file')}"
    return f"{shown} is up to date: {files} {agree(result.files, 'matches', 'match')}"


def check(verdict: Verdict) -> str:
    result, project = verdict.result, verdict.project
    failing = failing_findings(result)
    inherited = [finding for finding in result.findings if finding.inherited]
    in_both_lists = {finding.arch for finding in failing} & {finding.arch for finding in inherited}
    whole_archs = {*result.added_archs, *result.removed_archs} - in_both_lists
    inherited_lines = []
    if inherited:
        inherited_lines.append("Already stale before this change (inherited, so not a failure):")
        inherited_lines += finding_lines(project, inherited, whole_archs)
    lines = paragraphs(
        [headline(project.show(result.hashes), result)],
        finding_lines(project, failing, whole_archs),
        inherited_lines,
        warning_lines(project, result.warnings),
        advice_lines(project, verdict.advice),
    )
    return document(lines)


def _update_headline(shown: str, result: UpdateResult, options: UpdateOptions) -> str:
    files = count(result.files, "file")
    verb = "Would update" if options.dry_run else "Updated"
    if result.changes:
        return f"{verb} {shown}: {count(len(result.changes), 'change')}, {files} recorded"
    if result.changed and options.algorithm:
        return f"{verb} {shown}: rewritten in {options.algorithm} with the same {files}"
    if result.changed:
        return f"{verb} {shown}: rewritten with the same {files}"
    return f"{shown} is unchanged: {files} recorded"


def update(
    project: ProjectView, result: UpdateResult, options: UpdateOptions, advice: Sequence[Step] = ()
) -> str:
    lines = paragraphs(
        [_update_headline(project.show(result.hashes), result, options)],
        finding_lines(project, result.changes, {*result.added_archs, *result.removed_archs}),
        warning_lines(project, result.warnings),
        advice_lines(project, advice),
    )
    return document(lines)
