"""Findings as a list for people: by architecture, with renames told as such."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from hashman._model import Finding
from hashman._project.view import ProjectView
from hashman._util.text import count, some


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
        name = project.layout.sibling_name(finding.arch, finding.path) if finding.role == "config" else None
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
        elif finding.path not in new_names:
            yield f"    {finding.kind:<9} {project.show(finding.path)}"


def finding_lines(
    project: ProjectView, findings: list[Finding], whole_archs: Collection[str]
) -> Iterator[str]:
    """`whole_archs` came or went as a whole, and get one line each."""
    by_arch: dict[str, list[Finding]] = {}
    for finding in findings:
        by_arch.setdefault(finding.arch, []).append(finding)
    former_names = _former_names(project, {arch: own for arch, own in by_arch.items() if arch in whole_archs})
    for arch in sorted(by_arch.keys() - former_names.values()):
        if arch in whole_archs:
            yield _whole_arch_line(project, arch, by_arch[arch], former_names.get(arch))
        else:
            yield f"  {arch}"
            yield from _file_lines(project, by_arch[arch])
