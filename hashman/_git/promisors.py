"""Fetching many of the objects that a partial clone lacks in one request.

Left alone, git makes a request for each object as it is read. It still does for whatever is not fetched
here, so a failure here decides nothing: it is the read that succeeds or fails.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from hashman._git.process import PLAIN_FETCH, GitResult, fields, run_to_end

_SETTINGS = r"^(remote\..*\.(promisor|partialclonefilter)|extensions\.partialclone)$"
_FALSE = ("false", "no", "off", "0")
# With --missing, rev-list fetches nothing. The filter keeps it from listing what is in a tree.
_LIST_PRESENT = ("rev-list", "--objects", "--no-object-names", "--filter=tree:0", "--missing=allow-any")
# The request that git itself makes for a missing object. It changes no ref and no setting.
_FETCH = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--filter=blob:none", "--stdin")


def _may_be_partial(git_dir: str) -> bool:
    """A look at the config file, which spares a full clone the cost of asking git."""
    try:
        pointer = os.path.join(git_dir, "commondir")  # a linked worktree has one
        if os.path.exists(pointer):
            with open(pointer, "rb") as file:
                git_dir = os.path.join(git_dir, os.fsdecode(file.read().rstrip(b"\r\n")))
        with open(os.path.join(git_dir, "config"), "rb") as file:
            config = file.read().lower()
    except OSError:
        return True
    return b"promisor" in config or b"partialclone" in config


class Promisors:
    """The remotes that have promised a repository the objects that it lacks. A full clone has none."""

    def __init__(self, folder: str, git_dir: str, env: Mapping[str, str]) -> None:
        self._folder = folder
        self._git_dir = git_dir
        self._env = env
        self._present: set[str] = set()
        self._has_failed = False

    def _git(self, *args: str, lines: Iterable[str] = ()) -> GitResult:
        return run_to_end(args, self._folder, self._env, "".join(f"{line}\n" for line in lines).encode())

    @cached_property
    def _filters(self) -> dict[str, str | None]:
        """The filter of each promisor remote, by its name."""
        is_forbidden = (self._env.get("GIT_NO_LAZY_FETCH") or "0").lower() not in _FALSE
        if is_forbidden or not _may_be_partial(self._git_dir):
            return {}
        settings = {}
        for row in fields(self._git("config", "-z", "--get-regexp", _SETTINGS).stdout):
            key, _, value = row.partition("\n")
            settings[key] = value
        names = [
            key.removeprefix("remote.").removesuffix(".promisor")
            for key, value in settings.items()
            if key.endswith(".promisor") and value.lower() not in _FALSE
        ]
        if named := settings.get("extensions.partialclone"):
            names.append(named)
        return {name: settings.get(f"remote.{name}.partialclonefilter") for name in names}

    @property
    def can_fetch(self) -> bool:
        return bool(self._filters) and not self._has_failed

    def missing(self, object_ids: Collection[str]) -> set[str]:
        """Those of these objects that have yet to be fetched."""
        if not self.can_fetch:
            return set()
        if unknown := set(object_ids) - self._present:
            listed = self._git(*_LIST_PRESENT, "--ignore-missing", "--stdin", lines=unknown)
            self._present.update(listed.stdout.decode().split())
        return unknown - self._present

    def fetch(self, object_ids: Collection[str]) -> None:
        """Fetch those of these objects that are missing. A tree comes with all the trees below it."""
        for remote in self._filters:
            missing = self.missing(object_ids)
            if not missing or self._git(*_FETCH, *PLAIN_FETCH, "--", remote, lines=missing).code == 0:
                return
        self._has_failed = True

    def fetch_trees(self, revs: Sequence[str]) -> None:
        """Fetch the trees of these commits and of their ancestors, before a walk that compares them."""
        has_all_trees = all(each and each.startswith("blob:") for each in self._filters.values())
        if self.can_fetch and not has_all_trees:
            lines = self._git("rev-list", "--format=%T", *revs, "--").stdout.decode().splitlines()
            self.fetch([line for line in lines if not line.startswith("commit ")])
