"""Matching paths against glob patterns, in time that is linear in the path.

A regular expression would backtrack, and never finish on a pattern with dozens of stars. So a path is read
once, character by character, keeping the set of places in the pattern that it can have reached.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate

Matcher = Callable[[str], bool]
_Places = frozenset[int]  # indexes into a pattern's tokens

_FOLDERS = "**/"  # any number of whole folders
_INSIDE_FOLDER = "inside a folder"  # the place within the name of one of those
_ANYTHING = "**"
_ANY_NAME = "*"
_ANY_CHARACTER = "?"
_LEADING_DOT = "/."  # how a dot that starts a name is read, so that no wildcard matches it
ARCH = "{arch}"
_TOKEN = r"\*\*/|\*\*|\[!?[^]!][^]]*]|."


def plain_start(pattern: str) -> str:
    """What comes before a pattern's first wildcard."""
    return re.split(r"[*?[{]", pattern, maxsplit=1)[0]


def has_wildcards(pattern: str) -> bool:
    return plain_start(pattern) != pattern


def inclusions(patterns: Iterable[str]) -> list[str]:
    return [pattern for pattern in patterns if not pattern.startswith("!")]


def exclusions(patterns: Iterable[str]) -> list[str]:
    """The patterns that start with "!", without it."""
    return [pattern.removeprefix("!") for pattern in patterns if pattern.startswith("!")]


# The placeholder's own token takes its first character, and the star takes any others.
_TOKENS_FOR = {_FOLDERS: [_FOLDERS, _INSIDE_FOLDER], ARCH: [ARCH, _ANY_NAME]}


@cache
def _character_set(token: str) -> re.Pattern[str]:
    """For a token such as [!a-z]. Raises re.error for a bad range."""
    opening = "[^" if token.startswith("[!") else "["
    members = token[len(opening) : -1].split("-")
    return re.compile(f"(?!/){opening}{'-'.join(map(re.escape, members))}]")


class Glob:
    """A dot that starts a name matches only a dot that starts a name of the pattern."""

    _token_pattern = _TOKEN

    def __init__(self, pattern: str, wildcards_match_dots: bool = False) -> None:
        self._tokens: list[str] = []
        for token in re.findall(self._token_pattern, pattern, re.DOTALL):
            self._tokens += _TOKENS_FOR.get(token, [token])
            if token.startswith("[") and len(token) > 1:
                _character_set(token)
        self._wildcards_match_dots = wildcards_match_dots
        self._start = self._with_skips([0])
        self._step = cache(self._read_character)

    def _with_skips(self, places: Iterable[int]) -> _Places:
        """These places, and those beyond wildcards that match nothing."""
        reached = set()
        for place in places:
            while place not in reached:
                reached.add(place)
                token = self._tokens[place] if place < len(self._tokens) else None
                if token == _FOLDERS:
                    place += 2
                elif token in (_ANYTHING, _ANY_NAME):
                    place += 1
        return frozenset(reached)

    def _next_place(self, place: int, char: str) -> int | None:
        token = self._tokens[place]
        if char == _LEADING_DOT:
            starts_name = place == 0 or self._tokens[place - 1] in ("/", _INSIDE_FOLDER)
            return place + 1 if token == "." and starts_name else None
        if token == _ANYTHING:
            return place
        if token == _INSIDE_FOLDER:
            return place - 1 if char == "/" else place
        if char == "/":
            return place + 1 if token == "/" else None
        if token == _ANY_NAME:
            return place
        if token in (_FOLDERS, _ANY_CHARACTER, ARCH, char) or (
            len(token) > 1 and _character_set(token).match(char)
        ):
            return place + 1
        return None

    def _read_character(self, places: _Places, char: str) -> _Places:
        following = (self._next_place(place, char) for place in places if place < len(self._tokens))
        return self._with_skips(place for place in following if place is not None)

    def _characters(self, path: str) -> Sequence[str]:
        if self._wildcards_match_dots or "/." not in f"/{path}":
            return path
        pairs = zip(f"/{path}", path, strict=False)
        return [_LEADING_DOT if before + char == _LEADING_DOT else char for before, char in pairs]

    def _read(self, path: str) -> _Places:
        places = self._start
        for char in self._characters(path):
            places = self._step(places, char)
        return places

    def matches(self, path: str) -> bool:
        return len(self._tokens) in self._read(path)

    def may_match_below(self, folder: str) -> bool:
        return bool(self._read(folder + "/"))


class ArchGlob(Glob):
    """A pattern that holds the placeholder once. It matches one or more characters of a name."""

    _token_pattern = f"{re.escape(ARCH)}|{_TOKEN}"

    def __init__(self, pattern: str) -> None:
        super().__init__(pattern)
        self._step_back = cache(self._places_before)

    def _places_before(self, places: _Places, char: str) -> _Places:
        """The places from which reading this character leads to one of these."""
        everywhere = range(len(self._tokens))
        return frozenset(
            place for place in everywhere if not places.isdisjoint(self._step(frozenset([place]), char))
        )

    def find_arch(self, path: str) -> slice | None:
        """Where the placeholder is, if the path matches: as early as it can be, and then as long."""
        if self._tokens == _TOKENS_FOR[ARCH]:  # the usual pattern, which needs no search
            return slice(0, len(path)) if self.matches(path) else None
        chars = self._characters(path)
        reached = list(accumulate(chars, self._step, initial=self._start))
        end = len(self._tokens)
        if end not in reached[-1]:
            return None
        # For each offset, the places from which the rest of the path leads to the pattern's end.
        leading_on = list(accumulate(reversed(chars), self._step_back, initial=frozenset([end])))[::-1]
        placeholder = self._tokens.index(ARCH)
        start = next(at for at in range(len(path)) if placeholder in reached[at] & leading_on[at])
        name_end = f"{path}/".index("/", start)
        after = self._with_skips([placeholder + 2])
        return slice(start, next(at for at in range(name_end, start, -1) if after & leading_on[at]))


def matcher(patterns: Iterable[str]) -> Matcher:
    """A test for paths that match any of these patterns."""
    globs = [Glob(pattern) for pattern in patterns]
    return lambda path: any(glob.matches(path) for glob in globs)
