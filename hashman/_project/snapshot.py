"""A project as one source holds it: its files, and its hashes file. Each part is read when first needed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from hashman._errors import ContentError, HashmanError
from hashman._model import INPUTS_HASH, Key
from hashman._project import hashes_file
from hashman._project.hashes_copies import copy_on_disk
from hashman._project.hashes_file import HashesFile
from hashman._project.invocation import Invocation
from hashman._project.layout import Layout, layout_of
from hashman._project.scan import CoveredFile, Scan, scan
from hashman._project.settings import Project
from hashman._sources.base import Source
from hashman._sources.links import file_behind, is_checked_out_as_file
from hashman._util.paths import ancestors, escapes


class Snapshot:
    def __init__(self, invocation: Invocation, source: Source, project: Project) -> None:
        self.invocation = invocation
        self.source = source
        self.project = project
        self.layout = layout_of(project)

    def in_source(self, source: Source) -> Snapshot:
        """The files that another source has, under this snapshot's settings."""
        return Snapshot(self.invocation, source, self.project)

    @cached_property
    def roots(self) -> list[str]:
        """The folders and files at or below which the covered files are."""
        return self.layout.roots(self.source)

    def _load_listing(self) -> None:
        """List all that a snapshot may need in one go, because each listing runs git."""
        others = (self.project.hashes, *self.project.settings_paths) if self.invocation.repo else ()
        self.source.load(*self.roots, *(path for path in others if not escapes(path)))

    @cached_property
    def _recorded_places(self) -> set[str]:
        """The recorded files, and the folders above them."""
        try:
            keys = hashes_file.parse(self.hashes_data or b"").entries
        except ContentError:
            return set()
        return {place for key in keys for place in ancestors(self.layout.path(key))}

    def _is_tracked(self, path: str, stored_at: str) -> bool:
        """With no git, a recorded file stands for a tracked one."""
        if self.invocation.repo:
            return not self.source.is_untracked(stored_at)
        return path in self._recorded_places

    @cached_property
    def scan(self) -> Scan:
        self._load_listing()
        return scan(self.invocation, self.source, self.project, self.layout, self.roots, self._is_tracked)

    def raise_problems(self) -> None:
        """Raise the first problem that the scan met, if any."""
        if self.scan.problems:
            problem = self.scan.problems[0]
            raise HashmanError(problem.cause, problem.remedy)

    @property
    def files(self) -> dict[Key, CoveredFile]:
        """The covered files, if the scan met no problem."""
        self.raise_problems()
        return self.scan.files

    @cached_property
    def inputs(self) -> dict[Key, CoveredFile]:
        return {key: file for key, file in self.scan.files.items() if not key.is_config}

    @cached_property
    def configs(self) -> dict[Key, CoveredFile]:
        """The covered files that are no inputs, deltas too."""
        return {key: file for key, file in self.scan.files.items() if key.is_config}

    @cached_property
    def kept(self) -> dict[Key, CoveredFile]:
        """The configs that the setting `keep` names."""
        return {key: file for key, file in self.configs.items() if self.layout.keep.covers(file.path)}

    @cached_property
    def real_hashes_path(self) -> str | None:
        """Where the source has the hashes file, behind any links."""
        self._load_listing()
        try:
            return file_behind(self.source, self.project.hashes)
        except ContentError:
            return None

    @cached_property
    def hashes_on_disk(self) -> str:
        """The path at which the disk has the content of the hashes file, or is to get it."""
        path = self.project.hashes
        if escapes(path) or not self.invocation.repo:
            return path
        self._load_listing()
        if not is_checked_out_as_file(self.source, path):
            return path
        if self.real_hashes_path is None:
            raise HashmanError(
                f"{self.invocation.show(path)} is a broken symbolic link, and core.symlinks is false",
                "Restore the file that it names, or replace the link with `git rm` and a new file.",
            )
        return self.real_hashes_path

    @cached_property
    def hashes_data(self) -> bytes | None:
        """The bytes of the hashes file, if there is one."""
        if self.source.sees_untracked:
            data = copy_on_disk(self.invocation, self.hashes_on_disk)
            if data is not None:
                return data
        if self.real_hashes_path is None:
            return None
        return self.source.read(self.real_hashes_path, hashes_file.MAX_BYTES)

    @cached_property
    def hashes(self) -> HashesFile:
        # The errors are imported on demand, because spelling their advice takes slow imports.
        if self.hashes_data is None:
            from hashman._project.hashes_errors import absent

            raise absent(self.invocation, self.source, self.project)
        try:
            hashes = hashes_file.parse(self.hashes_data)
            self.layout.check_names(hashes)
            return hashes
        except ContentError as error:
            from hashman._project.hashes_errors import unreadable

            raise unreadable(
                self.invocation, self.source, self.project, self.hashes_on_disk, error
            ) from error

    def require_checkable(self) -> HashesFile:
        """The hashes file. Raises HashmanError if that, or the covered files, cannot be read."""
        self.raise_problems()
        return self.hashes

    @property
    def is_empty(self) -> bool:
        """Whether there is neither a hashes file nor a config, as on a branch older than the project."""
        return not self.source.exists(self.project.hashes) and not self.scan.files

    def feeds(self, other: Layout) -> bool:
        """Whether some of its configs are another project's inputs."""
        return any(other.input_key(file.path) for file in self.configs.values())

    def path(self, key: Key) -> str:
        """Where an entry's file is, or would be."""
        file = self.scan.files.get(key)
        return file.path if file else self.layout.path(key)

    def content(self, real_path: str, limit: int) -> bytes:
        """What a config says, even if it is in Git LFS. Raises lfs.NotAtHandError if that is unknown."""
        from hashman._git import lfs  # off the hook's path

        return lfs.content(self.invocation.repo, real_path, self.source.read(real_path, limit), limit)

    def keys_at(self, paths: Collection[str]) -> set[Key]:
        """The entries, recorded or not, whose files are or were at these paths."""
        return {key for key in {*self.files, *self.hashes.entries} if self.path(key) in paths}

    def digests_of(self, files: Mapping[Key, CoveredFile], algorithm: str) -> dict[Key, str]:
        paths = [file.real_path for file in files.values()]
        self.source.prefetch(paths)
        return dict(zip(files, self.source.digests(paths, algorithm), strict=True))

    def digests(self, algorithm: str, keys: Iterable[Key] | None = None) -> dict[Key, str]:
        """The actual digests of these entries' files, or of all. Raises any problem of the scan."""
        files = self.files
        wanted = files if keys is None else {key: files[key] for key in keys if key in files}
        return self.digests_of(wanted, algorithm)

    def identity(self, file: CoveredFile) -> str:
        """A text that is equal only for equal bytes: the blob id, or with no git a digest."""
        return file.blob_id or self.source.digests([file.real_path], "sha256")[0]

    def hashes_renewed(self, hashes: HashesFile, keys: Collection[Key] | None = None) -> HashesFile:
        """A hashes file in which these entries, or all, are right. The others are as they were."""
        kept = {key: digest for key, digest in hashes.entries.items() if keys is not None and key not in keys}
        renewed = hashes.replace(entries=kept | self.digests(hashes.algorithm, keys))
        if self.project.is_generated and (keys is None or any(not key.is_config for key in keys)):
            renewed.entries[INPUTS_HASH] = renewed.inputs_digest(self.project.generate)
        return renewed
