"""Random histories of a project, and an oracle for `explain`. Nothing here uses hashman's code."""

import copy
import hashlib
import json
import random
from dataclasses import dataclass, field
from typing import NamedTuple

from support import HASHES

FORMS = ["no settings", "configs", "paths"]
STYLES = [{"indent": 2}, {"indent": 4}, {"separators": (",", ":")}]


class Link(NamedTuple):
    target: str


@dataclass
class State:
    """One commit. A config's name is ARCH/FILE."""

    form: str
    configs: dict  # the text of each, or a link to shared.txt or to nothing
    recorded: dict  # the text whose digest each entry has
    parents: list = field(default_factory=list)  # their numbers
    folder: str = ""
    shared: str = "shared: 0\n"
    others: dict = field(default_factory=dict)
    algorithm: str = "md5"
    style: int = 0
    damage: str | None = None
    excludes_d: bool = False

    def text(self, name):
        return self.shared if isinstance(self.configs[name], Link) else self.configs[name]

    def covered(self):
        return {name for name in self.configs if not (self.excludes_d and name.endswith("/d.yaml"))}

    def record(self, name):
        self.recorded.pop(name, None)
        if name in self.covered():
            self.recorded[name] = self.text(name)

    def digests(self):
        return {
            name: hashlib.new(self.algorithm, text.encode()).hexdigest()
            for name, text in self.recorded.items()
        }

    def hashes_text(self):
        archs = {}
        for name, digest in self.digests().items():
            arch, file = name.split("/")
            entry = f"configs/{name}" if self.form == "paths" else file
            archs.setdefault(arch, {"files": {}})["files"][entry] = digest
        text = json.dumps({"algorithm": self.algorithm, "archs": archs}, sort_keys=True, **STYLES[self.style])
        if self.damage == "bad digest":  # of the same length, so that it looks like any other edit
            digest = max(self.digests().values())
            return text.replace(digest, "z" + digest[1:])
        return text[:-1] if self.damage == "cut short" else text

    def settings_text(self):
        if self.form == "paths":
            patterns = ["configs/{arch}/*.yaml", "!configs/*/d.yaml" if self.excludes_d else "!none"]
            return f'hashes = "{HASHES}"\npaths = {json.dumps(patterns)}\n'
        patterns = ["*.yaml", "!d.yaml" if self.excludes_d else "!e.yaml"]
        return f'hashes = "{HASHES}"\nconfigs = "configs"\nfiles = {json.dumps(patterns)}\n'

    def tree(self):
        files = {f"configs/{name}": content for name, content in self.configs.items()}
        files["shared.txt"] = self.shared
        if self.damage != "missing":
            files[HASHES] = self.hashes_text()
        if self.damage == "dangling link":
            files["configs/gfx1/dangles.yaml"] = Link("nowhere")
        if self.form != "no settings":
            files["hashman.toml"] = self.settings_text()
        return {self.folder + path: content for path, content in files.items()} | self.others

    def is_stale(self, name):
        return self.recorded.get(name) != (self.text(name) if name in self.covered() else None)

    def stale(self):
        return {name for name in {*self.configs, *self.recorded} if self.is_stale(name)}


def first_state(form, folder="", files="abcd"):
    configs = {f"gfx{arch}/{file}.yaml": f"first: {arch}{file}\n" for arch in (1, 2, 3) for file in files}
    return State(form, configs, dict(configs), folder=folder)


def child_of(states, number):
    state = copy.deepcopy(states[number])
    state.parents, state.damage = [number], None
    return state


CHANGES = {
    "edit and record": 30,
    "edit": 8,
    "edit the entry": 2,
    "record": 2,
    "undo the edit": 2,
    "add": 2,
    "remove": 1,
    "rename": 2,
    "link": 1,
    "edit the links' target": 2,
    "reformat": 2,
    "convert": 1,
    "damage": 2,
    "change the settings": 1,
    "unrelated": 6,
}


def change(state, rng, number):
    name, text = rng.choice(sorted(state.configs)), f"edit: {number}\n"
    new_name = f"{name.partition('/')[0]}/new{number}.yaml"
    (kind,) = rng.choices(list(CHANGES), CHANGES.values())
    match kind:
        case "edit and record" if not state.is_stale(name):
            state.configs[name] = rng.choice([text, text, "twin: true\n"])
            state.record(name)
        case "edit":
            state.configs[name] = text
        case "edit the entry":
            state.recorded[name] = text
        case "record":
            state.record(name)
        case "undo the edit" if name in state.recorded:
            state.configs[name] = state.recorded[name]
        case "add":
            state.configs[new_name] = text
            if rng.random() < 0.5:
                state.record(new_name)
        case "remove" if not name.endswith("/a.yaml"):
            del state.configs[name]
        case "rename" if name in state.recorded and not name.endswith("/a.yaml"):
            state.configs[new_name] = state.configs.pop(name)
            state.recorded[new_name] = state.recorded.pop(name)
        case "link":
            state.configs[name] = Link("../../shared.txt")
            state.record(name)
        case "edit the links' target":
            state.shared = text
        case "reformat":
            state.style = rng.randrange(len(STYLES))
        case "convert":
            state.algorithm = "sha256" if state.algorithm == "md5" else "md5"
        case "damage":
            state.damage = rng.choice(["missing", "cut short", "bad digest", "dangling link"])
        case "change the settings" if state.form != "no settings":
            state.excludes_d = not state.excludes_d
        case _:
            state.others[f"notes/{rng.randrange(9)}.txt"] = text


def merge(states, parents, rng):
    """One side whole, or a mix of both that may match neither."""
    ours, theirs = (states[number] for number in parents)
    state = child_of(states, rng.choice(parents))
    state.parents = parents
    if rng.random() < 0.6:
        for name in sorted(ours.configs.keys() & theirs.configs.keys()):
            side = rng.choice([ours, theirs])
            state.configs[name] = side.configs[name]
            if name in side.recorded and rng.random() < 0.9:
                state.recorded[name] = side.recorded[name]
    return state


def random_history(seed):
    """Its last commit can be checked, and has the project at the top."""
    rng = random.Random(seed)
    states = [first_state(FORMS[seed % len(FORMS)], folder=rng.choice(["", "", "old/"]))]
    tips = [0, 0, 0] if rng.random() < 0.7 else [0]
    for number in range(1, 60):
        branch = rng.randrange(len(tips))
        other = rng.choice(tips)
        if other != tips[branch] and rng.random() < 0.25:
            state = merge(states, [tips[branch], other], rng)
        else:
            state = child_of(states, tips[branch])
            change(state, rng, number)
        if number > 45 and rng.random() < 0.2:
            state.folder = ""
        states.append(state)
        tips[branch] = number
    last = child_of(states, len(states) - 1)
    last.folder = ""
    return [*states, last]


def commit_all(repo, states):
    """Check the last one out. Each commit's subject is its number."""
    stream = []
    for number, state in enumerate(states):
        stream.append(f"commit refs/heads/main\nmark :{number + 1}\n")
        stream.append(f"committer Test <test@example.invalid> {1700000000 + number} +0000\n")
        stream.append(f"data {len(str(number))}\n{number}\n")
        stream += [
            f"{word} :{parent + 1}\n" for word, parent in zip(["from", "merge"], state.parents, strict=False)
        ]
        stream.append("deleteall\n")
        for path, content in state.tree().items():
            mode, text = ("120000", content.target) if isinstance(content, Link) else ("100644", content)
            stream.append(f"M {mode} inline {path}\ndata {len(text)}\n{text}\n")
    repo.git("fast-import", "--quiet", "--force", stdin="".join(stream).encode())
    repo.git("checkout", "-qf", "main")


def _can_be_checked(state, later):
    is_recognised = state.folder == later.folder or state.digests().items() & later.digests().items()
    return not state.damage and is_recognised


def _deciding_part(state, tip, names):
    """What a state has at the paths that decide whether these names are stale at a tip."""
    paths = {HASHES, "hashman.toml", *(f"configs/{name}" for name in names)}
    has_links = any(isinstance(tip.configs[name], Link) for name in names & tip.covered())
    if has_links:
        paths.add("shared.txt")
    if has_links or names - tip.covered():
        paths.add("configs/")
    starts = tuple(tip.folder + path for path in paths)
    return {path: content for path, content in state.tree().items() if path.startswith(starts)}


def _name_in_parent(child, parent, name):
    new, old = child.digests(), parent.digests()
    if name in old or name not in new:
        return name
    arch, file = name.split("/")
    gone = [each for each in sorted(old) if each not in new and old[each] == new[name]]

    def likeness(each):
        return each.startswith(f"{arch}/"), child.form != "paths" and each.endswith(f"/{file}")

    return max(gone, key=likeness, default=name)


def _blame(states, number, names):
    """`names` maps today's names to those in this commit, in which all are stale."""
    tip, followed = states[number], set(names.values())
    part = _deciding_part(tip, tip, followed)
    while alike := [
        each for each in states[number].parents if _deciding_part(states[each], tip, followed) == part
    ]:
        number = alike[0]
    blamed = {}
    for parent in states[number].parents:
        state = states[parent]
        if _can_be_checked(state, tip):
            old = {
                name: _name_in_parent(tip, state, there)
                for name, there in names.items()
                if name not in blamed
            }
            if stale := {name: there for name, there in old.items() if state.is_stale(there)}:
                blamed |= _blame(states, parent, stale)
    return dict.fromkeys(names, number) | blamed


def blame(states):
    """The number of the commit since which each config is stale."""
    return _blame(states, len(states) - 1, {name: name for name in states[-1].stale()})
