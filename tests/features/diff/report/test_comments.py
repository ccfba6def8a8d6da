"""Comments that came or went are listed for each file."""

import pytest

from diffing import ARCHS, changes, told

COMMENTS = "@@ (comments)"


def test_a_comment_is_shown_beside_a_changed_value():
    assert changes("# never above 2: licence\nreplicas: 2", "replicas: 3") == [
        *["@@ top level", "- replicas: 2", "+ replicas: 3"],
        *[COMMENTS, "- # never above 2: licence"],
    ]


def test_each_distinct_comment_is_shown_once():
    assert changes("a: 1 # old\nb: 2 # old", "a: 1 # new\nb: 2 # new") == [COMMENTS, "- # old", "+ # new"]


def test_one_of_two_equal_comments_went():
    assert changes("a: 1 # keep\nb: 2 # keep", "a: 1 # keep\nb: 2") == [COMMENTS, "- # keep"]


def test_a_repeated_comment_is_shown_where_it_came():
    old = "# a:\n#   on: 1\nx: 1\n# z\n"
    assert changes(old, f"{old}# b:\n#   on: 1\n") == [COMMENTS, "+ # b:", "+ #   on: 1"]


def test_only_the_architectures_that_got_a_comment_are_listed():
    assert told("a: 1", dict.fromkeys(ARCHS[1:], "a: 1\n# why")) == [
        "x.yaml    gfx200 gfx300",
        "@@ (comments)    line 2",
        "+ # why",
    ]


def test_a_new_file_shows_its_comments():
    assert told(None, {"gfx100": "# why\na: 1"})[-1] == "+ # why"


def test_a_comment_that_moved():
    assert changes("# why\na: 1", "a: 1 # why") == [
        "~ only formatting, line endings or the place of a comment differ"
    ]


@pytest.mark.parametrize(
    "value",
    [
        "'x # text' # {}",
        '"x\n  # text" # {}',
        "http://host/#text # {}",
        "| # {}\n  # text\n",
        ">\n  # text\n# {}",
        "[x, # {}\n  '# text']",
        "'\U0001f600\U0001f600\U0001f600 # text' # {}",
    ],
)
def test_a_hash_in_a_value_starts_no_comment(value):
    assert changes(f"a: {value.format('old')}", f"a: {value.format('new')}") == [
        COMMENTS,
        "- # old",
        "+ # new",
    ]
    edited = changes(f"a: {value}", f"a: {value.replace('text', 'other')}")
    assert COMMENTS not in edited and "other" in edited[-1]


def test_a_line_of_a_text_that_becomes_a_comment():
    assert changes("t: |\n  run\n  # off\n", "t: |\n  run\n# off\n")[-2:] == [COMMENTS, "+ # off"]
