"""One run of hashman: the folder that it starts in, its repository, and what the project flags name."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from hashman._errors import HashmanError
from hashman._git.find_repo import find_job_repo, find_repo, nearest_dot_git
from hashman._git.repo import Repo
from hashman._util.files import nearest_folder
from hashman._util.paths import escapes, has_drive, relative
from hashman._util.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from hashman._git.in_progress import StagedChanges

    # Who will paste our advice. The user of a hook may be in any folder, without hashman on the PATH.
    # The reader of a CI log is on another machine.
    Audience = Literal["user", "hook", "ci"]


class Flags(Record):
    """The flags that say where the project is, as the user typed them."""

    directory: str | None = None
    configs: str | None = None
    hashes: str | None = None
    archs: tuple[str, ...] = ()
    project: str | None = None
    no_git: bool = False


class Pick(Record):
    """What singles one project out among those that a run means."""

    name: str | None
    hashes: str


class Invocation(Record):
    repo: Repo | None
    root: str  # absolute: the repository's top or, outside any, the starting folder
    bounded: bool  # whether the root is a repository's top, which nothing may leave
    folder: str  # absolute: the starting folder
    current_folder: str  # absolute. It is noted at the start, because a generator or a merge may remove it.
    start: str  # from the root: where the search for the project starts
    configs: str | None  # from the root: what --configs names
    hashes: str | None  # from the root: what --hashes names
    archs: tuple[str, ...]
    project: str | None  # what --project names
    audience: Audience
    pick: Pick | None = None  # for advice about one of several projects
    staged_changes: StagedChanges | None = None  # in a commit hook

    @property
    def has_overrides(self) -> bool:
        return self.configs is not None or self.hashes is not None or bool(self.archs)

    def without_flags(self) -> Invocation:
        return self.replace(configs=None, hashes=None, archs=(), project=None, pick=None)

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def readers_folder(self) -> str:
        """What paths in messages start from. The reader of a CI log has a clone too, but somewhere else."""
        return self.root if self.audience == "ci" and self.repo else self.current_folder

    def show(self, path: str) -> str:
        """A path as it opens from the reader's folder."""
        if self.repo and self.repo.bare:
            return path or "."
        return relative(self.absolute(path), self.readers_folder()) or "."

    def need_repo(self, purpose: str) -> Repo:
        if not self.repo:
            raise HashmanError(
                f"{purpose} needs git, and {self.folder} is in no repository",
                "Run it in a git repository, or name one with -C DIR.",
            )
        return self.repo


def _from_root(path: str | None, root: str) -> str | None:
    """What a flag names, as a path from the root."""
    if path is None:
        return None
    way = relative(path, root)
    if has_drive(way):
        raise HashmanError(
            f"{path} is on another drive than {root}",
            "Keep the configs and their hashes on one drive, and name a folder there with -C.",
        )
    return way


def _resolve_flags(flags: Flags, audience: Audience, workspace: str | None) -> Invocation:
    folder = os.path.realpath(flags.directory or os.getcwd())
    configs = hashes = None
    if flags.configs is not None:
        configs = os.path.realpath(os.path.join(folder, flags.configs))
    if flags.hashes is not None:
        above, name = os.path.split(os.path.join(folder, flags.hashes))
        hashes = os.path.join(os.path.realpath(above), name)  # the file itself may be a link

    # A folder that is not on the disk may still be in a sparse checkout, or in a commit.
    existing = nearest_folder(configs or folder)
    repo = None
    if not flags.no_git:
        repo = find_job_repo(existing, workspace) if workspace else find_repo(existing)
    if not os.path.isdir(folder) and not repo:
        raise HashmanError(f"there is no folder {flags.directory}", "Check the path given to -C.")
    top = repo.top if repo else nearest_dot_git(existing)
    root = top or folder

    start = relative(folder, root)
    if escapes(start):  # --configs or GIT_DIR has led to a repository elsewhere
        start = relative(existing, root) if configs else ""
    return Invocation(
        repo=repo,
        root=root,
        bounded=top is not None,
        folder=folder,
        current_folder=os.getcwd(),
        start=start,
        configs=_from_root(configs, root),
        hashes=_from_root(hashes, root),
        archs=flags.archs,
        project=flags.project,
        audience=audience,
    )


def system_error(error: OSError) -> HashmanError:
    return HashmanError(
        f"cannot use {error.filename or 'a file'}: {error.strerror or error}",
        "Check that it exists, its permissions and the free disk space, then run this again.",
    )


@contextmanager
def open_invocation(
    flags: Flags, audience: Audience = "user", workspace: str | None = None
) -> Iterator[Invocation]:
    """Open the repository for one run, and turn the system's errors during it into hashman's.

    A repository in `workspace`, the folder of a CI job, may belong to another user.
    """
    try:
        invocation = _resolve_flags(flags, audience, workspace)
        try:
            yield invocation
        finally:
            if invocation.repo:
                invocation.repo.close()
    except OSError as error:
        raise system_error(error) from error
