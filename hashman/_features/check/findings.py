"""One finding in a sentence, for the formats that have no room for the whole report."""

from __future__ import annotations

from hashman._features.check.advice import Verdict
from hashman._model import Finding

_SENTENCES = {
    "modified": "{path} has changed, but its digest in {hashes} has not.",
    "added": "{path} is not recorded in {hashes}.",
    "removed": "{path} is gone, but is still recorded in {hashes}.",
}
_LONGEST_COMMAND = 500


def sentence(finding: Finding, verdict: Verdict) -> str:
    said = _SENTENCES[finding.kind].format(path=finding.path, hashes=verdict.result.hashes)
    if finding.inherited:
        return f"{said} This is inherited: it was so before this change."
    for step in verdict.advice:
        if step.command:
            command = step.command if len(step.command) < _LONGEST_COMMAND else "see the log."
            return f"{said} {step.label} {command}"
    return said


def location(finding: Finding, verdict: Verdict) -> str:
    """The file to point at. One that is gone cannot be shown, but its entry can."""
    return verdict.result.hashes if finding.kind == "removed" else finding.path
