import pytest

from support import COMPUTE, MEMORY


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> side\n", "conflict markers at line 1"),
        ("a: 1\nb: [\n", "does not parse as YAML"),
        ("a: *nowhere\n", "unknown alias"),
        (b"\0\xff\xfe", "binary"),
        ("[" * 100_000, "nested more than 100"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
@pytest.mark.matrix
def test_refuses_a_broken_config(repo, content, cause):
    repo.write(COMPUTE, content)
    message = repo.refused("update")
    assert COMPUTE in message and cause in message and "--no-validate" in message
    repo.hashman("update", "--no-validate")
    repo.append(MEMORY)
    repo.hashman("update")  # only what changes is validated
    repo.hashman("check")


def test_tags_and_documents_are_valid_and_duplicates_get_a_warning(repo):
    repo.write(COMPUTE, "a: !Ref b\n---\nc: 1\nd: {c: 0}\nc: 2\n")
    warnings = [line for line in repo.hashman("update").out.splitlines() if line.startswith("warning")]
    assert warnings == [f'warning: {COMPUTE} has the duplicate key "c" at line 5 (also 3)']
