"""What to tell a user whose hashes file is missing or cannot be read."""

from __future__ import annotations

import os

from hashman._errors import ContentError, HashmanError
from hashman._project.command_lines import (
    as_phrase,
    git_add_command,
    hashman_command,
    update_command,
)
from hashman._project.hashes_file import ConflictError
from hashman._project.invocation import Invocation
from hashman._project.settings import Project
from hashman._sources.base import Source
from hashman._util.paths import escapes, relative


def _rebuild_command(invocation: Invocation, source: Source, project: Project, *flags: str) -> str:
    if project.is_generated:
        return hashman_command(invocation, "generate", *([] if source.sees_untracked else ["--stage"]))
    command = update_command(invocation, source, *flags)
    if source.sees_untracked:
        return command
    return as_phrase(invocation, [command, git_add_command(invocation, project.hashes)])


def not_a_file(invocation: Invocation, hashes: str) -> HashmanError:
    return HashmanError(f"{invocation.show(hashes)} is not a file", "Name a file for the hashes.")


def unreadable(
    invocation: Invocation, source: Source, project: Project, hashes: str, error: ContentError
) -> HashmanError:
    if isinstance(error, ConflictError):
        rebuild = _rebuild_command(invocation, source, project)
        files = "inputs" if project.is_generated else "configs"
        remedy = f"Resolve any conflicts in the {files}, then write it anew: {rebuild}"
    else:
        rebuild = _rebuild_command(invocation, source, project, "--force")
        first = "delete it and " if project.is_generated else ""
        remedy = f"Restore it from git, or {first}write it anew: {rebuild}"
    if source.commit_name:
        remedy = f"On the branch that has {source.commit_name}: {remedy}"
    return HashmanError(f"{invocation.show(hashes)} {error}", remedy)


def absent(invocation: Invocation, source: Source, project: Project) -> HashmanError:
    hashes = project.hashes
    shown, absolute = invocation.show(hashes), invocation.absolute(hashes)
    if os.path.isdir(absolute):
        return not_a_file(invocation, hashes)
    if not source.sees_untracked and escapes(relative(os.path.realpath(absolute), invocation.root)):
        return HashmanError(f"{shown} is outside the repository", "Move it in, or use the default source.")
    rebuild = _rebuild_command(invocation, source, project)
    if source.commit_name:
        return HashmanError(
            f"commit {source.commit_name} has no hashes file {shown}",
            f"On that branch, restore it from git or create it: {rebuild}",
        )
    if not os.path.exists(absolute):
        return HashmanError(f"{shown} is missing", f"Restore it from git, or create it: {rebuild}")
    if source.is_untracked(hashes):
        return HashmanError(f"{shown} is not in git", f"Add it: {git_add_command(invocation, hashes)}")
    return HashmanError(f"{shown} is unmerged, or a broken link", f"Mend it: {rebuild}")
