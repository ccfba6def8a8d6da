"""One version of a config, and parsing versions within a bound on memory."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from hashman._errors import ContentError
from hashman._features.diff.trees.compose import MAX_BYTES
from hashman._features.diff.trees.pieces import Reader
from hashman._git import lfs
from hashman._model import CONFIG, INPUT, Key
from hashman._project.snapshot import Snapshot
from hashman._util.paths import is_named_as_yaml
from hashman._yaml.nodes import NULL, Node

_CACHED_NODES = 800_000


@dataclass(frozen=True)
class Version:
    arch: str  # or the section of the hashes file, for a shared file or an input
    name: str  # within the architecture
    path: str
    identity: str  # equal only for equal bytes: the blob id, where there is one
    read: Callable[[int], bytes]  # stops soon after so many bytes; may raise lfs.NotAtHandError
    role: str = CONFIG
    has_arch: bool = True
    link_target: str | None = None  # the file that it leads to, if it is reached through a link

    @property
    def label(self) -> str:
        """What a text report says that it belongs to. A shared file belongs to nothing."""
        if self.role == INPUT:
            return "inputs"
        return self.arch if self.has_arch else ""


ArchFiles = dict[str, Version]  # by name
Archs = dict[str, ArchFiles]


def version_of(snapshot: Snapshot, key: Key, identity: str, read: Callable[[int], bytes]) -> Version:
    """Some content, under the name that a snapshot has for an entry's file."""
    path = snapshot.path(key)
    name = snapshot.layout.sibling_name(key, path)
    return Version(key.section, name, path, identity, read, key.role, has_arch=bool(key.arch))


def version_in(snapshot: Snapshot, key: Key) -> Version:
    file = snapshot.scan.files[key]
    version = version_of(snapshot, key, snapshot.identity(file), partial(snapshot.content, file.real_path))
    return version if file.path == file.real_path else replace(version, link_target=file.real_path)


def versions_by_arch(snapshot: Snapshot, with_inputs: bool = True) -> Archs:
    archs: Archs = {}
    keys = snapshot.scan.files if with_inputs else snapshot.configs
    for key in sorted(keys, key=lambda key: (key.section, key.name)):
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


def _is_json(data: bytes) -> bool:
    try:
        json.loads(data)
    except (ValueError, RecursionError):
        return False
    return True


class Trees:
    """Parses each version when it is first needed."""

    def __init__(self) -> None:
        self._parsed: dict[str, Node] = {}  # by identity
        self._refused: dict[str, str] = {}  # why, by identity
        self._is_json: dict[str, bool] = {}  # by identity
        self._reader = Reader()

    def has_structure(self, version: Version) -> bool:
        """Whether a file is named as YAML, or is named as JSON and is that."""
        if not version.name.lower().endswith(".json"):
            return is_named_as_yaml(version.name)
        if version.identity not in self._is_json:
            self._is_json[version.identity] = _is_json(version.read(MAX_BYTES))
        return self._is_json[version.identity]

    def get(self, version: Version | None) -> Node:
        """Raises ContentError for a version that cannot be compared."""
        if version is None:
            return NULL
        if not self.has_structure(version):
            raise ContentError("is not YAML")  # though a script or a header may well parse as that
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
