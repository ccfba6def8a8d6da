"""The oracle for a repository of several projects. This shares no code with hashman.

A project keeps its name wherever it moves, and all its files but the hashes file begin with that name.
"""

import json
from fnmatch import fnmatchcase
from typing import NamedTuple

from product.model import oracle
from product.model.covering import Entry, write_settings

from support import HASHES, md5

INPUTS = "_inputs"
CONFIG_ENDINGS = (".yaml", ".yml", ".json")


class Project(NamedTuple):
    name: str
    form: str
    folder: str
    is_table: bool
    reads: str | None = None  # the folder of its inputs: its own, or another project's configs
    has_unknown_key: bool = False

    @property
    def hashes(self):
        return self.folder + (f".hashman/{self.name}.json" if self.is_table else HASHES)

    @property
    def settings(self):
        forms = {"configs": self.name, "paths": f"{self.name}/{{arch}}/*.yaml"}
        settings = {self.form: forms[self.form]}
        if self.reads:
            settings["inputs"] = [f"{self.reads}/gfx1/*.yaml", f"{self.name}.sh"]
            settings["generate"] = f"sh {self.name}.sh"
        return settings | ({"colour": "red"} if self.has_unknown_key else {})

    def entry_of(self, path):
        """The entry for a path from the root; None if the project does not cover it."""
        if not path.startswith(self.folder):
            return None
        path = path.removeprefix(self.folder)
        if fnmatchcase(path, f"{self.name}/gfx1/*.yaml"):
            return Entry("gfx1", path if self.form == "paths" else path.rpartition("/")[2])
        is_input = any(fnmatchcase(path, pattern) for pattern in self.settings.get("inputs", []))
        return Entry(INPUTS, path) if is_input else None

    def actual(self, tree):
        return {entry: md5(data) for path, data in tree.items() if (entry := self.entry_of(path))}

    def drift(self, tree):
        """The paths of the stale files, by their findings."""
        recorded = oracle.read_hashes(tree[self.hashes])
        return {
            oracle.Finding(entry, recorded.get(entry), md5(data)): path
            for path, data in tree.items()
            if (entry := self.entry_of(path)) and recorded.get(entry) != md5(data)
        }

    def mended(self, tree):
        """The files that bring the project up to date: the configs, if generated, and the hashes file."""
        inputs = oracle.below(tree, f"{self.folder}{self.reads}/gfx1/") if self.reads else {}
        made = {
            f"{self.folder}{self.name}/gfx1/{name}": f"{self.name}: made\n".encode() + data
            for name, data in inputs.items()
        }
        hashes = json.loads(oracle.write_hashes(self.actual(tree | made), self.settings))
        if self.reads:
            files = hashes["archs"][INPUTS]["files"]
            digest = md5(json.dumps([self.settings["generate"], files], sort_keys=True).encode())
            hashes["archs"][INPUTS]["inputs_hash"] = digest
        return made | {self.hashes: (json.dumps(hashes, indent=2, sort_keys=True) + "\n").encode()}


class Scene(NamedTuple):
    """A tree, and what its settings files say."""

    tree: dict
    projects: dict  # by name, each after the one whose configs it reads
    skip: frozenset = frozenset()  # the folders that the root's settings skip
    garbled: frozenset = frozenset()  # the folders whose settings file does not parse

    def projects_in(self, folder):
        """In the order written: the top level, and then the tables."""
        here = [each for each in self.projects.values() if each.folder == folder]
        return sorted(here, key=lambda each: each.is_table)

    @property
    def folders(self):
        return {each.folder for each in self.projects.values()}

    @property
    def readers(self):
        """The projects that are generated from another's configs."""
        return [each for each in self.projects.values() if each.reads in self.projects]

    def settings_files(self):
        texts = {}
        if self.skip:
            texts[""] = write_settings({"skip": sorted(folder.rstrip("/") for folder in self.skip)})
        for folder in self.folders:
            for each in self.projects_in(folder):
                heading = f"[project.{each.name}]\n" if each.is_table else ""
                texts[folder] = texts.get(folder, "") + heading + write_settings(each.settings)
        return {
            folder + oracle.SETTINGS_FILE: (text + ("[oops\n" if folder in self.garbled else "")).encode()
            for folder, text in texts.items()
        }

    def is_skipped(self, project):
        return "" not in self.garbled and project.folder.startswith(tuple(self.skip))

    def is_broken(self, project):
        return project.has_unknown_key or project.folder in self.garbled

    @property
    def guarded(self):
        """The projects that a run from the root takes, the outer ones first."""
        in_order = [each for folder in sorted(self.folders) for each in self.projects_in(folder)]
        return [each for each in in_order if not self.is_skipped(each)]


class Verdict(NamedTuple):
    stale: set  # the paths that fail
    inherited: set  # the stale paths that do not
    blamed: set  # the names of the broken projects that fail
    spared: set  # and of those that do not

    @property
    def code(self):
        return 2 if self.blamed else int(bool(self.stale))


def changed_paths(old, new):
    return {path for path, _ in old.tree.items() ^ new.tree.items()}


def touches_folder(folder, old, new):
    """Whether a change touches the folder of settings that do not parse, outside the neighbours' folders."""
    settings_file = folder + oracle.SETTINGS_FILE
    inner = tuple(each for each in old.folders | new.folders if each.startswith(folder) and each != folder)
    paths = {
        path for path in changed_paths(old, new) if path.startswith(folder) and not path.startswith(inner)
    }
    if folder or b"inputs" in new.tree[settings_file]:
        return bool(paths)
    return any(path == settings_file or path.endswith(CONFIG_ENDINGS) for path in paths)


def touches(project, old, new):
    """Whether a change touches a project that it leaves broken."""
    if project.name not in {each.name for each in old.guarded}:  # by ending a skip, it makes `check` fail
        return True
    if project.folder in new.garbled:
        return touches_folder(project.folder, old, new)
    if old.projects.get(project.name) != project or project.folder in old.garbled:
        return True
    return any(path == project.hashes or project.entry_of(path) for path in changed_paths(old, new))


def judge(new, old=None):
    """The verdict on a change from `old` to `new`. With no `old`, that of a plain check."""
    stale, inherited, blamed, spared = set(), set(), set(), set()
    judged = {each.name for each in new.guarded + (old.guarded if old else [])}
    for project in (each for each in new.projects.values() if each.name in judged):
        if new.is_broken(project):
            (spared if old and not touches(project, old, new) else blamed).add(project.name)
            continue
        before = old and old.projects.get(project.name)
        old_drift = before.drift(old.tree) if before and not old.is_broken(before) else {}
        for finding, path in project.drift(new.tree).items():
            (inherited if finding in old_drift else stale).add(path)
    return Verdict(stale, inherited, blamed, spared)


def generated(scene):
    """The names of the generators that `generate` runs, in order, and the tree that it leaves."""
    names, tree = [], scene.tree
    is_lone = len(scene.guarded) == 1
    for project in scene.guarded:
        if project.reads and not scene.is_broken(project) and (is_lone or project.drift(tree)):
            names.append(project.name)
            tree = tree | project.mended(tree)
    return names, tree
