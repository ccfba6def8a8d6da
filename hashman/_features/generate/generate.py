"""Running the generator, and making sure that what is recorded afterwards is what it read and wrote."""

from __future__ import annotations

import os
from collections.abc import Collection

from hashman._errors import HashmanError
from hashman._features.check.update import UpdateOptions, recorded_versions, update
from hashman._features.generate.command import run_generator
from hashman._features.generate.rescue import keeping_edits
from hashman._git.listing import pathspecs
from hashman._git.process import fields
from hashman._model import Notice, UpdateResult
from hashman._project.open_source import open_worktree
from hashman._project.snapshot import Snapshot
from hashman._project.unmatched import idle_patterns, unmatched_inputs
from hashman._util import console
from hashman._util.text import count, document, some


def _input_paths(snapshot: Snapshot) -> set[str]:
    files = snapshot.scan.files
    return {file.real_path for key, file in files.items() if snapshot.layout.holds_inputs(key.arch)}


def _config_paths(snapshot: Snapshot) -> set[str]:
    files = snapshot.scan.files
    return {file.real_path for key, file in files.items() if not snapshot.layout.holds_inputs(key.arch)}


def _shown(snapshot: Snapshot, paths: Collection[str]) -> str:
    return some([snapshot.invocation.show(path) for path in sorted(paths)], 3)


def _require_sound_settings(snapshot: Snapshot) -> None:
    """There need be no configs yet."""
    project = snapshot.project
    if not project.is_generated:
        raise HashmanError(
            "this project has no generator",
            "Set `inputs` and `generate` in hashman.toml. To record other configs, run `hashman update`.",
        )
    for problem in snapshot.scan.problems:
        if problem.setting in (None, "inputs"):
            raise HashmanError(problem.cause, problem.remedy)
    paths = (file.path for file in snapshot.scan.files.values())
    if idle := idle_patterns(project.inputs, snapshot.layout.inputs, paths):
        unmatched = unmatched_inputs(idle)
        raise HashmanError(f"{project.origins['inputs']}: {unmatched.cause}", unmatched.remedy)


def _require_git_to_look(snapshot: Snapshot, paths: set[str]) -> None:
    """The generator reads and writes the disk, and hashman records what git sees."""
    repo = snapshot.invocation.repo
    if repo is None:
        return
    for row in fields(repo.run("ls-files", "-v", "-z", *pathspecs(sorted(snapshot.source.loaded_paths)))):
        tag, _, path = row.partition(" ")
        if path not in paths:
            continue
        shown = snapshot.invocation.show(path)
        if tag.upper() == "S":
            raise HashmanError(
                f"{shown} is left out by a sparse checkout, or is marked skip-worktree",
                "Nothing was recorded. Check it out, or use `git update-index --no-skip-worktree`.",
            )
        if tag.islower():
            raise HashmanError(
                f"{shown} is marked assume-unchanged, so git does not see what the disk has",
                "Nothing was recorded. Undo that with `git update-index --no-assume-unchanged`.",
            )


def _input_digests(snapshot: Snapshot) -> set[tuple[str, str]]:
    return {(path, snapshot.source.digest(path, "sha256")) for path in _input_paths(snapshot)}


def _write_marks(snapshot: Snapshot) -> dict[str, tuple[int, ...]]:
    """For each config, what changes when it is written, even with the same bytes."""
    marks: dict[str, tuple[int, ...]] = {}
    for path in _config_paths(snapshot):
        absolute = snapshot.invocation.absolute(path)
        if os.path.exists(absolute):
            status = os.stat(absolute)
            marks[path] = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
    return marks


def _run(before: Snapshot) -> None:
    with keeping_edits(before, recorded_versions(before)):
        try:
            run_generator(before)
        except KeyboardInterrupt:
            console.write_to_stderr(document(["", "hashman: interrupted. Nothing was recorded."]))
            raise


def _wrote_nothing(snapshot: Snapshot) -> HashmanError:
    return HashmanError(
        f"`{snapshot.project.generate}` wrote no config",
        "Nothing was recorded. Check where it writes. If it skips what seems up to date, make it write all.",
    )


def generate(before: Snapshot, options: UpdateOptions) -> UpdateResult:
    """It holds no lock while the generator runs, which may itself call hashman."""
    _require_sound_settings(before)
    _require_git_to_look(before, _input_paths(before))
    inputs, marks = _input_digests(before), _write_marks(before)
    _run(before)

    after = Snapshot(before.invocation, open_worktree(before.invocation), before.project)
    if changed := {path for path, _ in inputs ^ _input_digests(after)}:
        raise HashmanError(
            f"inputs changed while the generator ran: {_shown(after, changed)}",
            "Nothing was recorded. Run this again. If the generator writes them, take them out of `inputs`.",
        )
    configs = _config_paths(after)
    _require_git_to_look(after, configs)
    unwritten = {path for path, mark in _write_marks(after).items() if marks.get(path) == mark}
    if not configs:
        raise _wrote_nothing(after)
    touched_none = unwritten == configs == marks.keys()
    if touched_none and update(after, [], options.replace(dry_run=True)).changes:
        raise _wrote_nothing(after)

    result = update(after, [], options)
    if unwritten:
        message = (
            f"records {count(len(unwritten), 'config')} that the generator did not write, "
            f"perhaps left over or made by hand: {_shown(after, unwritten)}"
        )
        result.warnings.append(Notice(kind="not-generated", arch=None, path=result.hashes, message=message))
    return result
