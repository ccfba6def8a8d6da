"""One finding in a sentence, for the formats that have no room for the whole report."""

from __future__ import annotations

from hashman._model import Finding

_SENTENCES = {
    "modified": "{path} has changed, but its digest in {hashes} has not.",
    "added": "{path} is not recorded in {hashes}.",
    "removed": "{path} is gone, but is still recorded in {hashes}.",
}


def sentence(finding: Finding, hashes: str, advice: list[tuple[str, str]]) -> str:
    said = _SENTENCES[finding.kind].format(path=finding.path, hashes=hashes)
    if finding.inherited:
        return f"{said} This is inherited: it was so before this change."
    label, command = next(step for step in advice if step[1])
    return f"{said} {label} {command if len(command) < 500 else 'see the log.'}"


def location(finding: Finding, hashes: str) -> str:
    """The file to point at. One that is gone cannot be shown, but its entry can."""
    return hashes if finding.kind == "removed" else finding.path
