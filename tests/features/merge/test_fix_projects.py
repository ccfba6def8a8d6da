"""`fix` in a repository with several projects, or one that moves."""

import shutil

import pytest

import hashman

from support import COMPUTE, HASHES, SETTINGS

pytestmark = pytest.mark.no_settings

FOLDERS = ["one", "two"]


def make_projects(repo, folders, with_settings):
    for folder in folders:
        shutil.copytree(repo.path / "configs", repo.path / folder / "configs")
        shutil.copy(repo.path / HASHES, repo.path / folder)
        if with_settings:
            repo.write(f"{folder}/hashman.toml", SETTINGS)
    repo.remove("configs")
    repo.remove(HASHES)
    repo.commit()
    for branch, old in (("topic", "peak: 64"), ("main", "title: Compute")):
        repo.git("checkout", "-B", branch, "main")
        for folder in folders:
            repo.replace(f"{folder}/{COMPUTE}", old, old + "0")
            hashman.update(repo.path / folder)
        repo.commit()


@pytest.mark.parametrize("with_settings", [False, True])
@pytest.mark.parametrize("args", [[], ["-C", "one"]], ids=str)
@pytest.mark.matrix
def test_settles_the_hashes_files_of_all_projects(repo, with_settings, args):
    make_projects(repo, FOLDERS, with_settings)
    repo.switch("topic")
    assert f"one/{HASHES}, two/{HASHES}" in repo.hashman("fix", *args).out
    assert all(hashman.check(repo.path / folder, rev="HEAD").ok for folder in FOLDERS)


def test_above_several_projects_it_records_them_all_in_one_commit(repo):
    make_projects(repo, FOLDERS, with_settings=True)
    repo.branch("stale")
    for folder in FOLDERS:
        repo.append(f"{folder}/{COMPUTE}")
    repo.commit()
    repo.hashman("fix")
    assert repo.git("show", "--format=", "--name-only").split() == [f"{each}/{HASHES}" for each in FOLDERS]


def test_other_json_is_for_people_to_merge(topic):
    for branch in ("main", "topic"):
        topic.switch(branch)
        topic.write("package.json", f'{{"name": "{branch}"}}')
        topic.commit()
    assert "conflicts in 1 file:\n\n  package.json" in topic.hashman("fix", code=1).out


@pytest.mark.parametrize("with_settings", [False, True])
@pytest.mark.parametrize(
    "where", [{"args": ["-C", "old"], "cwd": ""}, {"args": [], "cwd": "old/configs"}], ids=str
)
@pytest.mark.matrix
def test_main_renames_the_projects_folder(repo, with_settings, where):
    make_projects(repo, ["old"], with_settings)
    repo.git("mv", "old", "new")
    repo.commit()
    repo.switch("topic")
    assert "Merged main" in repo.hashman("fix", *where["args"], cwd=where["cwd"]).out
    assert hashman.check(repo.path / "new", rev="HEAD").ok
