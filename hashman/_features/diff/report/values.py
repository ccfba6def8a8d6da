"""An old and a new value, shown so that the difference is easy to see."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from functools import lru_cache

from hashman._features.diff.trees.align import Gap, common_start, gaps
from hashman._features.diff.trees.change import Change
from hashman._features.diff.trees.tokens import TokenDiff, TokenEdit, diff_tokens, split_tokens
from hashman._util.text import count
from hashman._yaml.nodes import SCALAR, Node, is_string, spell, spell_quoted, would_mislead
from hashman._yaml.scalars import escape_beyond_ascii, needs_escapes, quote

_SHORT = 90  # an old and a new value that fit in this are shown whole
_ONE_LINE = 120  # and a rewritten one takes a single line
_CONTEXT = 24  # characters shown on each side of an edit
_WIDEST_CONTEXT = 200  # or up to this many, to reach the end of the neighbouring token
_LONGEST = 400
_MOST_LINES = 40

_cached_diff_tokens = lru_cache(maxsize=4096)(diff_tokens)


def clip(text: str, most: int = _LONGEST) -> str:
    if len(text) <= most + 30:  # the note would be longer than what it replaces
        return text
    return f"{text[:most]}... ({len(text) - most:,} more characters)"


def token_diff(change: Change) -> TokenDiff | None:
    """How one scalar became another. None for any other change."""
    old, new = change.old, change.new
    if not (change.kind == "changed" and old and new and old.kind == new.kind == SCALAR):
        return None
    # Quotes that only one of two strings needs are no part of the edit.
    if is_string(old) and is_string(new) and (would_mislead(old) or would_mislead(new)):
        return _cached_diff_tokens(spell_quoted(old), spell_quoted(new))
    return _cached_diff_tokens(spell(old), spell(new))


def show_tokens(text: str) -> str:
    """Blank text has quotes, so that it can be seen."""
    return clip(text if text.strip() else f'"{text}"')


def old_and_new(change: Change) -> list[str]:
    """A changed value, in as few lines as are easy to read."""
    old, new = change.old, change.new
    assert old and new
    if old.kind == new.kind == SCALAR and old.tag == new.tag:
        if is_string(old) and is_string(new) and (news := _only_final_newline(old.text, new.text)):
            return [news]
        if old.text.count("\n") > 1 or new.text.count("\n") > 1:
            return [
                f"in the lines of its text{_unicode_note(old.text, new.text)}",
                *_changed_text(old.text, new.text),
            ]
    *lines, last = _on_one_line_each(spell(old), spell(new), token_diff(change))
    return [*lines, last + unseen_note(old, new)]


def unseen_note(old: Node, new: Node) -> str:
    """Words for a difference that is easy to miss, to follow the two values. Otherwise nothing."""
    if not (is_string(old) and is_string(new)):
        return ""
    if news := _only_final_newline(old.text, new.text):
        return f"    ({news})"
    if old.text.split() == new.text.split():
        return "    (only white space differs)"
    return _unicode_note(old.text, new.text)


def _unicode_note(old: str, new: str) -> str:
    if unicodedata.normalize("NFKC", old) != unicodedata.normalize("NFKC", new):
        return ""
    edit, *_ = diff_tokens(old, new).edits
    was, now = (clip(escape_beyond_ascii(text), _SHORT) for text in (edit.old, edit.new))
    return f"    (only the Unicode form differs: {was} -> {now})"


def _final_newline(old: str, new: str) -> str | None:
    if old.endswith("\n") == new.endswith("\n"):
        return None
    return "the final newline went" if old.endswith("\n") else "a final newline was added"


def _only_final_newline(old: str, new: str) -> str | None:
    return _final_newline(old, new) if old.removesuffix("\n") == new.removesuffix("\n") else None


def _on_one_line_each(old: str, new: str, diff: TokenDiff | None) -> list[str]:
    shorter, longer = sorted((len(old), len(new)))
    if shorter + longer <= _SHORT or shorter <= _CONTEXT:
        return [f"{_cut_around_edits(old, new)} -> {_cut_around_edits(new, old)}"]
    if diff and not _is_rewrite(diff, shorter, longer):
        return [_in_context(_with_spaces_outside(diff), _in_brackets, 2 * _LONGEST)]
    if shorter + longer <= _ONE_LINE:
        return [f"{old} -> {new}"]
    return [_cut_around_edits(old, new), f"-> {_cut_around_edits(new, old)}"]


def _is_rewrite(diff: TokenDiff, shorter_length: int, longer_length: int) -> bool:
    """Whether the edits would be harder to read than the two values."""
    kept = sum(len(edit.kept_before) for edit in diff.edits) + len(diff.kept_after)
    little_is_kept = kept * 2 <= shorter_length
    room_for_context = (len(diff.edits) + 1) * _CONTEXT
    edits_are_crowded = len(diff.edits) >= 3 and kept < room_for_context <= _LONGEST
    return little_is_kept or (edits_are_crowded and longer_length <= _LONGEST)


def _cut_around_edits(text: str, other: str) -> str:
    """The text. If it is too long, the parts of it that differ from the other one."""
    if clip(text) == text:
        return text
    return _in_context(diff_tokens(other, text), lambda edit: _clip_middle(edit.new), _LONGEST)


def _clip_middle(text: str) -> str:
    """For the text of an edit, which differs at both its ends."""
    if clip(text) == text:
        return text
    half = _LONGEST // 2
    return f"{text[:half]}... ({len(text) - _LONGEST:,} more characters) ...{text[-half:]}"


def _in_context(diff: TokenDiff, show: Callable[[TokenEdit], str], room: int) -> str:
    """Each edit with the unchanged text that lies near it. Those for which there is no room are counted."""
    text = ""
    for at, edit in enumerate(diff.edits):
        if len(text) > room:
            return f"{text}{_first_words(edit.kept_before)} ... ({count(len(diff.edits) - at, 'more edit')})"
        text += _before_first_edit(edit.kept_before) if at == 0 else _between_edits(edit.kept_before)
        text += show(edit)
    return text + _after_last_edit(diff.kept_after)


def _with_spaces_outside(diff: TokenDiff) -> TokenDiff:
    """An insertion after a space starts at its first word. Its own spaces join the context."""
    edits = []
    for edit in diff.edits:
        words = edit.new.lstrip(" ")
        if words and not edit.old and edit.kept_before.endswith(" "):
            edits.append(TokenEdit(edit.kept_before + edit.new.removesuffix(words), edit.old, words))
        else:
            edits.append(edit)
    return diff._replace(edits=edits)


def _in_brackets(edit: TokenEdit) -> str:
    old, new = (_clip_middle(text) if text.strip() else show_tokens(text) for text in (edit.old, edit.new))
    if edit.old and edit.new:
        return f"[{old} -> {new}]"
    return f"[+{new}]" if edit.new else f"[-{old}]"


def _before_first_edit(kept: str) -> str:
    last = _last_words(kept)
    return kept if len(kept) <= max(_CONTEXT, len(last)) + 5 else f"... {last}"


def _between_edits(kept: str) -> str:
    first, last = _first_words(kept), _last_words(kept)
    return kept if len(kept) <= max(2 * _CONTEXT, len(first) + len(last)) + 5 else f"{first} ... {last}"


def _after_last_edit(kept: str) -> str:
    first = _first_words(kept)
    return kept if len(kept) <= max(_CONTEXT, len(first)) + 5 else f"{first} ..."


def _first_words(text: str) -> str:
    """The words that fit in the context, or else all up to the end of the first one."""
    words, _, _cut_word = text[:_CONTEXT].rpartition(" ")
    return words if words.strip() else "".join(_up_to_first_word(split_tokens(text[:_WIDEST_CONTEXT])))


def _last_words(text: str) -> str:
    """The words that fit in the context, or else all from the start of the last one."""
    _cut_word, _, words = text[-_CONTEXT:].partition(" ")
    if words.strip():
        return words
    backwards = split_tokens(text[-_WIDEST_CONTEXT:])[::-1]
    return "".join(reversed(_up_to_first_word(backwards)))


def _up_to_first_word(tokens: list[str]) -> list[str]:
    """A bracket alone would say too little."""
    for at, token in enumerate(tokens):
        if any(char.isalnum() for char in token):
            return tokens[: at + 1]
    return tokens


def _changed_text(old_text: str, new_text: str) -> list[str]:
    """The lines that went and came. Up to two unchanged lines stand before each run of them."""
    old, new = (text.removesuffix("\n").split("\n") for text in (old_text, new_text))
    lines: list[str] = []
    shown_up_to = 0
    unshown = 0
    for gap in gaps(old, new):
        if len(lines) >= _MOST_LINES:
            unshown += len(gap.old) + len(gap.new)
            continue
        context = range(max(shown_up_to, gap.new.start - 2), gap.new.start)
        lines += [f"{at + 1:3}   {clip(new[at])}" for at in context]
        lines += _changed_lines(old, new, gap)
        shown_up_to = gap.new.stop
    if unshown:
        lines.append(f"... ({count(unshown, 'more changed line')})")
    if news := _final_newline(old_text, new_text):
        lines.append(f"and {news}")
    return lines


def _changed_lines(old: list[str], new: list[str], gap: Gap) -> list[str]:
    # The lines that went leave room for those that came, and the reverse.
    most = max(_MOST_LINES // 2, _MOST_LINES - min(len(gap.old), len(gap.new)))
    went, came = [old[at] for at in gap.old[:most]], [new[at] for at in gap.new[:most]]
    # All get quotes or none, so that an escape cannot pass for a backslash in the other version.
    if any(line.endswith(" ") or needs_escapes(line) for line in went + came):
        went, came = list(map(quote, went)), list(map(quote, came))
    lines = [f"    - {_show_line(line, came)}" for line in went]
    if len(gap.old) > most:
        lines.append(f"    - ... ({count(len(gap.old) - most, 'more line')})")
    lines += [f"{at + 1:3} + {_show_line(line, went)}" for at, line in zip(gap.new, came, strict=False)]
    if len(gap.new) > most:
        lines.append(f"    + ... ({count(len(gap.new) - most, 'more line')})")
    return lines


def _show_line(line: str, other_version: list[str]) -> str:
    if not line:
        return "(an empty line)"
    counterpart = max(other_version, key=lambda other: common_start(line, other), default="")
    return _cut_around_edits(line, counterpart) if counterpart != line else clip(line)
