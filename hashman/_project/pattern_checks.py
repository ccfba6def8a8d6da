"""Checking and tidying the patterns of settings and flags. `origin` says where one was set."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from hashman._errors import UnusableProjectError
from hashman._util.paths import escapes, is_anchored, join
from hashman._util.patterns import ARCH, exclusions, inclusions, matcher


def _clean_pattern(pattern: str, origin: str, example: str) -> str:
    """The pattern without a leading "./" or trailing "/"."""
    clean = pattern.removeprefix("./").removesuffix("/")
    if "\\" in clean or "\0" in clean:
        raise UnusableProjectError(
            f'{origin} has a backslash or NUL in "{pattern}"', "Separate folders with /."
        )
    if not {"", ".", ".."}.isdisjoint(clean.split("/")):
        raise UnusableProjectError(
            f'{origin} has the pattern "{pattern}", which is empty or leaves its folder', example
        )
    try:
        if "[" in clean:
            matcher([clean])
    except re.error as error:
        raise UnusableProjectError(
            f'{origin} has a bad range in "{pattern}"', "Write ranges as in [a-z]."
        ) from error
    return clean


def file_pattern(pattern: str, origin: str) -> str:
    return _clean_pattern(
        pattern, origin, 'Match paths inside an architecture, such as "*.yaml" or "**/*.yml".'
    )


def _arch_pattern(pattern: str, origin: str) -> str:
    example = 'Match the names of architectures, such as "gfx*".'
    clean = _clean_pattern(pattern, origin, example)
    if "/" in clean:
        raise UnusableProjectError(
            f'{origin} has the pattern "{pattern}", which has several folders', example
        )
    return clean


def path_pattern(folder: str, bounded: bool, pattern: str, origin: str) -> str:
    """A pattern of `paths`. It starts in `folder`, and may climb from there within the repository."""
    inside = re.sub(r"^(\.\.?/)*", "", pattern)
    way_up = "../" * pattern.removesuffix(inside).count("..")
    leaves = bounded and escapes(join(folder, way_up))
    if leaves or is_anchored(pattern) or ".git" in pattern.split("/"):
        raise UnusableProjectError(
            f'{origin} has the pattern "{pattern}", which is absolute or leaves the repository',
            "Give a path inside the repository, relative to the settings file.",
        )
    placeholders = re.findall(r"\{[^/]*?\}|[{}]", re.sub(r"\[[^]]+]", "", pattern))
    for placeholder in placeholders:
        if placeholder != ARCH:
            raise UnusableProjectError(
                f'{origin} has the unknown placeholder {placeholder} in "{pattern}"',
                f"The only one is {ARCH}. For alternatives, list several patterns. "
                "For a brace, write [{] or [}].",
            )
    if len(placeholders) > 1:
        raise UnusableProjectError(
            f'{origin} has {ARCH} twice in "{pattern}"', "Keep one, and write * for the other."
        )
    return way_up + _clean_pattern(inside, origin, f'Match files, such as "config/{ARCH}.yaml".')


def clean_patterns(patterns: Sequence[str], origin: str, clean: Callable[[str, str], str]) -> tuple[str, ...]:
    if not inclusions(patterns):
        raise UnusableProjectError(
            f"{origin} has only exclusions, so it covers nothing",
            "Add a pattern without ! for what is covered.",
        )
    included = [clean(pattern, origin) for pattern in inclusions(patterns)]
    if ambiguous := exclusions(included):
        raise UnusableProjectError(
            f'{origin} has a pattern that starts with "./!{ambiguous[0]}"',
            "To exclude, put the ! first. To match a ! at the start of a name, write ? for it.",
        )
    return (*included, *("!" + clean(pattern, origin) for pattern in exclusions(patterns)))


def arch_patterns(patterns: Sequence[str], origin: str) -> tuple[str, ...]:
    return clean_patterns(patterns, origin, _arch_pattern)
