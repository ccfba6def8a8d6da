"""The same lines are shown once, under all that got them."""

from diffing import ARCHS, json_files, told


def test_one_edit_is_shown_once_and_names_who_was_missed():
    assert told("m: {peak: 100}", dict.fromkeys(ARCHS[1:], "m: {peak: 95}")) == [
        "x.yaml    gfx200 gfx300",
        "@@ m    line 1",
        "- peak: 100",
        "+ peak: 95",
        "! gfx100 still has the old value",
    ]
    assert told("a: 1", {"gfx100": "a: 2"})[-1] == "! gfx200 gfx300 still have the old value"


def test_a_remark_that_holds_for_one_place_says_so():
    text = "web: {{public: {}}}\ndb: {{public: {}}}".format
    assert told(dict.fromkeys("ab", text(0, 0)), {"a": text(0, 1), "b": text(1, 0)}) == [
        *["x.yaml    a", "@@ db    line 2", "x.yaml    b", "@@ web    line 1"],
        *["- public: 0", "+ public: 1"],
        "! b still has the old value, in x.yaml at db",
        "! a still has the old value, in x.yaml at web",
    ]


def test_a_removal_names_only_siblings_with_an_equal_subtree():
    old = {"a": "k: 0\nm: {v: 1}", "b": "k: 0\nm: {v: 1}", "c": "k: 0\nm: {v: 2}"}
    assert told(old, {"a": "k: 0"})[-1] == "! b still has the old value"


def test_a_sibling_that_lacks_an_addition_is_named_if_it_has_the_place():
    old, new = dict.fromkeys(ARCHS, "m: {a: 1}"), dict.fromkeys(ARCHS[1:], "m: {a: 1, b: 2}")
    assert told(old, new)[-2:] == told(old, new, show_all=True)[-2:] == ["+ b: 2", "! not added in gfx100"]
    assert json_files(old, new)[0]["changes"][0]["not_added"] == ["gfx100"]
    for without_need in ("other: 1", "m: {a: 1, b: 5}"):
        assert told(old | {"gfx100": without_need}, new)[-1] == "+ b: 2"


def test_an_architecture_that_was_edited_there_was_not_missed():
    lines = told({"a": "v: f(x", "b": "v: f(x)"}, {"a": "v: f(x)", "b": "v: g(x)"})
    assert [line[0] for line in lines] == list("x@-+x@-+")


def test_one_edit_in_several_places_and_files():
    def files(size):
        tables = "".join(f"- table: {{id: {at}, size: {size}}}\n" for at in range(2))
        return {"a": {"one.yaml": tables}, "b": {"two.yaml": f"limits: {{size: {size}}}"}}

    assert told(files(32), files(64)) == [
        *["one.yaml    a", "@@ table 0    line 1", "@@ table 1    line 2"],
        *["two.yaml    b", "@@ limits    line 1"],
        *["- size: 32", "+ size: 64"],
    ]


def test_many_architectures_are_counted():
    archs = [f"board_{number:02}" for number in range(24)]
    old = dict.fromkeys(archs, "a: 1")
    assert told(old, dict.fromkeys(archs, "a: 2"))[0] == "x.yaml    all 24 architectures"
    assert told(old, dict.fromkeys(archs[1:], "a: 2"))[0] == "x.yaml    all 24 architectures but board_00"
    assert told(old, {archs[0]: "a: 2"})[-1] == "! all 24 architectures but board_00 still have the old value"


def test_additions_that_differ_are_not_listed_together():
    new = {"gfx100": "k: 0\nv: 64", "gfx200": "k: 0\nv: 64", "gfx300": "k: 0\nv: 6400"}
    assert [line for line in told("k: 0", new) if line[0] != "@"] == [
        *["x.yaml    gfx100 gfx200", "+ v: 64"],
        *["x.yaml    gfx300", "+ v: 6400"],
    ]


def test_an_addition_at_another_position():
    new = {"gfx100": "[p, q, r]", "gfx200": "[p, q, r]", "gfx300": "[r, p, q]"}
    assert [line for line in told("[p, q]", new) if line[0] != "@"] == [
        *["x.yaml    gfx100 gfx200", "+ - r", "~ after item 2"],
        *["x.yaml    gfx300", "+ - r", "~ at the start"],
    ]


def test_an_item_appended_to_lists_of_different_lengths_is_one_edit():
    old = {arch: "- p\n" * length for length, arch in enumerate(ARCHS, 1)}
    lines = told(old, {arch: text + "- r\n" for arch, text in old.items()})
    assert lines[::2] == ["x.yaml    gfx100 gfx200 gfx300", "+ - r"]


def test_a_collection_that_is_left_null_in_one_architecture():
    lines = told("m: {a: 1}", {"gfx100": "m: {}", "gfx200": "m: {}", "gfx300": "m:"})
    assert lines[-3::2] == ["x.yaml    gfx300", "~ nothing is left in it, so its value is now null"]


def test_removals_that_differ_are_not_listed_together():
    old = {arch: f"k: 0\ningress: {{host: {arch}.example.com}}" for arch in ("prod", "test")}
    assert [line for line in told(old, dict.fromkeys(old, "k: 0")) if line[0] != "@"] == [
        *["x.yaml    prod", "- ingress:", "-   host: prod.example.com"],
        *["x.yaml    test", "- ingress:", "-   host: test.example.com"],
    ]


def test_an_architecture_that_added_an_item_of_its_own_was_not_missed():
    new = {arch: f"hosts: [common, {arch}]" for arch in ARCHS}
    assert [line for line in told("hosts: [common]", new) if line[0] in "+!"] == [
        f"+ - {arch}" for arch in ARCHS
    ]
    del new["gfx300"]
    assert [line for line in told("hosts: [common]", new) if line[0] in "+!"] == [
        *["+ - gfx100", "! not added in gfx300"],
        *["+ - gfx200", "! not added in gfx300"],
    ]


def test_a_remark_follows_the_change_that_it_is_about():
    def tables(names):
        return "".join(f"{name}: {{value: {at}}}\n" for at, name in enumerate(names))

    old, new = [f"old{at}" for at in range(12)], [f"new{at}" for at in range(12)]
    before = {"a": tables(old), "b": tables([*new[:5], "old5", *new[6:]])}
    renames = [f"~ renamed old{at} to new{at}" for at in range(12)]
    assert told(before, {"a": tables(new)})[2:] == [*renames[:6], "! b still has the old value", *renames[6:]]
