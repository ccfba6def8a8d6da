"""Advice for a project whose configs are generated: which mistake was made, and how to regenerate."""

from __future__ import annotations

import glob

from hashman._model import Finding, Step
from hashman._project.command_lines import as_steps, git_add_matching, hashman_command
from hashman._project.rules import RuleSet, split_pattern
from hashman._project.settings import OWN_FILE
from hashman._project.snapshot import Snapshot
from hashman._project.unmatched import idle_patterns
from hashman._util.paths import basename, escapes, join, within
from hashman._util.patterns import ARCH, inclusions
from hashman._util.text import agree


def mistakes(hashes: str, failing: list[Finding]) -> list[str]:
    inputs = [each for each in failing if each.role == "input" and each.path != hashes]
    configs = [each for each in failing if each.role != "input"]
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


def _pathspec(base: str, pattern: str) -> str:
    """A pathspec of git's that matches all that a pattern does. There, * matches slashes too."""
    split = split_pattern(base, pattern)
    rest = "" if split.rest == "**" else split.rest.replace(ARCH, "*").replace("**/", "*")
    return join(glob.escape(split.folder), rest)


def _pathspecs_in_use(snapshot: Snapshot, patterns: tuple[str, ...], rules: RuleSet) -> list[str]:
    """`git add` refuses one that matches nothing."""
    idle = set(idle_patterns(patterns, rules, (file.path for file in snapshot.files.values())))
    folder = snapshot.project.settings_folder
    return [_pathspec(folder, pattern) for pattern in inclusions(patterns) if pattern not in idle]


def _pathspecs(snapshot: Snapshot) -> list[str]:
    """Not a list of files: the generator may add some, and pre-commit hides unstaged edits."""
    project, layout = snapshot.project, snapshot.layout
    pathspecs = _pathspecs_in_use(snapshot, project.inputs, layout.inputs)
    if project.paths:
        pathspecs += _pathspecs_in_use(snapshot, project.paths, layout.configs)
    elif within(project.settings_folder, project.base):  # which then holds far more than configs
        pathspecs += [_pathspec(project.base, f"*/{pattern}") for pattern in inclusions(project.files)]
    else:
        pathspecs.append(glob.escape(project.base))
    if project.settings_file and basename(project.settings_file) == OWN_FILE:
        pathspecs.append(glob.escape(project.settings_file))
    return list(dict.fromkeys(pathspecs))


def regenerate(snapshot: Snapshot, failing: list[Finding]) -> list[Step]:
    invocation, hashes = snapshot.invocation, snapshot.hashes_on_disk
    commands = [hashman_command(invocation, "generate")]
    if invocation.repo and not escapes(hashes):
        commands += git_add_matching(invocation, hashes, _pathspecs(snapshot))
    said = [Step(label=sentence) for sentence in mistakes(snapshot.project.hashes, failing)]
    return said + as_steps(invocation, "Regenerate:", commands)
