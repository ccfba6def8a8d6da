"""`update`: regenerate the hashes file, or some of its entries."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from hashman._errors import ContentError, HashmanError
from hashman._model import INPUTS_HASH, Key, Notice, ProjectResult, UpdateResult
from hashman._project import hashes_errors, hashes_file
from hashman._project.command_lines import hashman_command
from hashman._project.hashes_copies import copy_on_disk, readable_copies_in_git
from hashman._project.hashes_file import HashesFile
from hashman._project.selection import select_keys
from hashman._project.snapshot import Snapshot
from hashman._util import atomic
from hashman._util.progress import track
from hashman._util.records import Record
from hashman._util.text import count, some
from hashman._verdict.drift import Drift, archs_only_in, compare_digests, drift_against
from hashman._verdict.warnings import removed_but_present

GENERATING = "_HASHMAN_GENERATING"  # `generate` sets it, for the generator, to the path of the hashes file


def is_being_generated(snapshot: Snapshot) -> bool:
    """Whether this run of hashman was started by the project's generator, under `hashman generate`."""
    return os.environ.get(GENERATING) == snapshot.invocation.absolute(snapshot.project.hashes)


def validate_configs(snapshot: Snapshot, keys: list[Key]) -> list[Notice]:
    """Warnings about these configs. Raises HashmanError for one that should not be recorded."""
    keys = [key for key in keys if key in snapshot.files and key.is_config]
    if not keys:
        return []
    from hashman._git import lfs
    from hashman._yaml import validate

    warnings = []
    for key in track(keys, "Validating"):
        file = snapshot.files[key]
        try:
            data = snapshot.content(file.real_path, validate.MAX_BYTES)
            validate.refuse_conflict_markers(data)
            remarks = validate.inspect(file.path, data) if snapshot.project.validate else []
        except lfs.NotAtHandError as error:
            remark = validate.Remark("not-validated", f"{error}, so it was not validated")
            remarks = [remark] if snapshot.project.validate else []
        except ContentError as error:
            command = f"{snapshot.project.recording_command} --no-validate"
            culprit = "what generates it" if snapshot.project.is_generated else "the file"
            remedy = f"Nothing was recorded. Mend {culprit}, or record it as it is with `{command}`."
            if snapshot.source.commit_name:
                remedy += " Then commit that."
            raise HashmanError(f"{snapshot.invocation.show(file.path)} {error}", remedy) from error
        warnings += [
            Notice(kind=each.kind, arch=key.section, path=file.path, message=each.message) for each in remarks
        ]
    return warnings


class UpdateOptions(Record):
    dry_run: bool = False
    replaces_broken_file: bool = False
    records_generated: bool = False  # whether generated configs are recorded as they are
    validate: bool = True
    algorithm: str | None = None


class _Start(Record):
    """What an update starts from."""

    hashes: HashesFile
    is_on_disk: bool  # whether the disk has just this, without conflict markers
    their_side: HashesFile | None = None  # of a file that has conflict markers


def _join_sides(
    snapshot: Snapshot, ours: HashesFile, theirs: HashesFile, options: UpdateOptions
) -> HashesFile:
    if ours.unknown != theirs.unknown and not options.replaces_broken_file:
        missing = object()
        places = sorted(ours.unknown.keys() | theirs.unknown.keys())
        disputed = [
            each for each in places if ours.unknown.get(each, missing) != theirs.unknown.get(each, missing)
        ]
        shown = snapshot.invocation.show(snapshot.project.hashes)
        raise HashmanError(
            f"{shown} has a conflict in keys that are not hashman's: {some(list(map('/'.join, disputed)))}",
            "Resolve those lines by hand and run this again, or keep our side with `update --force`.",
        )
    return ours.replace(
        algorithm="sha256" if "sha256" in (ours.algorithm, theirs.algorithm) else "md5",
        has_delta_key=ours.has_delta_key or theirs.has_delta_key,
    )


def _find_start(snapshot: Snapshot, options: UpdateOptions) -> _Start:
    invocation, path = snapshot.invocation, snapshot.hashes_on_disk
    data = copy_on_disk(invocation, path)
    if data is not None:
        try:
            sides = hashes_file.parse_sides(data)
            snapshot.layout.check_names(sides.ours)
        except ContentError as error:
            if not options.replaces_broken_file:
                raise hashes_errors.unreadable(
                    invocation, snapshot.source, snapshot.project, path, error
                ) from error
        else:
            if sides.theirs is None:
                return _Start(hashes=sides.ours, is_on_disk=True)
            joined = _join_sides(snapshot, sides.ours, sides.theirs, options)
            return _Start(hashes=joined, is_on_disk=False, their_side=sides.theirs)
    # git's copy still has the algorithm, the unknown keys and the entries that are not named.
    in_git = next(readable_copies_in_git(snapshot.source, path, snapshot.layout), hashes_file.EMPTY)
    return _Start(hashes=in_git, is_on_disk=False)


def recorded_versions(snapshot: Snapshot) -> list[HashesFile]:
    """What an update would start from, and any other side of a conflict. Raises what that would."""
    start = _find_start(snapshot, UpdateOptions())
    return [start.hashes, start.their_side] if start.their_side else [start.hashes]


def _lock(snapshot: Snapshot, options: UpdateOptions) -> AbstractContextManager[None]:
    target = snapshot.invocation.absolute(snapshot.hashes_on_disk)
    if os.path.exists(target) and not os.path.isfile(target):
        raise hashes_errors.not_a_file(snapshot.invocation, snapshot.project.hashes)
    return nullcontext() if options.dry_run else atomic.locked(target)


def _with_entries_renewed(snapshot: Snapshot, start: _Start, keys: set[Key]) -> HashesFile:
    if start.their_side:
        shown = snapshot.invocation.show(snapshot.project.hashes)
        raise HashmanError(
            f"{shown} has conflict markers, so it can only be rebuilt whole",
            f"Run, with no names: {hashman_command(snapshot.invocation, snapshot.project.recording_command)}",
        )
    return snapshot.hashes_renewed(start.hashes, keys)


def _refuse_conversion(snapshot: Snapshot, start: _Start, names: Sequence[str], algorithm: str) -> None:
    """Raise unless the file is right as it stands. New digests would hide any drift."""
    update_command = hashman_command(snapshot.invocation, snapshot.project.recording_command)
    if names or start.their_side:
        raise HashmanError(
            "--algorithm converts a whole hashes file, and one without conflict markers",
            f"Run `{update_command}` first, then convert with no names.",
        )
    if stale := [
        snapshot.invocation.show(each.path) for each in drift_against(snapshot, start.hashes).values()
    ]:
        raise HashmanError(
            f"cannot convert to {algorithm} with {count(len(stale), 'stale file')}: {some(stale, 3)}",
            f"Look at the changes and record them first: {update_command}",
        )


def named_keys(snapshot: Snapshot, names: Sequence[str], options: UpdateOptions) -> set[Key]:
    recorded = set(_find_start(snapshot, options).hashes.entries)
    # A file that is gone may be named after its entry has gone too.
    for copy in readable_copies_in_git(snapshot.source, snapshot.project.hashes, snapshot.layout):
        recorded.update(copy.entries)
    return select_keys(snapshot, recorded, names)


def _refuse_unless_generated(snapshot: Snapshot, start: _Start, changes: Drift) -> None:
    """Only the generator can tell whether the configs are what the inputs give."""
    invocation = snapshot.invocation
    if start.their_side:
        trouble = f"{invocation.show(snapshot.project.hashes)} has a conflict"
    elif changes:
        trouble = f"these are stale: {some([invocation.show(each.path) for each in changes.values()], 3)}"
    else:
        return
    raise HashmanError(
        f"the configs are generated, and {trouble}",
        f"Run `{hashman_command(invocation, 'generate')}`. To record the files as they are, "
        f"without the generator, run `{hashman_command(invocation, 'update', '--force')}`.",
    )


def _write(snapshot: Snapshot, start: _Start, new: HashesFile, options: UpdateOptions) -> UpdateResult:
    """Validate the configs that get a new digest, then replace the hashes file if it says something else."""
    old = start.hashes
    is_conversion = bool(old.entries) and new.algorithm != old.algorithm
    changes = {} if is_conversion else compare_digests(snapshot, old.entries, new.entries)
    if snapshot.project.is_generated and not options.records_generated:
        _refuse_unless_generated(snapshot, start, changes)
    theirs = start.their_side.entries if start.their_side else {}
    fresh = [key for key, change in changes.items() if change.actual not in (None, theirs.get(key))]
    warnings = validate_configs(snapshot, fresh) if options.validate else []

    data = hashes_file.render(new)
    changed = not start.is_on_disk or data != hashes_file.render(old)
    if changed and not options.dry_run:
        atomic.replace(snapshot.invocation.absolute(snapshot.hashes_on_disk), data)
    files = len(new.entries.keys() - {INPUTS_HASH})
    return UpdateResult(
        changed=changed,
        changes=list(changes.values()),
        warnings=warnings + removed_but_present(snapshot, changes.values()) + snapshot.scan.warnings,
        hashes=snapshot.project.hashes,
        files=files,
        added_archs=archs_only_in(new.entries, old.entries),
        removed_archs=archs_only_in(old.entries, new.entries),
        root=snapshot.invocation.root,
        projects=[
            ProjectResult(name=snapshot.project.name, hashes=snapshot.project.hashes, ok=True, files=files)
        ],
    )


def update(snapshot: Snapshot, names: Sequence[str], options: UpdateOptions) -> UpdateResult:
    """Record the named architectures and paths. With no names, record everything."""
    with _lock(snapshot, options):
        start = _find_start(snapshot, options)
        new = start.hashes.replace(spaced=snapshot.project.style == "spaced")
        if not snapshot.project.delta:
            new = new.replace(has_delta_key=False)
        if options.algorithm not in (None, new.algorithm):
            if new.entries:
                _refuse_conversion(snapshot, start, names, str(options.algorithm))
            new = new.replace(algorithm=options.algorithm, names_algorithm=False)
        if names:
            new = _with_entries_renewed(
                snapshot, start.replace(hashes=new), named_keys(snapshot, names, options)
            )
        else:
            new = snapshot.hashes_renewed(new)
        return _write(snapshot, start, new, options)


def record_only(snapshot: Snapshot, keys: set[Key], options: UpdateOptions) -> UpdateResult:
    """Record these entries, and change nothing else: not even the style."""
    with _lock(snapshot, options):
        start = _find_start(snapshot, options)
        return _write(snapshot, start, _with_entries_renewed(snapshot, start, keys), options)
