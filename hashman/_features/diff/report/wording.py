"""One YAML change in words."""

from __future__ import annotations

from hashman._features.diff.report import places
from hashman._features.diff.report.values import clip, old_and_new, unseen_note
from hashman._features.diff.trees.change import Change
from hashman._yaml.nodes import SCALAR, Node, spell, spell_in_list

SMALL = 100  # an added subtree of up to this many characters is shown whole


def is_small(node: Node) -> bool:
    return node.chars <= SMALL and node.nodes <= SMALL and len(spell(node)) <= SMALL


def label(change: Change) -> str:
    return change.path[-1] if change.path else "(whole file)"


def name(change: Change) -> str:
    """What a member is called. A plain item of a list goes by its value."""
    if change.is_empty_document:
        return "an empty document"
    if not change.named and change.value.kind == SCALAR:
        return clip(spell_in_list(change.value), 100)
    return clip(label(change))


def content(change: Change) -> str | None:
    """What is shown of a member beside its name. Of a large or removed subtree, nothing."""
    value = change.value
    if not change.named:
        return None if value.kind == SCALAR else clip(spell(value), 200)
    if not value.children:
        return clip(spell(value), 200 if change.new else 60)
    return spell(value) if change.new and is_small(value) else None


def member(change: Change) -> str:
    """An added, removed or moved member."""
    text = name(change)
    if (shown := content(change)) is not None:
        text += f": {shown}" if change.named else f" {shown}"
    return _with_duplicate_note(text, change)


def sentence(change: Change) -> str:
    """The change, with long values cut short."""
    if change.kind == "renamed":
        return _renamed(change)
    if change.kind == "moved":
        return _moved(change)
    if change.kind == "changed":
        return f"{label(change)}: {' '.join(old_and_new(change))}"
    return f"{change.kind} {member(change)}"


def full_sentence(change: Change) -> str:
    """The change, with each added, removed or changed value spelt out in full."""
    if change.kind == "changed":
        assert change.old and change.new
        note = unseen_note(change.old, change.new)
        return f"{label(change)}: {spell(change.old)} -> {spell(change.new)}{note}"
    if change.is_empty_document:
        return f"{change.kind} {label(change)}: {name(change)}"
    if change.kind in ("added", "removed"):
        text = _with_duplicate_note(f"{change.kind} {label(change)}: {spell(change.value)}", change)
        return text + null_note([]) if change.leaves_null else text
    return sentence(change)


def null_note(only_in: list[str]) -> str:
    return f"    (which leaves null in {' '.join(only_in)})" if only_in else "    (which leaves null)"


def _renamed(change: Change) -> str:
    assert change.old and change.new
    text = f"renamed {change.old_label} -> {label(change)}"
    if not change.new.children and change.old.content == change.new.content:
        text += f" (still {clip(spell(change.new), 40)})"
    if change.old_key and change.new_key:
        text += unseen_note(change.old_key, change.new_key)
    return _with_duplicate_note(text, change)


def _moved(change: Change) -> str:
    if change.origin is not None:
        return f"moved {label(change)} here from {places.shortened(change.origin)}"
    what = label(change) if change.named else member(change)
    where = "first" if change.follows is None else f"after {change.follows}"
    return f"moved {what}: now {where}"


def _with_duplicate_note(text: str, change: Change) -> str:
    return f"{text}    (a duplicate key)" if change.duplicate else text
