"""Merging the target into a branch, as a tree, with each project's conflicts settled."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from hashman._errors import HashmanError, NoProjectError, UnusableProjectError, raise_all
from hashman._features.check.update import validate_configs
from hashman._features.merge.commits import tree_rows, with_file_replaced, with_rows
from hashman._features.merge.merged_hashes import (
    ThreeWay,
    clashing_keys,
    hashes_to_generate_from,
    new_entries,
    right_hashes,
    takes_generator,
)
from hashman._features.merge.trial import forge_merge
from hashman._git.repo import Repo
from hashman._model import Finding
from hashman._project import hashes_file
from hashman._project.hashes_file import HashesFile
from hashman._project.invocation import Invocation
from hashman._project.projects import ProjectList
from hashman._project.snapshot import Snapshot
from hashman._sources.commit import Commit
from hashman._verdict.bases import Bases
from hashman._verdict.change import Change
from hashman._verdict.drift import compare_digests
from hashman._verdict.judge import judge
from hashman._verdict.outcome import needs_no_check
from hashman._verdict.timeline import Timeline


@dataclass
class SettledMerge:
    tree: str
    timelines: list[Timeline]  # its projects, as git merged them
    conflicts: list[str] = field(default_factory=list)  # files for people to merge
    settled: list[str] = field(default_factory=list)  # the others in which git's merge conflicts
    changes: list[Finding] = field(default_factory=list)  # the entries whose digest neither side recorded
    to_generate: list[Timeline] = field(default_factory=list)
    is_needed: bool = False  # whether the forge's own merge would conflict, or fail the gate
    is_generated: bool = False  # whether any of its projects is, on any side


def project_at(timeline: Timeline, commit: str) -> Snapshot | None:
    """None where a commit does not have the project, or cannot open it."""
    try:
        snapshot = timeline.project_in(commit)
    except (NoProjectError, UnusableProjectError):
        return None
    return snapshot if snapshot.real_hashes_path else None


def tree_with_hashes(snapshot: Snapshot, tree: str, hashes: HashesFile) -> str:
    assert snapshot.real_hashes_path
    repo = snapshot.invocation.need_repo("fix")
    return with_file_replaced(repo, tree, snapshot.real_hashes_path, hashes_file.render(hashes))


@dataclass(frozen=True)
class _MergedProject:
    timeline: Timeline
    sides: ThreeWay[Snapshot | None]

    @property
    def hashes_paths(self) -> set[str | None]:
        """Each side may have moved the hashes file to a place of its own."""
        return {side.real_hashes_path for side in self.sides if side}

    @property
    def files(self) -> ThreeWay[HashesFile]:
        return self.sides.map(lambda side: side.hashes if side else hashes_file.EMPTY)

    def is_made_anew(self, path: str) -> bool:
        """Whether the generator writes this file from nothing."""
        merged = self.timeline.snapshot
        is_config = merged.layout.config_key(path) is not None
        return merged.project.is_generated and is_config and not merged.layout.keep.covers(path)


def _other_projects(listed: ProjectList, conflicts: set[str]) -> Iterator[Snapshot]:
    """Those that the run does not mean, and whose hashes file is among these conflicts."""
    found = [each for each in listed.others() if each.real_hashes_path in conflicts]
    yield from found
    for path in sorted(conflicts - {each.real_hashes_path for each in found}):
        if path.endswith(".json"):  # only flags may name its project
            with suppress(HashmanError):  # or it is some other JSON
                yield listed.open(listed.catalogue.bare(path))


def _with_targets_versions(repo: Repo, tree: str, paths: list[str], commits: ThreeWay[str]) -> str:
    """A config that is not made again will then be missed. One that a side has deleted stays deleted."""
    ours, theirs = (tree_rows(repo, commit, paths) for commit in (commits.ours, commits.theirs))
    return with_rows(repo, tree, {path: theirs.get(path) if path in ours else None for path in paths})


def _passes_as_it_is(project: _MergedProject, target: str) -> bool:
    timeline, merged = project.timeline, project.timeline.snapshot
    if needs_no_check(timeline, [target]):
        return True
    if not judge(timeline, Bases(commits=[target])).result.ok:
        return False
    # One side may have recorded hand edits, before the other brought in a generator.
    return not (merged.project.is_generated and takes_generator(merged, merged.hashes, project.files))


def _settle(merge: SettledMerge, project: _MergedProject, conflicts: list[str], is_due: bool) -> None:
    """Give a project its right hashes, or leave it to its generator, or else to a person."""
    merged, sides = project.timeline.snapshot, project.sides
    own_conflicts = [path for path in conflicts if path in project.hashes_paths]
    is_removed_on_one_side = sides.base and not (sides.ours and sides.theirs)
    if (
        is_removed_on_one_side
        or not merged.real_hashes_path
        or not set(own_conflicts) <= {merged.real_hashes_path}
        or clashing_keys(project.files.map(lambda file: file.unknown))
    ):
        merge.conflicts += own_conflicts or [merged.project.hashes]
        return
    files = project.files
    if not is_due:
        hashes = right_hashes(merged, files, [sides.theirs] if sides.theirs else [])
        if not takes_generator(merged, hashes, files):
            new = new_entries(hashes, files)
            validate_configs(merged, sorted(new))
            before = {key: digest for key, digest in files.ours.entries.items() if key in new}
            merge.changes += compare_digests(merged, before, new).values()
            merge.tree = tree_with_hashes(merged, merge.tree, hashes)
            return
    merge.to_generate.append(project.timeline)
    merge.tree = tree_with_hashes(merged, merge.tree, hashes_to_generate_from(files))


def settle_merge(invocation: Invocation, commits: ThreeWay[str], due: Collection[str]) -> SettledMerge:
    """`due` are the hashes files of our side's projects that are to be generated in any case."""
    repo = invocation.need_repo("fix")
    trial = forge_merge(repo, commits.theirs, commits.ours)
    change = Change(invocation, Commit(repo, trial.tree, "the merge"), [commits.ours, commits.theirs])
    merge = SettledMerge(trial.tree, list(change.timelines), settled=trial.conflicts)
    if others := set(trial.conflicts) - {each.real_hashes_path for each in change.snapshots}:
        merge.timelines += [Timeline(each, change.commits) for each in _other_projects(change.listed, others)]
    projects = [_MergedProject(each, commits.map(partial(project_at, each))) for each in merge.timelines]
    merge.is_generated = any(side.project.is_generated for each in projects for side in each.sides if side)

    configs = [path for path in trial.conflicts if any(each.is_made_anew(path) for each in projects)]
    merge.conflicts = sorted(
        set(trial.conflicts).difference(configs, *(each.hashes_paths for each in projects))
    )
    if merge.conflicts:
        return merge
    raise_all([each.error for each in change.unchecked])
    if configs:
        merge.tree = _with_targets_versions(repo, merge.tree, configs, commits)
    for project in projects:
        ours = project.sides.ours
        conflicts = any(
            path in project.hashes_paths or project.is_made_anew(path) for path in trial.conflicts
        )
        is_due = project.timeline.snapshot.project.is_generated and bool(ours and ours.project.hashes in due)
        # A project that is due is stale as it is, which is no reason to merge.
        if conflicts or (not is_due and not _passes_as_it_is(project, commits.theirs)):
            merge.is_needed = True
        elif not is_due:
            continue
        _settle(merge, project, trial.conflicts, is_due or any(map(project.is_made_anew, configs)))
    return merge
