"""Settings that cover nothing, and so are most likely mistyped."""

from __future__ import annotations

import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from hashman._model import CONFIG, DELTA, Key
from hashman._project.layout import Layout
from hashman._project.rules import RuleSet
from hashman._project.settings import Project
from hashman._sources.base import Source
from hashman._util.paths import as_prefix
from hashman._util.patterns import inclusions, matcher
from hashman._util.records import Record
from hashman._util.text import some

_NOTHING = "no architecture found"


class Unmatched(Record):
    setting: str
    cause: str
    remedy: str


def _path_remedy(source: Source, what: str) -> str:
    if source.sees_untracked or not source.follows_disk:
        return f"Correct the {what}. Files that git ignores count only with --no-git."
    return f"Correct the {what}, or `git add` the configs."


def _unmatched_archs(project: Project, archs: set[str]) -> list[str]:
    return [pattern for pattern in inclusions(project.archs) if not any(map(matcher([pattern]), archs))]


def _in_configs_form(
    project: Project, layout: Layout, source: Source, keys: set[Key], show: Callable[[str], str]
) -> Iterator[Unmatched]:
    folder = show(project.base)
    if not source.exists(project.base):
        cause = f"{_NOTHING}: {folder} is missing, or holds no file that git would store"
        yield Unmatched(setting="configs", cause=cause, remedy=_path_remedy(source, "path"))
    archs = {key.section for key in keys}
    if _unmatched_archs(project, archs):  # a folder with other files will do
        inside = (
            path.removeprefix(as_prefix(project.base)).partition("/") for path in source.below(project.base)
        )
        archs.update(arch for arch, _, name in inside if name and layout.is_arch(arch))
    for pattern in _unmatched_archs(project, archs):
        remedy = 'Name the folders with `archs` in the settings or with --archs; "*" takes them all.'
        yield Unmatched(
            setting="archs", cause=f'{_NOTHING}: no folder in {folder} matches "{pattern}"', remedy=remedy
        )
    roles = {key.role for key in keys}
    if CONFIG not in roles:
        cause = f'{_NOTHING}: no file in {some(sorted(archs))} matches "{some(project.files)}"'
        remedy = 'Name the configs with `files` in the settings, such as ["*.yml", "*.yaml"] or "**/*.yaml".'
        yield Unmatched(setting="files", cause=cause, remedy=remedy)
    if DELTA not in roles and project.delta not in ("", Project.delta):
        remedy = 'Correct it, or turn deltas off with "".'
        yield Unmatched(setting="delta", cause=f'"{project.delta}" matches no file', remedy=remedy)


def _in_paths_form(project: Project, source: Source, keys: set[Key]) -> Iterator[Unmatched]:
    if "archs" in project.origins:
        for pattern in _unmatched_archs(project, {key.arch for key in keys if key.arch}):
            remedy = "Correct it, or leave `archs` out to take them all."
            yield Unmatched(setting="archs", cause=f'no architecture matches "{pattern}"', remedy=remedy)
    if not keys:
        cause = f'no file matches "{some(project.paths)}"'
        yield Unmatched(setting="paths", cause=cause, remedy=_path_remedy(source, "patterns"))


def unmatched_inputs(patterns: Sequence[str]) -> Unmatched:
    remedy = "Correct it. For a folder, write FOLDER/**. Patterns skip files that git ignores."
    return Unmatched(setting="inputs", cause=f'no file matches "{some(patterns)}"', remedy=remedy)


def unmatched_settings(
    project: Project, layout: Layout, source: Source, files: Mapping[Key, object], show: Callable[[str], str]
) -> Iterator[Unmatched]:
    configs = {key for key in files if key.is_config}
    if project.inputs and len(configs) == len(files):
        yield unmatched_inputs(project.inputs)
    if project.paths:
        yield from _in_paths_form(project, source, configs)
    else:
        yield from _in_configs_form(project, layout, source, configs, show)


def idle_patterns(
    patterns: Sequence[str], rules: RuleSet, files: Iterable[str], submodules: Sequence[str] = ()
) -> list[str]:
    """Those patterns of `paths` or `inputs` that match none of these files, and reach no submodule."""
    if not patterns:
        return []
    paths = sorted(files)
    idle = []
    for pattern, rule in zip(inclusions(patterns), rules.rules, strict=True):
        first, last = (bisect_left(paths, bound) for bound in (rule.start, rule.start + chr(sys.maxunicode)))
        if not any(map(rule.arch_of, paths[first:last])) and not any(map(rule.reaches, submodules)):
            idle.append(pattern)
    return idle
