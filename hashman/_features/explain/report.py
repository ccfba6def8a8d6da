"""The report of `explain`."""

from __future__ import annotations

from hashman._features.check.report import paragraphs
from hashman._features.diff.report.documents import ignored_lines
from hashman._features.diff.report.hunks import Report
from hashman._features.explain.stories import HOW_TO_DEEPEN, Explanation, Story
from hashman._project.view import ProjectView
from hashman._util.text import document, plain_code


def _heading(story: Story) -> str:
    commit = story.commit_description
    return {
        "uncommitted": "Stale through changes that are not committed yet:",
        "commit": f"Stale since {commit}:",
        "shallow": f"Stale since {commit} or earlier; this clone is too shallow to tell. {HOW_TO_DEEPEN}",
        "no-git": "Stale. Without git there is no history to say since when, or what changed:",
        "inputs-hash": "inputs_hash is stale, as after a change of `generate`, or a merge that mixed inputs:",
    }[story.cause.kind]


def _lost_version_lines(story: Story) -> list[str]:
    if story.cause.kind == "shallow":
        lines = ["The recorded version is in no commit of this shallow clone."]
    else:
        lines = ["The recorded version is in no commit (a squash or an amend can do that)."]
    if story.cause.stand_in:
        lines.append(
            f"Changes since {story.cause.stand_in[:10]}, the last commit where file and entry agreed:"
        )
        if not story.files:
            lines.append("  None: only the entry has changed.")
    return lines


def _story_lines(project: ProjectView, story: Story, report: Report) -> list[str]:
    listing = [f"  {finding.kind:<9} {project.show(finding.path)}" for finding in story.findings]
    if story.cause.recorded_is_lost:
        title = _lost_version_lines(story)
    else:
        title = ["Changes since the recorded version:"] if story.files else []
    return paragraphs([_heading(story), *listing], title, report.lines(story.files))


def explain(explanation: Explanation, show_all: bool) -> str:
    project = explanation.project
    if not explanation.stories:
        return document([f"Nothing to explain: {project.show(project.hashes)} agrees with the files"])
    report = Report(explanation.all_archs, show_all)
    stories = [_story_lines(project, story, report) for story in explanation.stories]
    return document(paragraphs(*stories, ignored_lines(explanation.ignored_changes)), plain_code)
