"""Reading and writing the hashes file. docs/file-format.md specifies it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Collection
from functools import lru_cache

from hashman._errors import ContentError
from hashman._model import CONFIG, DELTA, INPUT, INPUTS, INPUTS_HASH, Key, arch_of_section
from hashman._util.digests import LENGTHS, hasher
from hashman._util.paths import escapes, native, portable
from hashman._util.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 64 << 20
_MAX_DEPTH = 100
_TOO_DEEP = f"is nested more than {_MAX_DEPTH} levels deep"

_JsonObject = dict[str, "Any"]


class ConflictError(ContentError):
    pass


class HashesFile(Record):
    """What a hashes file says, and how it is laid out. Instances are shared: change a copy."""

    entries: dict[Key, str]
    unknown: dict[tuple[str, ...], Any]  # keys that are not hashman's, under (key,) or (arch, key)
    algorithm: str = "md5"
    names_algorithm: bool = False
    has_delta_key: bool = False
    spaced: bool = False
    final_newline: bool = True
    climbing_key: Key | None = None  # one whose name starts with "../", which only some layouts allow

    def inputs_digest(self, command: str) -> str:
        """What `inputs_hash` should be: one digest over a generator's command and the recorded inputs."""
        inputs = {portable(key.name): digest for key, digest in self.entries.items() if key.role == INPUT}
        return hasher(self.algorithm, json.dumps([command, inputs], sort_keys=True).encode()).hexdigest()

    def require_names_inside(self) -> None:
        """Raise ContentError if a name leads out of its architecture's folder."""
        if key := self.climbing_key:
            raise ContentError(
                f'has the name "{key.name}" in "{key.section}", which is not a path inside that folder'
            )


EMPTY = HashesFile(entries={}, unknown={})


class Sides(Record):
    ours: HashesFile  # the whole file, if it has no conflict
    theirs: HashesFile | None


class _Number(Record):
    """A number as it was written: through a float it could lose digits."""

    text: str


def _number(text: str) -> _Number:
    return _Number(text=text)


def _without_duplicates(pairs: list[tuple[str, Any]]) -> _JsonObject:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set()
        for name, _ in pairs:
            if name in seen:
                raise ContentError(f'has the key "{name}" twice')
            seen.add(name)
    return found


def _decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise ContentError(f"is larger than {MAX_BYTES >> 20} MiB")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ContentError(f"is not UTF-8 or UTF-16 text (at byte {error.start})") from error


def _load_json(text: str, make_object: Callable[[list[tuple[str, Any]]], _JsonObject]) -> Any:
    try:
        return json.loads(text, object_pairs_hook=make_object, parse_float=_number, parse_int=_number)
    except RecursionError as error:
        raise ContentError(_TOO_DEEP) from error
    except json.JSONDecodeError as error:
        if marker := re.search(r"^(<{7}|={7}|>{7})", text, re.MULTILINE):
            line = text.count("\n", 0, marker.start()) + 1
            raise ConflictError(f"has conflict markers at line {line}") from error
        if not text.strip():
            raise ContentError("is empty") from error
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise ContentError(f"is cut short at line {error.lineno}") from error
        raise ContentError(f"is not valid JSON at line {error.lineno}: {error.msg}") from error


def _object_in(holder: object, key: str, place: str) -> _JsonObject:
    value = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(value, dict):
        raise ContentError(f'is not a hashes file: {place} must be an object that holds an object "{key}"')
    return value


def _stays_inside(path: str) -> bool:
    padded = f"/{path}/"
    return not ("//" in padded or "/./" in padded or "/../" in padded or "\0" in padded)


def _bad_name(name: str, place: str) -> ContentError:
    return ContentError(f'has the name "{name}" in {place}, which is not a path inside that folder')


def _file_names(names: Collection[str], place: str) -> Collection[str]:
    # For speed, all names are tried at once. They are tried one by one only to name the culprit.
    joined = "/".join(names)
    if joined.isascii() and _stays_inside(joined):
        return names
    for name in names:
        if not _stays_inside(re.sub(r"^(\.\./)+", "", name)):
            raise _bad_name(name, place)
    try:
        return [native(name) for name in names]
    except UnicodeError as error:
        raise ContentError(f"has a name in {place} that no file can have") from error


def _arch_names(names: Collection[str]) -> Collection[str]:
    for name in names:
        if "/" in name:
            raise _bad_name(name, '"archs"')
    return _file_names(names, '"archs"')


def _are_digests(values: Collection[Any], algorithm: str) -> bool:
    return (
        set(map(type, values)) <= {str}
        and set(map(len, values)) <= {LENGTHS[algorithm]}
        and not "".join(values).encode("ascii", "replace").translate(None, b"0123456789abcdef")
    )


def _in_lower_case(hashes: HashesFile) -> HashesFile:
    return hashes.replace(entries={key: str(digest).lower() for key, digest in hashes.entries.items()})


def _check_depth(level: list[Any]) -> None:
    for _ in range(_MAX_DEPTH):
        holders = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for holder in holders for item in holder if isinstance(item, dict | list)]
        if not level:
            return
    raise ContentError(_TOO_DEEP)


def _climbing_key(text: str, keys: Collection[Key]) -> Key | None:
    if ".." not in text and "\\" not in text:  # then no name has it, even as an escape
        return None
    return next((key for key in keys if escapes(key.name) and key.is_config), None)


def _interpret(text: str, top: Any) -> HashesFile:
    """The hashes file that this JSON stands for. Its digests are not checked yet."""
    archs = _object_in(top, "archs", "the top level")
    algorithm = str(top.get("algorithm", "md5")).lower().replace("-", "")
    if algorithm not in LENGTHS:
        raise ContentError('has an "algorithm" other than "md5" or "sha256"')
    entries = {}
    unknown: dict[tuple[str, ...], Any] = {(key,): top[key] for key in top.keys() - {"archs", "algorithm"}}
    for section, record in zip(_arch_names(archs), archs.values(), strict=True):
        files = _object_in(record, "files", f'"{section}"')
        # In a project without a generator, an architecture may have that name.
        holds_inputs = section == INPUTS and "inputs_hash" in record
        role, arch = (INPUT, "") if holds_inputs else (CONFIG, arch_of_section(section))
        for name, digest in zip(_file_names(files, f'"{section}"'), files.values(), strict=True):
            entries[Key(role, arch, name)] = digest
        if record.get("delta_hash") is not None:
            entries[Key(DELTA, arch, "")] = record["delta_hash"]
        unknown |= {(section, key): record[key] for key in record.keys() - {"files", "delta_hash"}}
    if (INPUTS, "inputs_hash") in unknown:
        entries[INPUTS_HASH] = unknown.pop((INPUTS, "inputs_hash"))
    _check_depth([unknown])
    return HashesFile(
        entries=entries,
        unknown=unknown,
        algorithm=algorithm,
        names_algorithm="algorithm" in top,
        has_delta_key=any("delta_hash" in record for record in archs.values()),
        spaced=",\n\n" in text or ",\r\n\r\n" in text,
        final_newline=text.endswith("\n"),
        climbing_key=_climbing_key(text, entries),
    )


@lru_cache(maxsize=4)  # discovery and the check read the same bytes
def parse(data: bytes) -> HashesFile:
    text = _decode(data)
    try:
        hashes = _interpret(text, _load_json(text, _without_duplicates))
    except ConflictError as conflict:
        if _can_split_conflict(data):
            raise
        raise ContentError(f"{conflict}, in a form that hashman cannot take apart") from conflict  # as jj's
    algorithm = hashes.algorithm
    if _are_digests(hashes.entries.values(), algorithm):
        return hashes
    hashes = _in_lower_case(hashes)
    for key, digest in hashes.entries.items():
        if not _are_digests([digest], algorithm):
            name = key.name or ("delta_hash" if key.role == DELTA else "inputs_hash")
            raise ContentError(
                f'has a malformed digest for "{name}" in "{key.section}": '
                f"{algorithm} takes {LENGTHS[algorithm]} hex digits"
            )
    return hashes


def _parse_side(lines: list[bytes]) -> HashesFile:
    """One side of a conflict. It may have duplicate keys and malformed digests: all will be replaced."""
    text = _decode(b"".join(lines))
    return _in_lower_case(_interpret(text, _load_json(text, dict)))


def _split_conflict(data: bytes) -> Sides:
    ours: list[bytes] = []
    theirs: list[bytes] = []
    # The markers of a conflict within the merge base are longer than the first, and are only text.
    first_marker = re.search(rb"^<{7,}", data, re.MULTILINE)
    size = len(first_marker.group()) if first_marker else 7
    sides_after = {b"<" * size: [ours], b"|" * size: [], b"=" * size: [theirs], b">" * size: [ours, theirs]}
    current_sides = [ours, theirs]
    for line in data.splitlines(keepends=True):
        marker = line[: size + 1].rstrip()
        if marker in sides_after:
            current_sides = sides_after[marker]
        else:
            for side in current_sides:
                side.append(line)
    return Sides(ours=_parse_side(ours), theirs=_parse_side(theirs))


def _can_split_conflict(data: bytes) -> bool:
    try:
        _split_conflict(data)
    except ContentError:
        return False
    return True


def parse_sides(data: bytes) -> Sides:
    """Parse a file that may have conflict markers."""
    try:
        return Sides(ours=parse(data), theirs=None)
    except ConflictError:
        return _split_conflict(data)


def _dump_json(top: _JsonObject) -> str:
    # json cannot write a number from its text, so each goes out as a string with a mark, and is unquoted.
    mark = os.urandom(16).hex()  # random, so that no string of the user's has it
    text = json.dumps(top, indent=2, sort_keys=True, default=lambda number: mark + number.text)
    return re.sub(f'"{mark}([^"]*)"', r"\1", text)


def render(hashes: HashesFile) -> bytes:
    archs: _JsonObject = {}
    top: _JsonObject = {"archs": archs}
    if hashes.algorithm != "md5" or hashes.names_algorithm:
        top["algorithm"] = hashes.algorithm
    with_delta = hashes.has_delta_key or any(key.role == DELTA for key in hashes.entries)

    def record_of(arch: str) -> Any:
        empty: _JsonObject = {"delta_hash": None, "files": {}} if with_delta else {"files": {}}
        return archs.setdefault(portable(arch), empty)

    for key, digest in hashes.entries.items():
        if key.role == DELTA:
            record_of(key.section)["delta_hash"] = digest
        elif key == INPUTS_HASH:
            record_of(key.section)["inputs_hash"] = digest
        else:
            record_of(key.section)["files"][portable(key.name)] = digest
    for place, value in hashes.unknown.items():
        match place:
            case (name,):
                top[name] = value
            case (arch, name):
                record_of(arch)[name] = value
    text = _dump_json(top)
    if hashes.spaced:
        text = text.replace(",\n", ",\n\n")
    if hashes.final_newline:
        text += "\n"
    return text.encode()
