"""Results as JSON, for programs. File names go through `portable`, so they read the same in every locale."""

from __future__ import annotations

import json

from hashman._features.check.advice import Verdict
from hashman._model import Finding, Notice
from hashman._util.paths import portable


def dump(value: object) -> str:
    # "##[" and "##vso[" are commands to CI runners, wherever in a line they stand.
    return json.dumps(value, indent=2).replace("##", "#\\u0023") + "\n"


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "kind": finding.kind,
        "role": finding.role,
        "arch": portable(finding.arch),
        "path": portable(finding.path),
        "recorded": finding.recorded,
        "actual": finding.actual,
        "inherited": finding.inherited,
    }


def warning(notice: Notice) -> dict[str, object]:
    return {
        "kind": notice.kind,
        "arch": portable(notice.arch) if notice.arch else None,
        "path": portable(notice.path),
        "message": portable(notice.message),
    }


def check(verdict: Verdict) -> str:
    result = verdict.result
    report = {
        "version": 1,
        "ok": result.ok,
        "findings": [_finding(finding) for finding in result.findings],
        "warnings": [warning(notice) for notice in result.warnings],
        "hashes": portable(result.hashes),
        "files": result.files,
        "added_archs": [portable(arch) for arch in result.added_archs],
        "removed_archs": [portable(arch) for arch in result.removed_archs],
    }
    return dump(report)
