"""Nothing is hidden. Every key and value is a word of its own, so a plain search is the oracle."""

import contextlib
import copy
import io
import itertools
import json
import os
import random
import re

import pytest
import yaml

from hashman._cli import run

from diffing import ARCHS
from support import OTHER


def grow(rng, word, depth):
    shape = rng.choice(["value", "mapping", "mapping", "list", "named", "wrapped"]) if depth else "value"
    size = range(rng.randint(1, 3))
    if shape == "value":
        return word()
    if shape == "mapping":
        return {word(): grow(rng, word, depth - 1) for _ in size}
    if shape == "named":
        return [{"name": word(), word(): grow(rng, word, depth - 1)} for _ in size]
    if shape == "wrapped":
        return [{"table": {"id": word(), word(): grow(rng, word, depth - 1)}} for _ in size]
    return [grow(rng, word, depth - 1) for _ in size]


def collections(node):
    if not isinstance(node, str):
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from collections(child)


def mutate(rng, word, tree):
    node = rng.choice(list(collections(tree)))
    items = list(node.items() if isinstance(node, dict) else enumerate(node))
    what = rng.choice(["set", "add", "remove", "rename", "swap"]) if items else "add"
    at = rng.randrange(len(items) or 1)
    if what == "set":
        items[at] = (items[at][0], grow(rng, word, rng.randrange(2)))
    elif what == "add":
        items.insert(at, (word(), grow(rng, word, 2)))
    elif what == "remove":
        del items[at]
    elif what == "rename":
        items[at] = (word(), items[at][1])
    else:
        items[at], items[0] = items[0], items[at]
    node.clear()
    node.update(items) if isinstance(node, dict) else node.extend(value for _, value in items)


def words(value):
    return set(re.findall(r"w\d+w", value if isinstance(value, str) else json.dumps(value)))


def diff(*args):
    output = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with contextlib.redirect_stdout(output):
        assert run(["diff", *args]) == 0
    return output.buffer.getvalue().decode()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.matrix
def test_nothing_is_hidden(repo, monkeypatch, seed):
    monkeypatch.chdir(repo.path)
    rng, numbers = random.Random(seed), itertools.count()

    def word():
        return f"w{next(numbers)}w"

    old = {word(): grow(rng, word, 3) for _ in range(4)}
    repo.write(OTHER, yaml.dump(old, sort_keys=False))
    repo.commit()
    for turn in range(int(os.environ.get("HASHMAN_TEST_RUNS", 40))):
        new = copy.deepcopy(old)
        for _ in range(turn % 5):
            mutate(rng, word, new)
        style = {
            "default_flow_style": rng.choice([True, False, None]),
            "default_style": rng.choice(["'", None]),
        }
        repo.write(
            OTHER, "# Saved again\n" + yaml.dump(new, sort_keys=False, indent=rng.randint(2, 6), **style)
        )
        short, full, (file,) = diff(), diff("--all"), json.loads(diff("--format", "json"))["files"]

        same = json.dumps(old) == json.dumps(new)
        assert file["formatting_only"] == same == ("only comments" in short) == (not file["changes"])
        changed = words(old) ^ words(new)
        assert changed <= words(full) and changed <= words(file["changes"])
        if not same and not changed:
            assert re.search("moved|added|removed|renamed| -> ", short)
        for change in file["changes"]:
            # A subtree that came or went is its name; any other change shows its words.
            name = change["path"][-1]
            if change["kind"] in ("changed", "renamed"):
                assert words(change["old"]) ^ words(change["new"]) <= words(short), (change, short)
            else:
                assert name in short or words(change["old"] or change["new"]) & words(short), (change, short)


@pytest.mark.parametrize("seed", range(4))
def test_a_sweep_counts_exactly_what_it_covers(repo, monkeypatch, seed):
    monkeypatch.chdir(repo.path)
    rng = random.Random(seed)
    repo.write(OTHER, "".join(f"w{at}w: OLD / X\n" for at in range(40)))
    repo.commit()
    values = rng.choices(["OLD / X", "NEW / X", "NEW / Y", "OLD / Z{}"], [4, 9, 1, 1], k=40)
    repo.write(OTHER, "".join(f"w{at}w: {value.format(at)}\n" for at, value in enumerate(values)))
    short = diff()
    assert f"replaced OLD -> NEW    {sum('NEW' in value for value in values)} places" in short
    example = re.search("  as in .*", short)[0]
    assert "OLD / X -> NEW / X" in example
    assert words(short.replace(example, "")) == {
        f"w{at}w" for at, value in enumerate(values) if "X" not in value
    }


def formulas(rng, word):
    """Metrics that are much alike, so that edits to them are counted, or told once."""
    texts = ["x / 4 + 4", "4 * 4 * 4 * 4", f"{'long ' * 100}4 + 4 {'long ' * 100}4"]
    text = rng.choice(texts)
    return {word(): {"avg": f"AVG({text})", "max": f"MAX({text})"} for _ in range(rng.choice([2, 4, 12]))}


def replace_a_four(text, nth, new):
    starts = [found.start() for found in re.finditer("4", text)]
    at = starts[nth % len(starts)]
    return f"{text[:at]}{new}{text[at + 1 :]}"


def edit_alike(rng, word, tree):
    """Make one edit to every metric, and a few of any kind."""
    nth, addition = rng.randrange(4), rng.choice([None, grow(rng, word, 1), grow(rng, word, 3)])
    for metric in tree["metrics"].values():
        metric.update({key: replace_a_four(text, nth, 8) for key, text in metric.items()})
        if addition:
            metric["new"] = copy.deepcopy(addition)
    for _ in range(rng.randrange(3)):
        mutate(rng, word, tree["rest"])
    tree[word()] = {word(): grow(rng, word, 3), word(): "long " * 30}


def deviate(rng, word, old, new):
    """Make one architecture's edit differ from the others', in one small way."""
    name = rng.choice(list(old["metrics"]))
    key = rng.choice(["avg", "max"])
    metric, old_text = new["metrics"][name], old["metrics"][name][key]
    how = rng.choice(
        ["elsewhere", "another token", "more", "not at all", "position", "any", "any", "in the new"]
    )
    if how == "elsewhere":
        metric[key] = replace_a_four(old_text, rng.randrange(4), 8)
    elif how == "another token":
        metric[key] = metric[key].replace("8", "9")
    elif how == "more":
        metric[key] = metric[key].replace("4", "8")
    elif how == "not at all":
        metric[key] = old_text
    elif how == "position":
        last_key, value = metric.popitem()
        new["metrics"][name] = {last_key: value, **metric}
    elif how == "in the new":
        mutate(rng, word, new[list(new)[-1]])
    else:
        mutate(rng, word, new)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.matrix
def test_the_short_form_never_hides_a_difference(repo, monkeypatch, seed):
    monkeypatch.chdir(repo.path)
    rng, numbers = random.Random(seed), itertools.count()

    def word():
        return f"w{next(numbers)}w"

    def write(tree, archs):
        for arch in archs:  # on one line, so that line numbers give nothing away
            repo.write(f"configs/{arch}/many.yaml", json.dumps(tree))

    for _ in range(int(os.environ.get("HASHMAN_TEST_RUNS", 4))):
        old = {"metrics": formulas(rng, word), "rest": {word(): grow(rng, word, 3) for _ in range(3)}}
        write(old, ARCHS)
        repo.commit()
        usual = copy.deepcopy(old)
        edit_alike(rng, word, usual)
        write(usual, ARCHS)
        without = diff().split("warning:")[0].strip()
        for _ in range(10):
            odd, arch = copy.deepcopy(usual), rng.choice(ARCHS)
            deviate(rng, word, old, odd)
            write(odd, [arch])
            short = diff().split("warning:")[0].strip()
            assert (short == without) == (json.dumps(odd) == json.dumps(usual)), (arch, usual, odd, short)
            write(usual, [arch])
