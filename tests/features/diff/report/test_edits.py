"""Rules 1 and 3: a change is lines of YAML, or one line in words."""

import pytest

from diffing import changes

TOP = "@@ top level"


def block(lines, header="|"):
    return f"t: {header}\n" + "".join(f"  {line}\n" for line in lines)


def sum_over(channels):
    return " + ".join(f"{name}[{at}]" for name in ("HIT", "MISS") for at in range(channels))


CASES = {
    "a value": ("m: {a: 1}", "m: {a: 2}", ["@@ m", "- a: 1", "+ a: 2"]),
    "a rewritten sum": (
        f"v: 100 * ({sum_over(32)})",
        f"v: 100 * ({sum_over(16)})",
        [TOP, f"- v: 100 * ({sum_over(32)})", f"+ v: 100 * ({sum_over(16)})"],
    ),
    "an addition shows its content": (
        "app: {image: x}",
        "app: {image: x, securityContext: {runAs: 0, capabilities: {add: [NET_ADMIN]}, privileged: true}}",
        [
            "@@ app",
            "+ securityContext:",
            "+   runAs: 0",
            "+   capabilities:",
            "+     add:",
            "+       - NET_ADMIN",
            "+   privileged: true",
        ],
    ),
    "a row of numbers": ("a: 1", "a: 1\nb: [1, 2.5]", [TOP, "+ b: [1, 2.5]"]),
    "rename": ("a: {x: 1}\nb: 2", "c: {x: 1}\nb: 2", [TOP, "~ renamed a to c"]),
    "rename of a value": ("a: true", "b: true", [TOP, "~ renamed a to b"]),
    "rename and edit": (
        "a: {x: 1, y: 2, z: 3}",
        "b: {x: 1, y: 2, z: 4}",
        [TOP, "~ renamed a to b", "@@ b", "- z: 3", "+ z: 4"],
    ),
    "no unique rename": (
        "a: {x: 1}\nb: {x: 1}",
        "c: {x: 1}",
        [TOP, "- a:    ... 1 more line", "- b:    ... 1 more line", "+ c:", "+   x: 1"],
    ),
    "emptied": ("m: {a: 1}", "m:", ["@@ m", "- a: 1", "~ nothing is left in it, so its value is now null"]),
    "emptied to braces": ("m: {a: 1}", "m: {}", ["@@ m", "- a: 1"]),
    "order": ("l: [a, b, c]", "l: [b, c, a]", ["@@ l", "~ moved a: it is now item 3"]),
    "key order": ("a: 1\nb: 2", "b: 2\na: 1", [TOP, "~ reordered the keys: a is now after b"]),
    "keys sorted, and one edit": (
        "".join(f"k{at:02}: {at}\n" for at in reversed(range(30))),
        "".join(f"k{at:02}: {at or 77}\n" for at in range(30)),
        [TOP, "- k00: 0", "+ k00: 77", "~ reordered the keys: 29 moved"],
    ),
    "insertion": ("l: [a, b, a, c]", "l: [x, a, b, a, c]", ["@@ l", "+ - x"]),
    "insertions side by side": ("l: [a, b]", "l: [a, x, y, b]", ["@@ l", "+ - x", "+ - y"]),
    "insertions apart": ("l: [a, b]", "l: [a, x, b, y]", ["@@ l", "+ - x", "@@ l", "+ - y"]),
    "removals apart": ("l: [v, w, a, x]", "l: [a]", ["@@ l", "- - v", "- - w", "@@ l", "- - x"]),
    "a removed item with no name": (
        "l: [{api: core, on: pods}, {api: core, on: pods, verb: get}]",
        "l: [{api: core, on: pods, verb: get}]",
        ["@@ l", "- - api: core", "-   on: pods"],
    ),
    "an item by position": (
        "l: [{a: 1, b: 2}]",
        "l: [{a: 3, b: 4}]",
        ["@@ l > item 1", "- a: 1", "+ a: 3", "- b: 2", "+ b: 4"],
    ),
    "duplicate came": ("a: 1", "a: 1\na: 1", [TOP, "+ a: 1", "~ a is a duplicate key"]),
    "duplicate went": ("a: 1\na: 2", "a: 2", [TOP, "- a: 1", "~ a was a duplicate key"]),
    "duplicate within": (
        "a: 1",
        "a: 1\nb: {c: 1, c: 2}",
        [TOP, "+ b:", "+   c: 1", "+   c: 2", "@@ b", "~ c is a duplicate key"],
    ),
    "tag of a value": ("a: !Ref x", "a: !Sub x", [TOP, "- a: !Ref x", "+ a: !Sub x"]),
    "tag of a collection": ("b: !A [1]", "b: !B [1]", [TOP, "- b: (tag !A)", "+ b: (tag !B)"]),
    "alias": ("a: &x 1\nb: *x", "a: &x 2\nb: *x", [TOP, "- a: 1", "+ a: 2", "- b: 1", "+ b: 2"]),
    "moved and edited": (
        "a: {m: {x: 1, y: 2}, k: 0}\nb: {k: 0}",
        "a: {k: 0}\nb: {k: 0, m: {x: 1, y: 3}}",
        ["@@ b", "~ moved m here from a", "@@ b > m", "- y: 2", "+ y: 3"],
    ),
    "moved out of a removed subtree": (
        "a: {k: 0}\nb: {j: 1, m: {x: 1, y: 2}}",
        "a: {k: 0, m: {x: 1, y: 2}}",
        [TOP, "- b:    ... 4 more lines", "@@ a", "~ moved m here from b"],
    ),
    "a value wrapped in place": (
        "cpu: 3\nk: 0",
        "limits: {cpu: 3}\nk: 0",
        [TOP, "+ limits:", "+   cpu: 3", "@@ limits", "~ moved cpu here from top level"],
    ),
    "a common field did not move": (
        "m: {a: {unit: s, v: 1}, b: {unit: s, v: 2}}",
        "m: {a: {v: 1}, b: {unit: s, v: 2}, c: {unit: s, v: 3}}",
        ["@@ m > a", "- unit: s", "@@ m", "+ c:", "+   unit: s", "+   v: 3"],
    ),
    "a text of several lines": (
        block("abc"),
        block("abd"),
        [TOP, "  t: |", "    a", "    b", "-   c", "+   d"],
    ),
    "workflow": (
        "steps: [{uses: checkout@v3}, {name: Test, run: make test}, {run: make docs}]",
        "steps: [{uses: checkout@v4}, {name: Lint, run: lint}, {name: Test, run: make check},"
        " {run: make docs, shell: bash}]",
        [
            *["@@ steps", "- - uses: checkout@v3", "+ - uses: checkout@v4"],
            *["@@ steps", "+ - name: Lint", "+   run: lint"],
            *["@@ steps > Test", "- run: make test", "+ run: make check"],
            *["@@ steps > item 4", "+ shell: bash"],
        ],
    ),
    "manifests": (
        "kind: Deployment\nmetadata: {name: web}\nspec: {containers: [{name: app, image: 'app:1'}]}",
        "kind: Service\nmetadata: {name: web}\n---\n"
        "kind: Deployment\nmetadata: {name: web}\nspec: {containers: [{name: app, image: 'app:2'}]}",
        [
            *[TOP, "+ ---", "+ kind: Service", "+ metadata:", "+   name: web"],
            *["@@ document Deployment web > spec > containers > app", "- image: app:1", "+ image: app:2"],
        ],
    ),
    "a spare document": ("a: 1\nb: 2\n", "a: 1\nb: 2\n---\n", [TOP, "+ --- null"]),
    "only a comment": ("a: 1", "a: 1 # one", ["~ only comments, formatting or line endings differ"]),
}


@pytest.mark.parametrize("name", CASES)
def test_reads_well(name):
    old, new, expected = CASES[name]
    assert changes(old, new) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("on", "true"),
        ("0100", "64"),
        ("1.10", "1.1"),
        ("64", '"64"'),
        ('"4417e02"', "4417e02"),
        ("{}", "null"),
    ],
)
def test_values_are_compared_as_written(old, new):
    assert changes(f"a: {old}", f"a: {new}") == [TOP, f"- a: {old}", f"+ a: {new}"]


SPACE = "~ only white space differs"
HARD_TO_SEE = {
    "newline went": (block("abc"), block("abc", "|-"), ["+ t: |-", "~ only the final newline differs"]),
    "newline came": (block("a", "|-"), block("a"), ["+ t: |", "~ only the final newline differs"]),
    "newline and an edit": (block("abc"), block("abd", "|-"), ["+ t: |-", "+   d"]),
    "empty line": (block("ab"), block(["a", "", "b"]), [SPACE]),
    "trailing space": ("a: x", "a: 'x '", ['+ a: "x "', SPACE]),
    "trailing space in a line": (block("abc"), block(["a", "b ", "c"]), ['+   "b "', SPACE]),
    "tab for an escape": (block(["a", "b\\tc"]), block(["a", "b\tc"]), ["-   b\\tc", '+   "b\\tc"']),
    "no-break space": ("a: 1 ms", "a: 1\xa0ms", ['+ a: "1\\u00a0ms"', SPACE]),
    "decomposed": ("a: caf\xe9", "a: cafe\u0301", ['+ a: "cafe\\u0301"']),
    "micro and mu": ("a: \xb5s", "a: \u03bcs", ["~ only the Unicode form differs: \\u00b5s became \\u03bcs"]),
    "spaced key": ("a b: 1", "a  b: 1", ["~ renamed a b to a  b: only white space differs"]),
}


@pytest.mark.parametrize("name", HARD_TO_SEE)
def test_what_is_hard_to_see(name):
    old, new, expected = HARD_TO_SEE[name]
    assert set(expected) <= set(changes(old, new))


def test_a_move_into_a_new_subtree():
    old = "a: {m: {x: 1, y: 2}, n: {x: 5, y: 6}, k: 0}"
    assert changes(old, "a: {k: 0}\nb: {in: {m: {x: 1, y: 3}, n: {x: 5, y: 6}}}")[-6:] == [
        *["@@ b > in", "~ moved m here from a", "~ moved n here from a"],
        *["@@ b > in > m", "- y: 2", "+ y: 3"],
    ]


def test_two_places_never_print_alike():
    lines = changes("a > b: {v: 1}\na: {b: {v: 1}}", "a > b: {v: 2}\na: {b: {v: 2}}")
    assert lines[:2] == ['@@ "a > b"', "@@ a > b"]
