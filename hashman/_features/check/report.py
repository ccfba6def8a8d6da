"""Checks and updates, for people."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from hashman._features.check.advice import Verdict, Verdicts, failing_findings
from hashman._model import CONFIG, INPUT, SHARED, CheckResult, Finding, Notice, Step, UpdateResult
from hashman._project.view import ProjectView
from hashman._util.text import agree, count, document, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hashman._features.check.update import UpdateOptions


def _renamed_files(findings: list[Finding]) -> dict[str, str]:
    """For each removed path, the added path that alone has its content."""
    by_digest: dict[str | None, list[Finding]] = {}
    for finding in findings:
        if finding.kind != "modified":
            by_digest.setdefault(finding.recorded or finding.actual, []).append(finding)
    renames = {}
    for alike in by_digest.values():
        paths = {finding.kind: finding.path for finding in alike}
        if len(alike) == len(paths) == 2:
            renames[paths["removed"]] = paths["added"]
    return renames


def _content(project: ProjectView, findings: list[Finding]) -> frozenset[tuple[str | None, str | None]]:
    """The names and digests of an architecture's files. A delta's name is not recorded."""
    content = set()
    for finding in findings:
        name = (
            project.layout.config_sibling_name(finding.arch, finding.path) if finding.role == CONFIG else None
        )
        content.add((name, finding.recorded or finding.actual))
    return frozenset(content)


def _is_new(findings: list[Finding]) -> bool:
    return all(finding.kind == "added" for finding in findings)


def _former_names(project: ProjectView, whole_archs: dict[str, list[Finding]]) -> dict[str, str]:
    """For each new architecture, the removed one that had exactly its files."""
    removed = {_content(project, own): arch for arch, own in whole_archs.items() if not _is_new(own)}
    former = {}
    for arch, own in whole_archs.items():
        if _is_new(own) and (content := _content(project, own)) in removed:
            former[arch] = removed.pop(content)
    return former


def _whole_arch_line(
    project: ProjectView, arch: str, findings: list[Finding], former_name: str | None
) -> str:
    if former_name:
        what = f"architecture renamed from {former_name}"
    elif _is_new(findings):
        what = "new architecture"
    else:
        what = "architecture removed"
    files = count(len(findings), "file")
    if (folder := project.layout.arch_folder(arch)) is not None:
        return f"  {arch}: {what}, {files} in {project.show(folder)}"
    return f"  {arch}: {what}, {files}: {some([project.show(finding.path) for finding in findings], 3)}"


def _file_lines(project: ProjectView, findings: list[Finding]) -> Iterator[str]:
    renames = _renamed_files(findings)
    new_names = set(renames.values())
    for finding in findings:
        if finding.path in renames:
            yield f"    renamed   {project.show(finding.path)} -> {project.show(renames[finding.path])}"
        elif finding.path == project.hashes:
            yield f"    {finding.kind:<9} inputs_hash in {project.show(finding.path)}"
        elif finding.path not in new_names:
            yield f"    {finding.kind:<9} {project.show(finding.path)}"


def finding_lines(
    project: ProjectView, findings: list[Finding], whole_archs: Collection[str]
) -> Iterator[str]:
    """`whole_archs` came or went as a whole, and get one line each."""
    inputs = [finding for finding in findings if finding.role == INPUT]
    by_arch: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.role != INPUT:
            by_arch.setdefault(finding.arch, []).append(finding)
    yield from _file_lines(project, by_arch.pop(SHARED, []))
    if inputs and not project.is_generated:
        yield "  The settings have no generator now, so the configs are no longer guarded as generated."
    elif inputs:
        yield "  inputs"
        yield from _file_lines(project, inputs)
    former_names = _former_names(project, {arch: own for arch, own in by_arch.items() if arch in whole_archs})
    for arch in sorted(by_arch.keys() - former_names.values()):
        if arch in whole_archs:
            yield _whole_arch_line(project, arch, by_arch[arch], former_names.get(arch))
        else:
            yield f"  {arch}"
            yield from _file_lines(project, by_arch[arch])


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


def project_lines(verdict: Verdict) -> list[str]:
    result, project = verdict.result, verdict.project
    failing = failing_findings(result)
    inherited = [finding for finding in result.findings if finding.inherited]
    in_both_lists = {finding.arch for finding in failing} & {finding.arch for finding in inherited}
    whole_archs = {*result.added_archs, *result.removed_archs} - in_both_lists
    inherited_lines = []
    if inherited:
        inherited_lines.append("Already stale before this change (inherited, so not a failure):")
        inherited_lines += finding_lines(project, inherited, whole_archs)
    return paragraphs(
        [headline(project.show(result.hashes), result)],
        finding_lines(project, failing, whole_archs),
        inherited_lines,
        warning_lines(project, result.warnings),
        advice_lines(project, verdict.advice),
    )


def one_after_another(reports: Iterable[list[str]]) -> list[str]:
    """The lines of several projects' reports. Those of one line stand together."""
    lines: list[str] = []
    was_long = False
    for report in filter(None, reports):
        if lines and (was_long or len(report) > 1):
            lines.append("")
        lines += report
        was_long = len(report) > 1
    return lines


def general_warnings(show: Callable[[str], str], notices: Iterable[Notice]) -> list[str]:
    return [f"warning: {show(notice.path)} {notice.message}" for notice in notices]


def check(verdicts: Verdicts) -> str:
    outcome = verdicts.outcome
    lines = one_after_another(map(project_lines, verdicts.projects))
    return document(paragraphs(lines, general_warnings(outcome.invocation.show, outcome.warnings)))


def _changes_to_tell(result: UpdateResult) -> list[Finding]:
    """If an input has changed, it goes without saying that inputs_hash has."""
    files = [change for change in result.changes if change.path != result.hashes]
    return files if any(change.role == INPUT for change in files) else result.changes


def _update_headline(shown: str, result: UpdateResult, options: UpdateOptions) -> str:
    files = count(result.files, "file")
    verb = "Would update" if options.dry_run else "Updated"
    if result.changes:
        return f"{verb} {shown}: {count(len(_changes_to_tell(result)), 'change')}, {files} recorded"
    if result.changed and options.algorithm:
        return f"{verb} {shown}: rewritten in {options.algorithm} with the same {files}"
    if result.changed:
        return f"{verb} {shown}: rewritten with the same {files}"
    return f"{shown} is unchanged: {files} recorded"


def update_lines(
    project: ProjectView, result: UpdateResult, options: UpdateOptions, advice: Sequence[Step] = ()
) -> list[str]:
    return paragraphs(
        [_update_headline(project.show(result.hashes), result, options)],
        finding_lines(project, _changes_to_tell(result), {*result.added_archs, *result.removed_archs}),
        warning_lines(project, result.warnings),
        advice_lines(project, advice),
    )


def update(
    project: ProjectView, result: UpdateResult, options: UpdateOptions, advice: Sequence[Step] = ()
) -> str:
    return document(update_lines(project, result, options, advice))
