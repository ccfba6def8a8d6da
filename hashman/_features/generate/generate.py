"""Recording what the generator made from nothing, in this run."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from hashman._errors import HashmanError, raise_all
from hashman._features.check.update import UpdateOptions, recorded_versions, update
from hashman._features.generate import refusals
from hashman._features.generate.on_disk import reopened
from hashman._features.generate.rescue import shown_configs, unrecorded_configs
from hashman._features.generate.run import Run, ready_to_run, running_from_nothing
from hashman._features.generate.stage import stage
from hashman._model import Key, Notice, UpdateResult
from hashman._project.command_lines import hashman_command
from hashman._project.hashes_file import HashesFile
from hashman._project.layout import layout_of
from hashman._project.snapshot import Snapshot
from hashman._util import console
from hashman._util.text import document

_LARGEST_COMPARED = 32 << 20


@dataclass(frozen=True)
class GenerateOptions:
    prune: bool = False
    force: bool = False
    stage: bool = False
    validate: bool = True
    command: tuple[str, ...] = ("generate",)  # what the user runs again, with a flag that lifts a refusal

    @property
    def flags(self) -> list[str]:
        given = {
            "--stage": self.stage,
            "--prune": self.prune,
            "--force": self.force,
            "--no-validate": not self.validate,
        }
        return [flag for flag, is_given in given.items() if is_given]


@dataclass(frozen=True)
class _Recorded:
    """What the hashes file said before the run. With conflict markers, it has two versions."""

    versions: list[HashesFile]
    with_same_inputs: list[HashesFile]


def _reasons_not_to_record(run: Run, recorded: _Recorded, options: GenerateOptions) -> Iterator[HashmanError]:
    after = run.after

    def again(prune: bool = False, force: bool = False) -> str:
        name, *arguments = options.command
        flags = replace(options, prune=options.prune or prune, force=options.force or force).flags
        return hashman_command(after.invocation, name, *arguments, *flags)

    if run.changed_inputs:
        yield refusals.inputs_changed(after, run.changed_inputs)
    if problems := refusals.unreadable_files(after):
        yield from problems
        return
    yield from refusals.files_in_no_commit(after)
    if not after.configs:
        yield refusals.made_nothing(after)
        return
    if idle := list(refusals.idle_keep_patterns(after)):  # the generator then lacked a file that it reads
        yield from idle
        return
    missing = {*run.missing, *refusals.recorded_but_not_made(after, recorded.with_same_inputs)}
    if missing and not options.prune:
        yield refusals.not_made_again(after, missing, again(prune=True))
    if options.force:
        return
    if emptied := refusals.emptied_configs(after, recorded.versions):
        yield refusals.came_out_empty(after, emptied, again(force=True))
    if different := refusals.unexplained_changes(after, recorded.with_same_inputs) - emptied:
        yield refusals.came_out_different(after, different, again(force=True))


def _differ_in_white_space_alone(one: Path, other: Path) -> bool:
    if max(one.stat().st_size, other.stat().st_size) > _LARGEST_COMPARED:
        return False
    return b"".join(one.read_bytes().split()) == b"".join(other.read_bytes().split())


def _warn_of_formatter(before: Snapshot, run: Run, suspects: set[Key]) -> None:
    """A formatter that runs as a hook and the generator would undo each other's work for ever."""
    reformatted = []
    for key in suspects & run.after.configs.keys():
        old, new = before.configs[key], run.after.configs[key]
        original, made = run.aside.original(old.real_path), Path(before.invocation.absolute(new.path))
        if original and old.blob_id != new.blob_id and _differ_in_white_space_alone(original, made):
            reformatted.append(key)
    if reformatted:
        lines = [
            f"warning: the generator changed only white space in {shown_configs(before, reformatted)}",
            "If a formatter rewrites the configs, run it at the end of the `generate` command.",
        ]
        console.write_to_stderr(document(lines))


def _other_files_warnings(run: Run) -> list[Notice]:
    neighbours = [layout_of(each) for each in run.after.project.neighbours]
    uncovered = [path for path in run.other_changes if not any(each.config_key(path) for each in neighbours)]
    if not uncovered:
        return []
    first, *others = sorted(uncovered)
    message = "was changed by the generator, but is not covered, so it is neither recorded nor staged."
    if others:
        message += f" The same goes for {refusals.shown(run.after, others)}."
    message += " Cover such files with `paths`, or have git ignore them."
    return [Notice(kind="uncovered", arch=None, path=first, message=message)]


@dataclass(frozen=True)
class Generated:
    after: Snapshot
    result: UpdateResult
    deleted: list[str]  # the configs that --prune removed


@contextmanager
def generating(snapshot: Snapshot, options: GenerateOptions) -> Iterator[Generated]:
    """Generate and record. An exception in the body still puts the configs and the hashes file back."""
    with ready_to_run(snapshot, options.stage) as before:
        versions = recorded_versions(before)
        same_inputs = [each for each in versions if refusals.is_fed_as_recorded(before, each)]
        unrecorded = unrecorded_configs(before, versions)
        with running_from_nothing(before, unrecorded) as run:
            _warn_of_formatter(before, run, set(before.configs) if same_inputs else unrecorded)
            raise_all(list(_reasons_not_to_record(run, _Recorded(versions, same_inputs), options)))
            result = update(run.after, [], UpdateOptions(validate=options.validate, records_generated=True))
            run.aside.carry_over_modes_and_times()
            result.warnings += _other_files_warnings(run)
            yield Generated(run.after, result, run.missing)


def generate(snapshot: Snapshot, options: GenerateOptions) -> Generated:
    repo = snapshot.invocation.need_repo("--stage") if options.stage else None
    with generating(snapshot, options) as generated:
        pass
    if repo:
        stage(reopened(snapshot), repo)
    return generated
