"""Finding the hashes file of a project that has no settings, and its configs by what that file records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from hashman._errors import NoProjectError, UnusableProjectError
from hashman._model import Key
from hashman._project.hashes_copies import recorded_configs
from hashman._project.invocation import Invocation
from hashman._project.settings import HASHES_NAME
from hashman._sources.base import Picker, Source
from hashman._util.paths import basename, join, path_from, within
from hashman._util.patterns import matcher
from hashman._util.text import some


def _common_start(names: set[str]) -> str:
    start = min(names)
    while not max(names).startswith(start):
        start = start[:-1]
    return start


def _search_near(source: Source, start: str, fragment: str, pick: Picker) -> list[str]:
    """The most trusted picks below `start`, or else in the whole source. Ignored files come last.

    Only paths that hold `fragment` need to be offered to `pick`.
    """
    for folder in dict.fromkeys((start, "")):
        for candidates in source.candidates(fragment, pick, folder):
            if found := sorted(path for path in candidates if within(path, folder)):
                return found
    return sorted(pick(source.untracked_or_ignored([start])))


def _pick_hashes_files(paths: list[str]) -> list[str]:
    return [path for path in paths if basename(path) == HASHES_NAME]


def find_hashes_files(invocation: Invocation, source: Source) -> list[str]:
    """Those near the starting folder, even if they are deleted, untracked or ignored."""
    return _search_near(source, invocation.start, HASHES_NAME, _pick_hashes_files)


def no_project(invocation: Invocation, source: Source) -> NoProjectError:
    from hashman._project.command_lines import hashman_command

    place = f"commit {source.commit_name}" if source.commit_name else invocation.root
    init = hashman_command(invocation.replace(project=None), "init")
    return NoProjectError(
        f"found no project in hashman.toml or [tool.hashman], and no {HASHES_NAME}, in {place}",
        f"Set a project up with `{init}`, or pass --configs DIR and --hashes FILE.",
    )


def _folders_that_hold(recorded: set[Key], paths: list[str]) -> list[str]:
    """The folders in which these paths account for over half of the recorded configs."""
    arch_sizes = Counter(key.section for key in recorded)
    places = {(key.section, key.name) for key in recorded}
    held: Counter[str] = Counter()
    names_by_folder: dict[str, list[str]] = {}
    for path in paths:
        folder, _, name = path.rpartition("/")
        names_by_folder.setdefault(folder, []).append(name)
        if name in arch_sizes:  # a link to an architecture
            held[folder] += arch_sizes[name]
    for folder, names in names_by_folder.items():
        parts = folder.split("/")
        for depth, arch in enumerate(parts):
            if arch in arch_sizes:
                inside = "".join(part + "/" for part in parts[depth + 1 :])
                held["/".join(parts[:depth])] += len(places & {(arch, inside + name) for name in names})
    return [folder for folder, number in held.items() if number * 2 > len(recorded)]


def _folders_with_archs(archs: tuple[str, ...], paths: list[str]) -> list[str]:
    is_config = matcher(prefix + arch + "/*.yaml" for arch in archs for prefix in ("", "**/"))
    return list({join(path, "../..") for path in paths if is_config(path)})


def _not_found(
    invocation: Invocation, source: Source, hashes: str, found: list[str], trouble: str | None
) -> UnusableProjectError:
    from hashman._project.command_lines import hashman_command

    shown = invocation.show(hashes)
    if trouble:
        rebuild = hashman_command(invocation, "update", "--force", "--configs", "DIR")
        return UnusableProjectError(
            f"{shown} {trouble}, so the configs folder cannot be found from it",
            f"Restore it from git, or write it anew: {rebuild}",
        )
    remedy = "Name the architectures' folder with --configs DIR, or set `configs` or `paths` in hashman.toml."
    if source.awaits_staging:
        remedy = f"If the project's settings are new, stage them too. Otherwise: {remedy}"
    if found:
        folders = some([invocation.show(folder) for folder in found])
        return UnusableProjectError(f"several folders hold the files recorded in {shown}: {folders}", remedy)
    return UnusableProjectError(f"no folder holds over half of the files recorded in {shown}", remedy)


def _distance(folder: str, hashes: str) -> tuple[int, int]:
    """The steps up from a folder to one that holds a hashes file, and then the steps down to that."""
    steps = path_from(folder, hashes).split("/")
    return steps.count(".."), len(steps)


def _serves_a_nearer_file(
    invocation: Invocation, source: Source, folder: str, hashes: str, rivals: Collection[str]
) -> bool:
    """A folder of configs serves only the nearest of the hashes files that record it."""
    for rival in rivals:
        if _distance(folder, rival) < _distance(folder, hashes):
            recorded = recorded_configs(invocation, source, rival).keys
            if recorded and folder in _folders_that_hold(recorded, list(source.below(folder))):
                return True
    return False


def find_configs(
    invocation: Invocation,
    source: Source,
    hashes: str,
    archs: tuple[str, ...],
    taken: Collection[str | None] = (),
    rivals: Collection[str] = (),
) -> str:
    """`taken` are the folders that settings name, and `rivals` the source's bare hashes files."""
    start = invocation.start if within(hashes, invocation.start) else ""
    recorded = recorded_configs(invocation, source, hashes)

    def pick(paths: list[str]) -> list[str]:
        # With nothing recorded to go by, any folder of architectures may be the one.
        folders = (
            _folders_that_hold(recorded.keys, paths) if recorded.keys else _folders_with_archs(archs, paths)
        )
        free = [folder for folder in folders if folder not in taken]
        return [
            folder for folder in free if not _serves_a_nearer_file(invocation, source, folder, hashes, rivals)
        ]

    fragment = _common_start({key.section for key in recorded.keys}) if recorded.keys else ".yaml"
    found = _search_near(source, start, fragment, pick)
    if len(found) == 1:
        return found[0]
    if not found and source.search_errors:
        raise source.search_errors[0]
    raise _not_found(invocation, source, hashes, found, recorded.trouble)
