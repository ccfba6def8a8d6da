"""Dot files and submodules as inputs."""

import pytest

from committing import commit
from making import add_pattern, refusal
from support import SOURCES, Repo, md5


def test_a_dot_file_counts_once_git_tracks_it(made):
    for name in (".common", ".d/a", ".gitkeep"):
        made.write(f"src/{name}", "")
    made.hashman("check")
    made.git("add", "src")
    assert made.findings() == {"src/.common": "added", "src/.d/a": "added"}
    made.hashman("generate")
    made.append("src/.common")
    made.commit()
    made.write("src/.env", "")
    for source in SOURCES:
        assert made.findings(*source) == {"src/.common": "modified"}, source


def test_a_config_is_no_dot_input(made):
    made.replace("Makefile", "out", ".out")
    made.replace("hashman.toml", '"out/', '".out/')
    made.git("mv", "out", ".out")
    add_pattern(made, "inputs", "**/*.yaml", "!**/none")
    made.write("values.yaml", "")
    made.hashman("generate")


@pytest.fixture
def library(made):
    origin = Repo(made.path.parent / "library")
    origin.write("schemas/a.json", "1\n")
    origin.git("init", "-q")
    origin.commit()
    made.git("submodule", "add", "-q", origin.path, "src/lib")
    return Repo(made.path / "src/lib")


@pytest.mark.parametrize("pattern", ["src/**", "src/*", "src/lib", "src/lib/**", "src/lib/schemas/*.json"])
@pytest.mark.matrix
def test_a_submodule_is_one_input(made, library, pattern):
    made.replace("hashman.toml", '"src/**"', f'"src/*.in", "{pattern}"')
    assert "warning" not in made.hashman("generate").text
    made.commit()
    made.hook()
    made.run("md5sum", "-c", stdin=made.hashman("list").out.encode())

    library.append("schemas/a.json")
    new = library.commit()
    (finding,) = made.report()["findings"]
    assert (finding["path"], finding["role"], finding["actual"]) == ("src/lib", "input", md5(new.encode()))
    made.git("add", "src/lib")
    said = commit(made, code=1)
    made.commit()
    for command in (["explain"], ["diff", "HEAD^"]):
        assert f"+ {new}" in made.hashman(*command).out
    made.paste(said)
    commit(made)
    made.hashman("check", "--rev", "HEAD")


def test_a_submodule_must_be_just_its_commit(made, library):
    made.commit()
    library.append("schemas/a.json")
    assert "src/lib has changes of its own" in refusal(made)
    library.commit()
    assert "not checked out at the commit" in refusal(made)
    made.git("submodule", "deinit", "--force", "src/lib")
    assert "not checked out at the commit" in refusal(made)
    made.git("submodule", "update", "--init")
    made.hashman("generate")
