import os
import shutil

import hashman

from merging import diverge
from support import COMPUTE, HASHES


def test_a_driver_that_cannot_start_still_leaves_markers(driven):
    command = driven.git("config", "merge.hashman.driver")
    driven.git("config", "merge.hashman.driver", f"/nowhere{command}")
    diverge(driven)
    driven.git("merge", "side", code=1)
    assert b"<<<<<<<" in driven.read(HASHES)


def test_two_projects_with_awkward_paths(repo):
    folders = ["one 100%A", "t[w]o'"]
    for folder in folders:
        shutil.copytree(repo.path / "configs", repo.path / folder / "configs")
        shutil.copy(repo.path / HASHES, repo.path / folder)
        repo.hashman("merge-driver", "--install", "-C", folder)
    repo.commit()
    for branch, old in (("side", "peak: 64"), ("topic", "title: Compute")):
        repo.branch(branch, "main")
        for folder in folders:
            repo.replace(f"{folder}/{COMPUTE}", old, old + "0")
            hashman.update(repo.path / folder)
        repo.commit()
    repo.git("merge", "side")
    assert all(hashman.check(repo.path / folder).ok for folder in folders)


def test_install_changes_this_clone_only_and_uninstall_undoes_it(repo):
    repo.write(".git/info/attributes", "*.png binary\n")
    before = repo.read(".git/config")
    for _ in range(2):
        repo.hashman("merge-driver", "--install")
    assert repo.read(".git/info/attributes").decode() == f"*.png binary\n/{HASHES} merge=hashman\n"
    assert repo.git("status", "--porcelain") == ""
    for _ in range(2):
        repo.hashman("merge-driver", "--uninstall")
    assert (repo.read(".git/config"), repo.read(".git/info/attributes")) == (before, b"*.png binary\n")


def test_installed_from_a_folder_that_goes_away(repo):
    (repo.path / "build").mkdir()
    repo.hashman("merge-driver", "--install", "--configs", "../configs", cwd="build")
    repo.remove("build")
    diverge(repo)
    repo.git("merge", "side")


def test_install_says_what_an_old_git_lacks(repo):
    real = shutil.which("git")
    repo.script("../bin/git", f'[ "$1" = version ] && echo git version 2.34.1 && exit\nexec {real} "$@"')
    assert "2.38" not in repo.hashman("merge-driver", "--install").out
    env = {"PATH": f"{repo.path.parent}/bin{os.pathsep}{os.environ['PATH']}"}
    assert "needs git 2.38" in repo.hashman("merge-driver", "--install", env=env).out
