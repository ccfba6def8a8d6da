"""Working out the commits that a branch needs. Only git objects are written: no ref, index or file."""

from __future__ import annotations

from dataclasses import dataclass, field

from hashman._errors import HashmanError, NoProjectError
from hashman._features.check.update import validate_configs
from hashman._features.merge.merged_hashes import ThreeWay, clashing_keys, right_hashes
from hashman._features.merge.messages import merge_message, record_message
from hashman._features.merge.trees import with_file_replaced
from hashman._features.merge.trial import forge_merge
from hashman._git import history
from hashman._git.scratch import commit_tree
from hashman._model import Finding, Key
from hashman._project import hashes_file
from hashman._project.hashes_file import HashesFile
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._project.view import ProjectView, view_of
from hashman._sources.commit import Commit
from hashman._verdict.bases import Bases, bases_of_pull_request, unless_its_own_base
from hashman._verdict.changed_project import require_changed_project
from hashman._verdict.drift import compare_digests
from hashman._verdict.judge import judge
from hashman._verdict.timeline import Timeline


@dataclass(frozen=True)
class PlannedCommit:
    tree: str
    message: str
    merged: str | None = None  # its second parent


@dataclass
class FixPlan:
    head: str
    target_name: str
    project: ProjectView
    commits: list[PlannedCommit] = field(default_factory=list)  # each on top of the one before
    recorded: list[Finding] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)  # files for people to merge; then there are no commits
    hashes_conflicted: bool = False  # whether the merge conflicts in the hashes file
    overlooks_edits: bool = False  # whether there is nothing to do, while the project has uncommitted changes

    @property
    def merges(self) -> bool:
        return any(commit.merged for commit in self.commits)


def _tree_with(snapshot: Snapshot, tree: str, hashes: HashesFile) -> str:
    assert snapshot.real_hashes_path
    repo = snapshot.invocation.need_repo("fix")
    return with_file_replaced(repo, tree, snapshot.real_hashes_path, hashes_file.render(hashes))


def _plan_record(plan: FixPlan, timeline: Timeline, bases: Bases) -> None:
    """Add a commit that records what the branch made stale, if it made anything stale."""
    branch = timeline.snapshot
    result = judge(timeline, bases).result
    failing = [finding for finding in result.findings if not finding.inherited]
    if not failing:
        return
    keys = branch.keys_at({finding.path for finding in failing})
    validate_configs(branch, sorted(keys & branch.files.keys()))
    tree = _tree_with(branch, plan.head, branch.hashes_renewed(branch.hashes, keys))
    plan.commits.append(PlannedCommit(tree, record_message(failing)))
    plan.recorded = failing


def _new_keys(hashes: HashesFile, sides: ThreeWay[Snapshot | None]) -> list[Key]:
    """The entries whose digest neither side recorded."""
    known = {entry for side in (sides.ours, sides.theirs) if side for entry in side.hashes.entries.items()}
    return sorted(key for key, digest in hashes.entries.items() if (key, digest) not in known)


def _project_at(timeline: Timeline, commit: str) -> Snapshot | None:
    """None if the commit does not have the project yet."""
    try:
        snapshot = timeline.with_its_own_settings(commit)
    except NoProjectError:
        return None
    return snapshot if snapshot.real_hashes_path else None


def _plan_merge(plan: FixPlan, branch: Snapshot, tip: str, target: str, base: str) -> None:
    """Add a merge of the target, if the forge's own would conflict in the hashes file or fail the gate."""
    invocation = branch.invocation
    repo = invocation.need_repo("fix")
    merge = forge_merge(repo, target, tip)
    timeline = Timeline(branch)
    sides = ThreeWay(base, tip, target).map(lambda commit: _project_at(timeline, commit))
    hashes_paths = {side.real_hashes_path for side in sides if side}
    plan.hashes_conflicted = not hashes_paths.isdisjoint(merge.conflicts)
    plan.conflicts = [path for path in merge.conflicts if path not in hashes_paths]
    if plan.conflicts:
        return
    merged = require_changed_project(invocation, Commit(repo, merge.tree, "the merge"), [target])
    if not merge.conflicts and judge(Timeline(merged), Bases(commits=[target])).result.ok:
        return
    files = sides.map(lambda side: side.hashes if side else hashes_file.EMPTY)
    is_in_one_place = merged.real_hashes_path and set(merge.conflicts) <= {merged.real_hashes_path}
    if not is_in_one_place or clashing_keys(files.map(lambda file: file.unknown)):
        plan.conflicts = merge.conflicts or [merged.project.hashes]
        return
    hashes = right_hashes(merged, files, [sides.theirs] if sides.theirs else [])
    new_keys = _new_keys(hashes, sides)
    validate_configs(merged, new_keys)
    before = {key: branch.hashes.entries[key] for key in new_keys if key in branch.hashes.entries}
    changes = compare_digests(merged, before, {key: hashes.entries[key] for key in new_keys})
    message = merge_message(plan.target_name, list(changes.values()))
    plan.commits.append(PlannedCommit(_tree_with(merged, merge.tree, hashes), message, merged=target))


def plan_fix(invocation: Invocation, head: str, target: str, target_name: str) -> FixPlan:
    """The commits that make `head` ready to merge into `target`. Both are commit ids."""
    repo = invocation.need_repo("fix")
    bases = bases_of_pull_request(repo, head, target)
    if not bases.commits:
        raise HashmanError(
            f"cannot tell what this branch changes: it has no merge base with {target_name}",
            history.DEEPEN if history.is_shallow(repo) else "Name the branch that it left with --base REF.",
        )
    timeline = Timeline(require_changed_project(invocation, Commit(repo, head), bases.commits))
    plan = FixPlan(head, target_name, view_of(timeline.snapshot))
    _plan_record(plan, timeline, unless_its_own_base(bases, timeline, target_name))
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
    _plan_merge(plan, timeline.snapshot, tip, target, bases.commits[0])
    if plan.conflicts:
        plan.commits, plan.recorded = [], []
    return plan
