"""Choosing the folders to cover, when the user names none."""

from __future__ import annotations

from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.init.roots import Root, common_archs, find_roots, is_aside, list_folder, yaml_below
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import Invocation
from hashman._sources.base import Source
from hashman._util.paths import basename, join, parent, within
from hashman._util.text import some


@dataclass(frozen=True, order=True)
class _Rank:
    is_central: bool  # false for docs, tests and the like
    weight: int


@dataclass(frozen=True)
class Candidate:
    folders: list[str]
    rank: _Rank
    configs: str | None = None  # its only folder, if the children of that are the architectures


def _candidate(roots: list[Root], is_central: bool) -> Candidate:
    folders = sorted(root.folder for root in roots)
    rank = _Rank(is_central, sum(root.weight for root in roots))
    if len(roots) == 1 and roots[0].arch_folders and not roots[0].arch_files:
        return Candidate(folders, rank, configs=roots[0].folder)
    return Candidate(folders, rank)


def _with_evidence(start: str, roots: list[Root]) -> list[Candidate]:
    """One candidate for each root, except that roots with the same architectures go together."""
    candidates = []
    groups: list[list[Root]] = []
    for root in sorted(roots, key=lambda root: -root.weight):
        if is_aside(root.folder.removeprefix(start)):
            candidates.append(_candidate([root], is_central=False))
            continue
        for group in groups:
            if common_archs([group[0].archs, root.archs]):
                group.append(root)
                break
        else:
            groups.append([root])
    return candidates + [_candidate(group, is_central=True) for group in groups]


def _without_evidence(start: str, names: list[str], roots: list[Root]) -> list[Candidate]:
    """The other folders that could have a file or a folder for each architecture."""
    files: dict[str, list[str]] = {}
    for name in names:
        if parent(name) and not is_aside(name) and not basename(name).startswith("."):
            files.setdefault(join(start, parent(name)), []).append(name)
    taken = [root.folder for root in roots]
    free = {folder for folder in files if not any(within(folder, each) for each in taken)}
    folders = set()
    for folder in free:
        is_alone = parent(folder) == start or parent(folder) in free
        if not is_alone:
            folders.add(parent(folder))
        elif len(files[folder]) > 1:
            folders.add(folder)
    if not folders and not roots and any(not basename(folder).startswith(".") for folder in free):
        folders = {start}
    outermost = [folder for folder in folders if folder == start or parent(folder) not in folders]
    return [
        Candidate([folder], _Rank(is_central=True, weight=0))
        for folder in outermost
        if not any(within(each, folder) for each in taken)
    ]


def rank_folders(invocation: Invocation, source: Source) -> list[Candidate]:
    """Each set of folders that could be a project, the likeliest first. Raises if none is in the lead."""
    start = invocation.start
    names = yaml_below(source, start)
    roots = find_roots(list_folder(start, names))
    candidates = _with_evidence(start, roots) + _without_evidence(start, names, roots)
    candidates.sort(key=lambda candidate: candidate.folders)
    candidates.sort(key=lambda candidate: candidate.rank, reverse=True)
    remedy = f"Name the folders to cover: {hashman_command(invocation, 'init', 'FOLDER...')}"
    if not candidates:
        raise HashmanError(f"found no folders of YAML files in {invocation.folder}", remedy)
    best = [candidate for candidate in candidates if candidate.rank == candidates[0].rank]
    if len(best) > 1:
        folders = some([invocation.show(folder) for each in best for folder in each.folders])
        raise HashmanError(f"several folders could hold the configs: {folders}", remedy)
    return candidates
