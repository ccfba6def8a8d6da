"""`--stage`, and the advice that uses it."""

import pytest

from committing import commit
from making import DEV, add_pattern, refusal, staged


def test_it_stages_only_the_projects_files(made):
    add_pattern(made, "inputs", "*.py", "!src/private/**", "!src/.env")
    for path in ("tool.py", "app/main.py", "src/private/key.pem", "src/.env", "out/notes.txt"):
        made.write(path, "")
    made.append("src/dev.in")
    made.paste(made.hashman("check", code=1).out)
    assert staged(made) == {"tool.py", "src/dev.in", DEV, "hashman.toml", "hashes.json"}


@pytest.mark.parametrize("linked", ["src/dev.in", "src"])
@pytest.mark.matrix
def test_it_stages_the_targets_of_links(made, linked):
    made.git("mv", linked, "real")
    made.link(linked, "../real" if "/" in linked else "real")
    made.hashman("generate", "--stage")
    made.hook()
    commit(made)
    made.append("src/dev.in")
    made.paste(commit(made, "-a", code=1))
    commit(made)
    assert made.git("status", "--porcelain") == ""


def test_an_unmerged_input(made):
    made.branch("side")
    made.git("rm", "src/dev.in")
    made.commit()
    made.switch("main")
    made.append("src/dev.in")
    made.commit()
    made.git("merge", "side", code=1)
    assert "unmerged files: src/dev.in" in refusal(made, "--stage")


def test_pyproject_is_added_only_for_its_settings(made):
    made.write("pyproject.toml", b"[tool.hashman]\n" + made.read("hashman.toml"))
    made.remove("hashman.toml")
    made.commit()
    made.append("pyproject.toml", "[tool.other]\n")
    made.append("src/dev.in")
    made.paste(made.hashman("check", code=1).out)
    assert "pyproject.toml" not in staged(made)
    made.replace("pyproject.toml", "make -s", "make -sB")
    made.paste(made.hashman("check", code=1).out)
    assert "pyproject.toml" in staged(made)
