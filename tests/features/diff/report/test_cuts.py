"""Rule 4: whatever is left out is counted, and `--all` shows it."""

from diffing import ARCHS, changes, told

WORDS = " ".join(f"w{at}" for at in range(2000))


def mapping(size, last=0):
    return "k: 0\nm:\n" + "".join(f"  k{at}: {last if at == size - 1 else 0}\n" for at in range(size))


def block(lines):
    return "t: |\n" + "".join(f"  {line}\n" for line in lines)


def test_a_long_addition():
    assert changes("k: 0", mapping(50))[20:] == ["+   k18: 0", "  ... 31 more lines"]
    assert len(changes("k: 0", mapping(50), show_all=True)) == 1 + 51


def test_a_removed_subtree():
    assert changes(mapping(50), "k: 0")[1:] == ["- m:    ... 50 more lines"]
    assert len(changes(mapping(50), "k: 0", show_all=True)) == 1 + 51


def test_a_cut_keeps_where_architectures_differ():
    for old in ("k: 0", None):  # an addition, and a new file
        lines = told(old, dict.fromkeys(ARCHS, mapping(50)) | {"gfx200": mapping(50, last=7)})
        assert [line for line in lines if line.startswith("x.yaml") or "k49" in line] == [
            *["x.yaml    gfx100 gfx300", "+   k49: 0"],
            *["x.yaml    gfx200", "+   k49: 7"],
        ]


def test_many_places():
    old, new = ("".join(f"m{at}: {{size: {size}}}\n" for at in range(30)) for size in (32, 64))
    assert told({"a": old}, {"a": new})[8:] == [
        "@@ m7    line 8, and 22 more places",
        "- size: 32",
        "+ size: 64",
    ]
    assert len(changes(old, new, show_all=True)) == 30 + 2


def test_a_long_line_keeps_what_changed():
    old, new = f"a: b {WORDS} c", f"a: d {WORDS} e"
    _, went, came = changes(old, new)
    assert went.startswith("- a: b w0 ") and came.endswith(" w1999 e")
    assert len(came) < 200 and "[... 10,771 unchanged characters ...]" in came
    assert changes(old, new, show_all=True)[1:] == [f"- {old}", f"+ {new}"]


def test_a_huge_line():
    assert changes("k: 0", f"k: 0\na: {'x' * 50_000}")[1].endswith("x[... 40,005 more characters]")


def test_a_long_text():
    many = [f"line {at}" for at in range(3000)]
    assert changes(block(["a", *many, "b"]), block(["c", *many, "d"]))[2:] == [
        *["-   a", "+   c", "    line 0", "    line 1"],
        "  ... 2,996 unchanged lines",
        *["    line 2998", "    line 2999", "-   b", "+   d"],
    ]
    rewritten = changes(block(many[:50]), block(many[50:100]))
    assert rewritten[22] == rewritten[-1] == "  ... 30 more lines"
