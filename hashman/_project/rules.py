"""One pattern of a project, ready to be applied to paths. Both forms of settings come down to these."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from hashman._model import SHARED
from hashman._util.paths import as_prefix, join, within
from hashman._util.patterns import ARCH, ArchGlob, Glob, exclusions, has_wildcards, inclusions, plain_start
from hashman._util.records import Record


class SplitPattern(Record):
    folder: str  # from the root: as far as the pattern is plain text
    rest: str  # at least its last name


def split_pattern(base: str, pattern: str) -> SplitPattern:
    names = pattern.split("/")
    plain = 0
    while plain < len(names) - 1 and not has_wildcards(names[plain]):
        plain += 1
    return SplitPattern(folder=join(base, *names[:plain]), rest="/".join(names[plain:]))


class Rule:
    """A folder, and a pattern for the paths within it. This one covers shared files."""

    has_arch = False
    is_delta = False

    def __init__(self, folder: str, pattern: str, wildcards_match_dots: bool = False) -> None:
        self.folder = folder
        # A flat rule only reaches files directly in the folder.
        self.is_flat = "/" not in pattern and "**" not in pattern
        self._prefix = as_prefix(folder)
        self.start = self._prefix + plain_start(pattern)  # of every path that it matches
        self.only_path = None if has_wildcards(pattern) else self.start
        self._glob = Glob(pattern, wildcards_match_dots)

    def arch_of(self, path: str) -> str | None:
        """The architecture of a file, if this rule matches it."""
        matches = path.startswith(self._prefix) and self._glob.matches(path[len(self._prefix) :])
        return SHARED if matches else None

    def arch_of_folder(self, folder: str) -> str | None:
        """The architecture to which a folder belongs, if this rule looks for its files there."""
        return None

    def reaches(self, folder: str) -> bool:
        """Whether the rule could match something below a folder."""
        if within(self.folder, folder):
            return True
        return folder.startswith(self._prefix) and self._reaches_inside(folder[len(self._prefix) :])

    def _reaches_inside(self, folder: str) -> bool:
        return self._glob.may_match_below(folder)

    def without_arch(self, path: str) -> str:
        """A path that this rule matches, with the placeholder where its architecture stands."""
        return path


class ArchRule(Rule):
    """A pattern with the placeholder anywhere in it."""

    has_arch = True

    def __init__(self, folder: str, pattern: str) -> None:
        super().__init__(folder, pattern)
        self._glob = self._arch_glob = ArchGlob(pattern)

    def arch_of(self, path: str) -> str | None:
        if not path.startswith(self._prefix):
            return None
        inside = path[len(self._prefix) :]
        span = self._arch_glob.find_arch(inside)
        return inside[span] if span else None

    def without_arch(self, path: str) -> str:
        inside = path[len(self._prefix) :]
        span = self._arch_glob.find_arch(inside)
        return f"{self._prefix}{inside[: span.start]}{ARCH}{inside[span.stop :]}" if span else path


class _PlaceInArch(Record):
    arch: str
    inner_prefix: str  # the way from the architecture's folder, as the start of a path


class ArchFolderRule(ArchRule):
    """A pattern for the architectures' folders, and one for the files in each.

    The two are matched apart, and remembered, because architectures share most of their files' names.
    """

    def __init__(self, folder: str, archs: str, files: str, is_delta: bool = False) -> None:
        super().__init__(folder, archs)
        self.is_flat = False
        self.is_delta = is_delta
        self._depth = archs.count("/") + 1
        self._files = Glob(files)
        self._find_arch = cache(self._arch_glob.find_arch)
        self._is_file = cache(self._files.matches)
        self._place_of = cache(self._find_place)

    def _split(self, inside: str) -> tuple[str, str]:
        """The architecture's folder and the path within that. The second is empty if the path stops short."""
        names = inside.split("/", self._depth)
        if len(names) <= self._depth:
            return inside, ""
        return inside[: -len(names[-1]) - 1], names[-1]

    def _find_place(self, folder: str) -> _PlaceInArch | None:
        """Where a folder lies, if that is at or below an architecture's."""
        if not folder.startswith(self._prefix):
            return None
        arch_folder, inner = self._split(folder[len(self._prefix) :])
        span = self._find_arch(arch_folder)
        return _PlaceInArch(arch=arch_folder[span], inner_prefix=as_prefix(inner)) if span else None

    def arch_of(self, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        place = self._place_of(folder)
        return place.arch if place and self._is_file(place.inner_prefix + name) else None

    def arch_of_folder(self, folder: str) -> str | None:
        place = self._place_of(folder)
        if place is None:
            return None
        inner = place.inner_prefix.removesuffix("/")
        return place.arch if not inner or self._files.may_match_below(inner) else None

    def _reaches_inside(self, folder: str) -> bool:
        return (
            self._arch_glob.may_match_below(folder) or self.arch_of_folder(self._prefix + folder) is not None
        )

    def without_arch(self, path: str) -> str:
        arch_folder, name = self._split(path[len(self._prefix) :])
        return f"{super().without_arch(self._prefix + arch_folder)}/{name}"


def rule_for(base: str, pattern: str) -> Rule:
    """The rule for one pattern of `paths`, which starts in the folder `base`."""
    split = split_pattern(base, pattern)
    before, placeholder, after = split.rest.partition(ARCH)
    if not placeholder:
        return Rule(split.folder, split.rest)
    rest_of_name, slash, files = after.partition("/")
    archs = before + placeholder + rest_of_name
    if slash and "**" not in archs:
        return ArchFolderRule(split.folder, archs, files)
    return ArchRule(split.folder, split.rest)


class Exclusion:
    """It takes in all that lies below a folder that it matches, and its wildcards match leading dots."""

    def __init__(self, base: str, pattern: str) -> None:
        split = split_pattern(base, pattern)
        self._prefix = as_prefix(split.folder)
        rest = split.rest.replace(ARCH, "?*")
        self._globs = [Glob(each, wildcards_match_dots=True) for each in (rest, rest + "/**")]

    def matches(self, path: str) -> bool:
        inside = path[len(self._prefix) :]
        return path.startswith(self._prefix) and any(glob.matches(inside) for glob in self._globs)


class RuleSet:
    """The rules and exclusions of one setting. A project may have thousands."""

    def __init__(self, rules: list[Rule], excluded: list[Exclusion]) -> None:
        self.rules = rules
        self._excluded = excluded
        self._numbers_by_start: dict[str, list[int]] = {}
        for number, rule in enumerate(rules):
            self._numbers_by_start.setdefault(rule.start, []).append(number)
        self._start_lengths = set(map(len, self._numbers_by_start))

    def near(self, path: str) -> list[Rule]:
        """The rules that could match a path, in their order."""
        if len(self._numbers_by_start) <= 1:
            return self.rules
        starts = {path[:length] for length in self._start_lengths}
        numbers = [number for start in starts for number in self._numbers_by_start.get(start, ())]
        return [self.rules[number] for number in sorted(numbers)]

    def first_match(self, path: str) -> Rule | None:
        return next((rule for rule in self.near(path) if rule.arch_of(path)), None)

    def excludes(self, path: str) -> bool:
        return bool(self._excluded) and any(exclusion.matches(path) for exclusion in self._excluded)

    def covers(self, path: str) -> bool:
        return bool(self.rules) and self.first_match(path) is not None and not self.excludes(path)

    def reaches(self, folder: str) -> bool:
        """Whether there could be covered files below a folder."""
        return any(rule.reaches(folder) for rule in self.rules) and not self.excludes(folder)


def rules_for(base: str, patterns: Sequence[str]) -> RuleSet:
    """For the patterns of `paths` or `inputs`, which start in the folder `base`."""
    rules = [rule_for(base, pattern) for pattern in inclusions(patterns)]
    return RuleSet(rules, [Exclusion(base, pattern) for pattern in exclusions(patterns)])


def dot_matching_rules(base: str, patterns: Sequence[str]) -> RuleSet:
    """For the patterns of `inputs` or `keep`. They have no placeholder, and their wildcards match dots."""
    splits = [split_pattern(base, pattern) for pattern in inclusions(patterns)]
    rules = [Rule(split.folder, split.rest, wildcards_match_dots=True) for split in splits]
    return RuleSet(rules, [Exclusion(base, pattern) for pattern in exclusions(patterns)])
