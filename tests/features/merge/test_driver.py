import os
import random
import shutil

import pytest

import hashman

from merging import diverge, edit, unmerged
from support import COMPUTE, DELTA, HASHES, MEMORY, OTHER, SETTINGS


@pytest.mark.slow
def test_a_five_commit_rebase_never_stops(driven):
    driven.branch("side")
    for peak in range(64, 69):
        edit(driven, f"peak: {peak}", f"peak: {peak + 1}")
    driven.switch("main")
    edit(driven, "title: Compute", "title: Shaders")
    driven.git("rebase", "main", "side")
    commits = driven.git("rev-list", "main..side").split()
    assert len(commits) == 5 and all(hashman.check(driven.path, rev=each).ok for each in commits)


@pytest.mark.parametrize("command", ["merge", "cherry-pick"])
def test_both_sides_edit_one_config(driven, command):
    diverge(driven)
    driven.git(command, "side", cwd="configs")
    driven.hashman("check", "--rev", "HEAD")


def test_both_sides_edit_one_delta_in_sha256(driven):
    driven.hashman("update", "--algorithm", "sha256")
    driven.commit()
    diverge(driven, ("# What", "# All that"), ("/ Write", "/ Store"), DELTA)
    driven.git("merge", "side")
    driven.hashman("check", "--rev", "HEAD")


def test_a_pull_from_a_url(driven):
    other = driven.clone("other")
    edit(other, "peak: 64", "peak: 128")
    edit(driven, "title: Compute", "title: Shaders")
    driven.git("pull", "--no-rebase", other.path.as_uri())
    driven.hashman("check", "--rev", "HEAD")


def test_a_conflicting_config_conflicts_in_the_hashes_too(driven):
    diverge(driven, ours=("peak: 64", "peak: 32"))
    assert "hashman update" in driven.git("merge", "side", code=1)
    assert unmerged(driven) == [HASHES, COMPUTE]
    assert "conflict markers" in driven.refused("update")
    driven.git("checkout", "--theirs", COMPUTE)
    driven.hashman("update")
    driven.commit()
    driven.hashman("check", "--rev", "HEAD")


def test_a_recorded_version_that_is_in_no_commit(driven):
    driven.branch("side")
    driven.replace(COMPUTE, "peak: 64", "peak: 65")
    driven.hashman("update")
    driven.replace(COMPUTE, "peak: 65", "peak: 66")
    driven.commit()
    driven.switch("main")
    edit(driven, "title: Compute", "title: Shaders")
    driven.git("merge", "side")
    driven.hashman("check", "--rev", "HEAD")


def test_an_old_git_leaves_markers(driven, tmp_path):
    diverge(driven)
    # git puts its own folder first on a driver's PATH, so the driver is run here as git would run it.
    (tmp_path / "git").write_text(
        f'#!/bin/sh\n[ "$1" = version ] && echo git version 2.37.7 && exit\nexec {shutil.which("git")} "$@"\n'
    )
    (tmp_path / "git").chmod(0o755)
    for name, rev in (("base", "main~1"), ("ours", "main"), ("theirs", "side")):
        driven.write(name, driven.run("git", "show", f"{rev}:{HASHES}").out)
    env = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    assert "git 2.38" in driven.hashman("merge-driver", "base", "ours", "theirs", code=1, env=env).err
    assert b"<<<<<<< ours\n" in driven.read("ours")


def test_unknown_keys_and_style_merge_too(driven):
    driven.branch("side")
    driven.replace(HASHES, '"archs"', '"owner": "team",\n"archs"')
    edit(driven, "peak: 64", "peak: 128")
    driven.switch("main")
    driven.write("hashman.toml", SETTINGS + 'style = "spaced"\n')
    edit(driven, "READS", "LOADS", MEMORY)
    driven.git("merge", "side")
    assert driven.recorded()["owner"] == "team"
    assert "is unchanged" in driven.hashman("update").out


def test_a_conversion_on_one_side(driven):
    driven.branch("side")
    driven.hashman("update", "--algorithm", "sha256")
    driven.commit()
    driven.switch("main")
    edit(driven, "peak: 64", "peak: 128")
    driven.git("merge", "side")
    assert driven.recorded()["algorithm"] == "sha256" and driven.report()["ok"]


@pytest.mark.parametrize(("style", "code"), [("compact", 1), ("spaced", 0)])
def test_neighbours_merge_without_a_driver_in_spaced_style(repo, style, code):
    repo.write("hashman.toml", f'{SETTINGS}style = "{style}"\n')
    repo.commit(update=True)
    repo.branch("side")
    edit(repo, "READS", "LOADS", MEMORY)
    edit(repo, "kernel", "name", OTHER)
    repo.switch("main")
    edit(repo, "peak: 64", "peak: 128")
    repo.git("merge", "side", code=code)
    repo.hashman("check", code=2 * code)


def random_step(repo, rng):
    files = sorted(repo.path.glob("configs/*/*.yaml"))
    file, fresh = rng.choice(files), rng.choice(["new.yaml", "other.yaml"])
    arch = repo.path / "configs" / rng.choice(["gfx400", "gfx500"])
    what = rng.choices(["edit", "add", "delete", "rename", "copy arch", "move arch"], [12, 2, 1, 2, 1, 1])[0]
    if what == "edit":
        file = files[0] if rng.random() < 0.7 else file
        lines = file.read_text().splitlines(keepends=True)
        at = rng.randrange(len(lines))
        lines[at : at + rng.randrange(3)] = [f"- {rng.choice('aabc')}\n" for _ in range(rng.randrange(3))]
        file.write_text("".join(lines))
    elif what == "add":
        shutil.copy(files[-1] if files[-1].name != fresh else files[0], repo.path / "draft")
        (repo.path / "draft").replace(file.with_name(fresh))
    elif what == "delete":
        file.unlink()
    elif what == "rename":
        file.replace(file.with_name(fresh))
    elif not arch.exists():
        (shutil.copytree if what == "copy arch" else shutil.move)(file.parent, arch)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_a_clean_merge_never_has_a_wrong_digest(driven, seed):
    rng = random.Random(seed)
    for file in sorted(driven.path.glob("configs/*/*.yaml")):
        file.write_text("".join(f"- {rng.choice('aabc')}\n" for _ in range(24)))
    root = driven.commit(update=True)
    driven.git("config", "merge.directoryRenames", str(seed % 2 == 0))
    conflicted = []
    for _ in range(int(os.environ.get("HASHMAN_TEST_RUNS", 15))):
        tips = []
        for _ in range(2):
            driven.git("reset", "--hard", root)
            for _ in range(rng.randint(1, 3)):
                random_step(driven, rng)
            hashman.update(driven.path, validate=False)
            tips.append(driven.commit())
        driven.git("merge", tips[0], code=None)
        conflicts = unmerged(driven)
        assert HASHES in conflicts or (not conflicts and hashman.check(driven.path, rev="HEAD").ok), tips
        conflicted.append(bool(conflicts))
    assert sum(conflicted) < len(conflicted) / 2, "too few merges were clean"


@pytest.mark.parametrize("linked", [False, True])
def test_a_new_architecture_that_links_to_a_changed_one(driven, linked):
    driven.branch("side")
    if linked:
        driven.link("configs/gfx201", "gfx200")
    else:
        shutil.copytree(driven.path / "configs/gfx200", driven.path / "configs/gfx201")
    driven.commit(update=True)
    driven.switch("main")
    edit(driven, "peak: 64", "peak: 128")
    driven.git("merge", "side")
    assert "is unchanged" in driven.hashman("update").out


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.matrix
def test_an_automatic_stash(driven, command):
    driven.branch("side")
    edit(driven, "peak: 64", "peak: 128")
    driven.switch("main")
    driven.replace(COMPUTE, "title: Compute", "title: Shaders")
    driven.hashman("update")
    driven.git(command, "--autostash", "side")
    assert unmerged(driven) == [] and driven.report()["ok"]


def test_an_empty_merge_base(driven):
    """Both sides create the hashes file."""
    recorded = driven.read(HASHES)
    driven.git("rm", HASHES)
    base = driven.commit()
    for branch, arch in (("side", "gfx400"), ("ours", "gfx500")):
        driven.branch(branch, base)
        driven.write(HASHES, recorded)
        driven.write(f"configs/{arch}/a.yaml", f"name: {arch}\n")
        driven.commit(update=True)
    driven.git("merge", "side")
    assert "13 files match" in driven.hashman("check", "--rev", "HEAD").out


def criss_cross(repo, side_keeps):
    """Give main and side two merge bases that conflict in COMPUTE. Main keeps its own version."""
    diverge(repo, ours=("peak: 64", "peak: 32"))
    repo.git("tag", "old-main", "main")
    repo.git("tag", "old-side", "side")
    for branch, other, kept, edited in (
        ("side", "old-main", side_keeps, OTHER),
        ("main", "old-side", "old-main", MEMORY),
    ):
        repo.switch(branch)
        repo.git("merge", other, code=1)
        repo.git("checkout", kept, "--", COMPUTE, HASHES)
        repo.append(edited)
        repo.commit(update=True)
    assert len(repo.git("merge-base", "--all", "main", "side").split()) == 2


@pytest.mark.slow
def test_a_conflicted_merge_base_that_both_sides_resolved_alike(driven):
    criss_cross(driven, side_keeps="old-main")
    driven.git("merge", "side")
    driven.hashman("check", "--rev", "HEAD")


@pytest.mark.slow
def test_a_conflicted_merge_base_that_each_side_resolved_its_own_way(driven):
    criss_cross(driven, side_keeps="old-side")
    driven.git("merge", "side", code=1)
    assert unmerged(driven) == [HASHES, COMPUTE]
    assert driven.read(HASHES).count(b"<<<<<<<") == 1
    driven.git("checkout", "--theirs", COMPUTE)
    driven.commit(update=True)
    driven.hashman("check", "--rev", "HEAD")
