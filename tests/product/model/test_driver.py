"""Random merges and rebases under the merge driver, which is right or conflicts."""

from random import Random

import pytest
from product.model import oracle
from product.model.editing import NarratedRepo
from product.model.runs import RUNS, sequences

from merging import merge_tree, unmerged
from support import HASHES

MERGES = 6


def merge_at_random(repo, random):
    """Returns the scene, and whether the merge was clean. Then the oracle has passed it."""
    repo.git("init", "--template=")
    repo.add_project("")
    repo.save()
    repo.hashman("merge-driver", "--install")
    files = random.sample(repo.form.files[:-1], 3)  # each is covered, so both sides change the hashes file
    scene = random.choice(["plain", "stale base", "changed settings"])
    if scene == "stale base":
        repo.edit("", files[0], random)
        repo.save()
    repo.do("tag", "base")
    odd_one = random.choice(["main", "side"])
    for branch, lines in (("main", range(0, 5, 2)), ("side", range(4, 12, 2))):  # one line can clash
        repo.do("checkout", "-q", "-B", branch, "base")
        if scene == "stale base" and branch == odd_one:
            repo.do("revert", "--no-commit", "base")
        if scene == "changed settings" and branch == odd_one:
            repo.change_settings("", random.choice(repo.form.changes[::2]))
        for file in [*files[: random.randint(1, 3)], repo.form.files[-1]]:
            repo.edit("", file, random, lines)
        repo.record("")
        repo.save()

    done = repo.do(random.choice(["merge", "rebase"]), "main", code=None)
    if done.code == 0:
        assert not oracle.own_project(oracle.tree_of(repo), "").drift(), done.text
    else:
        assert set(unmerged(repo)) - {HASHES}, done.text  # it conflicts only along with another file
    return scene, done.code == 0


@merge_tree
@sequences(configs=2, paths=2)
@pytest.mark.matrix
def test_the_driver_is_right_or_conflicts(tmp_path, form, seed, counts):
    random = Random(seed)
    clean = 0
    for number in range(MERGES):
        (tmp_path / str(number)).mkdir()
        scene, is_clean = merge_at_random(NarratedRepo(tmp_path / str(number), form), random)
        counts[f"merges, driver, {scene}: {'clean' if is_clean else 'conflicted'}"] += 1
        clean += is_clean
    if not RUNS:  # a fresh seed may be unlucky
        assert clean > MERGES / 2, "too few merges reached the oracle"
