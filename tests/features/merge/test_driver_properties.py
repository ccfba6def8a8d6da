"""After random work on two sides, a merge through the driver conflicts, or has no finding of its own.

The oracle uses git and the standard library alone. HASHMAN_TEST_DRIVER names another hashman to try.
"""

import json
import os
import random
import re
import shutil
from collections import Counter
from fnmatch import fnmatchcase

import pytest

from merging import unmerged
from support import HASHES, HASHMAN, SETTINGS, Repo, md5

RUNS = int(os.environ.get("HASHMAN_TEST_RUNS", 6))
NARROW, WIDE = "*.yaml", "*.y*ml"
NAMES = ["a.yaml", "b.yaml", "c.yml"]


def covered(files):
    """The digest of each covered file, given the bytes of all."""
    settings = dict(re.findall(r'(\w+) = "(.*)"', files["hashman.toml"].decode()))
    digests = {}
    for path, data in files.items():
        if path.startswith("configs/"):
            _, arch, name = path.split("/")
            if fnmatchcase(arch, settings["archs"]) and fnmatchcase(name, settings["files"]):
                digests[arch, name] = md5(data)
    return digests


def on_disk(repo):
    paths = [repo.path / "hashman.toml", repo.path / HASHES, *repo.path.glob("configs/*/*")]
    return {path.relative_to(repo.path).as_posix(): path.read_bytes() for path in paths if path.exists()}


def findings(files):
    archs = json.loads(files[HASHES])["archs"]
    recorded = {(arch, name): digest for arch in archs for name, digest in archs[arch]["files"].items()}
    actual = covered(files)
    pairs = {(key, recorded.get(key), actual.get(key)) for key in {*recorded, *actual}}
    return {(key, old, new) for key, old, new in pairs if old != new}


def record(repo):
    archs = {}
    for (arch, name), digest in sorted(covered(on_disk(repo)).items()):
        archs.setdefault(arch, {"delta_hash": None, "files": {}})["files"][name] = digest
    repo.write(HASHES, json.dumps({"archs": archs}, indent=2) + "\n")


def toggle(repo, one, other):
    old, new = (one, other) if f'"{one}"'.encode() in repo.read("hashman.toml") else (other, one)
    repo.replace("hashman.toml", f'"{old}"', f'"{new}"')


def edit(repo, rng, path):
    lines = repo.read(path).splitlines(keepends=True)
    at = rng.randrange(len(lines))
    lines[at] = f"line{at}: {rng.randrange(1000)}\n".encode()
    repo.write(path, b"".join(lines))


def work(repo, rng, base_of_drift):
    """One side's change. It may undo the base's drift, change the settings, or end stale."""
    if rng.random() < 0.4:
        repo.git("checkout", base_of_drift, "--", "configs")
    if rng.random() < 0.3:
        toggle(repo, *rng.choice([(NARROW, WIDE), (NARROW, WIDE), ("gfx1*", "gfx*")]))
    for name in rng.sample(NAMES, rng.randint(1, 3)):
        edit(repo, rng, f"configs/{rng.choice(['gfx1', 'gfx1', 'gfx1', 'gfx2'])}/{name}")
    record(repo)
    if rng.random() < 0.2:
        edit(repo, rng, f"configs/gfx1/{rng.choice(NAMES)}")
    return on_disk(repo)


def combine(repo, command, options, base, ours, theirs):
    """Have git merge `theirs` into `ours`, in one of its ways. Returns its exit code."""
    if command == "rebase":
        repo.git("checkout", "-q", theirs)
        return repo.run("git", "rebase", *options, ours, code=None).code
    if command == "stash":
        repo.git("checkout", "-q", base)
        repo.git("restore", "--source", theirs, ".")
        repo.git("stash")
        repo.git("checkout", "-q", ours)
        return repo.run("git", "stash", "pop", code=None).code
    if command == "revert":
        theirs = repo.git("commit-tree", "-p", theirs, "-m", "undo", f"{base}^{{tree}}")
        repo.git("branch", "-f", "undone", theirs)
    repo.git("checkout", "-q", ours)
    return repo.run("git", command, "--no-edit", *options, theirs, code=None).code


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick", "revert", "stash"])
@pytest.mark.matrix
def test_a_clean_merge_has_no_finding_of_its_own(tmp_path, command):
    start = Repo(tmp_path / "start")
    start.write("hashman.toml", f'{SETTINGS}files = "{NARROW}"\n\n\narchs = "gfx1*"\n')
    for path in (f"configs/{arch}/{name}" for arch in ("gfx1", "gfx2") for name in NAMES):
        start.write(path, f"# {path}\n" + "".join(f"line{at}: 0\n" for at in range(20)))
    record(start)
    start.git("init", "-q")
    root = start.commit()
    start.run(os.environ.get("HASHMAN_TEST_DRIVER", HASHMAN), "merge-driver", "--install")
    outcomes, wrong = Counter(), []
    for seed in range(RUNS):
        rng = random.Random(f"{command} {seed}")
        repo = Repo(shutil.copytree(start.path, tmp_path / str(seed)))
        if rng.random() < 0.5:
            edit(repo, rng, "configs/gfx1/a.yaml")
        base, base_files = repo.commit("base"), on_disk(repo)
        tips, sides = [], []
        for name in ("ours", "theirs"):
            repo.branch(name, base)
            sides.append(work(repo, rng, root))
            tips.append(repo.commit(name))
        options = rng.choice([[], [], ["-Xours"], ["-Xtheirs"]])
        if len({files[HASHES] for files in (base_files, *sides)}) < 3:
            outcomes["git needs no driver"] += 1
        elif combine(repo, command, options, base, *tips):
            assert unmerged(repo), seed
            assert HASHES not in unmerged(repo) or b"<<<<<<<" in repo.read(HASHES), seed
            outcomes["conflict"] += 1
        else:
            outcomes["clean"] += 1
            if new := findings(on_disk(repo)).difference(*map(findings, sides)):
                wrong.append(
                    {
                        "seed": seed,
                        "entries": sorted(key for key, _, _ in new),
                        "stale base": bool(findings(base_files)),
                        "stale side": any(map(findings, sides)),
                        "settings": any(side["hashman.toml"] != base_files["hashman.toml"] for side in sides),
                    }
                )
    print(command, dict(outcomes), *wrong, sep="\n")
    assert not wrong
    assert outcomes["clean"]
