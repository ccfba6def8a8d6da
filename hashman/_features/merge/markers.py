"""Writing two versions of a file as one, with conflict markers around the lines that differ."""

from __future__ import annotations

from difflib import SequenceMatcher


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
