"""Reading in pieces, and comparing only a window, give what reading and comparing everything gives."""

import os
import random
from dataclasses import fields

import pytest

from hashman._errors import ContentError
from hashman._features.diff.trees import compare, compose, pieces
from hashman._features.diff.trees.members import member_count
from hashman._features.diff.trees.windows import Spans
from hashman._yaml.nodes import Node

RUNS = int(os.environ.get("HASHMAN_TEST_RUNS", 300))
KEYS = ["a", "b", "c", "d e", "id", "name", "kind", "host", "1", "n"]
ODD_KEYS = ['"a"', "'n'", "-x", ":y", "[k]", "&x k", "*x ", "!t k", "é", "<<", "{k: 1}"]
VALUES = ["1", "2", "3", "x", "y", "", "~", '"1"', "[1, 2]", "[-1.5e+3]", "[]", "{a: 1, a: 2}", "z # note"]
# `@` stands for a line break, and the indentation of the member.
ODD_VALUES = [
    *["&x 1", "&x {a: 1,@  b: 2}", "&y [1]", "*x", "*y", "!t 1", "[*x, *x]", "&y@  a: 1@  a: [3]"],
    *["|@  a: 1@@  - b", "|+@  t@", ">-@  t@  # u", "|2@    t", "|", "one@  two", "@  one@  two"],
    *['"one@  b: two"', '"one@b: two"', "'one@- two'", "[1,@  2]", "[1,@2]", "{a: 1,@b: 2}", "1\t"],
]
ODD_LINES = [
    *["", "# note", "---", "...", "--- a", "%YAML 1.1", "? a", ": b", "-", "- a", "a:", "\t", "'", "]", "&x"],
    *[
        "<<: *x",
        "<<: [*y, {c: 1}]",
        "{a: 1}",
        "!!map",
        "# \x01",
        "a: \u2028",
        "# \x85a: 1",
        "\ufeffa: 1",
        "\r",
    ],
]


def value(chance, indent):
    choices = ODD_VALUES if chance.random() < 0.12 else VALUES
    return chance.choice(choices).replace("@", "\n" + " " * indent)


def mapping(chance, indent, depth):
    text = ""
    for _ in range(chance.randint(1, 5)):
        key = chance.choice(ODD_KEYS if chance.random() < 0.03 else KEYS)
        text += f"{' ' * indent}{key}:"
        if depth and chance.random() < 0.35:
            inner, step = chance.choice([(mapping, 1), (mapping, 2), (items, 0), (items, 2)])
            text += chance.choice(["\n", "\n", " # note\n\n", " &x\n"]) + inner(
                chance, indent + step, depth - 1
            )
        else:
            text += f" {value(chance, indent)}\n"
    return text


def rows(chance, indent, depth):
    return "".join(f"{' ' * indent}- [{chance.randrange(3)}, 0.5]\n" for _ in range(chance.randint(1, 3)))


def items(chance, indent, depth):
    text = ""
    for _ in range(chance.randint(1, 6)):
        if depth and chance.random() < 0.7:
            inner = chance.choice([mapping, mapping, items, rows])(chance, indent + 2, depth - 1)
            text += " " * indent + ("-\n" + inner if chance.random() < 0.1 else "- " + inner.lstrip(" "))
        else:
            text += f"{' ' * indent}- {value(chance, indent)}\n"
    return text


def document(chance):
    start = chance.choice(["p: &x {a: 1,\n  b: 2}\nq: &y\n  c: 3\n", "- &x 1\n- &y\n  c: 3\n"])
    return start + (items if start.startswith("-") else mapping)(chance, 0, depth=3)


def edited(chance, text):
    lines = text.splitlines(keepends=True)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(lines))
        line = lines[at]
        indent = line[: len(line) - len(line.lstrip(" "))]
        lines[at] = chance.choice(
            [
                *[line.replace("1", "7"), line.replace("a", "b"), line.replace("x", "y"), ""] * 3,
                *[line * 2, line + chance.choice(lines), " " + line, line[1:]],
                *[line + indent + chance.choice(ODD_LINES) + "\n", line + chance.choice(ODD_LINES) + "\n"],
                line + indent + chance.choice(["<<: *y\n", "<<: [*y, {d: 1}]\n"]),
            ]
        )
    return "".join(lines)


def encoded(chance, text):
    text = chance.choice(
        [text] * 6 + [text[:-1], text.replace("\n", "\r\n"), "\ufeff" + text, text + "...\n"]
    )
    return text.encode()


def versions(seed):
    chance = random.Random(seed)
    old = chance.choice(["", "", "# note\n", "---\n"]) + document(chance)
    if chance.random() < 0.15:
        old += "---\n" + document(chance)
    return encoded(chance, old), encoded(chance, edited(chance, old))


def outline(node, line):
    """All that a tree holds. An empty value is on no line of its own."""
    children = [outline(child, line + at) for child, at in zip(node.children, node.offsets, strict=True)]
    place = None if node.text == "null" else line
    sizes = node.nodes, node.chars, node.depth
    return node.kind, place, node.tag, node.text, node.content, node.inherited, sizes, children


def told(change):
    parts = (getattr(change, field.name) for field in fields(change) if field.name != "value_line")
    return [part.content if isinstance(part, Node) else part for part in parts]


def result(read, old, new):
    try:
        trees = [read(old), read(new)]
    except ContentError as error:
        return str(error)
    return [outline(tree, tree.line) for tree in trees], list(map(told, compare.compare(*trees)))


def everything(old, new):
    return Spans(range(member_count(old)), range(member_count(new)))


def test_the_shortcuts_change_no_result(monkeypatch):
    reader = pieces.Reader()
    read_whole = []
    monkeypatch.setattr(pieces, "compose", lambda data: read_whole.append(data) or compose.compose(data))
    for seed in range(RUNS):
        old, new = versions(seed)
        quick = result(reader.read, old, new)
        with monkeypatch.context() as patch:
            patch.setattr(compare, "differing_spans", everything)
            assert quick == result(compose.compose, old, new), seed
    assert RUNS / 4 < len(read_whole) < RUNS  # both ways were taken, by many of the two files a run


def table(count):
    return "- a: 1\n-\n" + "".join(f"  - - [{row}, 1]\n    - [0, 1.5]\n" for row in range(count))


@pytest.fixture
def few_nodes(monkeypatch):
    monkeypatch.setattr(compose, "MAX_NODES", 100)


def test_rows_and_repeated_lines_do_not_count_as_nodes(few_nodes):
    old = table(500) + "- " + "  b: [1, 2, 3]\n".join(["c: 1\n", *[""] * 200])
    reader = pieces.Reader()
    trees = [reader.read(text.encode()) for text in (old, old.replace("[400, 1]", "[400, 2]"))]
    [change] = compare.compare(*trees)
    assert (change.path, change.line) == (("item 2", "item 401", "item 1", "item 2"), 803)


@pytest.mark.parametrize("fault", ["[400, 1", "[400, 1]]", "*nowhere", "&a [*a]", '"', "\x01"])
def test_a_fault_past_the_node_limit_is_named(fault, monkeypatch):
    data = table(500).replace("[400, 1]", fault).encode()
    with pytest.raises(ContentError) as in_full:
        compose.compose(data)
    monkeypatch.setattr(compose, "MAX_NODES", 100)
    with pytest.raises(ContentError) as in_pieces:
        pieces.Reader().read(data)
    assert str(in_pieces.value) == str(in_full.value)


def test_the_node_limit_does_not_depend_on_earlier_files(few_nodes):
    reader = pieces.Reader()
    halves = ["".join(f"{letter}{number}: 1\n" for number in range(30)).encode() for letter in "ab"]
    for half in halves:
        reader.read(half)
    with pytest.raises(ContentError, match="over 100 nodes"):
        reader.read(b"".join(halves))


def test_too_much_to_compare_is_refused(monkeypatch):
    monkeypatch.setattr(compare, "MAX_COMPARED", 100)
    old, new = (compose.compose(text.encode()) for text in (table(60), table(60).replace("1.5", "2.5")))
    with pytest.raises(ContentError, match="span over 100 keys and items"):
        compare.compare(old, new)
