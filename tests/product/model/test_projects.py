"""Random work in a repository of up to three projects, all guarded from its root.

No stale change passes, and nobody fails for a neighbour's drift or broken settings.
"""

import json
import shlex
from collections import Counter
from itertools import count
from random import Random

import pytest
from product.model import oracle, several
from product.model.editing import NarratedRepo
from product.model.runs import sequences
from product.model.several import Project, Scene

MOST_PROJECTS = 3
STEPS = 12
MOST_REPOSITORIES = 40
GENERATOR = """echo {name} >> {log}
mkdir -p {name}/gfx1
for input in {reads}/gfx1/*.yaml; do
    {{ echo "{name}: made"; cat "$input"; }} > "{name}/gfx1/${{input##*/}}"
done
"""
CHANGE_VERDICTS = ["stale", "broken", "passed beside drift", "passed beside broken settings"]
KINDS = {
    *(f"layout: {each}" for each in ["nested", "side by side", "in one file", "chained"]),
    *(f"change: {each}" for each in ["add", "move", "add_unknown_key", "garble", "repair", "skip", "retire"]),
    *(f"check: {each}" for each in ["passed", "stale", "broken", "passed beside skipped drift"]),
    *(f"{what}: {each}" for what in ["commit", "check --base"] for each in CHANGE_VERDICTS),
    "commit: drift got past the hook",
    "advice: ended in a commit",
    "generate: ran one and spared another",
    "generate: ran a chain",
}


class Work:
    """`scene` is the working tree, and `history` has each commit's. Between steps nothing is uncommitted."""

    def __init__(self, folder, form, random, counts):
        self.form, self.random, self.counts = form, random, counts
        self.numbers = count(1)
        self.top_levels = set()  # each serves one project only, because a project is known by its hashes file
        self.log = folder / "generators.log"
        self.repo = NarratedRepo(folder / "repo", form)
        self.repo.write("README.md", "Some projects.\n")
        self.repo.git("init", "--template=")
        self.scene = Scene(oracle.tree_on_disk(self.repo), {})
        for _ in range(random.choice([2, 3, 3])):
            self.add()
        self.repo.save()
        self.history = [self.scene]
        self.repo.hook()

    def chance(self, probability):
        return self.random.random() < probability

    def any_project(self):
        return self.random.choice(list(self.scene.projects.values()))

    def line(self):
        return f"value_{next(self.numbers)}: 0\n".encode()

    # Writing the scene

    def write(self, files):
        """Write these files, and remove those whose content is None."""
        for path, data in files.items():
            if data is None:
                print("remove", path)
                self.repo.remove(path)
            elif data != self.scene.tree.get(path):
                self.repo.write(path, data)
        self.read_disk()

    def read_disk(self):
        self.scene = self.scene._replace(tree=oracle.tree_on_disk(self.repo))

    def declare(self, *changed, **fields):
        """Rewrite the settings files for these projects, and for these other fields of the scene."""
        old_files = self.scene.settings_files()
        scene = self.scene._replace(**fields)
        scene = scene._replace(projects=scene.projects | {each.name: each for each in changed})
        self.scene = scene._replace(garbled=scene.garbled & scene.folders)
        self.write(dict.fromkeys(old_files) | self.scene.settings_files())

    def new_place(self):
        """A folder, and whether the project is a table there."""
        near = self.random.choice(["", *sorted(self.scene.folders)])
        fresh = f"dir{next(self.numbers)}/"
        folder = self.random.choice(["", near, near + fresh, fresh, fresh])
        is_table = folder in self.top_levels or self.chance(0.4)
        if not is_table:
            self.top_levels.add(folder)
        return {"folder": folder, "is_table": is_table}

    # Changes. Each returns False if there is nothing to make it to.

    def add(self):
        if len(self.scene.projects) == MOST_PROJECTS:
            return False
        name = f"p{next(self.numbers)}"
        if self.scene.projects and self.chance(0.4):
            source = self.any_project()
            project = Project(name, self.form.name, source.folder, is_table=True, reads=source.name)
        else:
            reads = f"{name}-source" if self.chance(0.65) else None
            project = Project(name, self.form.name, **self.new_place(), reads=reads)
            folder = f"{project.folder}{reads or name}/gfx1"
            self.write({f"{folder}/{file}.yaml": self.line() for file in ("keep", "a")})
        if project.reads:
            script = GENERATOR.format(name=name, reads=project.reads, log=shlex.quote(str(self.log)))
            self.write({f"{project.folder}{name}.sh": script.encode()})
        self.declare(project)
        self.write(project.mended(self.scene.tree))

    def move(self):
        """Into another folder or settings file, unless it shares files with another project."""
        project = self.any_project()
        is_read = any(each.reads == project.name for each in self.scene.readers)
        if is_read or project.reads not in (None, f"{project.name}-source"):
            return False
        moved = project._replace(**self.new_place())
        if moved == project:
            return False
        tree = self.scene.tree
        own = [path for path in tree if project.entry_of(path)]
        paths = {path: moved.folder + path.removeprefix(project.folder) for path in own}
        paths[project.hashes] = moved.hashes
        self.write(dict.fromkeys(paths) | {new: tree[old] for old, new in paths.items()})
        self.declare(moved)

    def retire(self):
        """Its configs stay."""
        project = self.any_project()
        if not set(self.scene.guarded) - {project}:
            return False
        self.write({project.hashes: None})
        self.declare(projects={name: each for name, each in self.scene.projects.items() if each != project})

    def skip(self):
        folder = self.any_project().folder
        if not folder or folder in self.scene.skip:
            return False
        self.declare(skip=self.scene.skip | {folder})

    def stop_skipping(self):
        if not self.scene.skip:
            return False
        self.declare(skip=frozenset())

    def add_unknown_key(self):
        self.declare(self.any_project()._replace(has_unknown_key=True))

    def garble(self):
        self.declare(garbled=self.scene.garbled | {self.any_project().folder})

    def repair(self):
        broken = [each for each in self.scene.projects.values() if self.scene.is_broken(each)]
        if not broken:
            return False
        self.declare(*(each._replace(has_unknown_key=False) for each in broken), garbled=frozenset())

    def edit_bystander(self):
        folder = self.random.choice(["", self.any_project().folder])
        self.write({folder + self.random.choice(["README.md", "notes.yaml"]): self.line()})

    def edit(self):
        """Edit a config or an input, or add a file that is not generated."""
        project = self.any_project()
        folder = self.random.choice([project.name, *[project.reads or project.name] * 3])
        is_generated = f"{project.folder}{folder}.sh" in self.scene.tree
        file = "a" if is_generated or self.chance(0.8) else "b"
        path = f"{project.folder}{folder}/gfx1/{file}.yaml"
        self.write({path: self.scene.tree.get(path, b"") + self.line()})
        if self.chance(0.25):
            self.write(project.mended(self.scene.tree))

    def change_something(self):
        weights = {self.edit: 9, self.edit_bystander: 3, self.add: 3, self.move: 3, self.retire: 1}
        weights |= {self.skip: 4, self.stop_skipping: 1, self.add_unknown_key: 1, self.garble: 1}
        weights |= {self.repair: 4}
        while True:
            before = self.scene
            change = self.random.choices(list(weights), list(weights.values()))[0]
            if change() is False:
                continue
            if self.scene._replace(garbled=frozenset()).guarded:
                print("#", change.__name__)
                self.counts[f"change: {change.__name__}"] += 1
                return
            self.restore(before)  # it left no project to guard

    def restore(self, scene):
        self.write(dict.fromkeys(self.scene.tree) | scene.tree)
        self.scene = scene

    # Verdicts

    def tally(self, what, verdict):
        kinds = {
            "broken": verdict.code == 2,
            "stale": verdict.code == 1,
            "passed": verdict.code == 0,
            "passed beside drift": verdict.code == 0 and verdict.inherited,
            "passed beside broken settings": verdict.code == 0 and verdict.spared,
        }
        self.counts.update(f"{what}: {kind}" for kind, holds in kinds.items() if holds)

    def check(self, back=0):
        """A plain check, or one whose base is this many commits back."""
        flags = ["--base", f"HEAD~{back}"] if back else []
        verdict = several.judge(self.scene, self.history[-1 - back] if back else None)
        print("hashman check", *flags)
        done = self.repo.hashman("check", *flags, "--format", "json", code=None)
        assert done.code == verdict.code, f"{verdict}\n{done.text}"
        findings = json.loads(done.out)["findings"] if done.out else []
        assert {each["path"] for each in findings if not each["inherited"]} == verdict.stale, done.text
        assert {each["path"] for each in findings if each["inherited"]} == verdict.inherited, done.text
        self.tally("check --base" if back else "check", verdict)
        if not back and not done.code and any(p.drift(self.scene.tree) for p in self.scene.projects.values()):
            self.counts["check: passed beside skipped drift"] += 1

    def try_commit(self):
        """Commit what is staged, under the hook."""
        verdict = several.judge(self.scene, self.history[-1])
        done = self.repo.do("commit", "--allow-empty", "-m", "checked", code=None)
        assert bool(done.code) == bool(verdict.code), f"{verdict}\n{done.text}"
        self.tally("commit", verdict)
        return verdict, done

    def follow_advice(self, done):
        """It ends in a commit, unless the configs that it regenerates are a broken project's inputs."""
        for _ in range(MOST_PROJECTS):
            self.repo.paste_all(done.text)
            self.read_disk()
            assert oracle.tree_of(self.repo, self.repo.git("write-tree")) == self.scene.tree, done.text
            verdict, done = self.try_commit()
            if not done.code:
                self.counts["advice: ended in a commit"] += 1
                return done
            readers = self.scene.readers
            assert all(any(each.entry_of(path) for each in readers) for path in verdict.stale), done.text
            assert verdict.blamed <= {each.name for each in readers}, done.text
            if verdict.blamed:
                return done
            self.counts["advice: made the next project in a chain stale"] += 1
        pytest.fail(f"the advice does not end\n{done.text}")

    # Steps

    def commit(self):
        self.repo.git("add", "-A")
        verdict, done = self.try_commit()
        if verdict.code == 1 and self.chance(0.45):
            done = self.follow_advice(done)
        elif verdict.code == 1:
            self.counts["commit: drift got past the hook"] += 1
        if done.code:
            self.repo.save()
        self.history.append(self.scene)

    def generate(self):
        scene = self.scene
        names, tree = several.generated(scene)
        self.log.write_text("")
        print("hashman generate")
        done = self.repo.hashman("generate", code=2 if any(map(scene.is_broken, scene.guarded)) else 0)
        assert self.log.read_text().split() == names, done.text
        self.read_disk()
        assert self.scene.tree == tree, done.text
        if 0 < len(names) < sum(bool(each.reads) and not scene.is_broken(each) for each in scene.guarded):
            self.counts["generate: ran one and spared another"] += 1
        if any(scene.projects[name].reads in names for name in names):
            self.counts["generate: ran a chain"] += 1

    def tally_layout(self):
        folders = self.scene.folders
        pairs = [(one, other) for one in folders for other in folders if one < other]
        layouts = {
            "nested": any(other.startswith(one) for one, other in pairs),
            "side by side": any(not other.startswith(one) for one, other in pairs),
            "in one file": len(folders) < len(self.scene.projects),
            "chained": self.scene.readers,
        }
        self.counts.update(f"layout: {layout}" for layout, holds in layouts.items() if holds)

    def step(self):
        print(f"\n# commit {len(self.history)}")
        for _ in range(self.random.choice([1, 1, 2])):
            self.change_something()
        self.tally_layout()
        to_run, _ = several.generated(self.scene)
        if any(each.reads for each in self.scene.guarded) and self.chance(0.15 + 0.25 * len(to_run)):
            self.generate()
        self.commit()
        self.check()
        self.check(back=self.random.randint(1, min(4, len(self.history) - 1)))


def work_at_random(folder, form, random, counts):
    own = Counter()
    work = Work(folder, form, random, own)
    for _ in range(STEPS):
        work.step()
    counts[f"sequences: projects, {form.name}"] += 1
    counts.update({f"projects, {kind}": number for kind, number in own.items()})
    return own.keys()


@sequences(configs=1, paths=1)
@pytest.mark.matrix
def test_verdicts_from_the_root_agree_with_the_oracle(tmp_path, form, seed, counts):
    work_at_random(tmp_path, form, Random(f"{form.name} {seed}"), counts)


@sequences(configs=1, paths=0)
@pytest.mark.slow
def test_they_agree_in_every_kind_of_case(tmp_path, form, seed, counts):
    missing = set(KINDS)
    for number in range(MOST_REPOSITORIES):
        print(f"\n# repository {number}")
        missing -= work_at_random(
            tmp_path / str(number), form, Random(f"{form.name} {seed} {number}"), counts
        )
        if not missing:
            return
    pytest.fail(f"never reached: {sorted(missing)}")
