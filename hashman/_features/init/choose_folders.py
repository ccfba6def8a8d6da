"""Choosing the folders to cover when the user names none, or else asking."""

from __future__ import annotations

from dataclasses import dataclass

from hashman._features.init.by_hand import NotFoundError
from hashman._features.init.roots import Root, YamlFolder, assumed_root, find_roots, is_aside, yaml_below
from hashman._project.command_lines import hashman_command, path_argument
from hashman._project.invocation import Invocation
from hashman._sources.base import Source
from hashman._util.paths import basename, join, within, within_any

_MOST_CANDIDATES = 5
_CLEAR_WEIGHT = 3  # in the ranking, a clear candidate's files count this many times


@dataclass(frozen=True)
class Candidate:
    """One choice of folders to cover: roots that have the same architectures."""

    roots: list[Root]
    folders: list[str]
    archs: list[str]
    files: int
    command: str  # the `init` command that chooses this candidate

    @property
    def is_clear(self) -> bool:
        return any(root.is_clear for root in self.roots)

    @property
    def weight(self) -> int:
        return self.files * _CLEAR_WEIGHT if self.is_clear else self.files


class UnsureError(NotFoundError):
    """The user must choose among these candidates."""

    def __init__(self, candidates: list[Candidate]) -> None:
        super().__init__(
            "cannot tell where the configs are, so nothing was written",
            "Run one of the commands above, or name other folders. With --dry-run, you can try them first.",
        )
        self.candidates = candidates


def _possible_roots(listing: YamlFolder) -> list[Root]:
    """The roots that names give evidence for, and an assumed root for each child folder that has none."""
    roots = find_roots(listing)
    for name in sorted(listing.possible_folders):
        child = listing.child(name)
        is_taken = any(within(root.folder, child.folder) or root.folder == listing.folder for root in roots)
        if not is_taken and (root := assumed_root(child)):
            roots.append(root)
    return roots


def _groups(roots: list[Root]) -> list[list[Root]]:
    groups: list[list[Root]] = []
    for root in sorted(roots, key=lambda root: -root.size):
        group = next((group for group in groups if root.agrees_with(group[0])), None)
        if group is None:
            groups.append([root])
        else:
            group.append(root)
    return groups


def _candidate(invocation: Invocation, roots: list[Root], paths: list[str]) -> Candidate:
    folders = {root.folder for root in roots}
    arguments = [path_argument(invocation, folder) for folder in sorted(folders)]
    return Candidate(
        roots=roots,
        folders=sorted(folders),
        archs=sorted({arch for root in roots for arch in root.archs}),
        files=len([path for path in paths if within_any(path, folders)]),
        command=hashman_command(invocation, "init", *arguments),
    )


def choose_folders(invocation: Invocation, source: Source) -> Candidate:
    """The candidate that `init` may take without asking. Raises if there is none.

    Size alone decides nothing between candidates, because test data is often most of a repository's YAML.
    """
    start = invocation.start
    names = [name for name in yaml_below(source, start) if not basename(name).startswith(".")]
    paths = [join(start, name) for name in names if not is_aside(name)]
    listing = YamlFolder(start, (name for name in names if not is_aside(name.partition("/")[0])))
    candidates = [_candidate(invocation, group, paths) for group in _groups(_possible_roots(listing))]
    candidates = sorted((each for each in candidates if each.files), key=lambda each: -each.weight)
    if not candidates:
        raise NotFoundError(
            f"found no folders of YAML files that look like configs in {invocation.folder}",
            f"Name the folders to cover: {hashman_command(invocation, 'init', 'FOLDER...')}",
        )
    best, *others = candidates
    holds_most = best.files * 2 > len(paths)
    has_clear_rival = any(other.is_clear for other in others)
    if best.is_clear and (holds_most or not has_clear_rival):
        return best
    if holds_most and not others:
        return best
    raise UnsureError(candidates[:_MOST_CANDIDATES])
