"""The verdicts on all the projects of a run."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hashman._errors import HashmanError, raise_all
from hashman._git.process import GitFailedError
from hashman._model import CheckResult, Notice, ProjectResult
from hashman._project.invocation import Invocation
from hashman._util.records import Record
from hashman._verdict.change import Change, Unchecked, not_checked
from hashman._verdict.judge import Checked
from hashman._verdict.timeline import Timeline


class Outcome(Record):
    invocation: Invocation
    checked: list[Checked]
    unchecked: list[Unchecked]  # they make the exit code 2
    warnings: list[Notice]  # those that are about no checked project

    @property
    def ok(self) -> bool:
        return not self.unchecked and all(each.result.ok for each in self.checked)

    def raise_errors(self) -> None:
        raise_all([each.error for each in self.unchecked])

    @property
    def result(self) -> CheckResult:
        """All the projects' results as one."""
        results = [each.result for each in self.checked]
        failed = [
            ProjectResult(name=each.name, hashes=each.hashes, ok=False, files=0) for each in self.unchecked
        ]
        return CheckResult(
            ok=self.ok,
            findings=[finding for result in results for finding in result.findings],
            warnings=[warning for result in results for warning in result.warnings] + self.warnings,
            hashes=results[0].hashes if results else self.warnings[0].path,
            files=sum(result.files for result in results),
            added_archs=sorted({arch for result in results for arch in result.added_archs}),
            removed_archs=sorted({arch for result in results for arch in result.removed_archs}),
            root=self.invocation.root,
            projects=[project for result in results for project in result.projects] + failed,
        )


def judge_each(
    change: Change, bases: Sequence[str], verdict: Callable[[Timeline], Checked | None]
) -> Outcome:
    """Apply `verdict` to each project of a change, and collect the results.

    A project that cannot be checked stops no other, and gets only a warning if it is as a base has it.
    """
    outcome = Outcome(
        invocation=change.listed.invocation,
        checked=[],
        unchecked=[*change.unchecked],
        warnings=[*change.warnings],
    )
    for timeline in change.timelines:
        project = timeline.snapshot.project
        try:
            if checked := verdict(timeline):
                outcome.checked.append(checked)
        except GitFailedError:
            raise
        except HashmanError as error:
            if any(map(timeline.is_untouched_since, bases)):
                outcome.warnings.append(not_checked(project.hashes, error))
            else:
                outcome.unchecked.append(Unchecked(name=project.name, hashes=project.hashes, error=error))
    return outcome


def needs_no_check(timeline: Timeline, bases: Sequence[str]) -> bool:
    """Whether a hook may skip a project, because the project is empty or is as a base has it."""
    return timeline.snapshot.is_empty or any(map(timeline.is_untouched_since, bases))
