"""The report of `fix`."""

from __future__ import annotations

from collections.abc import Callable

from hashman._features.check.report import finding_lines, paragraphs, warning_lines
from hashman._features.generate.report import deleted_lines
from hashman._features.merge.fix import Fix
from hashman._features.merge.plan import FixPlan, Recording
from hashman._features.merge.regenerate import Regenerated
from hashman._util.shell import spell
from hashman._util.text import count, document, some

_Show = Callable[[str], str]


def how_to_merge(plan: FixPlan) -> str:
    if plan.is_generated:
        return f"Merge {plan.target_name} yourself, settle those, and run `hashman generate --stage`."
    return f"Merge {plan.target_name} yourself, resolve the conflicts, and run `hashman update`."


def _conflict_lines(fix: Fix, show: _Show) -> list[str]:
    plan = fix.plan
    condition = f"If this branch is meant for {plan.target_name}: " if fix.other_targets else ""
    return paragraphs(
        [f"Merging {plan.target_name} conflicts in {count(len(plan.conflicts), 'file')}:"],
        [f"  {show(path)}" for path in plan.conflicts],
        [f"Nothing was changed. {condition}{how_to_merge(plan)}"],
    )


def _record_lines(fix: Fix, recording: Recording) -> list[str]:
    verb = "Committed" if fix.last_commit else "Would commit"
    project, findings = recording.project, recording.findings
    headline = f"{verb} {project.show(project.hashes)}, with {count(len(findings), 'change')}:"
    return paragraphs([headline], finding_lines(project, findings, whole_archs=()))


def _trouble(fix: Fix, show: _Show) -> str:
    settled = fix.plan.settled
    return f"conflict in {some(list(map(show, settled)))}" if settled else "have stale hashes"


def _merge_lines(fix: Fix, show: _Show) -> list[str]:
    plan = fix.plan
    if not plan.merges:
        return []
    verb = "Merged" if fix.last_commit else "Would merge"
    merged = f"{plan.target_name} ({count(fix.incoming, 'commit')})"
    return [f"{verb} {merged} with right hashes, because the pull request would {_trouble(fix, show)}."]


def _regenerated_lines(fix: Fix, done: Regenerated, show: _Show) -> list[str]:
    project, result = done.project, done.generated.result
    where = "in the merge commit" if fix.plan.merges else "in a new commit"
    headline = f"Ran the generator of {show(project.hashes)}. What it gave is {where}."
    changed_files = [change for change in result.changes if change.path != change.hashes]
    overwritten = [
        f"warning: that overwrote edits made by hand, which commit {commit[:10]} still has: "
        + some(list(map(show, paths)), 20)
        for commit, paths in done.overwritten.items()
    ]
    return paragraphs(
        [headline] if fix.has_moved else [],
        # A merge's changes would be relative to one side alone.
        [] if fix.plan.merges else finding_lines(project, changed_files, ()),
        warning_lines(project, result.warnings) + deleted_lines(project, done.generated),
        overwritten,
    )


def _generator_lines(fix: Fix, show: _Show) -> list[str]:
    if fix.last_commit:
        return paragraphs(*(_regenerated_lines(fix, done, show) for done in fix.regenerated))
    hashes_files = [timeline.snapshot.project.hashes for timeline in fix.plan.to_generate]
    return [f"Would regenerate the project of {show(path)}" for path in hashes_files]


def _undo_line(fix: Fix) -> str:
    # `git reset` would lose staged work, even with --merge or --keep.
    undo = ["git", "checkout", "--no-recurse-submodules", "-B", fix.branch.name, fix.branch.tip[:12]]
    return f"To undo it: {spell(undo)}"


def unfinished(fix: Fix, finish: str, can_undo: bool) -> str:
    """For a fix that stopped after it had moved the branch."""
    merged = f" It has merged {fix.plan.target_name}." if fix.plan.merges else ""
    said = f"{fix.branch.name} has moved, but the fix is not finished, so do not push it yet.{merged}"
    return document(["", said, f"To finish it: {finish}", *([_undo_line(fix)] if can_undo else [])])


def _ending(fix: Fix) -> list[str]:
    ready = f"passes the check and merges cleanly into {fix.plan.target_name}"
    lines = []
    if not fix.plan.commits or (fix.last_commit and not fix.has_moved):
        lines.append(f"Nothing to fix: the branch's last commit {ready}.")
        if fix.overlooks_edits:
            lines.append("The project also has uncommitted changes. Commit them, then run this again.")
        else:
            lines.append("If the pull request still conflicts, run `git fetch --all`, then this again.")
    elif fix.last_commit:
        lines.append(f"The branch now {ready}. Push it when you are ready.")
        if fix.plan.merges or fix.regenerated:
            lines.append(_undo_line(fix))
    return lines


def describe(fix: Fix, show: _Show) -> str:
    doubts = [
        f"This branch started from {target}. If it is meant for that, run: {command}"
        for target, command in fix.other_targets.items()
        if not fix.plan.merges  # or the user has been asked
    ]
    if fix.plan.conflicts:
        return document(paragraphs(_conflict_lines(fix, show), doubts))
    if fix.generator_advice:
        said = (
            f"A merge with {fix.plan.target_name} would {_trouble(fix, show)}, "
            "which only the generator can settle."
        )
        return document(
            paragraphs([said, f"Nothing was changed. To let it run: {fix.generator_advice}"], doubts)
        )
    recordings = [_record_lines(fix, recording) for recording in fix.plan.recordings]
    return document(
        paragraphs(*recordings, _merge_lines(fix, show), _generator_lines(fix, show), _ending(fix), doubts)
    )
