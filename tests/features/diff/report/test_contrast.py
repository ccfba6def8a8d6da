import pytest

from diffing import ARCHS, body, edit

OLD = "a: 1\nb: 2\nl: [p, q]\n"
LONG = "long " * 30 + "end"

CASES = {
    "small": (
        OLD + "New: {peak: 64}",
        OLD + "New: {peak: 6400}",
        "added New: {peak: 6400} in gfx300, but {peak: 64} in gfx100 gfx200",
    ),
    "large": (
        OLD + f"New: {{text: {LONG}, peak: 64}}",
        OLD + f"New: {{text: {LONG}, peak: 6400}}",
        "added New: peak is 6400 in gfx300, but 64 in gfx100 gfx200",
    ),
    "a key more": (
        OLD + f"New: {{text: {LONG}}}",
        OLD + f"New: {{text: {LONG}, peak: 1}}",
        "added New: peak is 1 in gfx300, but (absent) in gfx100 gfx200",
    ),
    "order": (
        OLD + f"New: {{text: {LONG}, peak: 1}}",
        OLD + f"New: {{peak: 1, text: {LONG}}}",
        "added New: (order of keys) is peak, text in gfx300, but text, peak in gfx100 gfx200",
    ),
    "far into a text": (
        OLD + f"New: {LONG * 5} 1",
        OLD + f"New: {LONG * 5} 2",
        "added New: long long long long ... long long long end 2 in gfx300, "
        "but long long long long ... long long long end 1 in gfx100 gfx200",
    ),
    "position": (
        OLD.replace("p, q", "p, q, r"),
        OLD.replace("p, q", "r, p, q"),
        "added r: it stands first in gfx300, but after item 2 in gfx100 gfx200",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_odd_one_out_is_shown(repo, name):
    usual, odd, expected = CASES[name]
    edit(repo, OLD, {"gfx100": usual, "gfx200": usual, "gfx300": odd})
    assert body(repo)[2:] == [f"    {expected}"]


def test_an_item_appended_to_lists_of_different_lengths_is_one_edit(repo):
    for length, arch in enumerate(ARCHS, 1):
        repo.write(f"configs/{arch}/many.yaml", "- p\n" * length)
    repo.commit()
    for arch in ARCHS:
        repo.append(f"configs/{arch}/many.yaml", "- r\n")
    assert body(repo)[::2] == ["many.yaml    gfx100 gfx200 gfx300", "    added r"]


def test_new_files_that_differ(repo):
    for arch in ARCHS:
        repo.write(f"configs/{arch}/new.yaml", OLD)
    assert body(repo) == ["new.yaml    gfx100 gfx200 gfx300    added"]
    repo.replace("configs/gfx200/new.yaml", "b: 2", "b: 3")
    assert body(repo)[-1] == "    added b: 3 in gfx200, but 2 in gfx100 gfx300"


def test_a_collection_that_is_left_null_in_one_architecture(repo):
    edit(repo, "m: {a: 1}\n", {"gfx100": "m: {}\n", "gfx200": "m: {}\n", "gfx300": "m:\n"})
    assert body(repo)[-1] == "  m (line 1): removed a: 1    (which leaves null in gfx300)"


def test_a_duplicate_key_that_is_added_alone_here_and_in_a_new_subtree_there(repo):
    repo.write("configs/gfx300/many.yaml", "k: 0\n")
    new = {"gfx100": "m: {a: 0, a: 1, b: 2, c: 3}", "gfx200": "m: {b: 2, c: 3, a: 1, a: 0}"}
    edit(repo, "m: {a: 1, b: 2, c: 3}", new | {"gfx300": "k: 0\nm: {a: 1, a: 0}"}, ARCHS[:2])
    assert "added a: 0    (a duplicate key)" in "".join(body(repo))
