import json
import shutil

import pytest

from support import HASHES, SETTINGS, SOURCES

pytestmark = pytest.mark.no_settings


@pytest.mark.parametrize("source", SOURCES, ids=str)
@pytest.mark.parametrize("folder", ["", "configs/gfx100/config_delta"])
def test_passes_with_no_setup(repo, source, folder):
    assert "11 files match" in repo.hashman("check", *source, cwd=folder).out


@pytest.fixture
def monorepo(repo):
    project = repo.path / "projects/compute"
    (project / "tools/config_management").mkdir(parents=True)
    archs = {arch: {"files": own["files"]} for arch, own in repo.recorded()["archs"].items()}
    (project / "tools/config_management" / HASHES).write_text(json.dumps({"archs": archs}, indent=2) + "\n")
    for delta in repo.path.glob("configs/*/config_delta"):
        shutil.rmtree(delta)
    shutil.move(repo.path / "configs", project / "analysis")
    repo.remove(HASHES)
    repo.write("projects/blas/logic/gfx200/compute.yaml", "other: 1\n")
    repo.write("projects/blas/logic/gfx300/tuning.yaml", "other: 2\n")
    repo.commit()
    return repo


@pytest.mark.parametrize("folder", ["", "projects/blas", "projects/compute/analysis/gfx100"])
def test_monorepo_without_deltas(monorepo, folder):
    assert "9 files match" in monorepo.hashman("check", cwd=folder).out
    monorepo.append("projects/compute/analysis/gfx100/memory.yaml")
    monorepo.hashman("update", cwd=folder)
    assert monorepo.git("diff", "--numstat", "--", f"*{HASHES}").split()[:2] == ["1", "1"]


def test_several_bare_projects(monorepo):
    shutil.copytree(monorepo.path / "projects/compute", monorepo.path / "projects/copy")
    assert monorepo.report()["files"] == 18
    monorepo.commit()
    message = monorepo.refused("check", cwd="projects/blas")
    assert "../compute/tools" in message and "../copy/tools" in message and "-C" in message
    assert "projects/copy/tools" in monorepo.hashman("check", "-C", "projects/copy").out


def test_no_project(empty):
    assert "hashman init" in empty.refused("check")


def test_rev_uses_that_commits_settings(repo):
    repo.write("hashman.toml", SETTINGS + 'archs = "gfx3*"\n')
    repo.commit(update=True)
    assert "3 files" in repo.hashman("check").out
    assert "11 files" in repo.hashman("check", "--rev", "HEAD~1").out
    assert 'no commit "nope"' in repo.refused("check", "--rev", "nope")


def test_an_untracked_copy_never_stands_in_for_tracked_configs(repo):
    shutil.copytree(repo.path / "configs", repo.path / "backup")
    repo.git("rm", "-r", "configs/gfx100", "configs/gfx200")
    assert repo.report()["removed_archs"] == ["gfx100", "gfx200"]
    repo.remove("configs")  # now it is a move
    repo.hashman("check")


def test_no_folder_holds_the_recorded_files(repo):
    repo.remove("configs")
    repo.commit()
    message = repo.refused("check")
    assert f"no folder holds over half of the files recorded in {HASHES}" in message
    assert "--configs DIR" in message


def test_several_folders_hold_the_recorded_files(repo):
    shutil.copytree(repo.path / "configs", repo.path / "copied")
    repo.commit()
    message = repo.refused("check")
    assert f"several folders hold the files recorded in {HASHES}: configs, copied" in message
    assert "--configs DIR" in message
    repo.hashman("check", "--configs", "copied")


def test_a_broken_hashes_file_cannot_lead_to_the_configs(repo):
    shutil.copytree(repo.path / "configs", repo.path / "copied")
    repo.write(HASHES, "broken")
    repo.commit()
    message = repo.refused("check")
    assert "not valid JSON" in message and "so the configs folder cannot be found from it" in message
    assert "update --force --configs DIR" in message
    repo.hashman("update", "--force", "--configs", "configs")
    repo.hashman("check", "--configs", "configs")
