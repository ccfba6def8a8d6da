"""The verdict on a commit that is being pushed."""

from __future__ import annotations

from dataclasses import dataclass

from hashman._git.history import find_commit
from hashman._project.invocation import Invocation
from hashman._sources.commit import Commit
from hashman._verdict.bases import Destination, bases_of_push
from hashman._verdict.change import Change
from hashman._verdict.judge import Checked, judge
from hashman._verdict.outcome import Outcome, judge_each, needs_no_check
from hashman._verdict.timeline import Timeline


@dataclass(frozen=True)
class PushedRef:
    rev: str  # what is pushed
    name: str  # what the user calls it
    destination: Destination


def check_push(invocation: Invocation, ref: PushedRef) -> Outcome | None:
    """Check the commit that a ref pushes. None if the ref is no commit, or the commit is its own base."""
    repo = invocation.need_repo("a hook")
    commit = find_commit(repo, ref.rev)
    if commit is None:  # a tag may point at a blob
        return None
    bases = bases_of_push(repo, commit, ref.destination)
    if commit in bases.commits:
        return None

    def verdict(timeline: Timeline) -> Checked | None:
        return None if needs_no_check(timeline, bases.commits) else judge(timeline, bases)

    source = Commit(repo, commit, ref.name.removeprefix("refs/heads/"))
    return judge_each(Change(invocation, source, bases.commits), bases.commits, verdict)
