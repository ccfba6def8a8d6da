"""Working out the commits that a branch needs. Only git objects are written: no ref, index or file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from hashman._errors import HashmanError
from hashman._features.check.advice import failing_findings
from hashman._features.check.update import validate_configs
from hashman._features.merge.commits import PlannedCommit, merge_commit, record_commit, regeneration_commit
from hashman._features.merge.merged_hashes import ThreeWay
from hashman._features.merge.settle import project_at, settle_merge, tree_with_hashes
from hashman._features.merge.trial import require_trial_merges
from hashman._git import history
from hashman._git.scratch import commit_tree
from hashman._model import Finding
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._project.view import ProjectView, view_of
from hashman._sources.commit import Commit
from hashman._verdict.bases import Bases, bases_of_pull_request, unless_its_own_base
from hashman._verdict.change import Change
from hashman._verdict.judge import judge
from hashman._verdict.outcome import judge_each
from hashman._verdict.timeline import Timeline


@dataclass(frozen=True)
class Recording:
    project: ProjectView
    findings: list[Finding]


@dataclass
class FixPlan:
    head: str
    target: str
    target_name: str
    base: str  # their merge base
    subject: str = ""  # the setting `message`
    commits: list[PlannedCommit] = field(default_factory=list)  # each on top of the one before
    recordings: list[Recording] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)  # files for people to merge; then there are no commits
    settled: list[str] = field(default_factory=list)  # the files in which the merge conflicts
    is_generated: bool = False  # whether any of its projects is
    stale_generated: list[Finding] = field(default_factory=list)  # what the branch made stale in such a one
    # The projects whose generators must run, in order. The last commit is not right until they have.
    to_generate: list[Timeline] = field(default_factory=list)

    @property
    def merges(self) -> bool:
        return any(commit.merged for commit in self.commits)

    @property
    def recorded(self) -> list[Finding]:
        return [finding for recording in self.recordings for finding in recording.findings]


def _counts_as_generated(timeline: Timeline, target: str) -> bool:
    in_target = project_at(timeline, target)
    return timeline.snapshot.project.is_generated or bool(in_target and in_target.project.is_generated)


def _plan_record(plan: FixPlan, change: Change, bases: Bases) -> list[Timeline]:
    """Add a commit that records what the branch made stale. Returns the projects that take a generator."""
    tree, stale_generated = plan.head, []
    own_bases = unless_its_own_base(bases, change, plan.target_name)
    outcome = judge_each(change, bases.commits, lambda timeline: judge(timeline, own_bases))
    outcome.raise_errors()
    for checked in outcome.checked:
        branch, failing = checked.snapshot, failing_findings(checked.result)
        timeline = Timeline(branch, change.commits)
        if failing and _counts_as_generated(timeline, plan.target):
            stale_generated.append(timeline)
            plan.stale_generated += failing
        elif failing:
            keys = branch.keys_at({finding.path for finding in failing})
            validate_configs(branch, sorted(keys))
            tree = tree_with_hashes(branch, tree, branch.hashes_renewed(branch.hashes, keys))
            plan.recordings.append(Recording(view_of(branch), failing))
    if plan.recordings:
        plan.commits.append(record_commit(tree, plan.recorded))
    return stale_generated


def _with_those_they_feed(timelines: list[Timeline], chosen: Iterable[Timeline]) -> list[Timeline]:
    """The generated projects among those chosen, and each later one that reads their configs."""
    hashes_files = {timeline.snapshot.project.hashes for timeline in chosen}
    found: list[Timeline] = []
    for timeline in timelines:
        snapshot = timeline.snapshot
        is_fed = any(earlier.snapshot.feeds(snapshot.layout) for earlier in found)
        if snapshot.project.is_generated and (is_fed or snapshot.project.hashes in hashes_files):
            found.append(timeline)
    return found


def _target_has_changed(timeline: Timeline, commits: ThreeWay[str]) -> bool:
    """Whether the target has changed a project since the merge base. Regenerating it would then conflict."""
    in_target = project_at(timeline, commits.theirs)
    return bool(in_target and not Timeline(in_target, timeline.commits).is_untouched_since(commits.base))


def _plan_merge(plan: FixPlan, invocation: Invocation, commits: ThreeWay[str], due: list[Timeline]) -> None:
    """Add a merge of the target, if the forge's own would conflict or fail the gate.

    `due` are the branch's projects that are to be generated in any case.
    """
    merge = settle_merge(invocation, commits, {timeline.snapshot.project.hashes for timeline in due})
    plan.is_generated, plan.conflicts = merge.is_generated, merge.conflicts
    would_conflict = any(_target_has_changed(timeline, commits) for timeline in [*due, *plan.to_generate])
    if not merge.conflicts and (merge.is_needed or would_conflict):
        plan.settled = merge.settled
        plan.to_generate = _with_those_they_feed(merge.timelines, merge.to_generate)
        plan.commits.append(merge_commit(merge.tree, plan.target, plan.target_name, merge.changes))


def first_message(snapshots: Iterable[Snapshot]) -> str:
    """The setting `message` of the first project that has one."""
    return next((each.project.message for each in snapshots if each.project.message), "")


def plan_fix(
    invocation: Invocation, head: str, target: str, target_name: str, generates_all: bool = False
) -> FixPlan:
    """The commits that make `head` ready to merge into `target`. Both are commit ids."""
    repo = invocation.need_repo("fix")
    require_trial_merges(repo)
    bases = bases_of_pull_request(repo, head, target)
    if not bases.commits:
        raise HashmanError(
            f"cannot tell what this branch changes: it has no merge base with {target_name}",
            history.DEEPEN if history.is_shallow(repo) else "Name the branch that it left with --base REF.",
        )
    change = Change(invocation, Commit(repo, head), bases.commits)
    if not change.snapshots and not change.unchecked:
        change.listed.require_any()
    # A branch may be older than the setting.
    subject = first_message(change.snapshots) or first_message(change.commits.projects_in(target).snapshots)
    plan = FixPlan(head, target, target_name, bases.commits[0], subject)
    due = _plan_record(plan, change, bases)
    if generates_all:
        due = [timeline for timeline in change.timelines if _counts_as_generated(timeline, target)]
    plan.to_generate = _with_those_they_feed(change.timelines, due)

    is_fast_forward = target in bases.commits
    if not is_fast_forward and head not in bases.commits:
        tip = commit_tree(repo, plan.commits[-1].tree, head) if plan.commits else head
        _plan_merge(plan, invocation, ThreeWay(base=plan.base, ours=tip, theirs=target), due)
    elif not is_fast_forward and (plan.commits or due):
        raise HashmanError(
            f"this branch has no commit of its own, so its drift is that of an older {target_name}",
            f"Bring it up to date with {target_name} first.",
        )

    if plan.conflicts:
        plan.commits, plan.recordings, plan.to_generate = [], [], []
    elif not plan.merges and any(not timeline.snapshot.project.is_generated for timeline in due):
        raise HashmanError(
            f"this branch has made configs stale that {target_name} generates, and it has no generator",
            "If the branch drops the generator on purpose, run `hashman update`, and commit that.",
        )
    elif not plan.merges and plan.to_generate:
        hashes_files = [timeline.snapshot.project.hashes for timeline in plan.to_generate]
        tree = plan.commits[-1].tree if plan.commits else f"{head}^{{tree}}"
        plan.commits.append(regeneration_commit(tree, hashes_files))
    return plan
