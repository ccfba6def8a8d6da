"""`update` and `diff` agree on which keys are duplicates."""

import json

import pytest

from support import OTHER

SAME = [
    "a|a",
    'a|"a"',
    "'1'|\"1\"",
    '!!str 1|"1"',
    "~|null",
    "&k a|*k ",
    "[a, b]|[a, 'b']",
    "&k {a: [1]}|*k ",
]
DIFFERENT = ['1|"1"', 'true|"true"', 'null|"null"', "!x a|a", "1.1|1.10", '[1]|["1"]', "[]|{}"]


@pytest.mark.parametrize("keys", SAME + DIFFERENT)
@pytest.mark.matrix
def test_update_and_diff_give_one_answer(repo, keys):
    first, second = keys.split("|")
    repo.write(OTHER, f"{first}: x\n")
    repo.commit()
    repo.append(OTHER, f"{second}: y\n")

    [file] = json.loads(repo.hashman("diff", "--format", "json").out)["files"]
    assert [change["duplicate"] for change in file["changes"]] == [keys in SAME]
    warnings = [line for line in repo.hashman("update").out.splitlines() if "duplicate key" in line]
    assert [line.partition(" at ")[2] for line in warnings] == (["line 2 (also 1)"] if keys in SAME else [])


def test_update_records_an_alias_that_contains_itself(repo):
    repo.write(OTHER, "&all {*all : 1, b: *all}\n")
    assert "duplicate key" not in repo.hashman("update").out
    repo.hashman("check")
