"""A change is lines of YAML, or one line in words."""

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
    "a scalar's key is not renamed": (
        "require_tls: true",
        "allow_anonymous: true",
        [TOP, "- require_tls: true", "+ allow_anonymous: true"],
    ),
    "nor if the values are much alike": (
        "proxy: a.lb.eu-west-1.cloud.example.com",
        "db: b.rds.eu-west-1.cloud.example.com",
        [TOP, "- proxy: a.lb.eu-west-1.cloud.example.com", "+ db: b.rds.eu-west-1.cloud.example.com"],
    ),
    "rename of a list": ("a: [x, y]", "b: [x, y]", [TOP, "~ renamed a to b"]),
    "rename and edit": (
        "a: {x: 1, y: 2, z: 3}",
        "b: {x: 1, y: 2, z: 4}",
        [TOP, "~ renamed a to b", "@@ b", "- z: 3", "+ z: 4"],
    ),
    "no unique rename": (
        "a: {x: 1}\nb: {x: 1}",
        "c: {x: 1}",
        [TOP, "- a:", "-   x: 1", "- b:", "-   x: 1", "+ c:", "+   x: 1"],
    ),
    "emptied": ("m: {a: 1}", "m:", ["@@ m", "- a: 1", "~ nothing is left in it, so its value is now null"]),
    "emptied to braces": ("m: {a: 1}", "m: {}", ["@@ m", "- a: 1"]),
    "order": ("l: [a, b, c]", "l: [b, c, a]", ["@@ l", "~ moved a: it is now item 3"]),
    "key order": ("a: 1\nb: 2", "b: 2\na: 1", [TOP, "~ reordered the keys: a is now after b"]),
    "keys sorted, and one edit": (
        "".join(f"k{at:02}: {at}\n" for at in reversed(range(3))),
        "".join(f"k{at:02}: {at or 77}\n" for at in range(3)),
        [TOP, "- k00: 0", "+ k00: 77", "~ reordered the keys: k01 is now after k00, k02 is now after k01"],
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
    "tag of a collection": ("b: !A [1]", "b: !B [1]", [TOP, "~ b had (tag !A), and now has (tag !B)"]),
    "alias": ("a: &x 1\nb: *x", "a: &x 2\nb: *x", [TOP, "- a: 1", "+ a: 2", "- b: 1", "+ b: 2"]),
    "moved and edited": (
        "a: {m: {x: 1, y: 2}, k: 0}\nb: {k: 0}",
        "a: {k: 0}\nb: {k: 0, m: {x: 1, y: 3}}",
        ["@@ b", "~ moved m here from a", "@@ b > m", "- y: 2", "+ y: 3"],
    ),
    "moved out of a removed subtree": (
        "a: {k: 0}\nb: {j: 1, m: {x: 1, y: 2}}",
        "a: {k: 0, m: {x: 1, y: 2}}",
        [TOP, "- b:", "-   j: 1", "-   m:", "-     x: 1", "-     y: 2", "@@ a", "~ moved m here from b"],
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
    "only formatting": (
        "a: [x]",
        "a:\n- x",
        ["~ only formatting, line endings or the place of a comment differ"],
    ),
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
    "spaced key": ("a b: [x]", "a  b: [x]", ["~ renamed a b to a  b: only white space differs"]),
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


@pytest.mark.parametrize("sign", "+-")
def test_nothing_that_came_or_went_is_cut(sign):
    lines = ["m:", *(f"  k{at}: 0" for at in range(1500)), f"  long: {'x' * 50_000}"]
    short, long = "k: 0", "\n".join(["k: 0", *lines])
    shown = changes(short, long) if sign == "+" else changes(long, short)
    assert shown == [TOP, *(f"{sign} {line}" for line in lines)]


def test_every_place_of_an_edit_is_listed():
    old, new = ("".join(f"m{at}: {{size: {size}}}\n" for at in range(30)) for size in (32, 64))
    assert changes(old, new) == [*(f"@@ m{at}" for at in range(30)), "- size: 32", "+ size: 64"]


def test_a_long_text_shows_the_context_of_each_edit():
    many = [f"line {at}" for at in range(300)]
    old, new = block(["a", *many, "b"]), block(["c", *many, "d"])
    assert changes(old, new)[2:] == [
        *["-   a", "+   c", "    line 0", "    line 1"],
        "  ... 296 unchanged lines",
        *["    line 298", "    line 299", "-   b", "+   d"],
    ]
    assert changes(old, new, show_all=True)[4:-2] == [f"    {line}" for line in many]
