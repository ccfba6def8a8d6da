"""Which paths a project covers, and under which entry of the hashes file each is recorded.

The `configs` form is a case of `paths`: its rules are CONFIGS/{arch}/DELTA and CONFIGS/{arch}/FILES.
Beyond that, the two differ only in what they call an entry.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cache

from hashman._model import DELTA, SHARED, Key
from hashman._project.hashes_file import HashesFile
from hashman._project.rules import ArchFolderRule, Exclusion, Rule, rule_for
from hashman._project.settings import Project
from hashman._sources.base import Source
from hashman._util.paths import (
    as_prefix,
    basename,
    common_folder,
    escapes,
    join,
    outermost,
    parent,
    path_from,
    within_any,
)
from hashman._util.patterns import ARCH, exclusions, inclusions, matcher

_YAML_ENDINGS = (".yaml", ".yml")
_MOST_ROOTS = 200  # more would make too long a command line


class Layout(ABC):
    def __init__(self, project: Project, rules: list[Rule], excluded: list[Exclusion]) -> None:
        self._project = project
        self._excluded = excluded
        self.rules = rules
        self._numbers_by_start: dict[str, list[int]] = {}
        for number, rule in enumerate(rules):
            self._numbers_by_start.setdefault(rule.start, []).append(number)
        self._start_lengths = set(map(len, self._numbers_by_start))
        is_included, is_excluded = matcher(inclusions(project.archs)), matcher(exclusions(project.archs))
        self.is_arch = cache(lambda arch: is_included(arch) and not is_excluded(arch))

    @abstractmethod
    def _entry_name(self, arch: str, path: str) -> str:
        """What the hashes file calls a covered file."""

    @abstractmethod
    def path(self, key: Key) -> str:
        """Where an entry's file belongs."""

    @abstractmethod
    def sibling_name(self, arch: str, path: str) -> str:
        """What a file has in common with its counterparts in other architectures."""

    @abstractmethod
    def arch_folder(self, arch: str) -> str | None:
        """The folder that is this architecture, if architectures are folders."""

    @abstractmethod
    def is_shared(self, arch: str) -> bool:
        """Whether this is no architecture, but the name under which shared files are recorded."""

    @abstractmethod
    def check_names(self, hashes: HashesFile) -> None:
        """Raise ContentError if a hashes file has a name that no entry of this form can have."""

    # Files

    def _rules_near(self, path: str) -> list[Rule]:
        """The rules that could match a path, in their order. A project may have thousands of others."""
        if len(self._numbers_by_start) == 1:
            return self.rules
        starts = {path[:length] for length in self._start_lengths}
        numbers = [number for start in starts for number in self._numbers_by_start.get(start, ())]
        return [self.rules[number] for number in sorted(numbers)]

    def rule_of(self, path: str) -> Rule | None:
        """The first rule that matches, which decides."""
        return next((rule for rule in self._rules_near(path) if rule.arch_of(path)), None)

    def _is_excluded(self, path: str) -> bool:
        return any(exclusion.matches(path) for exclusion in self._excluded)

    def key(self, path: str) -> Key | None:
        """The entry under which a path is recorded, if it is covered."""
        for rule in self._rules_near(path):
            if arch := rule.arch_of(path):
                if rule.has_arch and not self.is_arch(arch):
                    return None
                if self._excluded and self._is_excluded(path):
                    return None
                return Key(arch, DELTA if rule.is_delta else self._entry_name(arch, path))
        return None

    def overlooking_arch(self, path: str) -> str | None:
        """The architecture in which an uncovered YAML file looks like a config, if there is one."""
        stem, dot, ending = path.rpartition(".")
        if f"{dot}{ending}".lower() not in _YAML_ENDINGS or self._is_excluded(path):
            return None
        for other_ending in _YAML_ENDINGS:
            if key := self.key(stem + other_ending):
                return None if key.name == DELTA else key.arch
        if basename(path).startswith(".") or self.rule_of(path):
            return None
        archs = (rule.arch_of_folder(parent(path)) for rule in self._rules_near(path) if not rule.is_delta)
        return next((arch for arch in archs if arch and self.is_arch(arch)), None)

    # Folders

    @property
    def folders(self) -> list[str]:
        """All covered files lie below these."""
        return outermost({rule.folder for rule in self.rules})

    def roots(self, source: Source) -> list[str]:
        """The least that must be listed to find the covered files: some folders, and some single files."""
        folders = self.folders
        if len(folders) > _MOST_ROOTS and not any(map(escapes, folders)):
            return [common_folder(folders)]
        roots = {rule.folder for rule in self.rules if not rule.is_flat}
        for folder in {rule.folder for rule in self.rules if rule.is_flat}:
            if not within_any(folder, roots):
                files = [
                    path
                    for path in source.children(folder)
                    if self.rule_of(path) or self.overlooking_arch(path)
                ]
                # With none, the folder may be a link.
                roots.update(files if 0 < len(files) <= _MOST_ROOTS else [folder])
        return outermost(roots)

    def reaches(self, folder: str) -> bool:
        """Whether there could be covered files below a folder."""
        for rule in self.rules:
            if rule.reaches(folder):
                arch = rule.arch_of_folder(folder)
                if arch is None or self.is_arch(arch):
                    return not self._is_excluded(folder)
        return False

    def is_named(self, path: str) -> bool:
        """Whether the settings name a path, as a file or a folder. A folder that only fits `**` is not."""
        project, name = self._project, basename(path)
        patterns = project.paths or (project.base, *project.files, project.delta)
        is_spelled_out = any(name in pattern.split("/") for pattern in patterns)
        return bool(self.key(path)) or is_spelled_out or self.arch_of_folder(path) == name

    def arch_of_folder(self, folder: str) -> str | None:
        return next(
            (arch for rule in self._rules_near(folder + "/") if (arch := rule.arch_of_folder(folder))), None
        )


class _ConfigsLayout(Layout):
    """An entry is named by its path within the architecture's folder."""

    def __init__(self, project: Project) -> None:
        folder = project.base
        rules: list[Rule] = [ArchFolderRule(folder, ARCH, pattern) for pattern in inclusions(project.files)]
        if project.delta:
            rules.insert(0, ArchFolderRule(folder, ARCH, project.delta, is_delta=True))
        super().__init__(
            project, rules, [Exclusion(folder, f"*/{each}") for each in exclusions(project.files)]
        )
        self._prefix = as_prefix(folder)

    def _entry_name(self, arch: str, path: str) -> str:
        return path[len(self._prefix) + len(arch) + 1 :]

    def path(self, key: Key) -> str:
        # A delta's name is not recorded, so it goes by its pattern.
        name = (self._project.delta or Project.delta) if key.name == DELTA else key.name
        return f"{self._prefix}{key.arch}/{name}"

    def sibling_name(self, arch: str, path: str) -> str:
        return self._entry_name(arch, path)

    def arch_folder(self, arch: str) -> str:
        return self._prefix + arch

    def is_shared(self, arch: str) -> bool:
        return False

    def check_names(self, hashes: HashesFile) -> None:
        hashes.require_names_inside()


class _PathsLayout(Layout):
    """An entry is named by its path from the settings file."""

    def __init__(self, project: Project) -> None:
        rules = [rule_for(project.base, pattern) for pattern in inclusions(project.paths)]
        super().__init__(
            project, rules, [Exclusion(project.base, each) for each in exclusions(project.paths)]
        )
        self._base = project.base

    def _entry_name(self, arch: str, path: str) -> str:
        return path_from(self._base, path)

    def path(self, key: Key) -> str:
        # A delta's entry can be left from the other form.
        return join(self._base, f"{key.arch}/{Project.delta}" if key.name == DELTA else key.name)

    def sibling_name(self, arch: str, path: str) -> str:
        rule = self.rule_of(path)
        return path_from(self._base, rule.without_arch(path) if rule else path)

    def arch_folder(self, arch: str) -> None:
        return None

    def is_shared(self, arch: str) -> bool:
        return arch == SHARED

    def check_names(self, hashes: HashesFile) -> None:
        pass  # a pattern may start with "..", and then so do its entries' names


def layout_of(project: Project) -> Layout:
    return _PathsLayout(project) if project.paths else _ConfigsLayout(project)
