"""What `init` did, and what is left for the user to do."""

from __future__ import annotations

import textwrap
from collections import Counter
from posixpath import splitext

from hashman._features.check import report
from hashman._features.init.choose_folders import Candidate
from hashman._features.init.setup import HookSetup, Setup
from hashman._util.paths import YAML_ENDINGS
from hashman._util.text import count, document, some

_MOST_ARCHS = 40
_MOST_ENDINGS = 4


def _snippet(hooks: HookSetup) -> list[str]:
    lines = [
        "default_install_hook_types: [pre-commit, pre-merge-commit, pre-push]",
        "default_stages: [pre-commit]",  # or hooks that name no stage would now run on every push too
        "repos:",
        f"  - repo: {hooks.origin.repo}",
        f"    rev: {hooks.origin.rev}",
        "    hooks:",
    ]
    return [*lines, "      - id: hashman-check", "      - id: hashman-push"]


def _architectures(setup: Setup) -> list[str]:
    archs, files = setup.archs, count(setup.files, "file")
    listed = textwrap.wrap(some(archs, _MOST_ARCHS), 100, break_long_words=False, break_on_hyphens=False)
    if setup.shared_files:
        listed.append(f"and {count(setup.shared_files, 'shared file')}")
    headline = f"Found {count(len(archs), 'architecture')}, with {files}. Check that they are right:"
    return [headline, *(f"  {line}" for line in listed)]


def _left_out(setup: Setup) -> list[str]:
    show, uncovered = setup.project.show, setup.uncovered
    lines = []
    if uncovered.inside:
        by_ending: dict[str, list[str]] = {}
        for path in uncovered.inside:
            by_ending.setdefault(splitext(path)[1].lower() or "no ending", []).append(show(path))
        endings = sorted(by_ending, key=lambda each: (each not in YAML_ENDINGS, -len(by_ending[each])))
        lines.append(f"Left out inside the covered folders: {count(len(uncovered.inside), 'file')}")
        lines += [f"  {ending}: {some(by_ending[ending], 2)}" for ending in endings[:_MOST_ENDINGS]]
        if rest := sum(len(by_ending[ending]) for ending in endings[_MOST_ENDINGS:]):
            lines.append(f"  and {rest:,} more")
    if uncovered.elsewhere:
        tops = Counter(show(path).partition("/")[0] for path in uncovered.elsewhere)
        places = some([name for name, _ in tops.most_common()], 4)
        lines.append(
            f"Not covered, in other places: {count(len(uncovered.elsewhere), 'YAML file')} ({places})"
        )
    return lines + report.warning_lines(setup.project, setup.warnings)


def _files_written(setup: Setup) -> list[str]:
    settings, hashes = setup.project.show(setup.settings_file), setup.project.show(setup.project.hashes)
    wrote = "Would write" if setup.dry_run else "Wrote"
    lines = [f"{wrote} {hashes}" if setup.has_new_hashes else f"Kept {hashes} as it is"]
    if setup.hashes_is_deleted:
        lines = [f"{hashes} is deleted, and git still has it. Restore it, or record the files anew."]
    if setup.new_settings is None:
        return [*lines, f"Kept {settings} as it is"]
    lines += [f"{wrote} {settings}:", *(f"  {line}" for line in setup.new_settings.splitlines())]
    remedy = "name the folders to cover" if setup.dry_run else "edit it and run `hashman update`"
    return [*lines, f"If that is wrong, {remedy}."]


def _validation(setup: Setup) -> list[str]:
    if setup.unparsed is None:
        return []
    return [
        f"It has validate = false, because {setup.project.show(setup.unparsed.path)} {setup.unparsed.reason}",
        "If that file is not a template, mend it and remove the setting.",
    ]


def _generator(setup: Setup) -> list[str]:
    if not setup.generated:
        return []
    first, number = setup.project.show(setup.generated[0]), len(setup.generated)
    subject = f"{first} says that it is" if number == 1 else f"{number:,} configs say that they are"
    return [
        f"{subject} generated. To catch a hand edit or a forgotten run of the generator,",
        "add two settings like these, and run `hashman generate`:",
        '  generate = "python generate.py"',
        '  inputs = ["generate.py", "templates/**"]',
    ]


def _trouble(setup: Setup) -> list[str]:
    hashes = setup.project.show(setup.project.hashes)
    if setup.has_new_hashes or setup.hashes_is_deleted or (setup.old_hashes and setup.old_hashes.ok):
        return []
    trouble = report.headline(hashes, setup.old_hashes) if setup.old_hashes else f"{hashes} cannot be read"
    return [f"{trouble}. See why: {setup.check_command}"]


def _next_steps(setup: Setup) -> list[str]:
    hooks = setup.hooks
    if hooks is None:
        return [f"Check it with: {setup.check_command}", "The hooks need a git repository."]
    is_local = "That repo is a path on this machine. For your teammates, put hashman's git URL in its place."
    return report.paragraphs(
        ["To guard commits and pushes, put this in .pre-commit-config.yaml:"],
        _snippet(hooks),
        [is_local] if hooks.origin.is_local else [],
        report.step_lines(hooks.steps),
        [f"Optional, so that git merges the hashes file in this clone: {hooks.driver_command}"],
    )


def init(setup: Setup) -> str:
    parts = [_architectures, _left_out, _files_written, _validation, _generator, _trouble, _next_steps]
    if setup.dry_run:
        parts = [_architectures, _files_written]
    return document(report.paragraphs(*(part(setup) for part in parts)))


def candidates(choices: list[Candidate]) -> str:
    lines = ["These folders could hold the configs:", ""]
    for each in choices:
        archs = f"{count(len(each.archs), 'architecture')}: {some(each.archs)}"
        lines += [f"  {each.command}", f"      {count(each.files, 'file')} in {archs}"]
    return document([*lines, ""])
