"""Which old member is which new one."""

import pytest
import yaml

from hashman._features.diff.trees.align import align

from diffing import ARCHS, changes, json_changes, json_files
from support import OTHER


def listed(old, new):
    return [
        (each["kind"], " > ".join(each["path"]), each["old"], each["new"]) for each in json_changes(old, new)
    ]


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
def test_merge_keys(name):
    old, new, expected = MERGES[name]
    assert listed(f"{ANCHORS}b: {old}", f"{ANCHORS}b: {new}") == expected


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
    repo.write(OTHER, f"{ANCHORS}b: {mapping}")
    assert changes(ANCHORS, f"{ANCHORS}b: {mapping}")[-1].endswith("a duplicate key") == is_duplicate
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
def test_items_go_by_a_unique_key(name):
    old, new, expected = ITEMS[name]
    assert listed(old, new) == expected


def test_siblings_are_searched_by_the_unique_key():
    old = [
        "[{key: a, v: 1}, {key: b, v: 1}]",
        "[{key: b, v: 1}, {key: a, v: 1}]",
        "[{key: z, v: 7}, {key: a, v: 1}, {key: b, v: 8}]",
    ]
    new = {ARCHS[0]: "[{key: z, v: 1}, {key: a, v: 1}, {key: b, v: 2}]"}
    added, changed = json_files(dict(zip(ARCHS, old, strict=True)), new)[0]["changes"]
    assert added["not_added"] == changed["left_out"] == [ARCHS[1]]


def test_json_values_and_renamed_keys_parse_back():
    new = {"a #b": [1], "m": {"value": "ROUND(x,0)", "text": "- a\n# b\n", "": ""}}
    renamed, added = json_changes("'*a': [1]", yaml.safe_dump(new))
    assert [yaml.safe_load(renamed[side]) for side in ("old", "new")] == ["*a", "a #b"]
    assert yaml.safe_load(added["new"]) == new["m"]


def test_a_kubernetes_document_goes_by_its_namespace_too():
    def quota(namespace, pods):
        return f"---\nkind: Quota\nmetadata: {{name: cap, namespace: {namespace}}}\nspec: {{pods: {pods}}}\n"

    removed, changed = listed(quota("red", 1) + quota("blue", 2), quota("blue", 3))
    assert removed[:2] == ("removed", "document Quota red/cap")
    assert changed == ("changed", "document Quota blue/cap > spec > pods", "2", "3")


def test_a_kubernetes_document_goes_by_its_generated_name():
    def jobs(names, image):
        return "".join(
            f"---\nkind: Job\nmetadata: {{generateName: {each}-}}\nimage: {image}\n" for each in names
        )

    assert [change[:2] for change in listed(jobs("ab", 1), jobs("cab", 2))] == [
        ("added", "document Job c-"),
        ("changed", "document Job a- > image"),
        ("changed", "document Job b- > image"),
    ]


@pytest.mark.parametrize("kinds", [7, 5000])
def test_insertions_into_a_long_list_leave_every_old_item_matched(kinds):
    old = [at % kinds for at in range(5000)]
    new = list(old)
    for at in reversed(range(300)):
        new.insert(16 * at + 3, -1 - at % 2)
    assert len(align(old, new)) == 5000
