import copy
import pickle
import pkgutil
import sys
from pathlib import Path

import pytest

import hashman

from support import COMPUTE, HASHES, MEMORY, ROOT, md5


def test_check_and_update(repo, capfd):
    assert hashman.check(repo.path).ok
    recorded = md5(repo.read(COMPUTE))
    repo.append(COMPUTE)
    repo.append(MEMORY)
    result = hashman.check(repo.path)
    assert (result.ok, result.hashes, result.files) == (False, HASHES, 11)
    first = result.findings[0]
    assert (first.path, first.recorded, first.actual) == (COMPUTE, recorded, md5(repo.read(COMPUTE)))
    assert hashman.check(repo.path, source="staged").ok and hashman.check(repo.path, rev="HEAD").ok
    assert hashman.update(repo.path, dry_run=True).changes == result.findings
    assert hashman.update(repo.path, names=repo.path / COMPUTE).changes == [first]
    assert hashman.update(repo.path).changed and not hashman.update(repo.path).changed
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "arguments", [{"source": "cloud"}, {"rev": "nope"}, {"hashes": "missing.json"}], ids=str
)
def test_one_error_class(repo, arguments):
    with pytest.raises(hashman.HashmanError) as caught:
        hashman.check(repo.path, **arguments)
    assert caught.value.cause and caught.value.remedy


def test_importing_and_checking_load_neither_click_nor_yaml(repo):
    code = "import hashman, sys; hashman.check(); print({'click', 'yaml'} & set(sys.modules))"
    assert repo.run(sys.executable, "-c", code).out == "set()\n"


def test_everything_else_is_private():
    assert all(module.name.startswith("_") for module in pkgutil.iter_modules(hashman.__path__))
    assert {name for name in vars(hashman) if not name.startswith("_")} == set(hashman.__all__)


@pytest.mark.slow
def test_the_type_checker_knows_the_fields_and_sees_no_dataclass(empty):
    pytest.importorskip("mypy")
    empty.write("right.py", "import hashman\npath: str = hashman.check().findings[0].path\n")
    empty.write("wrong.py", "import dataclasses, hashman\ndataclasses.asdict(hashman.check())\n")
    mypy = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent"]
    empty.run(*mypy, "right.py", env={"MYPYPATH": str(ROOT)})
    out = empty.run(*mypy, "wrong.py", env={"MYPYPATH": str(ROOT)}, code=1).out
    assert 'No overload variant of "asdict"' in out


@pytest.mark.parametrize("function", [hashman.check, hashman.update])
def test_results_can_be_copied_and_pickled(repo, function):
    repo.append(COMPUTE)
    repo.write("configs/gfx200/uncovered.yml", "a: 1\n")
    result = function(repo.path)
    for twin in (copy.deepcopy(result), pickle.loads(pickle.dumps(result))):
        assert twin == result and type(twin) is type(result)
        assert twin.warnings[0] is not result.warnings[0]


@pytest.mark.parametrize("function", [hashman.check, hashman.update])
def test_root_is_the_top_of_the_repository(repo, function, monkeypatch):
    monkeypatch.chdir(repo.path)
    assert Path(function("configs").root) == repo.path.resolve()
    assert "root" not in repo.report()


def test_outside_a_repository_root_is_the_directory(repo, monkeypatch):
    (repo.path / ".git").rename(repo.path / "was-git")
    monkeypatch.chdir(repo.path.parent)
    result = hashman.check(repo.path.name)
    assert Path(result.root, result.hashes) == repo.path.resolve() / HASHES


def test_a_finding_opens_from_a_subfolder(repo):
    repo.write(COMPUTE, "opened: true\n")
    result = hashman.check(repo.path / "configs")
    assert [Path(result.root, each.path).read_text() for each in result.findings] == ["opened: true\n"]
