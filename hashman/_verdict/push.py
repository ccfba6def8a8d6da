"""The verdict on a commit that is being pushed."""

from __future__ import annotations

from dataclasses import dataclass

from hashman._errors import UnusableProjectError
from hashman._git.history import changed_paths, find_commit
from hashman._project.invocation import Invocation
from hashman._sources.commit import Commit
from hashman._verdict.bases import Destination, bases_of_push
from hashman._verdict.changed_project import changed_project, spares_any_project
from hashman._verdict.judge import Checked, judge
from hashman._verdict.timeline import Timeline


@dataclass(frozen=True)
class PushedRef:
    rev: str  # what is pushed
    name: str  # what the user calls it
    destination: Destination


def check_push(invocation: Invocation, ref: PushedRef) -> Checked | None:
    """None where there is nothing to check."""
    repo = invocation.need_repo("a hook")
    commit = find_commit(repo, ref.rev)
    if commit is None:  # a tag may point at a blob
        return None
    bases = bases_of_push(repo, commit, ref.destination)
    if commit in bases.commits:
        return None
    source = Commit(repo, commit, ref.name.removeprefix("refs/heads/"))
    try:
        snapshot = changed_project(invocation, source, bases.commits)
    except UnusableProjectError as error:
        if any(spares_any_project(changed_paths(repo, base, commit), error) for base in bases.commits):
            return None
        raise
    if snapshot is None:
        return None
    timeline = Timeline(snapshot)
    if any(timeline.is_untouched_since(base) for base in bases.commits):
        return None
    return judge(timeline, bases)
