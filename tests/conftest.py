import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, Repo, make_repo


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    seen = set()
    for item in items:
        is_further_case = item.function in seen and item.get_closest_marker("matrix")
        if is_further_case or item.get_closest_marker("install"):
            item.add_marker("slow")
        seen.add(item.function)


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """No test sees the user's git config, nor a hook or CI job that the suite itself runs in."""
    home = tmp_path_factory.mktemp("config")
    (home / "git").mkdir()
    (home / "git" / "config").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
        "[advice]\ndetachedHead = false\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
        '[protocol "file"]\nallow = always\n[core]\neditor = true\nfsync = none\n'
    )
    if os.environ.get("HASHMAN_TEST_REFTABLE"):
        Repo(home).append("git/config", "[init]\ndefaultRefFormat = reftable\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(
                ("GIT_", "GITHEAD_", "GITHUB_", "PRE_COMMIT", "PREK_", "NO_COLOR", "FORCE_COLOR")
            ):
                patch.delenv(name)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or every run compiles hashman anew
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_PAGER", "cat")
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "git" / "config"))
        patch.setenv("PRE_COMMIT_HOME", str(home / "pre-commit"))
        patch.setenv("PREK_HOME", str(home / "prek"))
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        if subprocess.run(["git", "config", "--global", "--get", "gc.auto"], capture_output=True).returncode:
            (home / ".gitconfig").symlink_to("git/config")  # before 2.32, git has no GIT_CONFIG_GLOBAL
            patch.setenv("HOME", str(home))
        yield


@pytest.fixture(scope="session")
def _bare_template(_isolated, tmp_path_factory):
    return make_repo(tmp_path_factory.mktemp("template") / "repo")


@pytest.fixture(scope="session")
def _template(_isolated, tmp_path_factory):
    made = make_repo(tmp_path_factory.mktemp("template") / "repo")
    made.hashman("init")
    made.git("add", "hashman.toml")
    made.git("commit", "--amend", "--no-edit")
    return made


@pytest.fixture
def repo(request, tmp_path):
    """The fixtures, committed on main with the hashman.toml that `init` writes."""
    is_bare = request.node.get_closest_marker("no_settings")
    template = request.getfixturevalue("_bare_template" if is_bare else "_template")
    shutil.copytree(template.path, tmp_path / "repo")
    return Repo(tmp_path / "repo")


@pytest.fixture(scope="session")
def _generated_template(_isolated, tmp_path_factory):
    return make_repo(tmp_path_factory.mktemp("template") / "repo", project="generated")


@pytest.fixture
def generated(_generated_template, tmp_path):
    """fixtures/generated, committed on main."""
    shutil.copytree(_generated_template.path, tmp_path / "generated")
    return Repo(tmp_path / "generated")


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "empty").mkdir()
    made = Repo(tmp_path / "empty")
    made.git("init", "-q")
    return made


@pytest.fixture(scope="session")
def source(_isolated, tmp_path_factory):
    """This checkout, as it is on disk, in a repository that installers can clone."""
    made = Repo(tmp_path_factory.mktemp("source"))
    for name in ("hashman", "scripts"):
        shutil.copytree(ROOT / name, made.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml", "action.yml"):
        shutil.copy(ROOT / name, made.path)
    made.git("init", "-q")
    made.commit()
    return made
