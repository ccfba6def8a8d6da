"""Merging three versions of the hashes file, entry by entry."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher

from hashman._errors import ContentError, HashmanError
from hashman._features.merge import configs
from hashman._features.merge.merged_hashes import ThreeWay, merge_mappings, merged_style
from hashman._features.merge.rehearsal import Objections, rehearse
from hashman._features.merge.trial import is_within_trial
from hashman._model import DELTA, Key
from hashman._project import hashes_file
from hashman._project.hashes_file import HashesFile
from hashman._project.invocation import Invocation
from hashman._util.paths import ancestors, parent
from hashman._verdict.drift import differing_keys

_UNKNOWN_DIGEST = "?"

_PathOf = Callable[[Key], str]


def _conflict(ours: list[bytes], theirs: list[bytes]) -> list[bytes]:
    return [b"<<<<<<< ours", *ours, b"=======", *theirs, b">>>>>>> theirs"]


def with_markers(ours: bytes, theirs: bytes) -> bytes:
    our_lines, their_lines = ours.splitlines(), theirs.splitlines()
    ending = b"\n" if ours.endswith(b"\n") else b""
    if our_lines == their_lines:
        # Without markers, the installed line would go on to git's merge by lines.
        return b"\n".join(_conflict(our_lines, their_lines)) + ending
    lines = []
    for tag, our_start, our_end, their_start, their_end in SequenceMatcher(
        None, our_lines, their_lines
    ).get_opcodes():
        if tag == "equal":
            lines += our_lines[our_start:our_end]
        else:
            lines += _conflict(our_lines[our_start:our_end], their_lines[their_start:their_end])
    return b"\n".join(lines) + ending


@dataclass(frozen=True)
class MergedFile:
    data: bytes
    conflicts: list[str]  # the reasons for any conflict markers in it


def _path_within_configs(key: Key) -> str:
    return f"{key.arch}/{'(delta)' if key.name == DELTA else key.name}"


def _entry_paths(invocation: Invocation) -> _PathOf:
    """How to tell where an entry's file lies. A hashes file does not say which form its names have."""
    with suppress(HashmanError):
        ours = configs.our_side(invocation)
        if ours.project.paths:
            return ours.layout.path
    return _path_within_configs


def _folders(keys: Iterable[Key], path_of: _PathOf) -> set[str]:
    """The folders that hold these entries' files. A delta's is not recorded, so it stands for its own."""
    nearest = {path_of(key) if key.name == DELTA else parent(path_of(key)) for key in keys}
    return {folder for each in nearest for folder in ancestors(each) if folder}


def _maybe_moved(base: HashesFile, side: HashesFile, other: HashesFile, path_of: _PathOf) -> set[Key]:
    """Entries that `side` adds, and that git may put elsewhere or refuse, because it follows renames."""
    added = side.entries.keys() - base.entries - other.entries.keys()
    if base.entries.keys() - side.entries - other.entries.keys():
        return added  # what both removed, this side may have renamed
    emptied = _folders(base.entries, path_of) - _folders(other.entries, path_of)
    return {key for key in added if not emptied.isdisjoint(_folders([key], path_of))}


def _maybe_linked(base: HashesFile, side: HashesFile, other: HashesFile) -> set[Key]:
    """Entries that `side` makes equal to a file that `other` changes, as a copy or a new link would."""
    changed_here = differing_keys(base.entries, side.entries)
    changed_there = differing_keys(base.entries, other.entries)
    outdated = {side.entries[key] for key in changed_there if key in side.entries}
    return {key for key in changed_here - changed_there if side.entries.get(key) in outdated}


def _parse_base(data: bytes, algorithm: str) -> HashesFile:
    if not data.strip():  # both sides created the file
        return hashes_file.EMPTY.replace(algorithm=algorithm)
    sides = hashes_file.parse_sides(data)
    if sides.theirs is None:
        return sides.ours
    # git merged several merge bases, and they disagree.
    disputed = differing_keys(sides.ours.entries, sides.theirs.entries)
    return sides.ours.replace(entries=sides.ours.entries | dict.fromkeys(disputed, _UNKNOWN_DIGEST))


def _merge_entries(invocation: Invocation, files: ThreeWay[HashesFile], path_of: _PathOf) -> configs.Digests:
    base, ours, theirs = files
    merged = merge_mappings(files.map(lambda file: file.entries))
    conflicts = dict.fromkeys(
        merged.clashes, "was added on both sides, or removed on one and changed on the other"
    )
    edited_twice = {
        key: ThreeWay(*(file.entries[key] for file in files))
        for key in merged.clashes
        if all(key in file.entries for file in files)
    }
    maybe_links = _maybe_linked(base, ours, theirs) | _maybe_linked(base, theirs, ours)
    try:
        remerged = configs.merge_configs(invocation, edited_twice, ours.algorithm)
        links = configs.ever_linked(invocation, maybe_links)
    except HashmanError as error:
        remerged = configs.Digests(
            {}, dict.fromkeys(edited_twice, f"changed on both sides, and {error.cause}")
        )
        links = maybe_links
    conflicts |= dict.fromkeys(links, "may be a new link to a file that the other side changed")
    conflicts |= remerged.conflicts
    for key in remerged.settled:
        del conflicts[key]
    for key in _maybe_moved(base, ours, theirs, path_of) | _maybe_moved(base, theirs, ours, path_of):
        conflicts[key] = "is new, and may be part of a rename"
    settled = {
        key: digest for key, digest in (merged.values | remerged.settled).items() if key not in conflicts
    }
    return configs.Digests(settled, conflicts)


def _merge_parsed(
    invocation: Invocation, versions: ThreeWay[bytes], files: ThreeWay[HashesFile]
) -> MergedFile:
    path_of = _entry_paths(invocation)
    digests = _merge_entries(invocation, files, path_of)
    if digests.conflicts:
        objections = Objections(entries=digests.conflicts)
    else:
        objections = rehearse(invocation, versions, files.ours.replace(entries=digests.settled))
    settled = {key: digest for key, digest in digests.settled.items() if key not in objections.entries}
    unknown = merge_mappings(files.map(lambda file: file.unknown))

    def in_favour_of(side: HashesFile) -> bytes:
        own_entries = {key: side.entries[key] for key in objections.entries if key in side.entries}
        own_unknown = {place: side.unknown[place] for place in unknown.clashes if place in side.unknown}
        merged = merged_style(files).replace(
            entries=settled | own_entries, unknown=unknown.values | own_unknown
        )
        return hashes_file.render(merged)

    reasons = [f"{path_of(key)} {reason}" for key, reason in sorted(objections.entries.items())]
    reasons += objections.general
    reasons += [f'the key "{"/".join(place)}" changed on both sides' for place in sorted(unknown.clashes)]
    if not reasons:
        return MergedFile(in_favour_of(files.ours), [])
    return MergedFile(with_markers(in_favour_of(files.ours), in_favour_of(files.theirs)), reasons)


def merge_hashes_files(invocation: Invocation, versions: ThreeWay[bytes]) -> MergedFile:
    if is_within_trial():
        return MergedFile(versions.ours, [])  # a rehearsal needs only the other files
    try:
        ours, theirs = hashes_file.parse(versions.ours), hashes_file.parse(versions.theirs)
        base = _parse_base(versions.base, ours.algorithm)
    except ContentError as error:
        reason = f"one version of the hashes file {error}"
    else:
        if ours.algorithm == theirs.algorithm:
            return _merge_parsed(invocation, versions, ThreeWay(base, ours, theirs))
        reason = "one side converted the digests to another algorithm"
    return MergedFile(with_markers(versions.ours, versions.theirs), [reason])
