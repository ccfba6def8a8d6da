"""Why `generate` may not run, or may not record what came out. Each function lists all its reasons."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator

from hashman._errors import HashmanError
from hashman._features.generate.command import command_words, find_generator
from hashman._features.generate.on_disk import look_at_disk
from hashman._git.listing import pathspecs
from hashman._git.process import fields
from hashman._git.repo import Repo
from hashman._model import INPUTS_HASH, Key
from hashman._project.hashes_file import HashesFile
from hashman._project.snapshot import Snapshot
from hashman._project.unmatched import idle_patterns, unmatched_inputs
from hashman._sources.base import FILE
from hashman._sources.links import resolve
from hashman._util.digests import hasher
from hashman._util.paths import escapes, is_anchored, join, path_from, relative
from hashman._util.text import count, some

_MOST_NAMED = 20
_READ_FIRST = "Read the generator's output first: it may have failed and still exited 0."
_STAMP_FILES = "If it goes by stamp files, make it write all, as `make -B` does."


def shown(snapshot: Snapshot, paths: Collection[str]) -> str:
    return some(sorted(map(snapshot.invocation.show, paths)), _MOST_NAMED)


def _exclusion(snapshot: Snapshot, path: str) -> str:
    """The pattern that leaves a file out, and the setting that it belongs in."""
    project, key = snapshot.project, snapshot.layout.config_key(path)
    if key and not project.paths:
        if all(other.arch != key.arch for other in snapshot.configs):
            return f'"!{key.section}" to `archs`'
        return f'"!{snapshot.layout.sibling_name(key, path)}" to `files`, for all architectures'
    return f'"!{path_from(project.settings_folder, path)}" to `{"paths" if key else "inputs"}`'


def unreadable_files(snapshot: Snapshot) -> list[HashmanError]:
    """The scan's first problem of each kind, except that a setting covers nothing."""
    causes: dict[str, str] = {}
    for problem in snapshot.scan.problems:
        if problem.setting is None:
            causes.setdefault(problem.remedy, problem.cause)
    return [HashmanError(cause, remedy) for remedy, cause in causes.items()]


# Before the run


def _settings_problems(snapshot: Snapshot) -> Iterator[HashmanError]:
    """There need be no configs yet."""
    project, scan = snapshot.project, snapshot.scan
    yield from unreadable_files(snapshot)
    if idle := idle_patterns(project.inputs, snapshot.layout.inputs, scan.paths, scan.submodules):
        unmatched = unmatched_inputs(idle)
        yield HashmanError(f"{project.origins['inputs']}: {unmatched.cause}", unmatched.remedy)


def _uncovered_file_named(snapshot: Snapshot, word: str) -> str | None:
    """The file that a word of the command names, if git would store it and the project lacks it."""
    project, layout, source = snapshot.project, snapshot.layout, snapshot.source
    path = relative(word, source.root) if is_anchored(word) else join(project.settings_folder, word)
    if escapes(path) or not os.path.isfile(snapshot.invocation.absolute(path)):
        return None
    if path == project.hashes or layout.inputs.excludes(path) or layout.configs.excludes(path):
        return None
    real_path = resolve(source, path)
    is_covered = any(file.real_path == real_path for file in snapshot.scan.files.values())
    return path if source.kind(real_path) == FILE and not is_covered else None


def _command_problems(snapshot: Snapshot) -> Iterator[HashmanError]:
    try:
        name, *arguments = command_words(snapshot)
        find_generator(snapshot, name)
    except HashmanError as error:
        yield error
        return
    if not snapshot.invocation.repo:
        return
    # As in --config=FILE, and sh -c 'python FILE'. What a shell writes to is no input.
    values = [part for word in arguments for part in re.split(r">\s*\S+|[\s=;&|<()]", word)]
    programs = [name] if os.path.dirname(name) else []  # any other is on the PATH
    for word in dict.fromkeys([*programs, *arguments, *values]):
        if path := _uncovered_file_named(snapshot, word):
            pattern = path_from(snapshot.project.settings_folder, path)
            yield HashmanError(
                f"{snapshot.project.origins['generate']} names {snapshot.invocation.show(path)}, "
                "which is not covered, so its edits would pass unseen",
                f'Add "{pattern}" to `inputs`. If it is left out on purpose, add "!{pattern}".',
            )


def _files_that_git_does_not_look_at(snapshot: Snapshot, repo: Repo) -> Iterator[HashmanError]:
    """The generator reads and writes the disk, and hashman records what git sees."""
    covered = {file.real_path for file in snapshot.scan.files.values()}
    skipped, assumed = [], []
    for row in fields(repo.run("ls-files", "-v", "-z", *pathspecs(sorted(snapshot.source.loaded_paths)))):
        tag, _, path = row.partition(" ")
        if path in covered and tag.upper() == "S":
            skipped.append(path)
        elif path in covered and tag.islower():
            assumed.append(path)
    if skipped:
        yield HashmanError(
            f"left out by a sparse checkout, or marked skip-worktree: {shown(snapshot, skipped)}",
            "Check them out, or use `git update-index --no-skip-worktree`.",
        )
    if assumed:
        yield HashmanError(
            f"marked assume-unchanged, so git does not see what the disk has: {shown(snapshot, assumed)}",
            "Undo that with `git update-index --no-assume-unchanged`.",
        )


def _unsound_submodules(snapshot: Snapshot, repo: Repo) -> Iterator[HashmanError]:
    """A submodule is recorded by its commit id, so the generator must find just that commit's files."""
    for path in sorted({file.real_path for file in snapshot.inputs.values() if file.is_submodule}):
        name = snapshot.invocation.show(path)
        options = ["--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=none", "-unormal"]
        status = repo.ask("status", *options, "--", path).split(" ")
        # "S", then letters for another commit, for edits and for untracked files. A dot stands for none.
        state = status[2] if status[0] == "1" and status[2].startswith("S") else "S..."
        is_checked_out = os.path.lexists(os.path.join(repo.top, path, ".git"))
        if not is_checked_out or "C" in state or status[0] in ("?", "u"):
            yield HashmanError(
                f"the submodule {name} is not checked out at the commit that the index has for it",
                "Run `git submodule update --init`. If you moved it on purpose, `git add` it instead.",
            )
        elif state != "S...":
            yield HashmanError(
                f"the submodule {name} has changes of its own",
                "Commit them there and `git add` it, or stash them with `git stash -u`.",
            )


def files_in_no_commit(snapshot: Snapshot) -> Iterator[HashmanError]:
    """The files that the patterns match and other clones would lack."""
    invocation, layout = snapshot.invocation, snapshot.layout
    if not invocation.repo:
        return
    known = {*snapshot.scan.paths, snapshot.project.hashes}
    if strays := sorted(path for path in look_at_disk(snapshot).files - known if layout.key(path)):
        yield HashmanError(
            "the patterns match files that no commit would hold, because git ignores them or they are "
            f"untracked dot files: {shown(snapshot, strays)}",
            "Add an input with `git add -f` or move it away, and take a config out of .gitignore. "
            f"To leave one out on purpose, add {_exclusion(snapshot, strays[0])}.",
        )


def reasons_not_to_run(snapshot: Snapshot) -> list[HashmanError]:
    reasons = [*_settings_problems(snapshot), *_command_problems(snapshot)]
    if repo := snapshot.invocation.repo:
        reasons += [*_files_that_git_does_not_look_at(snapshot, repo), *_unsound_submodules(snapshot, repo)]
    if not unreadable_files(snapshot):  # or a link may loop
        reasons += files_in_no_commit(snapshot)
    return reasons


# After the run


def inputs_changed(snapshot: Snapshot, paths: Collection[str]) -> HashmanError:
    return HashmanError(
        f"inputs changed while the generator ran: {shown(snapshot, paths)}",
        "Run this again. If the generator writes them, move them from `inputs` to `paths` and `keep`.",
    )


def made_nothing(snapshot: Snapshot) -> HashmanError:
    return HashmanError(
        f"`{snapshot.project.generate}` wrote no config",
        f"{_READ_FIRST} Check where it writes. {_STAMP_FILES}",
    )


def recorded_but_not_made(after: Snapshot, same_inputs: list[HashesFile]) -> set[str]:
    """The configs that these very inputs once gave. They may have been deleted before the run."""

    def lacking(hashes: HashesFile) -> set[str]:
        paths = map(after.path, hashes.entries.keys() - after.scan.files.keys())
        return set(filter(after.layout.config_key, paths))

    return min(map(lacking, same_inputs), key=len, default=set())


def not_made_again(snapshot: Snapshot, paths: Collection[str], with_prune: str) -> HashmanError:
    return HashmanError(
        f"the generator did not make {count(len(paths), 'config')} again: {shown(snapshot, paths)}",
        _READ_FIRST,
        (
            _STAMP_FILES,
            f"Exclude any that is written by hand. For the first, add {_exclusion(snapshot, min(paths))}.",
            f"If they are all obsolete, delete them: {with_prune}",
        ),
    )


def emptied_configs(after: Snapshot, recorded: list[HashesFile]) -> set[Key]:
    """The configs that are empty, though they were recorded with content."""

    def had_content(key: Key) -> bool:
        digests = [(hashes.entries[key], hashes.algorithm) for hashes in recorded if key in hashes.entries]
        return bool(digests) and all(digest != hasher(algorithm).hexdigest() for digest, algorithm in digests)

    def is_empty(path: str) -> bool:
        return os.path.getsize(after.invocation.absolute(path)) == 0

    return {key for key, file in after.configs.items() if is_empty(file.path) and had_content(key)}


def came_out_empty(snapshot: Snapshot, keys: set[Key], with_force: str) -> HashmanError:
    paths = [snapshot.path(key) for key in keys]
    return HashmanError(
        f"{count(len(keys), 'config')} came out empty: {shown(snapshot, paths)}",
        _READ_FIRST,
        (f"If empty is right: {with_force}",),
    )


def is_fed_as_recorded(before: Snapshot, hashes: HashesFile) -> bool:
    """Whether the command, the inputs and the kept configs are all as a hashes file records them."""
    inputs = before.digests_of(before.inputs, hashes.algorithm)
    inputs_hash = hashes.replace(entries=inputs).inputs_digest(before.project.generate)
    if inputs_hash != hashes.entries.get(INPUTS_HASH):
        return False
    recorded_kept = {
        key: digest
        for key, digest in hashes.entries.items()
        if key.is_config and before.layout.keep.covers(before.path(key))
    }
    return before.digests_of(before.kept, hashes.algorithm) == recorded_kept


def unexplained_changes(after: Snapshot, same_inputs: list[HashesFile]) -> set[Key]:
    """The recorded configs that came out different. In a merge, either side's record will do."""

    def differing(hashes: HashesFile) -> set[Key]:
        actual = after.digests_of(after.configs, hashes.algorithm)
        return {key for key in actual.keys() & hashes.entries if actual[key] != hashes.entries[key]}

    return min(map(differing, same_inputs), key=len, default=set())


def came_out_different(snapshot: Snapshot, keys: set[Key], with_force: str) -> HashmanError:
    paths = [snapshot.path(key) for key in keys]
    return HashmanError(
        f"no input changed, but {count(len(keys), 'config')} came out different: {shown(snapshot, paths)}",
        "The cause is another version of a tool, a variable, a file that `inputs` lacks, or a forced record.",
        ("`generate --check` shows the difference.", f"If the new version is right: {with_force}"),
    )


def idle_keep_patterns(after: Snapshot) -> Iterator[HashmanError]:
    paths = [file.path for file in after.configs.values()]
    if idle := idle_patterns(after.project.keep, after.layout.keep, paths):
        yield HashmanError(
            f'{after.project.origins["keep"]}: no config matches "{some(idle)}"',
            "`keep` chooses among the configs. Correct it, or cover the file with `paths` too.",
        )
