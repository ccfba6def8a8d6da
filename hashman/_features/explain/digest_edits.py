"""Telling that two versions of a hashes file differ only in digests, without parsing either."""

from __future__ import annotations

import json
import re

# In valid JSON, these digits can only be a whole string that is a key's value.
_ENDS_IN_A_DIGEST = re.compile(rb'(?P<before>.*:\s*")(?P<digest>[0-9a-f]{32,})(?P<after>"[\s}]*)', re.DOTALL)


def replaced_digests(valid: bytes, other: bytes) -> set[str] | None:
    """The digests of a valid hashes file in whose place another has others. None if more may differ."""
    if len(valid) != len(other) or not json.detect_encoding(valid).startswith("utf-8"):
        return None
    pieces, other_pieces = valid.split(b","), other.split(b",")
    if len(pieces) != len(other_pieces):
        return None
    replaced = set()
    for piece, other_piece in zip(pieces, other_pieces, strict=True):
        if piece == other_piece:
            continue
        ours, theirs = _ENDS_IN_A_DIGEST.fullmatch(piece), _ENDS_IN_A_DIGEST.fullmatch(other_piece)
        if not ours or not theirs or len(piece) != len(other_piece):
            return None
        if ours.group("before", "after") != theirs.group("before", "after"):
            return None
        replaced.add(ours["digest"].decode())
    return replaced
