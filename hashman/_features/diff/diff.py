"""`diff`: what a branch changes in the configs, and how two architectures differ."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from hashman._errors import HashmanError
from hashman._features.diff.deltas import stale_deltas
from hashman._features.diff.files import FileDiff, compare_pairs, pair_up
from hashman._features.diff.ignoring import Ignoring
from hashman._features.diff.scope import NO_FILTERS, Filters, Place, Scope
from hashman._features.diff.siblings import Closeness, mark_passed_by
from hashman._features.diff.sides import default_base, merge_base, old_side, uncovered_changes
from hashman._features.diff.versions import (
    ArchFiles,
    Archs,
    Trees,
    Version,
    prefetch,
    version_in,
    versions_by_arch,
)
from hashman._git import history
from hashman._model import DELTA, Notice
from hashman._project.snapshot import Snapshot
from hashman._project.view import ProjectView, view_of
from hashman._util.paths import basename
from hashman._util.patterns import ARCH
from hashman._util.text import some, suggestion
from hashman._verdict.warnings import no_longer_covered

_RENAME_LIKENESS = 0.5  # a new architecture that is more like a removed one than this is that one, renamed


@dataclass
class WholeArch:
    """An architecture that came, went, was renamed, or is compared with another."""

    status: Literal["added", "removed", "renamed", "between"]
    arch: str
    against: str | None  # the architecture that it is compared with
    files: list[FileDiff]

    @property
    def lacks(self) -> list[FileDiff]:
        """The files that only the other architecture has, and that this one did not lose."""
        if self.status not in ("added", "between"):
            return []
        return [file for file in self.files if file.new is None]


@dataclass
class FilteredOut:
    """How much of a diff `--only`, `--exclude` and `--ignore` left out."""

    files: int
    archs: int  # of those that came, went or were renamed
    changes: int = 0


@dataclass
class Diff:
    project: ProjectView
    all_archs: list[str]
    of_project: str | None = None  # what to call it, if it is one of several
    base: str | None = None  # the commit
    since: str | None = None  # what the user knows it by
    edits: list[FileDiff] = field(default_factory=list)  # within the architectures that both sides have
    archs: list[WholeArch] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    uncovered: list[str] = field(default_factory=list)  # other YAML files, or files of the architectures
    filtered_out: FilteredOut | None = None  # None without filters

    @property
    def files(self) -> list[FileDiff]:
        return self.edits + [file for arch in self.archs for file in arch.files]


def _compare_with_sibling(arch: str, own: ArchFiles, sibling: ArchFiles, trees: Trees) -> list[FileDiff]:
    # A file that only the sibling has is this architecture's lack, not the sibling's loss.
    as_own = {name: replace(version, arch=arch) for name, version in sibling.items()}
    return compare_pairs(pair_up(as_own, own, trees), trees)


def _whole_archs(old: Archs, new: Archs, trees: Trees) -> list[WholeArch]:
    gone = {arch: files for arch, files in old.items() if arch not in new}
    shown_already = {arch: files for arch, files in new.items() if arch in old}
    newcomers = sorted(new.keys() - old)
    closeness = Closeness(gone | new, newcomers)
    archs = []
    for arch in newcomers:
        siblings = gone | shown_already  # on a tie the first wins, because a rename is the likelier story
        scores = {name: closeness.between(arch, name) for name in siblings}
        closest = max((name for name in scores if scores[name]), key=scores.__getitem__, default=None)
        files = _compare_with_sibling(arch, new[arch], siblings[closest] if closest else {}, trees)
        if closest and closest in gone and scores[closest] > _RENAME_LIKENESS:
            del gone[closest]
            archs.append(WholeArch("renamed", arch, closest, files))
        else:
            archs.append(WholeArch("added", arch, closest, files))
        shown_already[arch] = new[arch]
    for arch, old_files in gone.items():
        archs.append(WholeArch("removed", arch, None, compare_pairs(pair_up(old_files, {}, trees), trees)))
    return archs


def _real_archs(archs: Archs) -> Archs:
    """Without the sections of shared files and of inputs."""
    return {arch: files for arch, files in archs.items() if any(each.has_arch for each in files.values())}


def _all_versions(archs: Archs) -> list[Version]:
    return [version for files in archs.values() for version in files.values()]


def _changed_names(old: Archs, new: Archs) -> set[str]:
    """The names of the files that came, went or changed in any architecture."""
    before = {(each.arch, each.name, each.identity) for each in _all_versions(old)}
    after = {(each.arch, each.name, each.identity) for each in _all_versions(new)}
    return {name for _, name, _ in before ^ after}


def _places(archs: Archs) -> set[Place]:
    return {Place(version.arch, version.path) for version in _all_versions(archs)}


def _own_places(snapshot: Snapshot, file: FileDiff) -> list[Place]:
    """Where a file's versions are. A sibling's version counts where this architecture would have it."""
    places = []
    for version in filter(None, (file.old, file.new)):
        rule = snapshot.layout.configs.first_match(version.path)
        path = rule.without_arch(version.path).replace(ARCH, version.arch) if rule else version.path
        places.append(Place(version.arch, path))
    return places


def _in_scope(snapshot: Snapshot, whole_diff: Diff, filters: Filters, known: set[Place]) -> Diff:
    scope = Scope(snapshot, filters, known)
    archs_in_scope = {place.arch for place in known if scope.holds(place)}

    def is_kept(file: FileDiff) -> bool:
        return any(map(scope.holds, _own_places(snapshot, file)))

    def is_kept_in(whole: WholeArch, file: FileDiff) -> bool:
        if is_kept(file):
            return True
        # The other architecture is half of the subject, unless it is merely the closest sibling.
        if whole.status == "added" or not whole.against or not file.old:
            return False
        is_named = scope.names(Place(whole.against, file.old.path))
        return is_named and not all(map(scope.excludes, _own_places(snapshot, file)))

    archs = []
    for whole in whole_diff.archs:
        files = [file for file in whole.files if is_kept_in(whole, file)]
        if files or (not whole.files and not archs_in_scope.isdisjoint([whole.arch, whole.against])):
            archs.append(replace(whole, files=files))
    kept = replace(whole_diff, edits=list(filter(is_kept, whole_diff.edits)), archs=archs)
    lost_archs = {each.arch for each in whole_diff.archs if each.status != "between"}
    lost_archs -= {each.arch for each in archs}
    kept.filtered_out = FilteredOut(len(whole_diff.files) - len(kept.files), len(lost_archs))
    return kept


def _filtered(snapshot: Snapshot, whole_diff: Diff, filters: Filters, known: set[Place]) -> Diff:
    """Filters come last, so that what is said of siblings and deltas does not depend on them."""
    kept = _in_scope(snapshot, whole_diff, filters, known) if filters.only or filters.exclude else whole_diff
    if filters.ignore:
        ignoring = Ignoring(filters.ignore)
        kept.edits = ignoring.apply(kept.edits)
        for whole in kept.archs:
            whole.files = ignoring.apply(whole.files)
        kept.filtered_out = replace(kept.filtered_out or FilteredOut(0, 0), changes=ignoring.changes)
    return kept


def diff(snapshot: Snapshot, base: str | None, filters: Filters = NO_FILTERS) -> Diff:
    """What a snapshot changes since its merge base with `base`."""
    base = base or default_base(snapshot)
    return _since(snapshot, merge_base(snapshot, base) if base else None, base, filters)


def diff_of_tips(snapshot: Snapshot, base: str, filters: Filters) -> Diff:
    """How a snapshot differs from `base` itself."""
    commit = history.require_commit(snapshot.invocation.need_repo("diff"), base)
    return _since(snapshot, commit, base, filters)


def _short_name(rev: str) -> str:
    return rev[:10] if re.fullmatch("[0-9a-f]{40,}", rev) else rev.removeprefix("refs/remotes/")


def compare_versions(snapshot: Snapshot, old: Archs, new: Archs, trees: Trees) -> Diff:
    """How the versions of a project's files differ between two states."""
    old_archs, new_archs = _real_archs(old), _real_archs(new)
    for section in {*old, *new} - {*old_archs, *new_archs}:  # which neither comes nor goes
        old.setdefault(section, {})
        new.setdefault(section, {})
    edits = compare_pairs(
        (pair for arch in old.keys() & new for pair in pair_up(old[arch], new[arch], trees)), trees
    )
    mark_passed_by([edit for edit in edits if edit.file.arch in new_archs], new_archs, trees)
    archs = _whole_archs(old_archs, new_archs, trees)
    return Diff(view_of(snapshot), sorted(new_archs), edits=edits, archs=archs)


def _since(snapshot: Snapshot, commit: str | None, base: str | None, filters: Filters) -> Diff:
    deltas = {key.arch: version_in(snapshot, key) for key in sorted(snapshot.files) if key.role == DELTA}
    past = old_side(snapshot, commit) if commit else None
    old = versions_by_arch(past) if past else {}
    new = versions_by_arch(snapshot)
    trees = Trees()

    # A changed file is also compared with its namesakes in the other architectures.
    names = _changed_names(old, new)
    prefetch(snapshot, (each for each in _all_versions(new) if each.name in names))
    if past:
        prefetch(past, (each for each in _all_versions(old) if each.name in names))

    result = compare_versions(snapshot, old, new, trees)
    if snapshot.invocation.pick:
        result.of_project = snapshot.project.name or snapshot.invocation.show(snapshot.project.hashes)
    result.base, result.since = commit, base and _short_name(base)
    result.uncovered = uncovered_changes(past, snapshot) if past else []

    old_warnings = past.scan.warnings if past else []
    result.warnings += [warning for warning in snapshot.scan.warnings if warning not in old_warnings]
    gone = [(each.file.arch, each.file.path) for each in result.files if each.status == "removed"]
    result.warnings += no_longer_covered(snapshot, gone)
    result.warnings += stale_deltas(result.edits, deltas, old, new, trees)
    return _filtered(snapshot, result, filters, _places(old) | _places(new))


def _arch_named(snapshot: Snapshot, typed: str) -> str:
    known = sorted({key.arch for key in snapshot.files if key.arch})
    arch = basename(typed.rstrip("/"))  # its folder will do too
    if arch not in known:
        remedy = f"{suggestion(arch, known)}The architectures are {some(known, 12)}."
        raise HashmanError(f'there is no architecture "{arch}"', remedy)
    return arch


def between(snapshot: Snapshot, one: str, other: str, filters: Filters) -> Diff:
    """How the architecture `other` differs from `one`."""
    one, other = _arch_named(snapshot, one), _arch_named(snapshot, other)
    archs = versions_by_arch(snapshot)
    prefetch(snapshot, [*archs[one].values(), *archs[other].values()])
    files = _compare_with_sibling(other, archs[other], archs[one], Trees())
    result = Diff(view_of(snapshot), [one, other], archs=[WholeArch("between", other, one, files)])
    return _filtered(snapshot, result, filters, _places(archs))
