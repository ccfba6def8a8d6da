"""Listing the files that a project covers in a source. Nothing is hashed here."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from hashman._errors import ContentError
from hashman._model import INPUTS, SHARED, Key, Notice
from hashman._project.invocation import Invocation
from hashman._project.layout import Layout, layout_of
from hashman._project.settings import Project
from hashman._project.unmatched import idle_patterns, unmatched_settings
from hashman._sources.base import LINK, SUBMODULE, UNMERGED, Source
from hashman._sources.links import resolve, submodule_around
from hashman._util.paths import as_prefix, within
from hashman._util.records import Record
from hashman._util.text import some

_MAX_FOLDER_LINKS = 10_000  # links to folders of links multiply
_MEND_LINK = "Point it, by a relative path, at something that the repository stores, or remove it."

# Whether a dot file counts as an input, by the path that the user knows and the one at which it is stored.
IsTracked = Callable[[str, str], bool]


class CoveredFile(Record):
    path: str  # as the user knows it
    real_path: str  # behind any links
    blob_id: str | None
    is_submodule: bool = False


class Problem(Record):
    cause: str
    remedy: str
    setting: str | None = None  # if the problem is that this one matches nothing


class Scan(Record):
    files: dict[Key, CoveredFile]
    # Collected, not raised: a commit that changes neither the files nor the problems is not to blame.
    problems: list[Problem]
    warnings: list[Notice]

    @property
    def paths(self) -> list[str]:
        return [file.path for file in self.files.values()]

    @property
    def submodules(self) -> list[str]:
        return [file.path for file in self.files.values() if file.is_submodule]


class _Folder(Record):
    """A folder that is yet to be walked."""

    path: str  # as the user knows it
    real_path: str
    links: tuple[str, ...]  # those that led here


class _Scanner:
    def __init__(
        self, invocation: Invocation, source: Source, project: Project, layout: Layout, is_tracked: IsTracked
    ) -> None:
        self._is_tracked = is_tracked
        # The other projects that may cover its configs, each under the name of its hashes file
        self._neighbours = [
            (each.hashes, layout_of(each)) for each in project.neighbours if project.is_generated
        ]
        self._show = invocation.show
        self._source = source
        self._project = project
        self._layout = layout
        self._folders: deque[_Folder] = deque()
        self._scan = Scan(files={}, problems=[], warnings=[])

    def _problem(self, cause: str, remedy: str) -> None:
        self._scan.problems.append(Problem(cause=cause, remedy=remedy))

    def _warn_uncovered(self, arch: str | None, path: str, message: str) -> None:
        self._scan.warnings.append(Notice(kind="uncovered", arch=arch, path=path, message=message))

    def _is_stray_dot_file(self, path: str, stored_at: str) -> bool:
        return self._layout.is_dot_input(path) and not self._is_tracked(path, stored_at)

    def _walk(self, folder: _Folder) -> None:
        prefix, skipped = as_prefix(folder.path), len(as_prefix(folder.real_path))
        for real_path, entry in self._source.below(folder.real_path).items():
            path = prefix + real_path[skipped:]
            if self._is_stray_dot_file(path, real_path):
                continue
            if entry.kind != LINK:
                self._note(path, real_path, entry.kind, entry.blob_id)
            elif self._layout.reaches(path) or self._layout.key(path):
                self._follow(path, real_path, (*folder.links, real_path))

    def _follow(self, path: str, stored_at: str, links: tuple[str, ...]) -> None:
        """Go on at the file or folder that a path leads to. `links` are those on the way to it."""
        try:
            target = resolve(self._source, stored_at)
        except ContentError as error:
            if not links or self._layout.is_named(path):  # any other is somebody else's business
                self._problem(f"{self._show(path)} {error}", _MEND_LINK)
            return
        if not self._source.is_folder(target):
            submodule = submodule_around(self._source, target)
            if submodule and submodule != target:  # a pattern starts inside it
                self._note(submodule, submodule, SUBMODULE)
            else:
                self._note(path, target, self._source.kind(target))
        elif not self._layout.reaches(path):
            return
        elif any(within(link, target) for link in links):
            self._problem(f"{self._show(path)} is a symbolic link that loops", _MEND_LINK)
        else:
            self._folders.append(_Folder(path=path, real_path=target, links=links))

    def _note(self, path: str, real_path: str, kind: str | None, blob_id: str | None = None) -> None:
        """Take note of one thing that is not a folder."""
        if kind == SUBMODULE:
            if key := self._layout.submodule_key(path):
                file = CoveredFile(path=path, real_path=real_path, blob_id=blob_id, is_submodule=True)
                self._scan.files[key] = file
            elif self._layout.reaches(path):
                message = "is a submodule, whose files are not covered"
                self._warn_uncovered(self._layout.arch_of_folder(path), path, message)
        elif kind is None:
            return
        elif key := self._layout.key(path):
            self._note_covered(key, CoveredFile(path=path, real_path=real_path, blob_id=blob_id), kind)
        elif arch := self._layout.overlooking_arch(path):
            project = self._project
            setting, patterns = ("paths", project.paths) if project.paths else ("files", project.files)
            message = f'is not covered: `{setting}` is "{some(patterns)}". If that is meant, exclude it.'
            self._warn_uncovered(arch, path, message)

    def _note_covered(self, key: Key, file: CoveredFile, kind: str) -> None:
        files = self._scan.files
        if kind == UNMERGED:
            self._problem(f"{self._show(file.real_path)} is unmerged", "Resolve it and `git add` it.")
            return
        if key in files:
            self._problem(
                f"{key.section} has two deltas: {self._show(files[key].path)} and {self._show(file.path)}",
                "Keep one: the hashes file has room for one per architecture.",
            )
            key = key._replace(name=file.path)  # so that a change to this one shows too
        if not key.arch and key.is_config:
            self._check_is_shared(file.path)
        if self._project.is_generated and key.is_config:
            self._check_generated_config(key, file.path)
        files[key] = file

    def _check_is_shared(self, path: str) -> None:
        rule = self._layout.configs.first_match(path)
        if self._project.paths and rule and rule.has_arch:
            self._problem(
                f"{self._origin('paths')}: {self._show(path)} would be in an architecture called {SHARED}",
                "That name is for shared files. Rename it, or list it first in a pattern without {arch}.",
            )

    def _check_generated_config(self, key: Key, path: str) -> None:
        if neighbour := next((name for name, layout in self._neighbours if layout.config_key(path)), None):
            self._problem(
                f"{self._show(path)} is generated, and the project of {self._show(neighbour)} covers it too",
                "Keep it in one project: exclude it from the other with a pattern that starts with !.",
            )
        elif key.arch == INPUTS:
            self._problem(
                f"{self._show(path)} would be in an architecture called {INPUTS}",
                f'That name is for the inputs. Rename it, or add "!{INPUTS}" to `archs`.',
            )
        elif self._layout.input_key(path):
            self._problem(
                f"{self._origin('inputs')}: {self._show(path)} is both an input and a config",
                "Narrow the patterns, or exclude it from one of them with a pattern that starts with !.",
            )

    def _origin(self, key: str) -> str | None:
        """Where a setting was made, or else where it could be."""
        project = self._project
        if key in project.origins:
            return project.origins[key]
        return f"{self._show(project.settings_file)}: {key} (not set)" if project.settings_file else None

    def _walk_all(self, roots: list[str]) -> None:
        for root in roots:
            if not self._is_stray_dot_file(root, root):
                self._follow(root, root, links=())
        for _ in range(_MAX_FOLDER_LINKS + len(roots)):
            if not self._folders:
                return
            self._walk(self._folders.popleft())
        self._problem(
            f"{self._show(self._project.base)} leads through over {_MAX_FOLDER_LINKS:,} links to folders",
            "Remove some, or narrow the patterns in the settings.",
        )

    def _check_settings(self) -> None:
        project, layout, files = self._project, self._layout, self._scan.files
        for unmatched in unmatched_settings(project, layout, self._source, files, self._show):
            origin = self._origin(unmatched.setting)
            cause = f"{origin}: {unmatched.cause}" if origin else unmatched.cause
            self._scan.problems.append(
                Problem(cause=cause, remedy=unmatched.remedy, setting=unmatched.setting)
            )
        if not project.settings_file or "--archs" in project.origins.values():
            return
        for setting, patterns, rules in (
            ("paths", project.paths, layout.configs),
            ("inputs", project.inputs, layout.inputs),
        ):
            for pattern in idle_patterns(patterns, rules, self._scan.paths, self._scan.submodules):
                message = f'has "{pattern}" in `{setting}`, which covers no file'
                self._warn_uncovered(None, project.settings_file, message)

    def run(self, roots: list[str]) -> Scan:
        self._walk_all(roots)
        self._check_settings()
        files = [file for file in self._scan.files.values() if file.blob_id is None]
        self._source.resolve_blob_ids([file.real_path for file in files])
        for file in files:
            file.blob_id = self._source.blob_id(file.real_path)
        return self._scan


def scan(
    invocation: Invocation,
    source: Source,
    project: Project,
    layout: Layout,
    roots: list[str],
    is_tracked: IsTracked,
) -> Scan:
    return _Scanner(invocation, source, project, layout, is_tracked).run(roots)
