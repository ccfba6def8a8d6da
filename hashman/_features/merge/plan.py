"""Working out the commits that a branch needs. Only git objects are written: no ref, index or file."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from hashman._errors import HashmanError, NoProjectError, SeveralProjectsError, UnusableProjectError
from hashman._features.check.advice import failing_findings
from hashman._features.check.update import validate_configs
from hashman._features.merge.commits import PlannedCommit, merge_commit, record_commit, with_file_replaced
from hashman._features.merge.merged_hashes import (
    ThreeWay,
    clashing_keys,
    new_entries,
    right_hashes,
    takes_generator,
)
from hashman._features.merge.projects import all_projects
from hashman._features.merge.trial import forge_merge
from hashman._git import history
from hashman._git.scratch import commit_tree
from hashman._model import Finding
from hashman._project import hashes_file
from hashman._project.hashes_file import HashesFile
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._project.view import ProjectView, view_of
from hashman._sources.commit import Commit
from hashman._util.paths import basename, within
from hashman._util.text import some
from hashman._verdict.bases import Bases, bases_of_pull_request, unless_its_own_base
from hashman._verdict.changed_project import require_changed_project
from hashman._verdict.drift import compare_digests
from hashman._verdict.judge import judge
from hashman._verdict.timeline import Timeline

_Sides = ThreeWay[Snapshot | None]  # one project; None where a commit does not have it yet


@dataclass(frozen=True)
class Recording:
    project: ProjectView
    findings: list[Finding]


@dataclass
class FixPlan:
    head: str
    target: str
    target_name: str
    subject: str = ""  # the setting `message`
    commits: list[PlannedCommit] = field(default_factory=list)  # each on top of the one before
    recordings: list[Recording] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)  # files for people to merge; then there are no commits
    settled: list[str] = field(default_factory=list)  # the hashes files in which the merge conflicts
    is_generated: bool = False  # whether any of its projects is

    @property
    def merges(self) -> bool:
        return any(commit.merged for commit in self.commits)

    @property
    def recorded(self) -> list[Finding]:
        return [finding for recording in self.recordings for finding in recording.findings]


def _tree_with(snapshot: Snapshot, tree: str, hashes: HashesFile) -> str:
    assert snapshot.real_hashes_path
    repo = snapshot.invocation.need_repo("fix")
    return with_file_replaced(repo, tree, snapshot.real_hashes_path, hashes_file.render(hashes))


def _plan_record(plan: FixPlan, projects: list[Timeline], bases: Bases) -> None:
    """Add a commit that records what the branch made stale, if it made anything stale."""
    tree = plan.head
    for timeline in projects:
        branch = timeline.snapshot
        result = judge(timeline, unless_its_own_base(bases, timeline, plan.target_name)).result
        if failing := failing_findings(result):
            if branch.project.is_generated:
                stale = some([branch.invocation.show(each.path) for each in failing], 3)
                raise HashmanError(
                    f"the configs are generated, and this branch made {stale} stale",
                    "Nothing was changed. Run `hashman generate` on the branch, and commit what it writes.",
                )
            keys = branch.keys_at({finding.path for finding in failing})
            validate_configs(branch, sorted(keys))
            tree = _tree_with(branch, tree, branch.hashes_renewed(branch.hashes, keys))
            plan.recordings.append(Recording(view_of(branch), failing))
    if plan.recordings:
        plan.commits.append(record_commit(tree, plan.recorded))


def _project_at(timeline: Timeline, commit: str) -> Snapshot | None:
    try:
        snapshot = timeline.with_its_own_settings(commit)
    except NoProjectError:
        return None
    return snapshot if snapshot.real_hashes_path else None


def _sides_of(timeline: Timeline, commits: ThreeWay[str]) -> _Sides:
    return commits.map(lambda commit: _project_at(timeline, commit))


def _hashes_paths(projects: list[_Sides]) -> set[str | None]:
    return {side.real_hashes_path for sides in projects for side in sides if side}


def _other_projects(invocation: Invocation, commits: ThreeWay[str], conflicts: set[str]) -> list[_Sides]:
    """Those whose hashes file is among these conflicts."""
    names = set(map(basename, conflicts))
    found = []
    for snapshot in all_projects(invocation, Commit(invocation.need_repo("fix"), commits.ours), conflicts):
        if basename(snapshot.real_hashes_path or "") in names:
            with suppress(UnusableProjectError):
                found.append(_sides_of(Timeline(snapshot), commits))
    return [sides for sides in found if not conflicts.isdisjoint(_hashes_paths([sides]))]


def _merged_project(sides: _Sides, merge: Commit, target: str) -> Snapshot:
    """The target may have moved it."""
    assert sides.ours
    in_place = sides.theirs if sides.theirs and not merge.exists(sides.ours.project.hashes) else sides.ours
    return require_changed_project(in_place.invocation, merge, [target])


@dataclass(frozen=True)
class _Settled:
    hashes: HashesFile
    changes: list[Finding]  # the entries whose digest neither side recorded


def _settle(merged: Snapshot, sides: _Sides) -> _Settled | None:
    """None if it takes a person."""
    files = sides.map(lambda side: side.hashes if side else hashes_file.EMPTY)
    if not merged.real_hashes_path or clashing_keys(files.map(lambda file: file.unknown)):
        return None
    hashes = right_hashes(merged, files, [sides.theirs] if sides.theirs else [])
    if takes_generator(merged, hashes, files):
        return None
    new = new_entries(hashes, files)
    validate_configs(merged, sorted(new))
    before = {key: digest for key, digest in files.ours.entries.items() if key in new}
    return _Settled(hashes, list(compare_digests(merged, before, new).values()))


def _plan_merge(plan: FixPlan, invocation: Invocation, own: list[Timeline], commits: ThreeWay[str]) -> None:
    """Add a merge of the target, if the forge's own would conflict in hashes files or fail the gate."""
    repo = invocation.need_repo("fix")
    merge = forge_merge(repo, plan.target, commits.ours)
    projects = [_sides_of(timeline, commits) for timeline in own]
    if others := set(merge.conflicts) - _hashes_paths(projects):
        projects += _other_projects(invocation, commits, others)
    plan.is_generated = any(side.project.is_generated for sides in projects for side in sides if side)
    plan.conflicts = sorted(set(merge.conflicts) - _hashes_paths(projects))
    if plan.conflicts:
        return

    source = Commit(repo, merge.tree, "the merge")
    tree, changes = merge.tree, []
    needs_merge = bool(merge.conflicts)
    for sides in projects:
        merged = _merged_project(sides, source, plan.target)
        conflicts = [path for path in merge.conflicts if path in _hashes_paths([sides])]
        if not conflicts and judge(Timeline(merged), Bases(commits=[plan.target])).result.ok:
            continue
        # Each side may have moved the hashes file to a place of its own.
        settled = _settle(merged, sides) if set(conflicts) <= {merged.real_hashes_path} else None
        if settled is None:
            plan.conflicts += conflicts or [merged.project.hashes]
        else:
            needs_merge = True
            tree = _tree_with(merged, tree, settled.hashes)
            changes += settled.changes
    if needs_merge:
        plan.settled = merge.conflicts
        plan.commits.append(merge_commit(tree, plan.target, plan.target_name, changes))


def _own_projects(invocation: Invocation, branch: Commit, bases: Bases) -> list[Timeline]:
    """The project that the user means or, in a folder above several, all of those."""
    try:
        return [Timeline(require_changed_project(invocation, branch, bases.commits))]
    except (NoProjectError, SeveralProjectsError):
        projects = all_projects(invocation, branch)
        if below := [each for each in projects if within(each.invocation.start, invocation.start)]:
            return list(map(Timeline, below))
        raise


def _subject(projects: list[Timeline], target: str) -> str:
    """A branch may be older than the setting."""
    snapshots: list[Snapshot | None] = [timeline.snapshot for timeline in projects]
    with suppress(UnusableProjectError):
        snapshots += [_project_at(timeline, target) for timeline in projects]
    return next((each.project.message for each in snapshots if each and each.project.message), "")


def plan_fix(invocation: Invocation, head: str, target: str, target_name: str) -> FixPlan:
    """The commits that make `head` ready to merge into `target`. Both are commit ids."""
    repo = invocation.need_repo("fix")
    bases = bases_of_pull_request(repo, head, target)
    if not bases.commits:
        raise HashmanError(
            f"cannot tell what this branch changes: it has no merge base with {target_name}",
            history.DEEPEN if history.is_shallow(repo) else "Name the branch that it left with --base REF.",
        )
    projects = _own_projects(invocation, Commit(repo, head), bases)
    plan = FixPlan(head, target, target_name, _subject(projects, target))
    _plan_record(plan, projects, bases)
    if target in bases.commits:  # the merge would be a fast-forward
        return plan
    if head in bases.commits:
        if plan.commits:
            raise HashmanError(
                f"this branch has no commit of its own, so its drift is that of an older {target_name}",
                f"Bring it up to date with {target_name} first.",
            )
        return plan
    tip = commit_tree(repo, plan.commits[-1].tree, head) if plan.commits else head
    _plan_merge(plan, invocation, projects, ThreeWay(base=bases.commits[0], ours=tip, theirs=target))
    if plan.conflicts:
        plan.commits, plan.recordings = [], []
    return plan
