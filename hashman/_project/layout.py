"""Which paths a project covers, and under which entry of the hashes file each is recorded.

The `configs` form is a case of `paths`: its rules are CONFIGS/{arch}/DELTA and CONFIGS/{arch}/FILES.
Beyond that, the two differ only in what they call an entry.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cache

from hashman._git.history import MOST_PATHS
from hashman._model import CONFIG, DELTA, INPUT, INPUTS_HASH, Key, arch_of_section
from hashman._project.rules import ArchFolderRule, Exclusion, Rule, RuleSet, dot_matching_rules, rules_for
from hashman._project.settings import Project
from hashman._sources.base import Source
from hashman._util.paths import (
    YAML_ENDINGS,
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

TYPE_CHECKING = False
if TYPE_CHECKING:  # it loads json, which the commit hook imports late or never
    from hashman._project.hashes_file import HashesFile

_GITS_OWN_FILES = (".git", ".gitattributes", ".gitignore", ".gitkeep", ".gitmodules")


class Layout(ABC):
    def __init__(self, project: Project, configs: RuleSet) -> None:
        self._project = project
        self.configs = configs
        self._hashes_files = {project.hashes, *project.other_hashes}  # no pattern covers these
        self.inputs = dot_matching_rules(project.settings_folder, project.inputs)
        self._plain_inputs = rules_for(project.settings_folder, project.inputs)  # no wildcard matches a dot
        self.keep = dot_matching_rules(project.settings_folder, project.keep)
        self._rules = configs.rules + self.inputs.rules
        is_included, is_excluded = matcher(inclusions(project.archs)), matcher(exclusions(project.archs))
        self.is_arch = cache(lambda arch: is_included(arch) and not is_excluded(arch))

    # Where the two forms differ

    @abstractmethod
    def _entry_name(self, arch: str, path: str) -> str:
        """What the hashes file calls a config."""

    @abstractmethod
    def _config_path(self, key: Key) -> str: ...

    @abstractmethod
    def config_sibling_name(self, arch: str, path: str) -> str: ...

    @abstractmethod
    def check_names(self, hashes: HashesFile) -> None:
        """Raise ContentError if a hashes file has a name that no entry of this form can have."""

    def arch_folder(self, arch: str) -> str | None:
        """The folder that is this architecture, if it is one."""
        return None if self._project.paths else as_prefix(self._project.base) + arch

    # Files

    def path(self, key: Key) -> str:
        """Where an entry's file belongs."""
        if key == INPUTS_HASH:
            return self._project.hashes
        if key.role == INPUT:
            return join(self._project.settings_folder, key.name)
        return self._config_path(key)

    def sibling_name(self, key: Key, path: str) -> str:
        """What a file has in common with its counterparts in other architectures."""
        return key.name if key.role == INPUT else self.config_sibling_name(key.section, path)

    def config_key(self, path: str) -> Key | None:
        for rule in self.configs.near(path):
            if section := rule.arch_of(path):
                is_left_out = self.configs.excludes(path) or path in self._hashes_files
                if is_left_out or (rule.has_arch and not self.is_arch(section)):
                    return None
                if rule.is_delta:
                    return Key(DELTA, arch_of_section(section), "")
                return Key(CONFIG, arch_of_section(section), self._entry_name(section, path))
        return None

    def is_dot_input(self, path: str) -> bool:
        """Whether `inputs` leads to a file or folder only by a wildcard that matches a leading dot.

        Such a path counts only if git tracks it.
        """
        if "/." not in f"/{path}" or not (self.inputs.covers(path) or self.inputs.reaches(path)):
            return False
        is_named = self._plain_inputs.covers(path) or self._plain_inputs.reaches(path)
        return not (is_named or self.config_key(path) or self.reaches_configs(path))

    def input_key(self, path: str) -> Key | None:
        if not self.inputs.covers(path) or path in self._hashes_files:
            return None
        if not self._plain_inputs.covers(path) and (
            basename(path) in _GITS_OWN_FILES or self.config_key(path)
        ):
            return None
        return Key(INPUT, "", path_from(self._project.settings_folder, path))

    def submodule_key(self, path: str) -> Key | None:
        """The entry of a submodule, if `inputs` names it or reaches into it."""
        if self.inputs.covers(path) or self.inputs.reaches(path):
            return Key(INPUT, "", path_from(self._project.settings_folder, path))
        return None

    def key(self, path: str) -> Key | None:
        """The entry under which a path is recorded, if it is covered."""
        return self.config_key(path) or self.input_key(path)

    def overlooking_arch(self, path: str) -> str | None:
        """The architecture in which an uncovered YAML file looks like a config, if there is one."""
        stem, dot, ending = path.rpartition(".")
        if f"{dot}{ending}".lower() not in YAML_ENDINGS or self.configs.excludes(path):
            return None
        for other_ending in YAML_ENDINGS:
            if key := self.config_key(stem + other_ending):
                return None if key.role == DELTA else key.section
        if basename(path).startswith(".") or self.configs.first_match(path):
            return None
        archs = (rule.arch_of_folder(parent(path)) for rule in self.configs.near(path) if not rule.is_delta)
        return next((arch for arch in archs if arch and self.is_arch(arch)), None)

    # Folders

    @property
    def folders(self) -> list[str]:
        """All covered files lie below these."""
        return outermost({rule.folder for rule in self._rules})

    def _is_of_interest(self, path: str) -> bool:
        return bool(self.configs.first_match(path) or self.input_key(path) or self.overlooking_arch(path))

    def roots(self, source: Source) -> list[str]:
        """The least that must be listed to find the covered files: some folders, and some single files."""
        folders = self.folders
        if len(folders) > MOST_PATHS and not any(map(escapes, folders)):
            return [common_folder(folders)]
        named_inputs = {rule.only_path for rule in self.inputs.rules if rule.only_path}
        if len(named_inputs) > MOST_PATHS:
            named_inputs = set()
        rules = [rule for rule in self._rules if rule.only_path not in named_inputs]
        roots = named_inputs | {rule.folder for rule in rules if not rule.is_flat}
        for folder in {rule.folder for rule in rules if rule.is_flat}:
            if not within_any(folder, roots):
                files = list(filter(self._is_of_interest, source.children(folder)))
                # With none, the folder may be a link.
                roots.update(files if 0 < len(files) <= MOST_PATHS else [folder])
        return outermost(roots)

    def reaches(self, folder: str) -> bool:
        """Whether there could be covered files below a folder."""
        return self.inputs.reaches(folder) or self.reaches_configs(folder)

    def reaches_configs(self, folder: str) -> bool:
        for rule in self.configs.rules:
            if rule.reaches(folder):
                arch = rule.arch_of_folder(folder)
                if arch is None or self.is_arch(arch):
                    return not self.configs.excludes(folder)
        return False

    def is_named(self, path: str) -> bool:
        """Whether the settings name a path, as a file or a folder. A folder that only fits `**` is not."""
        project, name = self._project, basename(path)
        patterns = project.paths or (project.base, *project.files, project.delta)
        is_spelled_out = any(name in pattern.split("/") for pattern in patterns + project.inputs)
        return bool(self.key(path)) or is_spelled_out or self.arch_of_folder(path) == name

    def arch_of_folder(self, folder: str) -> str | None:
        return next(
            (arch for rule in self.configs.near(folder + "/") if (arch := rule.arch_of_folder(folder))), None
        )


class _ConfigsLayout(Layout):
    """An entry is named by its path within the architecture's folder."""

    def __init__(self, project: Project) -> None:
        folder = project.base
        rules: list[Rule] = [ArchFolderRule(folder, ARCH, pattern) for pattern in inclusions(project.files)]
        if project.delta:
            rules.insert(0, ArchFolderRule(folder, ARCH, project.delta, is_delta=True))
        excluded = [Exclusion(folder, f"*/{each}") for each in exclusions(project.files)]
        super().__init__(project, RuleSet(rules, excluded))
        self._prefix = as_prefix(folder)

    def _entry_name(self, arch: str, path: str) -> str:
        return path[len(self._prefix) + len(arch) + 1 :]

    def _config_path(self, key: Key) -> str:
        # A delta's name is not recorded, so it goes by its pattern.
        name = (self._project.delta or Project.delta) if key.role == DELTA else key.name
        return f"{self._prefix}{key.section}/{name}"

    def config_sibling_name(self, arch: str, path: str) -> str:
        return self._entry_name(arch, path)

    def check_names(self, hashes: HashesFile) -> None:
        hashes.require_names_inside()


class _PathsLayout(Layout):
    """An entry is named by its path from the settings file."""

    def __init__(self, project: Project) -> None:
        super().__init__(project, rules_for(project.base, project.paths))
        self._base = project.base

    def _entry_name(self, arch: str, path: str) -> str:
        return path_from(self._base, path)

    def _config_path(self, key: Key) -> str:
        # A delta's entry can be left from the other form.
        return join(self._base, f"{key.section}/{Project.delta}" if key.role == DELTA else key.name)

    def config_sibling_name(self, arch: str, path: str) -> str:
        rule = self.configs.first_match(path)
        return path_from(self._base, rule.without_arch(path) if rule else path)

    def check_names(self, hashes: HashesFile) -> None:
        pass  # a pattern may start with "..", and then so do its entries' names


def layout_of(project: Project) -> Layout:
    return _PathsLayout(project) if project.paths else _ConfigsLayout(project)
