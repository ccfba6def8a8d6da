"""Advice for a project whose configs are generated: which mistake was made, and how to regenerate."""

from __future__ import annotations

from hashman._model import INPUT, Finding, Step
from hashman._project.command_lines import as_steps, git_add_command, hashman_command
from hashman._project.declared import read_declarations
from hashman._project.layout import layout_of
from hashman._project.open_source import open_staged, open_worktree
from hashman._project.settings import PYPROJECT
from hashman._project.snapshot import Snapshot
from hashman._util.paths import basename, escapes
from hashman._util.text import agree


def mistakes(hashes: str, failing: list[Finding]) -> list[str]:
    inputs = [each for each in failing if each.role == INPUT and each.path != hashes]
    configs = [each for each in failing if each.role != INPUT]
    if inputs and configs:
        return [
            "Inputs and configs changed, but the configs were not regenerated through hashman.",
            "They are generated: make any edit in their inputs.",
        ]
    if inputs:
        subject = agree(len(inputs), "This input", "These inputs")
        return [f"{subject} changed, and the configs were not regenerated."]
    if len(configs) == 1:
        return ["This file is generated: make the edit in its inputs."]
    if configs:
        return ["These files are generated: make the edits in their inputs."]
    return ["The setting `generate` changed, or a merge mixed inputs, and the configs were not regenerated."]


def _has_unstaged_settings(snapshot: Snapshot, path: str) -> bool:
    invocation = snapshot.invocation
    if not snapshot.source.follows_disk:
        return False
    on_disk = read_declarations(invocation, open_worktree(invocation), path)
    return on_disk != read_declarations(invocation, open_staged(invocation), path)


def regenerate_commands(snapshot: Snapshot) -> list[str]:
    """`--stage` leaves a pyproject.toml alone, because it holds much that is not hashman's."""
    invocation, settings_file = snapshot.invocation, snapshot.project.settings_file
    if any(snapshot.feeds(layout_of(each)) for each in snapshot.project.neighbours):
        invocation = invocation.replace(pick=None)  # so that the projects that it feeds get their turn
    if not invocation.repo or escapes(snapshot.hashes_on_disk):
        return [hashman_command(invocation, "generate")]
    commands = [hashman_command(invocation, "generate", "--stage")]
    if (
        settings_file
        and basename(settings_file) == PYPROJECT
        and _has_unstaged_settings(snapshot, settings_file)
    ):
        commands.append(git_add_command(invocation, settings_file))
    return commands


def regenerate(snapshot: Snapshot, failing: list[Finding]) -> list[Step]:
    said = [Step(label=sentence) for sentence in mistakes(snapshot.project.hashes, failing)]
    return said + as_steps(snapshot.invocation, "Regenerate:", regenerate_commands(snapshot))
