import pytest

from diffing import ARCHS, body, changes, edit
from support import COMPUTE


def test_one_edit_is_shown_once_and_names_who_was_left_out(repo):
    for arch in ARCHS[1:]:
        repo.replace(f"configs/{arch}/compute.yaml", "peak: 100", "peak: $max")
    assert body(repo) == [
        "compute.yaml    gfx200 gfx300",
        "  panel > tables > table 11 > metrics > Busy    (line 12)",
        "    peak: 100 -> $max",
        "    still has the old value: gfx100",
    ]
    repo.git("checkout", COMPUTE)
    assert body(repo)[-1] == "    still has the old value: gfx200 and others"  # only the closest


def test_a_removal_names_only_siblings_with_an_equal_subtree(repo):
    text = repo.read(COMPUTE).decode()
    repo.write(COMPUTE, text[: text.index("        Active")] + text[text.index("        Instructions") :])
    assert body(repo)[2:] == ["    removed Active lanes", "    still has the old value: gfx300"]


LONG = (
    "one two three four five six seven eight nine ten eleven {} twelve thirteen fourteen fifteen sixteen end"
)


CASES = {
    "long value": (
        f"a: {LONG.format('old')}",
        f"a: {LONG.format('new')}",
        ["(top level)", "a: ... eight nine ten eleven [old -> new] twelve thirteen ..."],
    ),
    "rename": ("a: {x: 1}\nb: 2", "c: {x: 1}\nb: 2", ["(top level)", "renamed a -> c"]),
    "rename and edit": (
        "a: {x: 1, y: 2, z: 3}",
        "b: {x: 1, y: 2, z: 4}",
        ["(top level)", "renamed a -> b", "b", "z: 3 -> 4"],
    ),
    "no unique rename": (
        "a: {x: 1}\nb: {x: 1}",
        "c: {x: 1}",
        ["(top level)", "removed a, b", "added c: {x: 1}"],
    ),
    "emptied": ("m:\n  a: {x: 1}\n  b: {x: 2}", "m:", ["m (line 2): removed a, b    (which leaves null)"]),
    "emptied to braces": ("m:\n  a: {x: 1}\n  b: {x: 2}", "m: {}", ["m (line 2): removed a, b"]),
    "order": ("l: [a, b, c]", "l: [b, c, a]", ["l", "moved a: now after item 2"]),
    "key order": ("a: 1\nb: 2", "b: 2\na: 1", ["(top level)", "moved a: now after b"]),
    "insertion": ("l: [a, b, a, c]", "l: [x, a, b, a, c]", ["l", "added x"]),
    "position": ("l: [{a: 1, b: 2}]", "l: [{a: 3, b: 4}]", ["l > item 1", "a: 1 -> 3", "b: 2 -> 4"]),
    "duplicate came": ("a: 1", "a: 1\na: 1", ["(top level)", "added a: 1    (a duplicate key)"]),
    "duplicate went": ("a: 1\na: 2", "a: 2", ["(top level)", "removed a: 1    (a duplicate key)"]),
    "duplicate within": (
        "a: 1",
        "a: 1\nb: {c: 1, c: 2}",
        ["(top level)", "added b: {c: 1, c: 2}", "b", "added c: 2    (a duplicate key)"],
    ),
    "equal once loaded": (
        "a: on\nb: 0100\nc: 1.10\nd: 64",
        "a: true\nb: 64\nc: 1.1\nd: '64'",
        ["(top level)", "a: on -> true", "b: 0100 -> 64", "c: 1.10 -> 1.1", 'd: 64 -> "64"'],
    ),
    "tags": (
        "a: !Ref x\nb: !A [1]",
        "a: !Sub x\nb: !B [1]",
        ["(top level)", "a: !Ref x -> !Sub x", "b: (tag !A) -> (tag !B)"],
    ),
    "alias": ("a: &x 1\nb: *x", "a: &x 2\nb: *x", ["(top level)", "a, b: 1 -> 2"]),
    "moved and edited": (
        "a: {m: {x: 1, y: 2}, k: 0}\nb: {k: 0}",
        "a: {k: 0}\nb: {k: 0, m: {x: 1, y: 3}}",
        ["b", "moved m here from a", "b > m", "y: 2 -> 3"],
    ),
    "moved into a new subtree": (
        "a: {m: {x: 1, y: 2}, n: {x: 5, y: 6}, k: 0}",
        "a: {k: 0}\nb: {in: {m: {x: 1, y: 3}, n: {x: 5, y: 6}}}",
        [
            "(top level)",
            "added b: {in: {m: {x: 1, y: 3}, n: {x: 5, y: 6}}}",
            "b > in",
            "moved m, n here from a",
            "b > in > m",
            "y: 2 -> 3",
        ],
    ),
    "moved out of a removed subtree": (
        "a: {k: 0}\nb: {j: 1, m: {x: 1, y: 2}}",
        "a: {k: 0, m: {x: 1, y: 2}}",
        ["a", "moved m here from b", "summary.yaml    gfx300", "(top level) (line 2): removed b"],
    ),
    "a value wrapped in place": (
        "cpu: 3\nk: 0",
        "limits: {cpu: 3}\nk: 0",
        ["(top level)", "added limits: {cpu: 3}", "limits", "moved cpu here from (top level)"],
    ),
    "a common field did not move": (
        "m: {a: {unit: s, v: 1}, b: {unit: s, v: 2}}",
        "m: {a: {v: 1}, b: {unit: s, v: 2}, c: {unit: s, v: 3}}",
        ["m", "added c: {unit: s, v: 3}", "summary.yaml    gfx300", "m > a (line 1): removed unit: s"],
    ),
    "the same tokens elsewhere in the text": (
        "a: x / 4 + 4\nb: x / 4 + 4",
        "a: x / 8 + 4\nb: x / 4 + 8",
        ["(top level)", "a: x / 4 + 4 -> x / 8 + 4", "b: x / 4 + 4 -> x / 4 + 8"],
    ),
    "one word apart": (
        "avg: None\nmin: None",
        "avg: AVG(100 * STALLED_CYCLES / ALL_CYCLES / $count)\n"
        "min: MIN(100 * STALLED_CYCLES / ALL_CYCLES / $count)",
        [
            "(top level)",
            "avg: None -> AVG(100 * STALLED_CYCLES / ALL_CYCLES / $count)    likewise min with MIN for AVG",
        ],
    ),
    "the same edit": (
        "a: AVG(x / 4)\nb: MIN(x / 4)",
        "a: AVG(x / 8)\nb: MIN(x / 8)",
        ["(top level)", "a: AVG(x / 4) -> AVG(x / 8)    the same edit in b"],
    ),
    "renamed value": ("a: true", "b: true", ["(top level)", "renamed a -> b (still true)"]),
    "script": (
        "run: |\n  one\n  two\n  three\n  four\n  five\n",
        "run: |\n  one\n  two\n  three\n    four\n  five\n",
        ["(top level)", "run: in the lines of its text", "2   two", "3   three", "- four", "4 +   four"],
    ),
    "items with one key": (
        "- uses: actions/checkout@v3",
        "- uses: actions/cache@v4\n- uses: actions/checkout@v4",
        [
            "(top level)",
            "added uses #1: actions/cache@v4",
            "uses #2: actions/checkout@v3 -> actions/checkout@v4",
        ],
    ),
    "a name that says little": (
        "- a",
        "- a\n- {uses: upload, with: {name: dist}}",
        ["(top level)", "added with dist {uses: upload, with: {name: dist}}"],
    ),
    "workflow": (
        """
        steps:
          - uses: actions/checkout@v3
          - name: Test
            run: make test
          - run: make docs
        """,
        """
        steps:
          - uses: actions/checkout@v4
          - name: Lint
            run: make lint
          - name: Test
            run: make check
          - run: make docs
            shell: bash
        """,
        [
            "steps",
            "uses: actions/checkout@v3 -> actions/checkout@v4",
            "added Lint: {name: Lint, run: make lint}",
            "steps > Test",
            "run: make test -> make check",
            "steps > item 4",
            "added shell: bash",
        ],
    ),
    "manifests": (
        "kind: Deployment\nmetadata: {name: web}\nspec: {containers: [{name: app, image: 'app:1'}]}",
        "kind: Service\nmetadata: {name: web}\nspec: {port: 80}\n---\n"
        "kind: Deployment\nmetadata: {name: web}\nspec: {containers: [{name: app, image: 'app:2'}]}",
        [
            "(top level)",
            "added document Service web: {kind: Service, metadata: {name: web}, spec: {port: 80}}",
            "document Deployment web > spec > containers > app",
            "image: app:1 -> app:2",
        ],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_reads_well(repo, name):
    old, new, expected = CASES[name]
    assert changes(repo, old, new) == expected


def test_a_long_report_is_set_tightly(repo):
    edit(
        repo,
        "".join(f"k{at}: {{v: {at}}}\n" for at in range(4)),
        {"gfx100": "k0: {v: a}\nk1: {v: b}\nk2: {v: c}\nk3: {v: d}\n"},
    )
    assert body(repo)[:2] == [
        "many.yaml    gfx100",
        "  k0 (line 1): v: 0 -> a    still has the old value: gfx200 gfx300",
    ]


def test_two_places_never_print_alike(repo):
    deep = "{a_rather_long_name_for_a_key: {another_rather_long_name: {and_a_third_long_one: {v: %d}}}}"
    old = f"one: {deep % 1}\ntwo: {deep % 1}"
    places = changes(repo, old, f"one: {deep % 2}\ntwo: {deep % 2}")[::2]
    assert [place.split(" > ")[0] for place in places] == ["one", "two"]
    assert changes(repo, "a > b: {v: 1}\na: {b: {v: 1}}", "a > b: {v: 2}\na: {b: {v: 2}}")[::2] == [
        '"a > b"',
        "a > b",
    ]
