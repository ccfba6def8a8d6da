"""The projects of a source. `list_projects` is the only way into the core.

`declared` finds all that the source declares, `choose` picks those that the run means, and each of those is
opened here: its settings get the flags on top, and defaults or discovery fill the gaps.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from hashman._errors import HashmanError, NoProjectError, UnusableProjectError
from hashman._git.history import MOST_PATHS
from hashman._model import Notice
from hashman._project.choose import choose, several
from hashman._project.declared import Catalogue, describe
from hashman._project.invocation import Invocation, Pick
from hashman._project.pattern_checks import arch_patterns
from hashman._project.settings import Project, Settings
from hashman._project.settings_file import Declared
from hashman._sources.base import Source
from hashman._util.paths import escapes
from hashman._util.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hashman._project.snapshot import Snapshot


class Broken(Record):
    """A project that cannot be opened."""

    declared: Declared
    error: HashmanError


def flagged_settings(invocation: Invocation) -> Settings:
    """The settings that flags give."""
    flagged: Settings = {}
    if invocation.configs is not None:
        flagged["configs"] = invocation.configs
    if invocation.hashes is not None:
        flagged["hashes"] = invocation.hashes
    if invocation.archs:
        flagged["archs"] = arch_patterns(invocation.archs, "--archs")
    return flagged


def _with_flags(invocation: Invocation, declared: Declared, flagged: Settings) -> Settings:
    values = declared.settings | {"hashes": declared.hashes} | flagged
    if "configs" not in flagged:
        return values
    if values["hashes"] != declared.hashes:  # the flags name another project
        return {
            key: value for key, value in values.items() if key not in ("paths", "inputs", "generate", "keep")
        }
    if "paths" in values:
        raise UnusableProjectError(
            f"{describe(invocation, declared)} sets paths, which --configs cannot go with",
            "Name no configs folder, or name another project's hashes file with --hashes.",
        )
    return values


def project_from(declared: Declared, values: Settings, origins: dict[str, str]) -> Project:
    defaults: Settings = {"archs": ("*",), "delta": ""} if "paths" in values else {}
    return Project(
        **defaults | values, settings_file=declared.settings_file, name=declared.name, origins=origins
    )


def is_same_project(one: Project | Declared, other: Project | Declared) -> bool:
    has_same_settings_file = one.settings_file is not None and one.settings_file == other.settings_file
    has_same_hashes = one.hashes is not None and one.hashes == other.hashes
    return has_same_hashes or (has_same_settings_file and one.name == other.name)


class ProjectList:
    """The projects that a run means. It can also open the source's others."""

    def __init__(self, invocation: Invocation, source: Source) -> None:
        self.invocation, self.source = invocation, source
        self.catalogue = Catalogue(invocation, source)
        self.projects: list[Project] = []
        self.broken: list[Broken] = []
        self.warnings: list[Notice] = []
        self.meant: list[Declared] = []
        self.why_empty: NoProjectError | None = None
        try:
            self.meant = choose(invocation, source, self.catalogue)
        except NoProjectError as error:
            self.why_empty = error
        for declared in self.meant:
            self._add(declared)

    def _add(self, declared: Declared) -> None:
        invocation, nearest = self.invocation, self.catalogue.nearest
        try:
            self.projects.append(self._open(invocation, declared))
        except UnusableProjectError as error:
            is_bare_below_settings = not declared.settings_file and self.catalogue.nearest_to(declared.folder)
            if is_bare_below_settings and not invocation.hashes:  # flags may define its project
                message = f"is not checked: {error.cause}. To be spared this, `skip` its folder."
                self.warnings.append(
                    Notice(kind="not-checked", arch=None, path=declared.place, message=message)
                )
            elif is_bare_below_settings and len(nearest) == 1:  # --hashes overrides those settings after all
                self._add(nearest[0])
            else:
                self.broken.append(Broken(declared=declared, error=error))

    @cached_property
    def _with_settings(self) -> list[Project]:
        """Every sound project that has settings, as those describe it."""
        return [
            project_from(each, each.settings | {"hashes": each.hashes}, {})
            for each in self.catalogue.projects
            if not each.error and not each.is_skipped and {"configs", "paths"} & each.settings.keys()
        ]

    def _open(self, invocation: Invocation, declared: Declared) -> Project:
        if declared.error:
            raise declared.error
        flagged = flagged_settings(invocation)
        if invocation.hashes and self.catalogue.owner_of(invocation.hashes) is declared:
            del flagged["hashes"]  # it only chose the project
        values = _with_flags(invocation, declared, flagged)
        shown = describe(invocation, declared)
        neighbours = tuple(each for each in self._with_settings if not is_same_project(each, declared))
        if "configs" not in values and "paths" not in values:
            if declared.settings_file:
                raise UnusableProjectError(
                    f'{shown}: the key "configs" or "paths" is missing',
                    'Add one, such as: configs = "configs". A table inherits nothing from the top level.',
                )
            from hashman._project.discovery import find_configs  # a project with settings does without it

            taken = {each.configs for each in neighbours}
            archs = values.get("archs", Project.archs)
            rivals = [
                each.hashes for each in self.catalogue.projects if each.hashes and not each.settings_file
            ]
            values["configs"] = find_configs(invocation, self.source, values["hashes"], archs, taken, rivals)
        origins = {key: f"{shown}: {key}" for key in declared.settings} | {key: f"--{key}" for key in flagged}
        others = (each.hashes for each in self.catalogue.projects if not each.is_skipped)
        return project_from(declared, values, origins).replace(
            other_hashes=frozenset(filter(None, others)), neighbours=neighbours
        )

    def _snapshot(self, invocation: Invocation, project: Project, is_one_of_several: bool) -> Snapshot:
        from hashman._project.snapshot import Snapshot  # the usual commit is passed without it

        if is_one_of_several:
            has_own_name = [each.name for each in self.catalogue.projects].count(project.name) == 1
            invocation = invocation.replace(
                pick=Pick(name=project.name if has_own_name else None, hashes=project.hashes)
            )
        return Snapshot(invocation, self.source, project)

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        """One for each of `projects`."""
        return [self._snapshot(self.invocation, each, len(self.meant) > 1) for each in self.projects]

    def load_files(self) -> None:
        """List the files of all the projects in one go, because each listing runs git."""
        paths = {path for each in self.snapshots for path in (*each.roots, each.project.hashes)}
        if len(self.snapshots) > 1 and len(paths) <= 5 * MOST_PATHS and not any(map(escapes, paths)):
            self.source.load(*paths, *(path for each in self.projects for path in each.settings_paths))

    def open(self, declared: Declared) -> Snapshot:
        """Any project of the source, meant or not, with no flags on top. Raises UnusableProjectError."""
        folder = declared.folder
        there = self.invocation.replace(start=folder, folder=self.invocation.absolute(folder)).without_flags()
        return self._snapshot(there, self._open(there, declared), is_one_of_several=True)

    def others(self) -> Iterator[Snapshot]:
        """The projects that the run does not mean, skipped ones too, as far as they can be opened."""
        for declared in self.catalogue.projects:
            if declared not in self.meant:
                with suppress(UnusableProjectError):
                    yield self.open(declared)

    def counterpart(self, project: Project) -> Snapshot | None:
        """A project of another source, if it is in its place here. Raises UnusableProjectError."""
        for is_same in (
            lambda each: each.hashes == project.hashes,
            lambda each: is_same_project(each, project),
        ):
            if found := next((each for each in self.snapshots if is_same(each.project)), None):
                return found
            if declared := next(filter(is_same, self.catalogue.projects), None):
                return self.open(declared)
        return None

    def require_any(self) -> None:
        if self.why_empty:
            raise self.why_empty

    def require_known_skips(self) -> None:
        """Before files are written: settings that cannot be read may have been skipping test data."""
        for broken in self.broken:
            if b"skip" in broken.declared.unparsed:
                raise broken.error

    def only(self) -> Snapshot:
        """For a command that takes one project: the nearest. Raises if that leaves several."""
        self.require_any()
        start = self.invocation.start
        near = [each for each in self.meant if each in self.catalogue.nearest]
        near = near or [each for each in self.meant if each.folder == start] or self.meant
        if len(near) > 1:
            raise several(self.invocation, near)
        for broken in self.broken:
            if broken.declared in near or len(self.meant) == 1:
                raise broken.error
        return next(
            each for each in self.snapshots if len(self.meant) == 1 or is_same_project(each.project, near[0])
        )


def list_projects(invocation: Invocation, source: Source) -> ProjectList:
    return ProjectList(invocation, source)
