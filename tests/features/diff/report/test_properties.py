"""Nothing is hidden. Every key and value is a word of its own, so a plain search is the oracle."""

import copy
import itertools
import json
import os
import random
import re

import pytest
import yaml

from diffing import ARCHS, changes, json_changes, told

RUNS = int(os.environ.get("HASHMAN_TEST_RUNS", 60))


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


def new_words():
    numbers = itertools.count()
    return lambda: f"w{next(numbers)}w"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.matrix
def test_every_changed_value_is_shown_however_it_is_written(seed):
    rng, word = random.Random(seed), new_words()
    old = {word(): grow(rng, word, 3) for _ in range(4)}
    old_text = yaml.dump(old, sort_keys=False)
    for turn in range(RUNS):
        new = copy.deepcopy(old)
        for _ in range(turn % 5):
            mutate(rng, word, new)
        if turn % 7 == 1:
            new[word()] = {word(): grow(rng, word, 3) for _ in range(9)}
        style = {
            "default_flow_style": rng.choice([True, False, None]),
            "default_style": rng.choice(["'", None]),
        }
        new_text = "# Saved again\n" + yaml.dump(new, sort_keys=False, indent=rng.randint(2, 6), **style)
        shown, listed = changes(old_text, new_text), json_changes(old_text, new_text)

        is_same = json.dumps(old) == json.dumps(new)
        assert is_same == (shown == ["@@ (comments)", "+ # Saved again"]) == (not listed)
        changed = words(old) ^ words(new)
        assert changed <= words(shown) and changed <= words(listed)


@pytest.mark.parametrize("seed", range(4))
def test_a_replaced_name_counts_exactly_the_values_that_are_not_shown(seed):
    forms = ["OLD / X", "NEW / X", "NEW / X + {}", "OLD / Z{}"]
    values = random.Random(seed).choices(forms, [4, 9, 1, 1], k=40)
    old = "".join(f"w{at}w: OLD / X\n" for at in range(40))
    counted, *shown = changes(
        old, "".join(f"w{at}w: {value.format(at)}\n" for at, value in enumerate(values))
    )
    assert counted == f"~ replaced OLD with NEW in {values.count('NEW / X')} values"
    assert words(shown) == {f"w{at}w" for at, value in enumerate(values) if "{}" in value}


def formulas(rng, word):
    """Metrics that are much alike, so that edits to them are counted, or told once."""
    texts = ["x / OLD + OLD", "OLD * OLD * OLD * OLD", f"{'long ' * 150}OLD + OLD {'long ' * 150}OLD"]
    text = rng.choice(texts)
    return {word(): {"avg": f"AVG({text})", "max": f"MAX({text})"} for _ in range(rng.choice([2, 4, 12]))}


def replace_one(text, nth, new):
    found = list(re.finditer("OLD", text))
    chosen = found[nth % len(found)]
    return text[: chosen.start()] + new + text[chosen.end() :]


def edit_alike(rng, word, tree):
    """Make one edit to every metric, and a few of any kind."""
    nth, addition = rng.randrange(4), rng.choice([None, grow(rng, word, 1), grow(rng, word, 3)])
    everywhere = rng.random() < 0.5
    for metric in tree["metrics"].values():
        for key, text in metric.items():
            metric[key] = text.replace("OLD", "NEW") if everywhere else replace_one(text, nth, "NEW")
        if addition:
            metric["new"] = copy.deepcopy(addition)
    for _ in range(rng.randrange(3)):
        mutate(rng, word, tree["rest"])
    tree[word()] = {word(): grow(rng, word, 3) for _ in range(rng.choice([1, 9]))}


def deviate(rng, word, old, new):
    """Make one architecture's edit differ from the others', in one small way."""
    name = rng.choice(list(old["metrics"]))
    key = rng.choice(["avg", "max"])
    metric, old_text = new["metrics"][name], old["metrics"][name][key]
    how = rng.choice(
        ["elsewhere", "another token", "more", "not at all", "position", "any", "any", "in the new"]
    )
    if how == "elsewhere":
        metric[key] = replace_one(old_text, rng.randrange(4), "NEW")
    elif how == "another token":
        metric[key] = metric[key].replace("NEW", "OTHER")
    elif how == "more":
        metric[key] = metric[key].replace("OLD", "NEW")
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
def test_no_difference_between_architectures_is_hidden(seed):
    """The texts are JSON on one line, so that line numbers give nothing away."""
    rng, word = random.Random(seed), new_words()
    for _ in range(RUNS // 10):
        old = {"metrics": formulas(rng, word), "rest": {word(): grow(rng, word, 3) for _ in range(3)}}
        usual = copy.deepcopy(old)
        edit_alike(rng, word, usual)
        alike = dict.fromkeys(ARCHS, json.dumps(usual))
        without = told(json.dumps(old), alike)
        for _ in range(10):
            odd, arch = copy.deepcopy(usual), rng.choice(ARCHS)
            deviate(rng, word, old, odd)
            report = told(json.dumps(old), alike | {arch: json.dumps(odd)})
            assert (report == without) == (json.dumps(odd) == alike[arch]), (arch, usual, odd, report)
            assert words(odd) - words(usual) - words(old) <= words(report)
