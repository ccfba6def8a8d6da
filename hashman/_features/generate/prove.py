"""`generate --check`: whether the generator gives just what is there."""

from __future__ import annotations

import stat
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hashman._errors import HashmanError, raise_all
from hashman._features.check.update import recorded_versions
from hashman._features.diff.diff import Diff, compare_versions
from hashman._features.diff.trees.compose import MAX_BYTES
from hashman._features.diff.versions import Archs, Trees, Version, versions_by_arch
from hashman._features.generate import refusals
from hashman._features.generate.rescue import unrecorded_configs
from hashman._features.generate.run import Run, ready_to_run, running_from_nothing
from hashman._project.snapshot import Snapshot


@dataclass(frozen=True)
class Proof:
    configs: int
    diff: Diff  # from what is there to what the generator gives
    not_executable: list[str]  # the configs that only the generator makes executable
    other_changes: list[str]

    @property
    def ok(self) -> bool:
        return not (self.diff.edits or self.diff.archs or self.not_executable or self.other_changes)


def _in_memory(version: Version) -> Version:
    data = version.read(MAX_BYTES)
    return replace(version, read=lambda limit: data)


def _lasting_versions(run: Run, old: Archs) -> Archs:
    """The generator's versions, in a form that can still be read once the old ones are back."""
    new = versions_by_arch(run.after, with_inputs=False)
    for arch, files in new.items():
        for name, version in files.items():
            before = old.get(arch, {}).get(name)
            files[name] = before if before and before.identity == version.identity else _in_memory(version)
    return new


def _is_executable(path: Path) -> bool:
    return bool(path.stat().st_mode & stat.S_IXUSR)


def _missing_executable_bits(run: Run) -> list[str]:
    missing = []
    for file in run.after.configs.values():
        original = run.aside.original(file.real_path)
        made = Path(run.after.invocation.absolute(file.path))
        if original and _is_executable(made) and not _is_executable(original):
            missing.append(file.path)
    return sorted(missing)


def prove(snapshot: Snapshot) -> Proof:
    """It leaves the project's files as they were."""
    with ready_to_run(snapshot) as before:
        unrecorded = set()
        with suppress(HashmanError):  # the hashes file has no say in the verdict
            unrecorded = unrecorded_configs(before, recorded_versions(before))
        old = versions_by_arch(before, with_inputs=False)
        with running_from_nothing(before, unrecorded) as run:
            raise_all(list(refusals.files_in_no_commit(run.after)))
            if not before.configs and not run.after.configs:
                raise refusals.made_nothing(before)
            new, not_executable = _lasting_versions(run, old), _missing_executable_bits(run)
            run.aside.put_back()
        diff = compare_versions(before, old, new, Trees())
    return Proof(len(before.configs), diff, not_executable, sorted(run.other_changes | run.changed_inputs))
