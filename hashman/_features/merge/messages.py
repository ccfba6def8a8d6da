"""The messages of the commits that `fix` makes."""

from __future__ import annotations

import re

from hashman._model import Finding
from hashman._util.paths import portable
from hashman._util.text import plain

_MOST_FILES = 1000
# CI services skip a commit whose message holds a phrase such as "[skip ci]" or "***NO_CI***".
_START_OF_SKIP_PHRASE = re.compile(r"\[(?=[^\]]*(skip|no.ci))|\*(?=\*\*NO_CI)", re.IGNORECASE)


def _as_text(name: str) -> str:
    return _START_OF_SKIP_PHRASE.sub(lambda start: f"\\x{ord(start.group()):02x}", plain(portable(name)))


def _listing(findings: list[Finding]) -> str:
    lines = [f"  {finding.kind:<9} {_as_text(finding.path)}\n" for finding in findings[:_MOST_FILES]]
    if len(findings) > _MOST_FILES:
        lines.append(f"  and {len(findings) - _MOST_FILES:,} more\n")
    return "".join(lines)


def record_message(findings: list[Finding]) -> str:
    reason = "This branch made the hashes of these files stale:"
    return f"Record the config hashes\n\n{reason}\n\n{_listing(findings)}"


def merge_message(target_name: str, findings: list[Finding]) -> str:
    message = f"Merge {_as_text(target_name)}, with right config hashes\n"
    if findings:
        message += f"\nThe merge gives these files digests that neither side had:\n\n{_listing(findings)}"
    return message
