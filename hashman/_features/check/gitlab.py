"""GitLab's Code Quality report."""

from __future__ import annotations

import os

from hashman._features.check.advice import Verdict
from hashman._features.check.findings import location, sentence
from hashman._features.check.json import dump
from hashman._util.digests import hasher
from hashman._util.paths import portable
from hashman._util.text import plain


def _issue(*, kind: str, severity: str, description: str, path: str, identity: str) -> dict[str, object]:
    return {
        "description": plain(portable(description)),
        "check_name": f"hashman/{kind}",
        # GitLab shows equal fingerprints once, and hides those that the target branch has too.
        "fingerprint": hasher("sha256", os.fsencode(f"{kind}\0{identity}")).hexdigest(),
        "severity": severity,
        "location": {"path": portable(path), "lines": {"begin": 1}},
    }


def check(verdict: Verdict) -> str:
    issues = [
        _issue(
            kind=finding.kind,
            severity="info" if finding.inherited else "major",
            description=sentence(finding, verdict),
            path=location(finding, verdict),
            identity=f"{finding.path}\0{finding.recorded}\0{finding.actual}",
        )
        for finding in verdict.result.findings
    ]
    for warning in verdict.result.warnings:
        said = f"{warning.path} {warning.message}"
        issues.append(
            _issue(
                kind=warning.kind, severity="info", description=said, path=warning.path, identity=ascii(said)
            )
        )
    return dump(issues)
