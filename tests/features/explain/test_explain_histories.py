"""`explain` in long and tangled histories: whom it blames, and how many times it runs git."""

import json
import os
import re

import pytest
from histories import FORMS, blame, child_of, commit_all, first_state, random_history

from hashman._features.explain.commit_state import replaced_digests

RUNS = int(os.environ.get("HASHMAN_TEST_RUNS", "24"))
STALE = "gfx1/a.yaml"


def blamed(text):
    found = {}
    for story in text.split("Stale since ")[1:]:
        number = int(re.match(r'\w+ "(\d+)"', story)[1])
        names = re.findall(r"^  (?:modified|added|removed) +configs/(\S+)$", story, re.MULTILINE)
        found |= dict.fromkeys(names, number)
    return found


@pytest.mark.parametrize("seed", range(RUNS))
@pytest.mark.matrix
def test_blames_the_commit_that_the_oracle_does(empty, seed):
    states = random_history(seed)
    commit_all(empty, states)
    assert blamed(empty.hashman("explain").out) == blame(states)


def drifted(form="configs", folder=""):
    states = [first_state(form, folder, files=[f"a{number}" for number in range(30)] + ["a", "b"])]
    states.append(child_of(states, 0))
    states[-1].configs[STALE] = "stale: true\n"
    return states


def record_another(states, parent=None, name="gfx2/b.yaml"):
    state = child_of(states, len(states) - 1 if parent is None else parent)
    state.configs[name] = f"edit: {len(states)}\n"
    state.record(name)
    states.append(state)
    return state


def edit_the_stale_file(states):
    record_another(states).configs[STALE] = f"stale: {len(states)}\n"


def leave_one_more_stale(states):
    record_another(states).configs[f"gfx3/a{len(states)}.yaml"] = "stale: true\n"


def lose_one_more_version(states):
    record_another(states).recorded[f"gfx3/a{len(states)}.yaml"] = f"lost: {len(states)}\n"


def merge_a_branch(states):
    base = len(states) - 1
    record_another(states, base)
    record_another(states, base, "gfx3/b.yaml")
    record_another(states).parents = [base + 1, base + 2]


def add_an_unrelated_file(states):
    record_another(states).others[f"notes/{len(states)}.txt"] = "A note.\n"


def git_runs(repo, states):
    commit_all(repo, states)
    trace = repo.path / ".git/trace"
    assert blamed(repo.hashman("explain", env={"GIT_TRACE": str(trace)}).out) == blame(states)
    runs = trace.read_text().count("built-in: git ")
    trace.unlink()
    return runs


def assert_no_more_runs_later(repo, states, step, finish=lambda states: states):
    for _ in range(2):
        step(states)
    early = git_runs(repo, finish(states))
    for _ in range(25):
        step(states)
    assert 0 < git_runs(repo, finish(states)) <= early


@pytest.mark.parametrize("form", FORMS)
def test_later_commits_start_no_more_processes(empty, form):
    assert_no_more_runs_later(empty, drifted(form), record_another)


@pytest.mark.parametrize(
    "step",
    [edit_the_stale_file, leave_one_more_stale, lose_one_more_version, merge_a_branch, add_an_unrelated_file],
)
@pytest.mark.matrix
def test_nor_do_other_kinds_of_commit(empty, step):
    assert_no_more_runs_later(empty, drifted(), step)


@pytest.mark.parametrize("form", FORMS)
def test_nor_do_commits_before_a_move(empty, form):
    def moved(states):
        last = child_of(states, len(states) - 1)
        last.folder = ""
        return [*states, last]

    assert_no_more_runs_later(empty, drifted(form, "old/"), add_an_unrelated_file, moved)


def test_past_a_long_run_of_unrelated_commits(empty):
    states = drifted()
    for number in range(100):
        states.append(child_of(states, len(states) - 1))
        states[-1].others["README.md"] = f"{number}\n"
    commit_all(empty, states)
    assert blamed(empty.hashman("explain").out) == {STALE: 1}


A, B = "a" * 32, "b" * 32


@pytest.mark.parametrize(
    ("valid", "other", "replaced"),
    [
        ({"x": A, "y": A}, {"x": B, "y": A}, {A}),
        ({"x": {"y": A}}, {"x": {"y": B}}, {A}),
        ({"x": A}, {"y": A}, None),
        ({A: A}, {B: A}, None),
        ({f'x: "{A}",': A}, {f'x: "{B}",': A}, None),
        ({"x": A}, {"x": "z" * 32}, None),
        ({"x": A, "y": B + "b"}, {"x": A + "a", "y": B}, None),
    ],
)
def test_only_whole_values_count_as_replaced_digests(valid, other, replaced):
    assert replaced_digests(json.dumps(valid).encode(), json.dumps(other).encode()) == replaced
