"""The two states of a project that `diff` compares, and the settings with which each is read."""

from __future__ import annotations

from contextlib import suppress

from hashman._errors import HashmanError
from hashman._git import history
from hashman._git.target import default_target
from hashman._project.invocation import Invocation
from hashman._project.layout import Layout
from hashman._project.open_source import open_commit, open_worktree
from hashman._project.projects import ProjectList, list_projects
from hashman._project.settings import HASHES_NAME
from hashman._project.snapshot import Snapshot
from hashman._sources.base import Source
from hashman._util.paths import ancestors, is_named_as_yaml, join, parent
from hashman._verdict.timeline import Timeline


def _listed(invocation: Invocation, source: Source) -> ProjectList:
    """A team may want `diff` alone, with no hashes file. --configs must then say where the configs are."""
    listed = list_projects(invocation, source)
    if listed.why_empty and invocation.configs is not None and invocation.project is None:
        return list_projects(invocation.replace(hashes=join(invocation.start, HASHES_NAME)), source)
    return listed


def _is_for_diff_alone(snapshot: Snapshot) -> bool:
    """Whether only --configs says what the project is."""
    has_settings = snapshot.project.settings_file is not None
    return snapshot.invocation.configs is not None and not has_settings and snapshot.hashes_data is None


def new_side(invocation: Invocation, rev: str | None) -> Snapshot:
    """A commit, or else the working tree. A commit from before the project gets today's settings."""
    source = open_worktree(invocation) if rev is None else open_commit(invocation, rev)
    listed = _listed(invocation, source)
    if rev is not None and listed.why_empty:
        is_bare = invocation.need_repo("diff").bare
        today = list_projects(
            invocation, open_commit(invocation, "HEAD") if is_bare else open_worktree(invocation)
        )
        if not today.why_empty:
            return Snapshot(invocation, source, today.only().project)
    snapshot = listed.only()
    if _is_for_diff_alone(snapshot):
        return Snapshot(invocation, source, snapshot.project.replace(files=("*.yaml", "*.yml")))
    return snapshot


def old_side(snapshot: Snapshot, commit: str) -> Snapshot:
    if not _is_for_diff_alone(snapshot):
        with suppress(HashmanError):  # the branch may set the project up, or repair its settings
            return Timeline(snapshot).project_in(commit)
    return snapshot.in_source(open_commit(snapshot.invocation, commit))


def default_base(snapshot: Snapshot) -> str | None:
    """None before the first commit."""
    repo, head = snapshot.invocation.need_repo("diff"), snapshot.source.head()
    return (default_target(repo, head) or "HEAD") if head else None


def merge_base(snapshot: Snapshot, base: str) -> str:
    repo, head = snapshot.invocation.need_repo("diff"), snapshot.source.head()
    target = history.require_commit(repo, base)
    if head and (found := history.merge_bases(repo, target, head)):
        return found[0]
    if history.is_shallow(repo):
        raise HashmanError(f"this shallow clone has no merge base with {base}", history.DEEPEN)
    raise HashmanError(f"there is no history in common with {base}", "Name the branch that this one left.")


def _is_in_an_architecture(layout: Layout, path: str) -> bool:
    archs = map(layout.arch_of_folder, ancestors(parent(path)))
    return any(arch and layout.is_arch(arch) for arch in archs)


def uncovered_changes(past: Snapshot, snapshot: Snapshot) -> list[str]:
    """The changed files that neither side covers, if they are YAML or in an architecture's folder."""
    repo, old, new = snapshot.invocation.need_repo("diff"), past.source.head(), snapshot.source.head()
    changed = set(history.changed_paths(repo, old, new) if old and new else ())
    if snapshot.source.follows_disk:
        changed.update(history.uncommitted_paths(repo))
    for side in (past, snapshot):
        changed -= {side.project.hashes, *(file.real_path for file in side.scan.files.values())}
        changed = {path for path in changed if not side.layout.key(path)}
    return sorted(
        path for path in changed if is_named_as_yaml(path) or _is_in_an_architecture(snapshot.layout, path)
    )
