"""The text report, held to what PyYAML and plain lines say of random edits. It uses no code of hashman's.

HASHMAN_TEST_SEEDS sets the number of repositories that are tried.
"""

import copy
import json
import os
import random
import re
from collections import Counter, defaultdict

import pytest
import yaml

SEEDS = int(os.environ.get("HASHMAN_TEST_SEEDS", 6))
ARCHS = ["dev", "prod", "test"]
ENDINGS = ["yaml", "json", "h", "yml", "py", "yaml"] * 3
NOISY_KEY = "checksum"
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # every scalar stays a string


class Author:
    """Writes files, and edits them."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.words = 0

    def word(self):
        self.words += 1
        return f"w{self.words}"

    def scalar(self):
        word = self.word()
        host, text = f"{word}.lb.eu-west-1.cloud.example.com", f"first\n{word}\nlast\n"
        return self.rng.choice(
            [True, False, 1, 64, word, f"OLD / {word}", f"OLD + {word}", f"a # {word}", host, text]
        )

    def mapping(self, depth):
        keys = [self.rng.choice([self.word(), self.word(), "size"]) for _ in range(self.rng.randint(1, 4))]
        noise = {NOISY_KEY: self.word()} if self.rng.random() < 0.2 else {}
        return {key: self.tree(depth - 1) for key in keys} | noise

    def tree(self, depth):
        shape = self.rng.choice(["scalar", "mapping", "list", "named"]) if depth else "scalar"
        size = range(self.rng.randint(1, 3))
        if shape == "mapping":
            return self.mapping(depth)
        if shape == "list":
            return [self.tree(depth - 1) for _ in size]
        if shape == "named":
            return [{"name": self.word()} | self.mapping(depth) for _ in size]
        return self.scalar()

    def edit_tree(self, tree):
        node = self.rng.choice(list(collections(tree)))
        items = list(node.items() if isinstance(node, dict) else enumerate(node))
        how = (
            self.rng.choice(["set", "set", "add", "long", "remove", "rename", "swap", "move"])
            if items
            else "add"
        )
        at = self.rng.randrange(len(items) or 1)
        moved = None
        if how == "set":
            key = items[at][0]
            items[at] = (key, self.word() if key == NOISY_KEY else self.tree(self.rng.randrange(2)))
        elif how == "add":
            items.insert(at, (self.word(), self.tree(2)))
        elif how == "long":
            items.insert(at, (self.word(), {self.word(): self.scalar() for _ in range(25)}))
        elif how == "remove":
            del items[at]
        elif how == "rename":
            items[at] = (self.word(), items[at][1])
        elif how == "swap":
            items[at], items[0] = items[0], items[at]
        else:
            moved = items.pop(at)
        node.clear()
        node.update(items) if isinstance(node, dict) else node.extend(value for _, value in items)
        if moved:
            target = self.rng.choice([each for each in collections(tree) if isinstance(each, dict)])
            target[moved[0] if isinstance(node, dict) else self.word()] = moved[1]

    def code_line(self):
        forms = ["#define {} 13", "\treturn {};", "    {}: int = 1", "# {}", "- {}", "}}", ""]
        return self.rng.choice(forms).format(self.word())

    def edit_lines(self, lines):
        at = self.rng.randrange(len(lines) + 1)
        lines[at : at + self.rng.randrange(3)] = [
            self.code_line() for _ in range(self.rng.choice([0, 1, 1, 30]))
        ]

    def edited(self, content, times):
        content = copy.deepcopy(content)
        for _ in range(times):
            self.edit_tree(content) if isinstance(content, dict) else self.edit_lines(content)
        return content

    def versions(self, name):
        """The old and the new text for each architecture. They are alike, and get much the same edits."""
        common = self.mapping(3) if has_structure(name) else [self.code_line() for _ in range(12)]
        usual = self.edited(common, self.rng.randrange(4))
        replaces_a_name = self.rng.random() < 0.7
        for _ in ARCHS:
            old = self.edited(common, self.rng.choice([0, 0, 1]))
            new = self.edited(self.rng.choice([usual, usual, old]), self.rng.choice([0, 0, 2]))
            old_text, new_text = self.text(name, old), self.text(name, new)
            yield old_text, new_text.replace("OLD", "NEW") if replaces_a_name else new_text

    def text(self, name, content):
        if not has_structure(name):
            return "".join(f"{line}\n" for line in content)
        if name.endswith(".json"):
            return json.dumps(content, indent=self.rng.choice([None, 2]))
        style = self.rng.choice([False, False, None])
        lines = yaml.dump(content, sort_keys=False, default_flow_style=style, width=10**6).split("\n")
        for at, line in enumerate(lines):
            if re.fullmatch(r"[ -]*\w+:( \w+)?", line) and self.rng.random() < 0.1:
                lines[at] += self.rng.choice([" ", "\n"]) + f"# note {self.rng.randrange(5)}"
        return "\n".join(lines)


def collections(node):
    if isinstance(node, dict | list):
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from collections(child)


def has_structure(name):
    return name.endswith((".yaml", ".yml", ".json"))


def load(text):
    return yaml.load(text, LOADER)


def is_one_line(node):
    return isinstance(node, str) and "\n" not in node


def pairs(node):
    """Each key with its value. A collection or text is "" there, and its items or lines have no key."""
    if isinstance(node, dict):
        for key, value in node.items():
            yield from [(key, value)] if is_one_line(value) else [(key, ""), *pairs(value)]
    elif isinstance(node, list):
        for item in node:
            yield from pairs(item)
    elif node:
        yield from ((None, line) for line in node.splitlines())


def facts(text):
    """The keys with their values, and the comments, of a file or of one line of the report."""
    comments = [("#", comment) for comment in re.findall(r"# note \d", text)]
    return Counter([*pairs(load(text)), *comments])


def changed_in_place(old, new, path=()):
    """The values that differ at one path of keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() & new:
            yield from changed_in_place(old[key], new[key], (*path, key))
    elif is_one_line(old) and is_one_line(new) and old != new:
        yield " > ".join(path[:-1]) or "top level", path[-1], old, new


def read_report(report):
    """For each file and architecture: the lines that are told of it, each with its places."""
    told = defaultdict(list)
    for paragraph in report.split("\n\n")[1:]:
        places, is_in_heading = {}, True
        for line in paragraph.splitlines():
            if heading := re.fullmatch(r"gen/{arch}/(\S+)    ([a-z ]+)", line):
                files = [(heading[1], arch) for arch in heading[2].split()]
                places |= {file: places.get(file, []) for file in files}
            elif place := re.fullmatch(r"@@ (.*)    line \d+", line):
                if not is_in_heading:
                    places, is_in_heading = {file: [] for file in places}, True
                for file in files:
                    places[file].append(place[1])
            else:
                is_in_heading = False
                for file in places:
                    told[file].append((line, places[file]))
    return told


def signed(told, sign):
    return [(line[2:], places) for line, places in told if line.startswith(f"{sign} ")]


def check_lines(old, new, told):
    old, new = Counter(old.splitlines()), Counter(new.splitlines())
    went, came = (Counter(line for line, _ in signed(told, sign)) for sign in "-+")
    assert not went - old and not came - new, "lines that the file never had"
    assert old - went == new - came, "changed lines that are not shown"


def check_structure(old, new, told, has_count, ignored):
    """Returns how many new values were left to the count of a replaced name."""
    before, after = facts(old), facts(new)
    went, came = (
        {
            (fact, place)
            for line, places in signed(told, sign)
            for fact in facts(line)
            for place in places or [""]
        }
        for sign in "-+"
    )
    shown_old, shown_new = {fact for fact, _ in went}, {fact for fact, _ in came}
    assert not shown_old - before.keys(), "on a - line, but not in the old file"
    assert not shown_new - after.keys(), "on a + line, but not in the new file"

    renames = " ".join(line for line, _ in told if line.startswith("~ renamed")).split()
    excused = {(key, "") for key in renames} | {fact for fact in before + after if fact[0] in ignored}
    hidden_old = (before - after).keys() - shown_old - excused
    hidden_new = (after - before).keys() - shown_new - excused
    replaced = {(key, value.replace("OLD", "NEW")) for key, value in before if "OLD" in value} & after.keys()
    counted = replaced if has_count else set()
    hidden_old = {
        (key, value) for key, value in hidden_old if (key, value.replace("OLD", "NEW")) not in counted
    }
    assert not hidden_old, "it went, and is not shown"
    assert not hidden_new - counted, "it came, and is not shown"

    for place, key, was, now in changed_in_place(load(old), load(new)):
        if key not in ignored and not (has_count and was.replace("OLD", "NEW") == now):
            assert ((key, was), place) in went and ((key, now), place) in came, "not shown at its place"
    return len(hidden_new)


def check_report(report, files, flags):
    told = read_report(report)
    count = re.search(r"^~ replaced OLD with NEW in (\d+) value", report, re.MULTILINE)
    assert not (count and "--all" in flags)
    ignored = [NOISY_KEY] if "--ignore" in flags else []
    left_to_the_count = 0
    for (name, arch), (old, new) in files.items():
        lines = told[name, arch]
        try:
            if old == new:
                assert not [line for line, _ in lines if line[0] in "-+"], "the file did not change"
            elif new is None and "--all" not in flags:
                assert any(line.startswith("~ removed the file") for line, _ in lines)
            elif has_structure(name):
                left_to_the_count += check_structure(old or "", new or "", lines, bool(count), ignored)
            else:
                check_lines(old or "", new or "", lines)
        except AssertionError:
            print(f"{name} of {arch}, with {flags}", old, new, *lines, sep="\n")
            raise
    assert left_to_the_count <= (int(count[1]) if count else 0)


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.matrix
def test_the_report_is_true_and_whole(empty, seed):
    author = Author(seed)
    names = [f"f{number}.{ending}" for number, ending in enumerate(ENDINGS)]
    files = {
        (name, arch): texts
        for name in names
        for arch, texts in zip(ARCHS, author.versions(name), strict=True)
    }
    name = names[seed % len(names)]
    files[name, "dev"] = (None, files[name, "dev"][1])
    files[name, "test"] = (files[name, "test"][0], None)

    empty.write("hashman.toml", 'paths = "gen/{arch}/*"\nhashes = "hashes.json"\narchs = "*"\n')
    for (name, arch), (old, _) in files.items():
        if old is not None:
            empty.write(f"gen/{arch}/{name}", old)
    empty.commit()
    empty.remove("gen")
    for (name, arch), (_, new) in files.items():
        if new is not None:
            empty.write(f"gen/{arch}/{name}", new)

    for flags in ([], ["--all"], ["--ignore", NOISY_KEY]):
        check_report(empty.hashman("diff", *flags).out, files, flags)
