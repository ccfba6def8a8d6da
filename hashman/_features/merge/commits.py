"""Making trees and commits as objects, for `fix` and `ci --fix`. No ref, index or file changes."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hashman._errors import HashmanError
from hashman._git import history
from hashman._git.history import MOST_PATHS
from hashman._git.listing import Listing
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
    branch: str = ""  # the one that gets the commits
    signoff: bool = False
    runs_hook: bool = False  # commit-msg


def tree_rows(repo: Repo, tree: str, paths: Sequence[str]) -> dict[str, str]:
    """The mode, type and id that a tree has at each of these paths. `tree` may be a commit."""
    listing = Listing(repo, "ls-tree", "-r", "-z", "--full-tree", tree)
    return dict(listing.rows(paths if len(paths) <= MOST_PATHS else [""]))


def with_rows(repo: Repo, tree: str, changes: Mapping[str, str | None]) -> str:
    """The id of a tree that has these rows in place of its own. None removes a file."""
    rows = {}
    for row in fields(repo.run("ls-tree", "-z", "--full-tree", tree)):
        details, _, name = row.partition("\t")
        rows[name] = details
    by_folder: dict[str, dict[str, str | None]] = {}
    own: dict[str, str | None] = dict(rows)
    for path, new_details in changes.items():
        name, _, rest = path.partition("/")
        if rest:
            by_folder.setdefault(name, {})[rest] = new_details
        else:
            own[name] = new_details
    for name, inner in by_folder.items():
        old = rows[name].split()[-1] if name in rows else _make_tree(repo, {})
        new = with_rows(repo, old, inner)
        own[name] = f"040000 tree {new}" if repo.run("ls-tree", new) else None  # git stores no empty folder
    return _make_tree(repo, {name: details for name, details in own.items() if details})


def _make_tree(repo: Repo, rows: Mapping[str, str]) -> str:
    listing = b"".join(os.fsencode(f"{details}\t{name}\0") for name, details in rows.items())
    # --missing, or a partial clone would fetch the other files.
    return repo.run("mktree", "-z", "--missing", stdin=listing).decode().strip()


def with_file_replaced(repo: Repo, tree: str, path: str, data: bytes) -> str:
    """The id of a tree in which an existing file has other bytes. `tree` may be a commit."""
    mode, _, _ = tree_rows(repo, tree, [path])[path].split()
    blob_id = repo.run("hash-object", "-w", "--no-filters", "--stdin", stdin=data).decode().strip()
    return with_rows(repo, tree, {path: f"{mode} blob {blob_id}"})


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


def regeneration_commit(tree: str, hashes_files: list[str]) -> PlannedCommit:
    """`tree` stands in until the generators have run."""
    listing = "".join(f"  {_as_text(path)}\n" for path in hashes_files[:_MOST_FILES])
    return PlannedCommit(
        tree, "Regenerate the configs", f"The generators of these projects ran:\n\n{listing}"
    )


def _message(repo: Repo, commit: PlannedCommit, options: CommitOptions) -> bytes:
    paragraphs = [options.subject or commit.subject, commit.body.rstrip("\n")]
    if options.branch.startswith("dependabot/"):  # or it would stop rebasing, after another's commit
        paragraphs.append("[dependabot skip]")
    if options.signoff:
        name_and_email, _, _ = repo.ask("var", "GIT_COMMITTER_IDENT").rpartition(">")
        paragraphs.append(f"Signed-off-by: {portable(name_and_email)}>")
    return ("\n\n".join(filter(None, paragraphs)) + "\n").encode(errors="surrogateescape")


def _through_hook(repo: Repo, message: bytes) -> bytes:
    """The message as the commit-msg hook leaves it. It may add a trailer."""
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


def _commit(repo: Repo, tree: str, parents: Sequence[str], message: bytes) -> str:
    # commit-tree ignores this setting.
    signing = ["-S"] if repo.ask("config", "--bool", "commit.gpgsign") == "true" else []
    options = [f"-p{parent}" for parent in parents]
    return repo.run("commit-tree", *signing, *options, tree, stdin=message).decode().strip()


def make_commits(repo: Repo, head: str, commits: Sequence[PlannedCommit], options: CommitOptions) -> str:
    """Returns the last of them."""
    for commit in commits:
        message = _message(repo, commit, options)
        if options.runs_hook:
            message = _through_hook(repo, message)
        head = _commit(repo, commit.tree, [head, commit.merged] if commit.merged else [head], message)
    return head


def with_tree(repo: Repo, commit: str, tree: str) -> str:
    """A commit with the parents and the message of this one, and another tree."""
    _, _, message = repo.run("cat-file", "commit", commit).partition(b"\n\n")
    return _commit(repo, tree, history.parents(repo, commit), message)
