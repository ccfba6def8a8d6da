"""The Python API. Its imports wait for a call, because every hook run loads this module."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hashman._errors import HashmanError, raise_all
from hashman._model import CheckResult, UpdateResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hashman._project.invocation import Invocation
    from hashman._sources.base import Source

_Path = str | os.PathLike[str]


@contextmanager
def _open(
    directory: _Path,
    source: str,
    rev: str | None,
    configs: _Path | None,
    hashes: _Path | None,
    archs: str | Sequence[str],
    project: str | None,
) -> Iterator[tuple[Invocation, Source]]:
    from hashman._project.invocation import Flags, open_invocation
    from hashman._project.open_source import DEFAULT_SOURCE, SOURCES, open_commit

    if source not in SOURCES:
        raise HashmanError(f"unknown source {source!r}", f"Use one of {', '.join(SOURCES)}.")
    if rev is not None and source != DEFAULT_SOURCE:
        raise HashmanError("rev and source exclude each other", "Pass one of them.")
    flags = Flags(
        directory=os.fspath(directory),
        configs=None if configs is None else os.fspath(configs),
        hashes=None if hashes is None else os.fspath(hashes),
        archs=(archs,) if isinstance(archs, str) else tuple(archs),
        project=project,
        no_git=not SOURCES[source].uses_git,
    )
    with open_invocation(flags) as invocation:
        opened = SOURCES[source].open(invocation) if rev is None else open_commit(invocation, rev)
        yield invocation, opened


def check(
    directory: _Path = ".",
    *,
    source: str = "worktree",
    rev: str | None = None,
    base: str | None = None,
    configs: _Path | None = None,
    hashes: _Path | None = None,
    archs: str | Sequence[str] = (),
    project: str | None = None,
) -> CheckResult:
    """Compare each project's files with its hashes file, as `hashman check -C directory` does.

    `source` is "worktree", "tracked", "staged" or "no-git". Drift is a result whose `ok` is false;
    HashmanError means that the check could not be made.
    """
    from hashman._verdict import check as command

    with _open(directory, source, rev, configs, hashes, archs, project) as (invocation, opened):
        outcome = command.check(invocation, opened, base)
    outcome.raise_errors()
    return outcome.result


def update(
    directory: _Path = ".",
    *,
    names: _Path | Sequence[_Path] = (),
    source: str = "worktree",
    dry_run: bool = False,
    force: bool = False,
    validate: bool = True,
    algorithm: str | None = None,
    configs: _Path | None = None,
    hashes: _Path | None = None,
    archs: str | Sequence[str] = (),
    project: str | None = None,
) -> UpdateResult:
    """Regenerate the hashes file, as `hashman update -C directory` does.

    `names` limits it to some architectures or paths. After HashmanError the refused file is unchanged.
    """
    from hashman._features.check import update as command
    from hashman._features.check.update_all import update_all
    from hashman._project.projects import list_projects

    if algorithm not in (None, "md5", "sha256"):
        raise HashmanError(f"unknown algorithm {algorithm!r}", "Use md5 or sha256.")
    if isinstance(names, str | os.PathLike):
        names = [names]
    options = command.UpdateOptions(
        dry_run=dry_run,
        replaces_broken_file=force,
        records_generated=force,
        validate=validate,
        algorithm=algorithm,
    )
    with _open(directory, source, None, configs, hashes, archs, project) as (invocation, opened):
        updates = update_all(list_projects(invocation, opened), [os.fspath(name) for name in names], options)
    raise_all(updates.refusals)
    return updates.result
