"""Making trees and commits as objects, for `fix` and `ci --fix`. No ref, index or file changes."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hashman._errors import HashmanError
from hashman._features.merge.trial import require_trial_merges
from hashman._git.process import as_one_line, fields, run_to_end
from hashman._git.repo import Repo
from hashman._model import Finding
from hashman._util.paths import portable
from hashman._util.text import plain

_MOST_FILES = 1000
# CI services skip a commit whose message holds a phrase such as "[skip ci]" or "***NO_CI***".
_START_OF_SKIP_PHRASE = re.compile(r"\[(?=[^\]]*(skip|no.ci))|\*(?=\*\*NO_CI)", re.IGNORECASE)


@dataclass(frozen=True)
class PlannedCommit:
    tree: str
    subject: str
    body: str
    merged: str | None = None  # its second parent


@dataclass(frozen=True)
class CommitOptions:
    subject: str = ""  # in the place of each commit's own
    remark: str = ""  # a last paragraph
    signoff: bool = False
    runs_hook: bool = False  # commit-msg


def _with_blob(repo: Repo, tree: str, path: str, blob_id: str) -> str:
    name, _, rest = path.partition("/")
    rows = {}
    for row in fields(repo.run("ls-tree", "-z", "--full-tree", tree)):
        details, _, row_name = row.partition("\t")
        rows[row_name] = details
    mode, kind, object_id = rows[name].split()
    new_id = _with_blob(repo, object_id, rest, blob_id) if rest else blob_id
    rows[name] = f"{mode} {kind} {new_id}"
    listing = b"".join(os.fsencode(f"{details}\t{row_name}\0") for row_name, details in rows.items())
    # --missing, or a partial clone would fetch the other files.
    return repo.run("mktree", "-z", "--missing", stdin=listing).decode().strip()


def with_file_replaced(repo: Repo, tree: str, path: str, data: bytes) -> str:
    """The id of a tree in which an existing file has other bytes. `tree` may be a commit."""
    blob_id = repo.run("hash-object", "-w", "--no-filters", "--stdin", stdin=data).decode().strip()
    return _with_blob(repo, tree, path, blob_id)


def _as_text(name: str) -> str:
    return _START_OF_SKIP_PHRASE.sub(lambda start: f"\\x{ord(start.group()):02x}", plain(portable(name)))


def _listing(findings: list[Finding]) -> str:
    lines = [f"  {finding.kind:<9} {_as_text(finding.path)}\n" for finding in findings[:_MOST_FILES]]
    if len(findings) > _MOST_FILES:
        lines.append(f"  and {len(findings) - _MOST_FILES:,} more\n")
    return "".join(lines)


def record_commit(tree: str, findings: list[Finding]) -> PlannedCommit:
    body = f"This branch made the hashes of these files stale:\n\n{_listing(findings)}"
    return PlannedCommit(tree, "Record the config hashes", body)


def merge_commit(tree: str, target: str, target_name: str, findings: list[Finding]) -> PlannedCommit:
    body = f"The merge gives these files digests that neither side had:\n\n{_listing(findings)}"
    subject = f"Merge {_as_text(target_name)}, with right config hashes"
    return PlannedCommit(tree, subject, body if findings else "", merged=target)


def _message(repo: Repo, commit: PlannedCommit, options: CommitOptions) -> bytes:
    paragraphs = [options.subject or commit.subject, commit.body.rstrip("\n"), options.remark]
    if options.signoff:
        name_and_email, _, _ = repo.ask("var", "GIT_COMMITTER_IDENT").rpartition(">")
        paragraphs.append(f"Signed-off-by: {portable(name_and_email)}>")
    return ("\n\n".join(filter(None, paragraphs)) + "\n").encode(errors="surrogateescape")


def _through_hook(repo: Repo, message: bytes) -> bytes:
    """The message as the commit-msg hook leaves it. It may add a trailer."""
    if repo.git_version() < (2, 36):  # which has no `git hook run`
        if os.access(repo.git_path("hooks/commit-msg"), os.X_OK):
            require_trial_merges(repo)
        return message
    with tempfile.TemporaryDirectory(prefix="hashman-") as folder:
        file = Path(folder, "COMMIT_EDITMSG")
        file.write_bytes(message)
        args = ["hook", "run", "--ignore-missing", "commit-msg", "--", str(file)]
        result = run_to_end(args, repo.top, os.environ)  # hooks must not get hashman's variables
        if result.code:
            said = as_one_line(result.stderr) or "it gave no reason"
            raise HashmanError(
                f"the commit-msg hook refused the message: {said}",
                'Nothing was committed. To give it another subject, set message = "chore: update hashes" '
                "in hashman's settings. For a Signed-off-by line, pass --signoff.",
            )
        return repo.run("stripspace", stdin=file.read_bytes())


def make_commits(repo: Repo, head: str, commits: Sequence[PlannedCommit], options: CommitOptions) -> str:
    """Returns the last of them."""
    # commit-tree ignores this setting.
    signing = ["-S"] if repo.ask("config", "--bool", "commit.gpgsign") == "true" else []
    for commit in commits:
        message = _message(repo, commit, options)
        if options.runs_hook:
            message = _through_hook(repo, message)
        parents = [f"-p{parent}" for parent in (head, commit.merged) if parent]
        head = repo.run("commit-tree", *signing, *parents, commit.tree, stdin=message).decode().strip()
    return head
