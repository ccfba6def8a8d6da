"""A value's YAML parses back to it, and two values are never spelt alike."""

import itertools
import json
import random
from collections import ChainMap

import pytest
import yaml

from hashman._errors import ContentError
from hashman._features.diff.trees.compose import compose
from hashman._features.diff.trees.flow import as_yaml
from hashman._yaml import events
from hashman._yaml.nodes import spell

PIECES = [
    *"ab1n~=-?:,[]{}#&*!|>'\"%@`\\ \n\t\r\0\x85\xa0\u2028\ufeff\u0301\ufe0f\xe9\U0001f600",
    *["", ", ", ": ", " #", "---", "--- ", "...", "<<", "null", "08", "1:30", "\\n", "!t ", "x" * 1100],
]
PLAIN = ["1", "n", "08", "1:30", "-.5", "~", "<<", "=", "a", "2001-12-14 21:59:43", "1e3", "true"]
TAGS = ["!t", "!!int", "!!str", "!!null", "!!timestamp", "!<tag:a,b:c>", "!<t>", "!%21str", "!a%20b", "!"]


@pytest.fixture(autouse=True, params=["CSafeLoader", "SafeLoader"])
def loader(request, monkeypatch):
    if not hasattr(yaml, request.param):
        pytest.skip("PyYAML was built without libyaml")
    monkeypatch.setattr(events, "LOADER", getattr(yaml, request.param))


def quoted(text):
    return yaml.safe_dump(text, default_style='"', width=10**6).strip()


def random_yaml(rng, depth):
    tag = rng.choice(TAGS) + " " if rng.random() < 0.15 else ""
    shape = rng.choice(["plain", "text", "text", "list", "mapping"][: 5 if depth else 3])
    if shape == "plain":
        return tag + rng.choice(PLAIN)
    if shape == "text":
        return tag + quoted("".join(rng.choices(PIECES + PLAIN, k=rng.randint(1, 3))))
    items = [random_yaml(rng, depth - 1) for _ in range(rng.randrange(3))]
    if shape == "list":
        return tag + "[" + " , ".join(items) + " ]"
    return tag + "{" + " , ".join(f"? {random_yaml(rng, depth - 1)} : {item}" for item in items) + " }"


@pytest.mark.matrix
def test_values_parse_back_and_are_spelt_apart():
    rng = random.Random(0)
    sources = [
        "".join(f"--- {random_yaml(rng, 2)}\n" for _ in range(rng.choice([1, 1, 2]))) for _ in range(700)
    ]
    for pair in itertools.product(PIECES, repeat=2):
        if rng.random() < 0.3:
            sources += [
                quoted("".join(pair)),
                f"[{quoted(''.join(pair))}]",
                f"[{', '.join(map(quoted, pair))}]",
            ]
    by_spelling = {}
    for source in sources:
        node = compose(source.encode())
        assert compose(as_yaml(node).encode()).content == node.content, source
        assert by_spelling.setdefault(spell(node), node.content) == node.content, source
        assert spell(node).isprintable()


def test_pyyaml_loads_the_same_value():
    for pair in itertools.product(PIECES[:-1], ["", "a", " "]):
        text = "".join(pair)
        for value in (text, {text: [text]}):
            assert yaml.safe_load(as_yaml(compose(yaml.safe_dump(value).encode()))) == value


@pytest.mark.parametrize(
    "text",
    [
        "4417e02",
        "08",
        "0o17",
        "n",
        "Y",
        "-.5",
        "1e3",
        "1.e3",
        "+09",
        "on",
        "1_000",
        "1:30",
        "2001-01-01",
        "~",
        "<<",
    ],
)
def test_quotes_matter(text):
    assert compose(text.encode()).content != compose(json.dumps(text).encode()).content
    assert compose(f"!!str {text}".encode()).content == compose(json.dumps(text).encode()).content


@pytest.mark.parametrize("text", ["a", "1.2.3", "0o8", "e3", "ny", "4417f02", "."])
def test_quotes_do_not_matter(text):
    assert compose(text.encode()).content == compose(json.dumps(text).encode()).content


def test_own_keys_win_and_then_earlier_sources():
    # PyYAML 6.0.5 is no oracle: it lets a later source win if that one merges the earlier one too.
    rng = random.Random(0)
    for _ in range(60):
        text, expected = "", []
        for at in range(4):
            own = dict.fromkeys(rng.sample(["a", "b", "c", "n"], rng.randrange(3)), at)
            sources = rng.sample(range(at), rng.randint(0, at))
            entries = [f"{key}: {at}" for key in own]
            entries.insert(rng.randint(0, len(own)), f"<<: [{', '.join(f'*m{each}' for each in sources)}]")
            text += f"- &m{at} {{{', '.join(entries)}}}\n"
            expected.append(dict(ChainMap(own, *(expected[each] for each in sources))))
        resolved = as_yaml(compose(text.encode()))
        assert "<<" not in resolved
        assert yaml.safe_load(resolved) == expected


def test_merges_count_against_the_alias_limit():
    keys = ", ".join(f"k{at}: 1" for at in range(500))
    with pytest.raises(ContentError, match="aliases that expand"):
        compose((f"- &a {{{keys}}}\n" + "- <<: *a\n" * 60).encode())
