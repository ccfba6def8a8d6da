"""Every version that some paths have had in history."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hashman._git.repo import Repo

_USER_SETTINGS_OFF = ("-c", "log.diffMerges=separate", "-c", "log.follow=false")
# Without -m and --full-history, versions that merges made are missed.
_LOG = ("log", "--raw", "-m", "--full-history", "--root", "--no-renames")
_OUTPUT = ("--no-abbrev", "--no-show-signature", "--format=", "-z")
_FILE_MODE, _LINK_MODE = "100", "120"  # how their modes start


class StoredVersion(NamedTuple):
    path: str
    blob_id: str


def _versions(
    repo: Repo, revs: Sequence[str], paths: Sequence[str], modes: tuple[str, ...]
) -> Iterator[StoredVersion]:
    repo.promisors.fetch_trees(revs)
    seen = set()
    fields = repo.stream(*_USER_SETTINGS_OFF, *_LOG, *_OUTPUT, *revs, "--", *paths)
    for details in fields:
        if details.lstrip().startswith(":"):
            _, new_mode, _, blob_id, _ = details.split()
            version = StoredVersion(next(fields), blob_id)
            if new_mode.startswith(modes) and version not in seen:
                seen.add(version)
                yield version


def file_versions(repo: Repo, revs: Sequence[str], paths: Sequence[str]) -> Iterator[StoredVersion]:
    """The versions of the files at or below these paths, newest first."""
    return _versions(repo, revs, paths, (_FILE_MODE,))


def prefetch_versions(repo: Repo, revs: Sequence[str], paths: Sequence[str]) -> None:
    """In a partial clone, fetch every version of the files and links at or below these paths."""
    if paths and repo.promisors.can_fetch:
        versions = _versions(repo, revs, paths, (_FILE_MODE, _LINK_MODE))
        repo.promisors.fetch({version.blob_id for version in versions})
