"""`hook push`."""

from __future__ import annotations

import os
import sys
from functools import partial

from hashman._errors import HashmanError
from hashman._features.check import report
from hashman._features.check.advice import with_advice
from hashman._git.history import current_branch, is_checked_out
from hashman._model import Step
from hashman._project.command_lines import hashman_command
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._util import console
from hashman._util.text import document
from hashman._verdict.bases import Destination
from hashman._verdict.push import PushedRef, check_push

_NO_REFS = [
    "hashman: no pushed refs reached this hook, so it checked HEAD only.",
    "To check what is pushed, pass the hook's standard input on: `use_stdin: true` in lefthook, or a saved",
    "copy if `git lfs pre-push` or another command reads it first. With nothing to push, it is empty.",
]


def _is_null(object_id: str) -> bool:
    return not object_id.strip("0")


def _branch_of(ref: str) -> str | None:
    return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None


def _refs_from_git(lines: list[str], remote: str) -> list[PushedRef]:
    refs = []
    for line in lines:
        words = line.rsplit(" ", 3)
        if len(words) != 4:
            raise HashmanError(
                f'"{line[:80]}" is not a line that git gives a pre-push hook',
                "To check a commit yourself, run `hashman check --rev REV`.",
            )
        local_name, new_id, remote_ref, old_id = words
        if not _is_null(new_id):  # or the push deletes the ref
            old_tip = None if _is_null(old_id) else old_id
            destination = Destination(remote=remote, branch=_branch_of(remote_ref), old_tip=old_tip)
            refs.append(PushedRef(new_id, local_name, destination))
    return refs


def _ref_from_manager(remote: str) -> PushedRef | None:
    name = os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    rev = os.environ.get("PRE_COMMIT_TO_REF") or name  # for a root commit, pre-commit sets the branch alone
    if not rev:
        return None
    remote_ref = os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "")
    destination = Destination(
        remote=remote,
        branch=_branch_of(remote_ref),
        old_tip=os.environ.get("PRE_COMMIT_FROM_REF"),
        old_tip_may_be_made_up=bool(remote_ref),  # without one, the user gave --from-ref by hand
    )
    return PushedRef(rev, name or rev, destination)


def _pushed_refs(remote: str) -> list[PushedRef] | None:
    """None if nothing says which refs are pushed."""
    if ref := _ref_from_manager(remote):
        return [ref]
    if "PRE_COMMIT" in os.environ or sys.stdin is None or sys.stdin.isatty():
        return None
    lines = [line for line in os.fsdecode(sys.stdin.buffer.read()).splitlines() if line.strip()]
    return _refs_from_git(lines, remote) if lines else None


def _offer_fix(ref: PushedRef, pushed: Snapshot) -> list[Step]:
    """`fix` works on the branch that is checked out."""
    flags = ["--generate"] if pushed.project.is_generated else []
    command = hashman_command(pushed.invocation.replace(pick=None), "fix", *flags)
    if not is_checked_out(pushed.invocation.need_repo("a hook"), ref.name):
        return []
    return [Step(label="Or, in one step:", command=command)]


def push(invocation: Invocation, remote: str | None = None) -> int:
    remote = remote or os.environ.get("PRE_COMMIT_REMOTE_NAME", "origin")
    refs = _pushed_refs(remote)
    if refs is None:
        console.write(document(_NO_REFS))
        branch = current_branch(invocation.need_repo("a hook"))
        refs = [PushedRef("HEAD", branch or "HEAD", Destination(remote=remote, branch=branch, old_tip=None))]
    code = 0
    for ref in refs:
        outcome = check_push(invocation, ref)
        if outcome and not outcome.ok:
            failed = outcome.replace(
                checked=[checked for checked in outcome.checked if not checked.result.ok]
            )
            console.write(report.check(with_advice(failed, partial(_offer_fix, ref))))
            outcome.raise_errors()
            code = 1
    return code
