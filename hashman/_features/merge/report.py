"""The report of `fix`."""

from __future__ import annotations

from collections.abc import Callable

from hashman._features.check.report import finding_lines, paragraphs
from hashman._features.merge.fix import PreparedFix
from hashman._features.merge.plan import FixPlan, Recording
from hashman._util.shell import spell
from hashman._util.text import count, document, some

_Show = Callable[[str], str]


def how_to_merge(plan: FixPlan) -> str:
    if plan.is_generated:
        return f"Merge {plan.target_name} yourself, settle the inputs, and run `hashman generate`."
    return f"Merge {plan.target_name} yourself, resolve the conflicts, and run `hashman update`."


def _conflict_lines(fix: PreparedFix, show: _Show) -> list[str]:
    plan = fix.plan
    condition = f"If this branch is meant for {plan.target_name}: " if fix.other_targets else ""
    return paragraphs(
        [f"Merging {plan.target_name} conflicts in {count(len(plan.conflicts), 'file')}:"],
        [f"  {show(path)}" for path in plan.conflicts],
        [f"Nothing was changed. {condition}{how_to_merge(plan)}"],
    )


def _record_lines(fix: PreparedFix, recording: Recording) -> list[str]:
    verb = "Committed" if fix.new_tip else "Would commit"
    project, findings = recording.project, recording.findings
    headline = f"{verb} {project.show(project.hashes)}, with {count(len(findings), 'change')}:"
    return paragraphs([headline], finding_lines(project, findings, whole_archs=()))


def _merge_lines(fix: PreparedFix, show: _Show) -> list[str]:
    plan = fix.plan
    if not plan.merges:
        return []
    verb = "Merged" if fix.new_tip else "Would merge"
    trouble = f"conflict in {some(list(map(show, plan.settled)))}" if plan.settled else "have stale hashes"
    merged = f"{plan.target_name} ({count(fix.incoming, 'commit')})"
    return [f"{verb} {merged} with right hashes, because the pull request would {trouble}."]


def _ending(fix: PreparedFix) -> list[str]:
    ready = f"passes the check and merges cleanly into {fix.plan.target_name}"
    lines = []
    if not fix.plan.commits:
        lines.append(f"Nothing to fix: the branch's last commit {ready}.")
        if fix.overlooks_edits:
            lines.append("The project also has uncommitted changes. Commit them, then run this again.")
        else:
            lines.append("If the pull request still conflicts, run `git fetch --all`, then this again.")
    elif fix.new_tip:
        lines.append(f"The branch now {ready}. Push it when you are ready.")
        if fix.plan.merges:  # `git reset` would lose staged work, even with --merge or --keep
            lines.append(
                f"To undo it: {spell(['git', 'checkout', '-B', fix.branch.name, fix.branch.tip[:12]])}"
            )
    return lines


def describe(fix: PreparedFix, show: _Show) -> str:
    doubts = [
        f"This branch started from {target}. If it is meant for that, run: {command}"
        for target, command in fix.other_targets.items()
        if not fix.plan.merges  # or the user has been asked
    ]
    if fix.plan.conflicts:
        return document(paragraphs(_conflict_lines(fix, show), doubts))
    recordings = [_record_lines(fix, recording) for recording in fix.plan.recordings]
    return document(paragraphs(*recordings, _merge_lines(fix, show), _ending(fix), doubts))
