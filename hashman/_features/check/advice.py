"""The steps that mend a failed check, ready to paste."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial

from hashman._errors import ContentError, HashmanError
from hashman._features.check.generated_advice import regenerate
from hashman._git.history import find_commit, is_checked_out
from hashman._git.in_progress import commit_kind
from hashman._model import CheckResult, Finding, Step
from hashman._project import hashes_file
from hashman._project.command_lines import (
    as_steps,
    git_add_command,
    hashman_command,
    path_argument,
    update_command,
)
from hashman._project.hashes_copies import copy_on_disk
from hashman._project.open_source import open_staged, open_worktree
from hashman._project.snapshot import Snapshot
from hashman._project.view import ProjectView, view_of
from hashman._sources.base import LINK, Source
from hashman._util.digests import hasher
from hashman._util.files import read_file
from hashman._util.paths import common_folder, escapes, parent, within
from hashman._util.records import Record
from hashman._util.shell import spell_argument
from hashman._util.text import some
from hashman._verdict.drift import differing_keys, drift_against, find_drift
from hashman._verdict.outcome import Outcome
from hashman._verdict.timeline import Timeline

_MOST_PATHS = 200  # beyond this a shell may refuse the line, so architectures are named instead
_LARGEST_TEXT = 64 << 20


def _own_paths(snapshot: Snapshot) -> set[str]:
    """The files and links that make up a project, besides its hashes file."""
    project = snapshot.project
    paths = {file.real_path for file in snapshot.scan.files.values()}
    for root in snapshot.roots:
        paths.update(
            path for path in [root, *snapshot.source.below(root)] if snapshot.source.kind(path) == LINK
        )
    if project.settings_file:
        paths.add(project.settings_file)
    return {path for path in paths if not escapes(path)}


def _differs(path: str, source: Source, index: Source) -> bool:
    kind = source.kind(path)
    return kind != index.kind(path) or (kind is not None and source.blob_id(path) != index.blob_id(path))


def _with_new_archs_as_folders(
    snapshot: Snapshot, paths: set[str], archs: list[str], files_in: Callable[[str], Iterable[str]]
) -> list[str]:
    """A new architecture is named by its folder, unless a command would find other files in that too."""
    for arch in archs:
        files = [file.path for key, file in snapshot.scan.files.items() if key.arch == arch]
        folder = common_folder(files)
        inside = {path for path in paths if within(path, folder)} if len(files) > 1 and folder else set()
        if inside and inside == set(files_in(folder)):
            paths = (paths - inside) | {folder}
    return sorted(paths)


def unstaged_files(snapshot: Snapshot, result: CheckResult) -> list[str]:
    """The project's files that differ between this source and the index, except for inherited drift."""
    invocation, source = snapshot.invocation, snapshot.source
    if not invocation.repo or not source.follows_disk or source.awaits_staging:
        return []
    index = snapshot.in_source(open_staged(invocation))
    paths = _own_paths(snapshot) | _own_paths(index)
    source.resolve_blob_ids([path for path in paths if source.kind(path)])
    inherited = {finding.path for finding in result.findings if finding.inherited}
    unstaged = {path for path in paths - inherited if _differs(path, source, index.source)}
    return _with_new_archs_as_folders(snapshot, unstaged, result.added_archs, source.below)


def forgotten_files(staged: Snapshot, failing: list[Finding]) -> list[str]:
    """The new configs that the staged hashes record, if all that is wrong is that they are not staged."""
    if not staged.source.awaits_staging or any(finding.kind != "removed" for finding in failing):
        return []
    keys = staged.hashes.entries.keys() - staged.files
    with suppress(HashmanError):  # there may be no commit yet
        keys -= Timeline(staged).project_in("HEAD").hashes.entries.keys()
    worktree = staged.in_source(open_worktree(staged.invocation))
    if len(keys) != len(failing) or worktree.scan.problems:
        return []
    if worktree.digests(staged.hashes.algorithm, keys) != {key: staged.hashes.entries[key] for key in keys}:
        return []
    paths = {worktree.files[key].real_path for key in keys}
    return _with_new_archs_as_folders(
        worktree, paths, sorted({key.arch for key in keys if key.arch}), worktree.source.below
    )


class Verdict(Record):
    """One project's result, with all that a report says besides."""

    result: CheckResult
    advice: list[Step]
    project: ProjectView
    is_merges_fault: bool = False  # whether the files are stale only in a merge of the branch with its target


class Verdicts(Record):
    """What a report says of a whole run."""

    outcome: Outcome
    projects: list[Verdict]


class _UnstagedEntries(Record):
    """How the hashes file on the disk differs from the staged one. The sets hold the configs' paths."""

    changed: set[str]
    wrong: set[str]  # those of them that do not match the staged config
    unreadable: bool = False


def _unstaged_entries(snapshot: Snapshot) -> _UnstagedEntries:
    data = (
        copy_on_disk(snapshot.invocation, snapshot.hashes_on_disk) if snapshot.source.awaits_staging else None
    )
    if not data:
        return _UnstagedEntries(changed=set(), wrong=set())
    with suppress(ContentError):
        on_disk = hashes_file.parse(data)
        changed = differing_keys(on_disk.entries, snapshot.hashes.entries)
        wrong = drift_against(snapshot, on_disk, changed)
        return _UnstagedEntries(
            changed=set(map(snapshot.path, changed)), wrong=set(map(snapshot.path, wrong))
        )
    return _UnstagedEntries(changed=set(), wrong=set(), unreadable=True)


def failing_findings(result: CheckResult) -> list[Finding]:
    return [finding for finding in result.findings if not finding.inherited]


def stage_hashes(snapshot: Snapshot) -> Step:
    return Step(
        label="Stage the hashes:", command=git_add_command(snapshot.invocation, snapshot.hashes_on_disk)
    )


def name_files_in_commit(snapshot: Snapshot, failing: set[str]) -> list[Step]:
    """What `git commit PATH` needs besides: it takes only the files named, and each of them whole."""
    show = snapshot.invocation.show
    hashes = spell_argument(show(snapshot.hashes_on_disk))
    steps = [Step(label=f"Then name {hashes} in the commit too, and every file above.")]
    if others := sorted(_unstaged_entries(snapshot).wrong - failing):
        shown = some([show(path) for path in others])
        steps.append(Step(label=f"It also records changes to {shown}: name those as well."))
    return steps


def _go_to_commit(snapshot: Snapshot, commit_name: str) -> list[Step]:
    repo = snapshot.invocation.need_repo("a commit")
    if is_checked_out(repo, commit_name):
        return []
    is_branch = find_commit(repo, f"refs/heads/{commit_name.removeprefix('refs/heads/')}")
    branch = (
        f"the branch {commit_name.removeprefix('refs/heads/')}"
        if is_branch
        else f"the branch that has {commit_name}"
    )
    return [Step(label=f"First switch to {branch}.")]


def _converted_files(snapshot: Snapshot, failing: list[Finding]) -> list[str]:
    """The files of a checkout that --no-git finds stale only because git has given them CRLF."""
    invocation = snapshot.invocation
    if invocation.repo or not invocation.bounded:
        return []
    converted = []
    for finding in failing:
        if finding.kind == "modified" and finding.path != snapshot.project.hashes:
            data = read_file(invocation.absolute(finding.path), _LARGEST_TEXT) or b""
            if (
                hasher(snapshot.hashes.algorithm, data.replace(b"\r\n", b"\n")).hexdigest()
                == finding.recorded
            ):
                converted.append(invocation.show(finding.path))
    return converted


def _commit_kind(snapshot: Snapshot) -> str | None:
    """The kind of commit that is being checked, if one is."""
    repo = snapshot.invocation.repo
    return commit_kind(repo) if repo and snapshot.source.awaits_staging else None


def _paths_to_record(snapshot: Snapshot, failing: set[str], unstaged: _UnstagedEntries) -> set[str]:
    """What `update` should be given. With no paths, it records everything."""
    if _commit_kind(snapshot) in ("all", "paths"):
        return failing
    if unstaged.unreadable:
        return set()  # such a file can only be rebuilt whole
    if len(find_drift(snapshot)) == len(failing):
        return set()
    # Naming the files leaves other people's drift to them. The hashes file is staged whole, so
    # entries that match only unstaged edits are named too.
    return failing | unstaged.wrong


def _folder_of(snapshot: Snapshot, arch: str, path: str) -> str:
    return snapshot.layout.arch_folder(arch) or parent(path) or path


def _arch_folders(snapshot: Snapshot, paths: Collection[str]) -> list[str]:
    """A shorter list that takes in these paths."""
    archs = {snapshot.path(key): key.section for key in {*snapshot.files, *snapshot.hashes.entries}}
    return sorted({_folder_of(snapshot, archs[path], path) if path in archs else path for path in paths})


def _few_enough(snapshot: Snapshot, paths: Collection[str]) -> list[str]:
    return sorted(paths) if len(paths) <= _MOST_PATHS else _arch_folders(snapshot, paths)


def _covered_in(snapshot: Snapshot, folder: str) -> list[str]:
    paths = map(snapshot.path, {*snapshot.files, *snapshot.hashes.entries})
    return [path for path in paths if within(path, folder)]


def _record(snapshot: Snapshot, result: CheckResult, failing: set[str]) -> list[Step]:
    invocation, hashes = snapshot.invocation, snapshot.hashes_on_disk
    unstaged = _unstaged_entries(snapshot)
    if failing <= unstaged.changed and not unstaged.wrong:
        return [stage_hashes(snapshot)]
    to_record = _paths_to_record(snapshot, failing, unstaged)
    covered_in = partial(_covered_in, snapshot)
    paths = _few_enough(
        snapshot, _with_new_archs_as_folders(snapshot, to_record, result.added_archs, covered_in)
    )
    arguments = [path_argument(invocation, path) for path in paths]
    commands = [update_command(invocation, snapshot.source, *arguments)]
    if invocation.repo and not escapes(hashes):
        configs = _few_enough(snapshot, unstaged_files(snapshot, result))
        commands.append(git_add_command(invocation, hashes, *configs))
    return as_steps(invocation, "Record them:", commands)


def _mend(snapshot: Snapshot, result: CheckResult, failing: set[str]) -> list[Step]:
    if _commit_kind(snapshot) == "paths":
        return _record(snapshot, result, failing) + name_files_in_commit(snapshot, failing)
    # Recording what is staged would undo the update that has just recorded these.
    if forgotten := forgotten_files(snapshot, failing_findings(result)):
        return [
            Step(label="These files are on the disk and in the hashes file, but are not staged."),
            Step(label="Record them:", command=git_add_command(snapshot.invocation, *forgotten)),
        ]
    return _record(snapshot, result, failing)


def advise(snapshot: Snapshot, result: CheckResult, alternatives: Sequence[Step] = ()) -> list[Step]:
    """`alternatives` are other ways to record the files, which the caller knows of."""
    invocation, source = snapshot.invocation, snapshot.source
    failing = {finding.path for finding in failing_findings(result)}
    if not failing:
        return []
    if converted := _converted_files(snapshot, failing_findings(result)):
        return [
            Step(label=f"Only the line endings differ in {some(converted, 2)}, as with core.autocrlf."),
            Step(label="Do not record that. The hashes are of the bytes that git stores."),
            Step(label="Check with git:", command=hashman_command(invocation, "check")),
        ]
    steps = _go_to_commit(snapshot, source.commit_name) if source.commit_name else []
    then_commit = [Step(label="Then commit that.")] if source.commit_name else []
    if snapshot.project.is_generated:
        steps += regenerate(snapshot, failing_findings(result)) + then_commit + list(alternatives)
        if _commit_kind(snapshot) == "paths":
            steps.append(Step(label="Then name all of those in the commit too."))
    else:
        steps += [*_mend(snapshot, result, failing), *then_commit, *alternatives]
    if invocation.repo:
        explain = hashman_command(invocation, "explain", *source.cli_args())
        steps.append(Step(label="See what changed:", command=explain))
    return steps


def with_advice(
    outcome: Outcome, alternatives: Callable[[Snapshot], Sequence[Step]] | None = None
) -> Verdicts:
    verdicts = []
    for checked in outcome.checked:
        snapshot, result = checked.snapshot, checked.result
        advice = advise(snapshot, result, alternatives(snapshot) if alternatives and not result.ok else ())
        verdicts.append(Verdict(result=result, advice=advice, project=view_of(snapshot)))
    return Verdicts(outcome=outcome, projects=verdicts)
