"""One version of a config, and parsing versions within a bound on memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from hashman._errors import ContentError
from hashman._features.diff.trees.compose import MAX_BYTES
from hashman._features.diff.trees.pieces import Reader
from hashman._git import lfs
from hashman._model import INPUTS, Key
from hashman._project.snapshot import Snapshot
from hashman._yaml.nodes import NULL, Node

_CACHED_NODES = 800_000


@dataclass(frozen=True)
class Version:
    arch: str
    name: str  # within the architecture
    path: str
    identity: str  # equal only for equal bytes: the blob id, where there is one
    read: Callable[[int], bytes]  # stops soon after so many bytes; may raise lfs.NotAtHandError


ArchFiles = dict[str, Version]  # by name
Archs = dict[str, ArchFiles]


def version_in(snapshot: Snapshot, key: Key) -> Version:
    file, source = snapshot.scan.files[key], snapshot.source
    return Version(
        arch=key.arch,
        name=snapshot.layout.sibling_name(key.arch, file.path),
        path=file.path,
        identity=file.blob_id or source.digest(file.real_path, "sha256"),
        read=partial(snapshot.content, file.real_path),
    )


def versions_by_arch(snapshot: Snapshot) -> Archs:
    archs: Archs = {}
    for key in sorted(snapshot.scan.files):
        version = version_in(snapshot, key)
        archs.setdefault(version.arch, {})[version.name] = version
    return archs


def prefetch(snapshot: Snapshot, versions: Iterable[Version]) -> None:
    """Say that these versions of a snapshot's files will be read."""
    paths = {version.path for version in versions}
    snapshot.source.prefetch(file.real_path for file in snapshot.scan.files.values() if file.path in paths)


def line_hashes(version: Version) -> set[int]:
    """Enough of a file to tell how like another it is, without parsing either."""
    try:
        return {hash(line.strip()) for line in version.read(MAX_BYTES).splitlines()}
    except lfs.NotAtHandError:
        return {hash(version.identity)}


class Trees:
    """Parses each version when it is first needed."""

    def __init__(self) -> None:
        self._parsed: dict[str, Node] = {}  # by identity
        self._refused: dict[str, str] = {}  # why, by identity
        self._reader = Reader()

    def get(self, version: Version | None) -> Node:
        """Raises ContentError for a version that cannot be compared."""
        if version is None:
            return NULL
        if version.arch == INPUTS and not version.name.lower().endswith((".yaml", ".yml")):
            raise ContentError("is not YAML")  # though a script or a template may well parse as that
        identity = version.identity
        if identity in self._refused:
            raise ContentError(self._refused[identity])
        if identity not in self._parsed:
            if self._reader.built > _CACHED_NODES:
                self._parsed.clear()
                self._reader = Reader()
            try:
                self._parsed[identity] = self._reader.read(version.read(MAX_BYTES))
            except ContentError as error:
                self._refused[identity] = str(error)
                raise
        return self._parsed[identity]
