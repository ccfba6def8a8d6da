"""What `init` did, and what is left for the user to do."""

from __future__ import annotations

import json

from hashman._features.check import report
from hashman._features.init.setup import HookSetup, Setup
from hashman._util.paths import parent
from hashman._util.text import count, document, some

_MOST_RUNNERS_UP = 5


def _snippet(hooks: HookSetup) -> list[str]:
    lines = [
        "default_install_hook_types: [pre-commit, pre-merge-commit, pre-push]",
        "default_stages: [pre-commit]",  # or hooks that name no stage would now run on every push too
        "repos:",
        f"  - repo: {hooks.origin.repo}",
        f"    rev: {hooks.origin.rev}",
        "    hooks:",
    ]
    for hook_id in ("hashman-check", "hashman-push"):
        lines.append(f"      - id: {hook_id}")
        if hooks.directory:
            lines.append(f"        args: {json.dumps(['-C', hooks.directory], ensure_ascii=False)}")
    return lines


def _uncovered(setup: Setup) -> str:
    if not setup.uncovered:
        return "Left no YAML file uncovered."
    by_folder: dict[str, list[str]] = {}
    for path in setup.uncovered:
        by_folder.setdefault(parent(path), []).append(path)
    show = setup.project.show
    places = [
        show(paths[0]) if len(paths) == 1 else f"{len(paths):,} in {show(folder)}/"
        for folder, paths in by_folder.items()
    ]
    return f"Left {count(len(setup.uncovered), 'YAML file')} uncovered: {some(places, 10)}"


def _validation(setup: Setup) -> list[str]:
    unparsed = setup.written.unparsed
    if unparsed is None:
        return []
    return [
        f"Set validate = false, because {setup.project.show(unparsed.path)} {unparsed.reason}",
        "If that file is not a template, mend it and remove the setting.",
    ]


def _runners_up(setup: Setup) -> list[str]:
    if not setup.other_choices:
        return []
    commands = [f"  {command}" for command in setup.other_choices[:_MOST_RUNNERS_UP]]
    written = setup.project.show(setup.settings_file)
    if setup.written.hashes:
        written += f" and {setup.project.show(setup.project.hashes)}"
    return [f"To cover other folders instead, delete {written}, and run one of:", *commands]


def _summary(setup: Setup) -> list[str]:
    show = setup.project.show
    settings, hashes = show(setup.settings_file), show(setup.project.hashes)
    files = count(sum(setup.arch_sizes.values()), "file")
    place = "" if setup.configs is None else f" in {show(setup.configs)}"
    return [
        f"Wrote {settings}" if setup.written.settings else f"Kept {settings} as it is",
        f"Wrote {hashes}" if setup.written.hashes else f"Kept {hashes} as it is",
        f"Covering {files} ({some(setup.patterns)}){place}:",
        "  " + some([f"{arch} ({size})" for arch, size in setup.arch_sizes.items()], 20),
        _uncovered(setup),
        *report.warning_lines(setup.project, setup.warnings),
    ]


def _trouble(setup: Setup) -> list[str]:
    hashes = setup.project.show(setup.project.hashes)
    if setup.result is None:
        return [f"{hashes} cannot be read. See why: {setup.check_command}"]
    if not setup.result.ok:
        return [f"{report.headline(hashes, setup.result)}. See why: {setup.check_command}"]
    return []


def _next_steps(setup: Setup) -> list[str]:
    if setup.hooks is None:
        return [f"Check it with: {setup.check_command}", "The hooks need a git repository."]
    return report.paragraphs(
        ["To guard commits and pushes, put this in .pre-commit-config.yaml:"],
        _snippet(setup.hooks),
        report.step_lines(setup.hooks.steps),
    )


def init(setup: Setup) -> str:
    return document(
        report.paragraphs(
            _summary(setup), _validation(setup), _runners_up(setup), _trouble(setup), _next_steps(setup)
        )
    )
