"""Files that PyYAML refuses, and files that are too large to validate."""

import sys

import pytest

import hashman

from support import COMPUTE, HASHES, HASHMAN, md5

ONLY_1_2 = "first: &rev2.1 x\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
VALID = {
    "colons": "a: [::1]\n",
    "dotted anchor": "a: &rev2.1 x\nb: *rev2.1\n",
    "tab in a block": "a: |\n \tb\n",
    "surrogates": '"\\ud83d\\ude00"\n',
    "stars in text": ONLY_1_2 + "a: ['*rev2.1 b', \"*.c\", d *rev2.1 e, f && g]  # *h\n",
    "alias of its parent": ONLY_1_2 + "a: &a [*a]\n",
    "alias bomb": ONLY_1_2 + BOMB,
    "utf-16": ONLY_1_2.encode("utf-16"),
    "crlf": b"a: &rev2.1 x\r\nb: *rev2.1\r\n",
    "lax, for PyYAML only": "a: [\nb\n]\n",
}
BROKEN = {
    "open bracket": ONLY_1_2 + "a: [\n",
    "unknown alias": ONLY_1_2 + "a: *b\n",
    "alias of another document": ONLY_1_2 + "---\n*rev2.1\n",
    "list under an alias": "a: &a x\nb: *a\n  - c\n",
    "anchor on an alias": "a: &a x\nb: &b *a\n",
    "null byte": ONLY_1_2 + "\0[",
    "huge escape": '"\\UFFFFFFFF"\n',
    "deep list": ONLY_1_2 + "a:\n" + "- " * 100_000,
    "deep list after a carriage return": ONLY_1_2 + "a:\r" + "- " * 100_000,
    "deep keys": ONLY_1_2 + "? " * 100_000,
    "deep brackets": ONLY_1_2 + "a: " + "[" * 100_000,
    "crashes the second parser": ONLY_1_2 + "a: [" + ": " * 100_000 + "]",
    "long tag prefix": ONLY_1_2 + "...\n%TAG ! " + "x" * 500 + "\n--- !a b\n",
}


@pytest.fixture(params=["", "import yaml; vars(yaml).pop('CSafeLoader', None); "], ids=["libyaml", "pure"])
def update(request, repo):
    program = request.param + "from hashman.__main__ import _main; raise SystemExit(_main())"
    return lambda code=0: repo.run(sys.executable, "-c", program, "update", code=code)


@pytest.mark.parametrize("case", VALID)
@pytest.mark.matrix
def test_records_valid_yaml(repo, update, case):
    repo.write(COMPUTE, VALID[case])
    assert "warning" not in update().out
    assert hashman.check(repo.path).ok


@pytest.mark.parametrize("case", BROKEN)
@pytest.mark.matrix
def test_refuses_what_neither_parser_can_read(repo, update, case):
    repo.write(COMPUTE, BROKEN[case])
    assert f"{COMPUTE} does not parse as YAML" in update(code=2).err


def test_the_refusal_has_the_message_and_line_of_pyyaml(repo, update):
    repo.write(COMPUTE, "a: 1\nb: c: d\n")
    message = update(code=2).err
    assert "mapping values are not allowed" in message and "at line 2" in message


def test_the_second_parser_loads_only_after_a_refusal(repo, tmp_path):
    (tmp_path / "yaml12.py").write_text("raise ImportError('badly installed')")
    env = {"PYTHONPATH": str(tmp_path)}
    repo.write(COMPUTE, "a: 1\n")
    repo.hashman("update", env=env)
    repo.write(COMPUTE, ONLY_1_2)
    assert "py-yaml12 failed: ImportError: badly installed" in repo.refused("update", env=env)


def test_the_second_parser_is_not_imported_from_the_project(repo):
    repo.write("yaml12.py", "raise ImportError")
    repo.write(COMPUTE, ONLY_1_2)
    assert "warning" not in repo.run(HASHMAN, "update").out


@pytest.mark.parametrize(("start", "mebibytes"), [("a: 1\n", 64), (ONLY_1_2, 4)])
@pytest.mark.matrix
def test_a_file_too_large_to_validate_is_recorded_with_a_warning(repo, start, mebibytes):
    repo.write(COMPUTE, start + "#" * (mebibytes << 20))
    result = hashman.update(repo.path)
    assert [change.actual for change in result.changes] == [md5(repo.read(COMPUTE))]
    (warning,) = result.warnings
    assert (warning.kind, warning.path) == ("not-validated", COMPUTE)
    assert f"larger than {mebibytes} MiB" in warning.message


@pytest.mark.slow
def test_a_large_file_without_validation_gets_no_warning(repo):
    repo.write("hashman.toml", f'configs = "configs"\nhashes = "{HASHES}"\nvalidate = false\n')
    repo.write(COMPUTE, "#" * (65 << 20))
    result = hashman.update(repo.path)
    assert result.changed and result.warnings == []


def test_a_large_file_with_conflict_markers_is_refused(repo):
    repo.write(COMPUTE, "a: 1\n<<<<<<< HEAD\n" + "#" * (65 << 20))
    assert "conflict markers at line 2" in repo.refused("update")
