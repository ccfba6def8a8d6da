"""Finding roots: the folders in which YAML files, or folders of them, stand for architectures.

Only names are looked at. A "name" is a file's path within the folder in question.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from posixpath import splitext

from hashman._model import SHARED
from hashman._sources.base import Source
from hashman._util.paths import as_prefix, is_named_as_yaml, join, parent

MANY_SIBLINGS = 4  # this many alike folders share one pattern, which also covers a new sibling
_SHARED_NAMES = {
    *(SHARED, "base", "bases", "common", "shared"),
    *("templates", "migrations", "kustomization", "schema"),
}
_ASIDE_NAMES = {
    *(".github", ".gitlab", ".gitea", ".forgejo", ".circleci", ".azure-pipelines"),
    *("doc", "docs", "example", "examples", "test", "tests", "testdata"),
    *("node_modules", "third_party", "vendor"),
}
_ARCH_WORD = re.compile(
    r"(?<![a-z])(dev|development|qa|uat|stage|staging|preprod|prod|production"
    r"|linux|osx|macos|win|windows|x86|amd64|arm|aarch64|gfx)(?![a-z])"
)
_VALUES_FILE = re.compile(r"(?P<prefix>values[-._])(?P<arch>.+)")


def yaml_below(source: Source, folder: str) -> list[str]:
    """The YAML files below a folder, by their paths within it."""
    names = (path.removeprefix(as_prefix(folder)) for path in source.below(folder))
    return [name for name in names if is_named_as_yaml(name)]


def is_hidden(name: str) -> bool:
    """Whether wildcards skip a file, because its name or a folder's starts with a dot."""
    return "/." in f"/{name}"


def is_aside(path: str) -> bool:
    """Whether a path leads through a folder that rarely has a project's own configs."""
    return not _ASIDE_NAMES.isdisjoint(path.split("/"))


def _may_be_arch(name: str) -> bool:
    return name not in _SHARED_NAMES and not name.startswith(".")


def _say_what_they_are(names: Iterable[str]) -> bool:
    return len([name for name in names if _ARCH_WORD.search(name.lower())]) > 1


@dataclass(frozen=True)
class Root:
    """A folder whose child folders or YAML files stand for architectures."""

    folder: str
    size: int  # how many files its architectures have
    is_clear: bool  # whether its names say what it is, as `staging` and `values-dev.yaml` do
    arch_folders: frozenset[str] = frozenset()
    arch_files: frozenset[str] = frozenset()  # the architectures that have a file of their own
    file_prefix: str = ""  # what comes before the architecture in those files' names
    in_each_child: str | None = None  # if set, the architectures are at this path in every child of `folder`

    @property
    def archs(self) -> frozenset[str]:
        return self.arch_folders | self.arch_files

    def agrees_with(self, other: Root) -> bool:
        """Whether two roots have several architectures in common, or one root has all of the other's."""
        common = self.archs & other.archs
        return len(common) > 1 or common in (self.archs, other.archs)


class YamlFolder:
    """The names of the YAML files below one folder, sorted into its own and its children's."""

    def __init__(self, folder: str, names: Iterable[str]) -> None:
        self.folder = folder
        self.stems: set[str] = set()  # of the files directly in it
        self.children: dict[str, list[str]] = {}  # the names in each child folder
        for name in names:
            child, _, rest = name.partition("/")
            if rest:
                self.children.setdefault(child, []).append(rest)
            elif not name.startswith("."):
                self.stems.add(splitext(name)[0])
        # A Helm chart is an application, and neither it nor one of its own files is an architecture.
        self.possible_files = frozenset(() if "Chart" in self.stems else filter(_may_be_arch, self.stems))
        self.possible_folders = frozenset(
            child for child, own in self.children.items() if _may_be_arch(child) and "Chart.yaml" not in own
        )

    def child(self, name: str) -> YamlFolder:
        return YamlFolder(join(self.folder, name), self.children[name])


def _values_file_per_arch(listing: YamlFolder) -> Root | None:
    variants = [match for stem in sorted(listing.stems) if (match := _VALUES_FILE.fullmatch(stem))]
    if not variants or ("values" not in listing.stems and len(variants) < len(listing.possible_files)):
        return None
    [(prefix, _)] = Counter(match["prefix"] for match in variants).most_common(1)
    archs = frozenset(
        filter(_may_be_arch, (match["arch"] for match in variants if match["prefix"] == prefix))
    )
    return Root(listing.folder, len(archs), True, arch_files=archs, file_prefix=prefix) if archs else None


def _file_per_arch(listing: YamlFolder) -> Root:
    archs = listing.possible_files
    folders = archs & listing.possible_folders
    return Root(listing.folder, len(archs), _say_what_they_are(archs), folders, arch_files=archs)


def _folder_per_arch(listing: YamlFolder) -> Root:
    archs = listing.possible_folders
    numbered = frozenset(arch for arch in archs if arch.startswith("gfx"))
    is_mostly_numbered = len(numbered) * 2 > len(archs)
    if is_mostly_numbered:  # a stray folder beside gfx942 and gfx950 is no architecture
        archs = numbered
    size = sum(len(listing.children[arch]) for arch in archs)
    is_clear = is_mostly_numbered or _say_what_they_are(archs)
    return Root(listing.folder, size, is_clear, archs, arch_files=archs & listing.stems)


def assumed_root(listing: YamlFolder) -> Root | None:
    """The likeliest root for a folder that is assumed to hold configs, if any of its names can be one."""
    if len(listing.children) == 1 and not listing.stems:  # a lone child may only lead to the root
        inner = listing.child(*listing.children)
        if inner.children and not inner.stems:
            return assumed_root(inner)
    folders, files = _folder_per_arch(listing), _file_per_arch(listing)
    has_arch_files = len(files.archs) > 1 or any(_ARCH_WORD.search(arch) for arch in files.archs)
    if has_arch_files and "kustomization" not in listing.stems:
        return files
    return folders if folders.archs else None


def _children_are_alike(listing: YamlFolder, below: list[Root]) -> bool:
    """Whether most child folders have a file of the same name, and no clearer root lies deeper."""
    folders = listing.possible_folders
    times = Counter(name for child in folders for name in listing.children[child] if "/" not in name)
    alike = max(times.values(), default=0)
    deeper = [root for root in below if root.arch_folders or parent(root.folder) != listing.folder]
    return alike > max(1, len(folders) / 2, sum(root.size for root in deeper if root.is_clear))


def _as_one_root(listing: YamlFolder, way: str) -> Root:
    """One root for the architectures that lie at the path `way` in every child folder.

    If the children have no such root together, each child is an architecture.
    """
    inside = as_prefix(way)
    names = [name for own in listing.children.values() for name in own if name.startswith(inside)]
    together = YamlFolder(listing.folder, (name.removeprefix(inside) for name in names))
    root = _values_file_per_arch(together) or assumed_root(together)
    if root and root.folder == listing.folder:
        return replace(root, in_each_child=way)
    return _folder_per_arch(listing)


def _with_siblings_as_one(listing: YamlFolder, roots: list[Root]) -> list[Root]:
    by_way: dict[str, list[Root]] = {}
    for root in roots:
        _, _, way = root.folder.removeprefix(as_prefix(listing.folder)).partition("/")
        by_way.setdefault(way, []).append(root)
    result = []
    for way, siblings in by_way.items():
        result += [_as_one_root(listing, way)] if len(siblings) >= MANY_SIBLINGS else siblings
    return result


def find_roots(listing: YamlFolder) -> list[Root]:
    """The roots at or below a folder that clear names, or alike child folders, give evidence for."""
    if values := _values_file_per_arch(listing):
        return [values]
    folders, files = _folder_per_arch(listing), _file_per_arch(listing)
    if folders.is_clear:
        return [folders]
    children = sorted(each for each in listing.children if each not in _SHARED_NAMES and not is_aside(each))
    below = [root for child in children for root in find_roots(listing.child(child))]
    roots = [folders] if _children_are_alike(listing, below) else _with_siblings_as_one(listing, below)
    return [files] if files.is_clear and files.size >= sum(root.size for root in roots) else roots


def roots_of_named(listing: YamlFolder, is_start: bool) -> list[Root]:
    """The roots in a folder that the user has named. If names show none, one is assumed."""
    found = find_roots(listing)
    if own := [root for root in found if root.folder == listing.folder]:
        return own
    clear = [root for root in found if root.is_clear]
    like_clear = [root for root in found if any(map(root.agrees_with, clear))]
    if found and (is_start or len(listing.possible_folders) <= 1 or len(like_clear) > 1):
        return like_clear or found
    assumed = assumed_root(listing)
    return [assumed] if assumed else []
