"""What `ci` writes on each service."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.check import github, gitlab, junit, report
from hashman._features.check.advice import Verdict
from hashman._features.ci.job import Service
from hashman._util import console


@dataclass(frozen=True)
class _ReportFile:
    name: str
    content: Callable[[Verdict], str]


_JUNIT = _ReportFile("hashman-junit.xml", junit.check)
_FILES = {
    Service.GITLAB: _ReportFile("hashman-code-quality.json", gitlab.check),
    Service.AZURE: _JUNIT,
    Service.JENKINS: _JUNIT,
}


def publish(service: Service, verdict: Verdict) -> None:
    if service.is_like_github:
        console.write(github.check(verdict))
        console.append_to_step_summary(github.summary(verdict))
    else:
        console.write(report.check(verdict))
    if file := _FILES.get(service):
        console.write_file(file.name, file.content(verdict))


def publish_error(service: Service, error: HashmanError) -> None:
    if service.is_like_github:
        console.write(github.error(error))


def has_step_summary(service: Service) -> bool:
    return service.is_like_github
