"""The report of `fix`."""

from __future__ import annotations

from hashman._features.check.report import finding_lines, paragraphs
from hashman._features.merge.fix import FixOptions
from hashman._features.merge.plan import FixPlan
from hashman._util.text import count, document


def _conflict_lines(plan: FixPlan) -> list[str]:
    return paragraphs(
        [f"Merging {plan.target_name} conflicts in {count(len(plan.conflicts), 'file')}:"],
        [f"  {plan.project.show(path)}" for path in plan.conflicts],
        [
            f"Nothing was changed. Merge {plan.target_name} yourself, and resolve those conflicts.",
            "Then `hashman update` rebuilds the hashes file.",
        ],
    )


def _record_lines(plan: FixPlan, options: FixOptions) -> list[str]:
    if not plan.recorded:
        return []
    verb = "Would commit" if options.dry_run else "Committed"
    headline = f"{verb} {plan.project.show(plan.project.hashes)}, with {count(len(plan.recorded), 'change')}:"
    return paragraphs([headline], finding_lines(plan.project, plan.recorded, whole_archs=()))


def _merge_lines(plan: FixPlan, options: FixOptions) -> list[str]:
    if not plan.merges:
        return []
    verb = "Would merge" if options.dry_run else "Merged"
    trouble = "conflict in the hashes file" if plan.hashes_conflicted else "have stale hashes"
    return [f"{verb} {plan.target_name} with right digests, because a merge on the forge would {trouble}."]


def fix(plan: FixPlan, options: FixOptions) -> str:
    if plan.conflicts:
        return document(_conflict_lines(plan))
    ready = f"passes the gate and merges cleanly into {plan.target_name}"
    if not plan.commits:
        lines = [f"Nothing to fix: the branch's last commit {ready}."]
        if plan.overlooks_edits:
            lines.append("The project also has uncommitted changes. Commit them, then run this again.")
        return document(lines)
    ending = [] if options.dry_run else [f"The branch now {ready}. Push it when you are ready."]
    return document(paragraphs(_record_lines(plan, options), _merge_lines(plan, options), ending))
