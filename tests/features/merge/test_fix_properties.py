"""Random pairs of branches, with drift on either side or in the base. The oracle is git and hashlib."""

import json
import os
import random

import pytest

from support import HASHES, md5

FILES = [f"configs/gfx{arch}00/{name}.yaml" for arch in (2, 3) for name in ("compute", "memory", "new")]


def drift(repo, rev="HEAD"):
    """The path, recorded digest and actual digest of each stale file among FILES."""
    archs = json.loads(repo.run("git", "show", f"{rev}:{HASHES}").out)["archs"]
    stale = set()
    for path in FILES:
        _, arch, name = path.split("/")
        shown = repo.run("git", "show", f"{rev}:{path}", code=None)
        actual = None if shown.code else md5(shown.out.encode())
        if archs[arch]["files"].get(name) != actual:
            stale.add((path, archs[arch]["files"].get(name), actual))
    return stale


def record(repo, path):
    _, arch, name = path.split("/")
    data = repo.recorded()
    data["archs"][arch]["files"].pop(name, None)
    if (repo.path / path).exists():
        data["archs"][arch]["files"][name] = md5(repo.read(path))
    repo.write(HASHES, json.dumps(data, indent=2, sort_keys=True) + "\n")


def work(repo, rng, steps):
    for _ in range(steps):
        path = rng.choice(FILES[:2] * 2 + FILES)
        if not (repo.path / path).exists():
            repo.write(path, "".join(f"- {path} {line}\n" for line in range(30)))
        elif rng.random() < 0.1:
            repo.remove(path)
        elif rng.random() < 0.9:  # or it only records somebody's drift
            lines = repo.read(path).decode().splitlines(keepends=True)
            lines[rng.randrange(len(lines))] = f"- {rng.getrandbits(32)}\n"
            repo.write(path, "".join(lines))
        if rng.random() < 0.6:
            record(repo, path)
    return repo.commit(f"Work {rng.getrandbits(32)}")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.matrix
def test_after_a_fix_the_merge_is_clean_and_right(repo, seed):
    rng = random.Random(seed)
    for path in FILES[:2] + FILES[3:5]:
        repo.write(path, "".join(f"- {path} {line}\n" for line in range(30)))
    root = repo.commit(update=True)
    outcomes = set()
    for _ in range(int(os.environ.get("HASHMAN_TEST_RUNS", 7))):
        repo.git("checkout", "-B", "main", root)
        base = work(repo, rng, rng.randrange(3))
        work(repo, rng, rng.randint(1, 3))
        repo.git("checkout", "-B", "topic", base)
        head = work(repo, rng, rng.randint(1, 3))
        done = repo.hashman("fix", "--base", "main", code=None)
        assert repo.git("status", "--porcelain") == ""
        if done.code:
            assert done.code == 1 and repo.git("rev-parse", "HEAD") == head
            repo.git("merge", "main", code=1)
            assert set(repo.git("diff", "--name-only", "--diff-filter=U").split()) - {HASHES}
            repo.git("merge", "--abort")
            continue
        outcomes.add("Merged" in done.out)
        assert drift(repo) <= drift(repo, repo.git("merge-base", "main", "topic"))
        assert "Nothing to fix" in repo.hashman("fix", "--base", "main").out
        repo.git("checkout", "--detach", "main")
        repo.git("merge", "topic")
        assert drift(repo) <= drift(repo, "main")
        # Inherited drift is as it was, wherever the branch touched neither the file nor its entry.
        touched = set(repo.git("diff", "--name-only", base, head).split())
        touched |= {path for path, _, _ in drift(repo, base) ^ drift(repo, head)}
        assert {finding for finding in drift(repo, "main") if finding[0] not in touched} <= drift(repo)
    assert outcomes == {True, False}
