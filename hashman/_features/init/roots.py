"""Finding roots: the folders in which YAML files, or folders of them, stand for architectures.

Only names are looked at. A "name" is a file's path within the folder in question.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from posixpath import splitext

from hashman._model import SHARED
from hashman._sources.base import Source
from hashman._util.paths import as_prefix, basename, join

_SHARED_NAMES = {SHARED, "base", "bases", "common", "shared", "templates", "migrations", "kustomization"}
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
_CLEAR_WEIGHT = 3


def yaml_below(source: Source, folder: str) -> list[str]:
    """The YAML files below a folder, by their paths within it."""
    names = (path.removeprefix(as_prefix(folder)) for path in source.below(folder))
    return [name for name in names if name.lower().endswith((".yaml", ".yml"))]


def is_hidden(name: str) -> bool:
    """Whether wildcards pass a file by, because its name or a folder's starts with a dot."""
    return "/." in f"/{name}"


@dataclass(frozen=True)
class Root:
    folder: str
    size: int  # how many files speak for it
    is_clear: bool  # whether its names say what it is, as `staging` and `values-dev.yaml` do
    arch_folders: frozenset[str] = frozenset()
    arch_files: frozenset[str] = frozenset()  # their architectures
    file_prefix: str = ""  # what comes before the architecture in those files' names

    @property
    def archs(self) -> frozenset[str]:
        return self.arch_folders | self.arch_files

    @property
    def weight(self) -> int:
        return self.size * _CLEAR_WEIGHT if self.is_clear else self.size


@dataclass
class Listing:
    """The YAML files of one folder."""

    folder: str
    stems: set[str] = field(default_factory=set)  # of the files directly in it
    children: dict[str, list[str]] = field(default_factory=dict)  # the names in each child folder

    @property
    def possible_files(self) -> frozenset[str]:
        return frozenset(filter(_may_be_arch, self.stems))

    @property
    def possible_folders(self) -> frozenset[str]:
        return frozenset(filter(_may_be_arch, self.children))


def list_folder(folder: str, names: Iterable[str]) -> Listing:
    listing = Listing(folder)
    for name in names:
        child, _, rest = name.partition("/")
        if rest:
            listing.children.setdefault(child, []).append(rest)
        elif not name.startswith("."):
            stem, _ = splitext(name)
            listing.stems.add(stem)
    return listing


def is_aside(path: str) -> bool:
    """Whether a path leads through a folder that rarely has a project's own configs."""
    return not _ASIDE_NAMES.isdisjoint(path.split("/"))


def common_archs(groups: Iterable[frozenset[str]]) -> frozenset[str]:
    """The architectures that are in several groups. Just one is taken for chance."""
    times = Counter(arch for group in groups for arch in group)
    common = frozenset(arch for arch in times if times[arch] > 1)
    return common if len(common) > 1 else frozenset()


def _may_be_arch(name: str) -> bool:
    return name not in _SHARED_NAMES and not name.startswith(".")


def _count_arch_words(names: Iterable[str]) -> int:
    return len([name for name in names if _ARCH_WORD.search(name.lower())])


def _chart(listing: Listing) -> Root | None:
    """A Helm chart, or a folder of its values files."""
    variants = [match for stem in sorted(listing.stems) if (match := _VALUES_FILE.fullmatch(stem))]
    is_marked = not listing.stems.isdisjoint({"Chart", "values"})
    if not variants:
        is_chart = is_marked and "templates" in listing.children
        return Root(listing.folder, size=1, is_clear=True) if is_chart else None
    if not is_marked and len(variants) < len(listing.possible_files):
        return None
    [(prefix, _)] = Counter(match["prefix"] for match in variants).most_common(1)
    archs = frozenset(
        match["arch"] for match in variants if match["prefix"] == prefix and _may_be_arch(match["arch"])
    )
    return Root(listing.folder, size=len(archs) + 1, is_clear=True, arch_files=archs, file_prefix=prefix)


def _file_per_arch(listing: Listing) -> Root:
    archs = listing.possible_files
    return Root(
        listing.folder,
        size=len(archs),
        is_clear=_count_arch_words(archs) > 1,
        arch_files=archs,
        arch_folders=archs & listing.possible_folders,
    )


def _folder_per_arch(listing: Listing) -> Root:
    archs = listing.possible_folders
    numbered = frozenset(arch for arch in archs if arch.startswith("gfx"))
    if len(numbered) * 2 > len(archs):  # a stray folder beside gfx942 and gfx950 is no architecture
        archs = numbered
    times = Counter(name for arch in archs for name in listing.children[arch])
    are_all_numbered = bool(archs) and archs == numbered
    is_clear = are_all_numbered or _count_arch_words(archs) > 1
    size = sum(number for number in times.values() if is_clear or number > 1)
    return Root(listing.folder, size, is_clear, arch_folders=archs, arch_files=archs & listing.stems)


def _has_twin_children(listing: Listing) -> bool:
    """Whether the child folders all hold the same files, and no folders."""
    contents = [frozenset(listing.children[child]) for child in listing.possible_folders]
    return len(contents) > 1 and len(set(contents)) == 1 and not any("/" in name for name in contents[0])


def _roots_below(listing: Listing) -> list[Root]:
    return [
        root
        for child, names in sorted(listing.children.items())
        if child not in ("templates", "migrations")
        for root in find_roots(list_folder(join(listing.folder, child), names))
    ]


def find_roots(listing: Listing) -> list[Root]:
    """The roots at or below a folder that there is evidence for. None lies in another's architecture."""
    folders, files = _folder_per_arch(listing), _file_per_arch(listing)
    if chart := _chart(listing):
        if chart.archs:
            return [chart]
        return [chart, *(root for root in _roots_below(listing) if root.is_clear)]
    if folders.is_clear:
        return [folders]
    if files.is_clear and files.weight > folders.weight:
        return [files]
    below = _roots_below(listing)
    if _has_twin_children(listing) and all(basename(root.folder) in folders.archs for root in below):
        return [folders]
    if folders.size and folders.weight >= max(files.size, sum(root.weight for root in below)):
        return [folders]
    return below


def _assumed_root(listing: Listing) -> Root | None:
    """What a folder most likely is, given that it is a root."""
    folders, files = _folder_per_arch(listing), _file_per_arch(listing)
    has_platform_files = len(files.archs) > 1 or _count_arch_words(files.archs) > 0
    if has_platform_files and "kustomization" not in listing.stems:
        return files
    return folders if folders.archs else None


def children_are_archs(listing: Listing, is_start: bool) -> bool:
    """Whether all files of a named folder are in its children, and it is not just the way to other roots."""
    if listing.stems or not listing.possible_folders:
        return False
    if is_start or len(listing.children) == 1:
        return not any(root.is_clear and root.folder != listing.folder for root in find_roots(listing))
    return True


def roots_of_named(listing: Listing, is_start: bool) -> list[Root]:
    """The roots of a folder that the user has named, which is itself evidence."""
    found = [
        root
        for root in find_roots(listing)
        if root.folder == listing.folder or not is_aside(root.folder.removeprefix(listing.folder))
    ]
    is_evident = any(root.is_clear or root.folder == listing.folder for root in found)
    is_wrapper = is_start or len(listing.children) + len(listing.stems) == 1
    if is_evident or common_archs(root.archs for root in found) or (found and is_wrapper):
        return found
    assumed = _assumed_root(listing)
    return [assumed] if assumed else found
