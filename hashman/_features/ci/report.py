"""What `ci` writes on each service, and the report of `ci --fix`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.check import formats, report
from hashman._features.check.advice import Verdicts
from hashman._features.ci.job import Service
from hashman._features.ci.mend import MendResult, MendRun, Outcome
from hashman._features.merge.plan import FixPlan
from hashman._features.merge.report import how_to_merge
from hashman._util import console
from hashman._util.text import count, document, some

_REASONS = {
    Outcome.NEEDS_NOTHING: "it passes the gate and merges cleanly into {target}",
    Outcome.NO_CONFLICT: "it does not conflict with {target}",
    Outcome.DRAFT: "it is a draft",
    Outcome.FROM_FORK: "it is from a fork, which this job cannot push to",
    Outcome.FROM_DEFAULT_BRANCH: "it is the default branch, which hashman never pushes to",
    Outcome.MOVED: "its branch has moved since this job began",
    Outcome.GONE: "its branch is gone",
}


@dataclass(frozen=True)
class _ReportFile:
    name: str
    content: Callable[[Verdicts], str]


_JUNIT = _ReportFile("hashman-junit.xml", formats.as_junit)
_FILES = {
    Service.GITLAB: _ReportFile("hashman-code-quality.json", formats.as_gitlab),
    Service.AZURE: _JUNIT,
    Service.JENKINS: _JUNIT,
}


def publish(service: Service, verdicts: Verdicts) -> None:
    if service.is_like_github:
        console.write(formats.as_github(verdicts))
        console.append_to_step_summary(formats.github_summary(verdicts))
    else:
        console.write(report.check(verdicts))
    if file := _FILES.get(service):
        console.write_file(file.name, file.content(verdicts))


def publish_error(service: Service, error: HashmanError) -> None:
    if service.is_like_github:
        console.write(formats.github_error(error))


def heading(run: MendRun) -> str:
    if run.why_idle:
        return document(["", f"Nothing to mend: {run.why_idle}."])
    if run.open_count is None:
        return document(["", "This pull request:"])
    listed = f"{count(run.open_count, 'open pull request')} into this branch"
    return document(["", listed + (":" if run.open_count else ".")])


def _done(plan: FixPlan) -> str:
    parts = []
    if plan.recorded:
        parts.append(f"records {some([finding.path for finding in plan.recorded])}")
    if plan.merges:
        parts.append(f"merges {plan.target_name} with right digests")
    return ", and ".join(parts)


def _reason(result: MendResult) -> str:
    if result.error:
        return result.error.cause
    if result.plan and result.plan.conflicts:
        return f"it conflicts with {result.pull.target} in {some(result.plan.conflicts)}"
    return _REASONS[result.outcome].format(target=result.pull.target)


def result_lines(result: MendResult) -> str:
    pull = result.pull
    name = pull.branch if pull.number is None else f"#{pull.number} {pull.branch}"
    if result.pushed and result.plan:
        pushed = f"pushed {result.pushed[:10]}, which {_done(result.plan)}"
        return document([f"  {name}: {pushed}", "    Pull it before you work on the branch again."])
    lines = [f"  {name}: left untouched, because {_reason(result)}"]
    if result.error:
        lines.append(f"    {result.error.remedy}")
    if result.plan and result.plan.conflicts:
        lines.append(f"    {how_to_merge(result.plan)}")
    if result.advice:
        lines.append(f"    If it needs mending, run this on the branch, and push: {result.advice}")
    return document(lines)
