"""How values are read, matched and shown."""

import json

import pytest
import yaml

from diffing import ARCHS, changes, diff


def json_changes(repo):
    return [
        change for file in json.loads(diff(repo, "--format", "json"))["files"] for change in file["changes"]
    ]


def short(repo, old, new):
    return "\n".join(changes(repo, old, new))


def listed(repo, old, new):
    changes(repo, old, new)
    return [(each["kind"], " > ".join(each["path"]), each["old"], each["new"]) for each in json_changes(repo)]


def block(lines, header="|"):
    return f"t: {header}\n" + "".join(f"  {line}\n" for line in lines)


WORDS = " ".join(f"w{at}" for at in range(200))
NAME = "A_COUNTER_WITH_A_VERY_LONG_NAME_THAT_GOES_ON_AND_ON"
FORMULA = f"AVG(({NAME} / BUSY) if ({NAME} != 0) else None)"
MANY = [f"line {at}" for at in range(3000)]

SAYS = {
    "quotes": ('a: "4417e02"', "a: 4417e02", '"4417e02" -> 4417e02'),
    "to null": ("limits: {}", "limits:", "limits: {} -> null"),
    "from null": ("limits:", "limits: {}", "limits: null -> {}"),
    "newline went": (block("abc"), block("abc", "|-"), "t: the final newline went"),
    "newline came": (block("a", "|-"), block("a"), "t: a final newline was added"),
    "newline and an edit": (block("abc"), block("abd", "|-"), "3 + d\nand the final newline went"),
    "empty line": (block("ab"), block(["a", "", "b"]), "2 + (an empty line)"),
    "trailing space": ("a: x", "a: 'x '", 'x -> "x "    (only white space differs)'),
    "trailing space, long": (f"a: {WORDS}", f"a: '{WORDS} '", 'w199[+" "]"'),
    "trailing space in a line": (block("abc"), block(["a", "b ", "c"]), '- "b"\n2 + "b "'),
    "tab for an escape": (block(["a", "b\\tc"]), block(["a", "b\tc"]), '- "b\\\\tc"\n2 + "b\\tc"'),
    "no-break space": ("a: 1 ms", "a: 1\xa0ms", '1 ms -> "1\\u00a0ms"'),
    "no-break space, long": (f"a: {WORDS} x", f"a: {WORDS}\xa0x", 'w199[" " -> \\u00a0]x'),
    "decomposed": (
        "a: caf\xe9",
        "a: cafe\u0301",
        'caf\xe9 -> "cafe\\u0301"    (only the Unicode form differs',
    ),
    "micro and mu": ("a: \xb5s", "a: \u03bcs", "the Unicode form differs: \\u00b5s -> \\u03bcs"),
    "decomposed key": ("caf\xe9: 1", "cafe\u0301: 1", 'renamed caf\xe9 -> "cafe\\u0301"'),
    "spaced key": ("a b: 1", "a  b: 1", "(only white space differs)"),
    "spare document": ("a: 1\nb: 2\n", "a: 1\nb: 2\n---\n", "added an empty document"),
    "spare document went": ("---\n---\na: 1\nb: 2\n", "a: 1\nb: 3\n", "removed an empty document"),
    "far in a line": (block(["a", f"{WORDS} old"]), block(["a", f"{WORDS} new"]), "w199 old\n2 + ... "),
    "far in a word": (f"a: {'x' * 900}old", f"a: {'x' * 900}new", "[old -> new]"),
    "far in a rewrite": (f"a: {WORDS} {'old ' * 900}", f"a: {WORDS} {'new,' * 900}", "w199 new,new"),
    "lines far apart": (block(["a", *MANY, "b"]), block(["c", *MANY, "d"]), "- b\n3002 + d"),
    "edits far apart": (f"a: b {WORDS * 9} c", f"a: d {WORDS * 9} e", "w199 [c -> e]"),
    "many edits": (f"a: {WORDS}", f"a: {WORDS.replace('5 ', '5x ')}", " more edits)"),
    "many lines": (block(MANY[:50]), block(MANY[50:100]), "- ... (30 more lines)\n1 + line 50"),
    "short to long": ("a: None", f"a: {FORMULA}", f"a: None -> {FORMULA}"),
    "neighbours": (f"a: {WORDS} {NAME}+{NAME}", f"a: {WORDS} {NAME}-{NAME}", f"{NAME}[+ -> -]{NAME}"),
    "insertion": (f"a: {WORDS} {NAME} / d", f"a: {WORDS} {NAME}  * 32/ d", f"... {NAME}  [+* 32]/ d"),
}


@pytest.mark.parametrize("name", SAYS)
def test_says(repo, name):
    old, new, expected = SAYS[name]
    assert expected in short(repo, old, new)


ANCHORS = "s: &s {t: 9, u: 1}\nf: &f {u: 1, t: 2}\n"
MERGES = {
    "precedence": ("{<<: [*s, *f]}", "{<<: [*f, *s]}", [("changed", "b > t", "9", "2")]),
    "inlined": ("{z: 3, u: 1, t: 9}", "{<<: *s, z: 3}", []),
    "overridden": ("{t: 5, u: 6}", "{<<: *s, u: 6, t: 5}", []),
    "own keys moved": ("{<<: *s, a: 1, c: 2}", "{<<: *s, c: 2, a: 1}", [("moved", "b > a", None, "1")]),
    "quoted": ("{z: 3}", '{z: 3, "<<": *s}', [("added", 'b > "<<"', None, "{t: 9, u: 1}")]),
    "no mapping": ("{<<: 1}", "{<<: 2}", [("changed", "b > <<", "1", "2")]),
}


@pytest.mark.parametrize("name", MERGES)
def test_merge_keys(repo, name):
    old, new, expected = MERGES[name]
    assert listed(repo, f"{ANCHORS}b: {old}", f"{ANCHORS}b: {new}") == expected


@pytest.mark.parametrize(
    ("mapping", "is_duplicate"),
    [
        ("{<<: *s, t: 1}", False),
        ("{<<: *s, <<: *f}", True),
        ("{<<: {a: 1, a: 2}}", True),
        ('{n: 1, "n": 2}', True),
    ],
)
def test_update_and_diff_agree_on_duplicates(repo, mapping, is_duplicate):
    assert ("a duplicate key" in short(repo, ANCHORS, f"{ANCHORS}b: {mapping}")) == is_duplicate
    assert ("duplicate key" in repo.hashman("update").out) == is_duplicate


ITEMS = {
    "insert and edit": (
        "[{v: 1, key: a}, {v: 2, key: b}]",
        "[{v: 1, key: z}, {v: 2, key: a}, {v: 3, key: b}]",
        [
            ("added", "key=z", None, "{v: 1, key: z}"),
            ("changed", "key=a > v", "1", "2"),
            ("changed", "key=b > v", "2", "3"),
        ],
    ),
    "the key is edited": (
        "[{key: a, v: 1}, {key: b, v: 1}]",
        "[{key: a, v: 1}, {key: c, v: 1}]",
        [("changed", "item 2 > key", "b", "c")],
    ),
    "the key is renumbered": (
        "[{port: 1, u: x}, {port: 2, u: z}, {port: 3, u: x}]",
        "[{port: 2, u: x}, {port: 3, u: z}, {port: 4, u: x}]",
        [("changed", f"item {at} > port", str(at), str(at + 1)) for at in (1, 2, 3)],
    ),
    "one went and one came": (
        "[{key: a, v: 1}, {key: b, v: 2}, {key: c, v: 3}]",
        "[{key: b, v: 2}, {key: c, v: 4}, {key: d, v: 5}]",
        [
            ("removed", "key=a", "{key: a, v: 1}", None),
            ("changed", "key=c > v", "3", "4"),
            ("added", "key=d", None, "{key: d, v: 5}"),
        ],
    ),
}


@pytest.mark.parametrize("name", ITEMS)
def test_items_go_by_a_unique_key(repo, name):
    old, new, expected = ITEMS[name]
    assert listed(repo, old, new) == expected


def test_siblings_are_searched_by_the_unique_key(repo):
    first, second, third = (f"configs/{arch}/hosts.yaml" for arch in ARCHS)
    repo.write(first, "[{key: a, v: 1}, {key: b, v: 1}]")
    repo.write(second, "[{key: b, v: 1}, {key: a, v: 1}]")
    repo.write(third, "[{key: z, v: 7}, {key: a, v: 1}, {key: b, v: 8}]")
    repo.commit()
    repo.write(first, "[{key: z, v: 1}, {key: a, v: 1}, {key: b, v: 2}]")
    added, changed = json_changes(repo)
    assert added["not_added"] == changed["left_out"] == [ARCHS[1]]


def test_json_values_and_renamed_keys_parse_back(repo):
    new = {"a #b": 1, "m": {"value": "ROUND(x,0)", "text": "- a\n# b\n", "": ""}}
    changes(repo, "'*a': 1", yaml.safe_dump(new))
    renamed, added = json_changes(repo)
    assert [yaml.safe_load(renamed[side]) for side in ("old", "new")] == ["*a", "a #b"]
    assert yaml.safe_load(added["new"]) == new["m"]
