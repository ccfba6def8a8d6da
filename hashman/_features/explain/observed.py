"""A commit that notes what is asked of it. Another commit that has the same there gives the same answers."""

from __future__ import annotations

from hashman._git.repo import Repo
from hashman._sources.commit import Commit
from hashman._util.paths import ancestors


class ObservedCommit(Commit):
    def __init__(self, repo: Repo, commit: str) -> None:
        super().__init__(repo, commit)
        self.read_paths: set[str] = set()  # not those that were only hashed
        self._listed_paths: set[str] = set()
        self._fragments: set[str] = set()

    def load(self, *paths: str) -> None:
        self._listed_paths.update(paths)
        super().load(*paths)

    def children(self, folder: str) -> list[str]:
        self._listed_paths.add(folder)
        return super().children(folder)

    def search(self, fragment: str) -> list[str]:
        self._fragments.add(fragment)
        return super().search(fragment)

    def read(self, path: str, limit: int) -> bytes:
        self.read_paths.add(path)
        return super().read(path, limit)

    def would_have_listed(self, path: str) -> bool:
        """Whether a file at this path would have been in some answer."""
        if any(fragment in path for fragment in self._fragments):
            return True
        return not self._listed_paths.isdisjoint(ancestors(path))

    def extent(self) -> set[str]:
        """The paths at or below which all answers lay."""
        return {""} if self._fragments else self._listed_paths
