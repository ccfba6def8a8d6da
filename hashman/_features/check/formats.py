"""The formats of `check --format`. A new one is a module of this package and a row of `FORMATS`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.check import github, gitlab, json, junit, report
from hashman._features.check.advice import Verdict

_Reporter = Callable[[Verdict], str]


@dataclass(frozen=True)
class Format:
    stdout: _Reporter
    # Where the output is redirected to a file, this keeps the job's log useful.
    stderr: _Reporter | None = None
    step_summary: _Reporter | None = None
    # What goes to standard output if the check cannot be made.
    error: Callable[[HashmanError], str] | None = None
    # Whether the advice is worded for a reader on another machine.
    is_for_ci: bool = False


FORMATS = {
    "text": Format(report.check),
    "json": Format(json.check),
    "github": Format(github.check, step_summary=github.summary, error=github.error, is_for_ci=True),
    "gitlab": Format(gitlab.check, stderr=report.check, is_for_ci=True),
    "junit": Format(junit.check, stderr=report.check, is_for_ci=True),
}
