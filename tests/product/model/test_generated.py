"""Random work in a generated project. The oracle runs the generator from nothing, in a fresh clone."""

import os
import re
import shutil
import signal
from random import Random

import pytest
from product.model import oracle
from product.model.generators import FAILS, GENERATORS, MAKE, regenerated
from product.model.runs import sequences

from merging import merge_tree, unmerged
from support import HASHES, NO_HASHMAN, Repo, md5

BRANCHES = ["main", "topic"]
INPUTS = ["boards/gfx1", "boards/gfx2", "boards/gfx3", "templates/a", "templates/b", "templates/c"]
EDITED = "configs/gfx0/keep.yaml"  # its inputs are never removed
FORMS = {"configs": 'configs = "configs"\n', "paths": 'paths = "configs/{arch}/*.yaml"\n'}
SETTINGS = (
    f'hashes = "{HASHES}"\ninputs = ["boards/*", "templates/**", "make.*"]\ngenerate = "sh make.sh 0"\n'
)
SIGNALS = ["INT", "TERM", "HUP"]
NOTES, NOTES_HASHES = "notes/gfx0/a.yaml", "notes.json"
HAND_WRITTEN = f'[project.notes]\npaths = "notes/{{arch}}/*.yaml"\nhashes = "{NOTES_HASHES}"\n'


def configs_in(tree):
    return oracle.below(tree, "configs/")


def recorded_configs(tree):
    entries = oracle.read_hashes(tree[HASHES]).items()
    return {
        f"{entry.arch}/{os.path.basename(entry.name)}": digest
        for entry, digest in entries
        if entry.arch.startswith("gfx")
    }


def heed_signals():
    """The suite may run under nohup or in the background, and a child inherits what is ignored there."""
    for name in SIGNALS:
        signal.signal(signal.Signals[f"SIG{name}"], signal.SIG_DFL)


class Work:
    """Between steps nothing is uncommitted."""

    def __init__(self, folder, form, kind, seed, counts):
        self.random, self.kind, self.counts = Random(f"{form.name} {seed}"), kind, counts
        self.made_from = {}  # the oracle's answers, by all the files that it could have read
        self.verdicts = {}  # whether a tree passes, by its id
        self.repo = repo = Repo(folder)
        repo.write("hashman.toml", FORMS[form.name] + SETTINGS)
        for path, text in GENERATORS[kind].items():
            repo.write(path, text)
        for path in ("boards/gfx0", "templates/keep", "boards/gfx1", "templates/a"):
            self.write_input(path)
        repo.git("init", "--template=")
        repo.hashman("generate")
        repo.commit()
        repo.git("branch", "topic")
        repo.hook()

    # Edits

    def write_input(self, path):
        self.repo.write(path, "".join(f"{path}/{line}: 0\n" for line in range(5)))

    def edit_input(self):
        path = self.random.choice(INPUTS)
        print("edit", path)
        if not (self.repo.path / path).exists():
            self.write_input(path)
        elif self.random.random() < 0.2:
            self.repo.remove(path)
        else:  # few values, so that edits often undo or repeat each other
            self.flip(path, self.random.choice([0, -1]))

    def flip(self, path, line):
        lines = self.repo.read(path).splitlines(keepends=True)
        lines[line] = lines[line][:-2] + (b"1\n" if lines[line].endswith(b"0\n") else b"0\n")
        self.repo.write(path, b"".join(lines))

    def edit_output(self):
        self.repo.append(EDITED, f"# {self.random.random()}\n")

    def copy_architecture(self):
        self.repo.write("configs/gfx9/keep.yaml", self.repo.read(EDITED))

    def edit_command(self):
        old, new = ("0", "1") if b"make.sh 0" in self.repo.read("hashman.toml") else ("1", "0")
        self.repo.replace("hashman.toml", f"make.sh {old}", f"make.sh {new}")

    def edit(self):
        weights = {self.edit_input: 5, self.edit_output: 2, self.copy_architecture: 1, self.edit_command: 1}
        for edit in self.random.choices(list(weights), list(weights.values()), k=self.random.randint(1, 2)):
            print(edit.__name__)
            edit()

    # The oracle

    def expected(self, tree):
        """The configs that the generator gives for HEAD, whose tree this is."""
        read = frozenset(item for item in tree.items() if not item[0].startswith(("configs/", HASHES)))
        if read not in self.made_from:
            self.made_from[read] = regenerated(self.repo)
        return self.made_from[read]

    def passes(self):
        """Whether HEAD has no finding. Then it must hold and record what the generator gives."""
        tree_id = self.repo.git("rev-parse", "HEAD^{tree}")
        if tree_id in self.verdicts:
            return self.verdicts[tree_id]
        code = self.repo.hashman("check", "--rev", "HEAD", code=None).code
        self.counts[f"generated: commits that {'fail' if code else 'pass'}"] += 1
        if code == 0:
            tree = oracle.tree_of(self.repo)
            expected = self.expected(tree)
            assert configs_in(tree) == expected, "a wrong record"
            assert recorded_configs(tree) == {path: md5(data) for path, data in expected.items()}
        self.verdicts[tree_id] = code == 0
        return code == 0

    # Runs of `generate`

    def state(self):
        return oracle.tree_on_disk(self.repo), self.repo.git("ls-files", "--stage")

    def changing_nothing(self, *args, **options):
        before = self.state()
        done = self.repo.hashman("generate", *args, **options)
        assert self.state() == before, done.text
        return done

    def follow_refusals(self, run):
        """Run `generate` until it succeeds, adding the flags that it names. Returns those flags."""
        if self.kind == FAILS:
            self.counts["generated: the generator failed"] += 1
            self.changing_nothing(*self.any_flags(), env={"OFFLINE": "1"}, code=2)
        flags, before = set(), self.state()
        while (done := run(*sorted(flags))).code:
            named = set(re.findall(r"--prune|--force", done.err))
            assert done.code == 2 and named - flags, done.text
            assert self.state() == before, done.text
            flags |= named
        self.counts[f"generated: recorded with {' '.join(sorted(flags)) or 'no flag'}"] += 1
        return flags

    def generate_and_commit(self, advice=None):
        """With `advice`, paste it, and commit what it staged. Full paths must work anywhere, off the PATH."""
        repo = self.repo
        before = configs_in(oracle.tree_on_disk(repo))
        if advice:
            place = {} if advice.startswith("hashman ") else {"cwd": "/", "env": NO_HASHMAN}
            flags = self.follow_refusals(
                lambda *flags: repo.run("sh", "-c", " ".join([advice, *flags]), code=None, **place)
            )
            repo.git("commit", "--allow-empty", "-m", "mended")
            assert not repo.git("status", "--porcelain")
        else:
            flags = self.follow_refusals(lambda *flags: repo.hashman("generate", *flags, code=None))
            repo.commit()
        assert self.passes()
        deleted = before.keys() - configs_in(oracle.tree_on_disk(repo)).keys()
        assert ("--prune" in flags) == bool(deleted)
        return flags

    def any_flags(self):
        """Flags that give leave to change more, and so must not matter to a run that does not succeed."""
        return self.random.choice([[], ["--prune", "--force", "--stage"]])

    # Steps

    def regenerate(self):
        was_sound = self.passes()
        self.edit()
        flags = self.generate_and_commit()
        assert not (was_sound and "--force" in flags)

    def take_back_a_hand_edit(self):
        repo = self.repo
        self.counts["generated: a hand edit was taken back"] += 1
        self.edit_output()
        edited = repo.read(EDITED)
        said = repo.hashman("generate", "--prune", "--force").err
        assert repo.read(EDITED) != edited
        way_back = re.search(r"git .*restore --overlay .*", said)
        assert way_back, said
        repo.run("sh", "-c", way_back[0])
        assert repo.read(EDITED) == edited
        self.generate_and_commit()

    def interrupt(self):
        self.edit()
        name = self.random.choice(SIGNALS)
        self.counts[f"generated: SIG{name}"] += 1
        options = {"env": {"SIGNAL": name}, "preexec_fn": heed_signals, "code": None}
        assert self.changing_nothing(*self.any_flags(), **options).code
        self.generate_and_commit()

    def use_another_tool(self):
        self.counts["generated: another tool was refused"] += 1
        if not self.passes():
            self.generate_and_commit()
        assert "--force" in self.changing_nothing(env={"TOOL": "1"}, code=2).err

    def prove(self):
        if self.random.random() < 0.5:
            self.edit()
        done = self.changing_nothing("--check", code=None)
        self.counts[f"generated: --check exited {done.code}"] += 1
        self.repo.commit()
        tree = oracle.tree_of(self.repo)
        assert done.code == (0 if configs_in(tree) == self.expected(tree) else 1), done.text

    def commit_past_the_hook(self):
        self.edit()
        self.repo.commit()

    def commit_and_mend(self):
        self.edit()
        self.repo.git("add", "-A")
        done = self.repo.run("git", "commit", "--allow-empty", "-m", "checked", code=None)
        if done.code:
            self.counts["generated: advice was pasted"] += 1
            advice = re.search(r"^ *Regenerate: +(.*)$", done.text, re.MULTILINE)
            assert advice, done.text
            self.generate_and_commit(advice[1])

    def other_branch(self):
        return next(each for each in BRANCHES if each != self.repo.git("branch", "--show-current"))

    def switch(self):
        self.repo.switch(self.other_branch())

    def merge(self):
        repo = self.repo
        how = self.random.choice(["driver", "lines", "-Xours"])
        repo.hashman("merge-driver", "--install" if how == "driver" else "--uninstall")
        options = [how] if how == "-Xours" else []
        done = repo.run("git", "merge", *options, self.other_branch(), code=None)
        self.counts[f"generated: merges by {how}, {'conflicted' if done.code else 'clean'}"] += 1
        if done.code and all(path.startswith("configs/") or path == HASHES for path in unmerged(repo)):
            self.generate_and_commit()
        elif done.code or not oracle.is_well_formed(repo.read(HASHES)):
            repo.git("reset", "--hard", "ORIG_HEAD")

    def fix(self):
        done = self.repo.hashman("fix", "--base", self.other_branch(), code=None)
        self.counts[f"generated: fix exited {done.code}"] += 1
        assert done.code in (0, 1, 2)

    def plan(self):
        """First the branches diverge, with no new flag, so that an older hashman is judged by its records."""
        plan = [self.regenerate, self.switch, self.regenerate]
        steps = [
            self.commit_and_mend,
            self.commit_past_the_hook,
            self.merge,
            self.merge,
            self.fix,
            self.prove,
            self.interrupt,
            self.random.choice([self.take_back_a_hand_edit, self.use_another_tool]),
        ]
        for step in self.random.sample(steps, len(steps)):
            plan += self.random.choice([[step], [self.switch, step]])
        return plan


class PullRequests(Work):
    """Each pull request starts from a sound main, is mended by `fix --generate`, and is then merged."""

    has_notes = False

    def add_hand_written_project(self):
        self.has_notes = True
        self.repo.append("hashman.toml", HAND_WRITTEN)
        self.write_input(NOTES)
        self.repo.hashman("update", "--project", "notes")
        self.repo.commit()

    def commit(self, regenerates):
        if regenerates:
            self.repo.hashman("generate", "--prune", "--force")
        self.repo.commit()

    def edit_notes(self, line, records):
        if self.has_notes and self.random.random() < 0.7:
            self.flip(NOTES, line)
            if records:
                self.repo.hashman("update", "--project", "notes")

    def diverge(self, on_main, on_topic, regenerates):
        self.repo.git("branch", "--force", "topic", "main")
        on_main()
        self.edit_notes(0, records=True)
        self.commit(regenerates=True)
        self.repo.switch("topic")
        on_topic()
        self.edit_notes(-1, records=self.random.random() < 0.5)
        self.commit(regenerates)

    # Pull requests. The last line of a template and the first of a board are neighbours in their config.

    def edit_template(self):
        self.flip("templates/keep", -1)

    def edit_board_and_more(self):
        self.flip("boards/gfx0", 0)
        self.edit()

    def colliding_configs(self):
        sides = self.random.sample([self.edit_template, self.edit_board_and_more], 2)
        self.diverge(*sides, regenerates=True)

    def from_a_bot(self):
        self.diverge(self.edit_template, self.edit_board_and_more, regenerates=False)

    def any_edits(self):
        self.diverge(self.edit, self.edit, regenerates=self.random.random() < 0.5)

    # The oracle

    def merged_by_git(self):
        """The tree of git's own merge of the branches, and the files that conflict in it."""
        options = ["--write-tree", "--name-only", "--no-messages"]
        done = self.repo.run("git", "merge-tree", *options, "main", "topic", code=None)
        assert done.code in (0, 1), done.text
        tree, *conflicts = done.out.splitlines()
        return tree, conflicts

    def assert_is_sound(self):
        assert self.passes()
        if self.has_notes:
            recorded = oracle.read_hashes(self.repo.read(NOTES_HASHES))
            assert list(recorded.values()) == [md5(self.repo.read(NOTES))]
        assert not self.repo.git("status", "--porcelain")

    # Runs of `fix --generate`

    def run_fix(self, *flags, **options):
        return self.repo.hashman("fix", "--generate", "--base", "main", *flags, **options)

    def fix_with_the_flags_it_names(self):
        if self.kind == FAILS:
            self.run_fix(env={"OFFLINE": "1"}, code=None)
        flags = set()
        while (done := self.run_fix(*sorted(flags), code=None)).code:
            named = set(re.findall(r"--prune|--force", done.err))
            assert done.code == 2 and named - flags, done.text
            flags |= named
        assert "--force" not in flags  # the tools have not changed
        self.counts[f"fix --generate: succeeded with {' '.join(flags) or 'no flag'}"] += 1

    def fix_and_merge(self):
        repo = self.repo
        old_tip, before = repo.git("rev-parse", "topic"), self.state()
        git_tree, conflicts = self.merged_by_git()
        derived = ("configs/", HASHES, NOTES_HASHES)
        if for_people := [path for path in conflicts if not path.startswith(derived)]:
            self.counts["fix --generate: an input conflicts"] += 1
            said = self.run_fix(code=1).out
            assert all(path in said for path in for_people), said
            assert (repo.git("rev-parse", "topic"), self.state()) == (old_tip, before)
            repo.switch("main")
            return

        self.fix_with_the_flags_it_names()
        self.assert_is_sound()
        repo.git("merge-base", "--is-ancestor", old_tip, "topic")
        if repo.git("rev-list", "--merges", "main..topic"):
            self.counts["fix --generate: merges"] += 1
            self.counts["fix --generate: merges beside a hand-written project"] += self.has_notes
            has_conflicting_configs = any(path.startswith("configs/") for path in conflicts)
            self.counts["fix --generate: merges of conflicting configs"] += has_conflicting_configs

        repo.switch("main")
        repo.git("merge", "--no-verify", "topic")
        self.assert_is_sound()
        changed = repo.git("diff", "--name-only", "--no-renames", git_tree, "main").splitlines()
        assert all(path.startswith(derived) for path in changed), "a side's edit was lost"


def kind_of_generator(seed):
    kind = list(GENERATORS)[seed % len(GENERATORS)]  # so the default seeds draw each kind
    if kind == MAKE and not shutil.which("make"):
        pytest.skip("needs make")
    print("The generator:", kind)
    return kind


@merge_tree
@sequences(configs=len(GENERATORS), paths=len(GENERATORS))
@pytest.mark.matrix
def test_whatever_passes_is_what_the_generator_gives(tmp_path, form, seed, counts):
    kind = kind_of_generator(seed)
    counts[f"generated: generators of the kind '{kind}'"] += 1
    work = Work(tmp_path, form, kind, seed, counts)
    for step in work.plan():
        print("#", step.__name__)
        step()
        work.passes()
    assert counts["generated: commits that pass"]


@merge_tree
@sequences(configs=len(GENERATORS), paths=len(GENERATORS))
@pytest.mark.matrix
def test_fix_leaves_what_the_generator_gives(tmp_path, form, seed, counts):
    work = PullRequests(tmp_path, form, kind_of_generator(seed), seed, counts)
    if (seed % 2 == 0) == (form.name == "configs"):  # so each kind is drawn with one, and without
        work.add_hand_written_project()
    plan = [work.colliding_configs, work.from_a_bot] + [work.any_edits] * (seed % 4)
    for open_pull_request in work.random.sample(plan, len(plan)):
        print("#", open_pull_request.__name__)
        open_pull_request()
        work.fix_and_merge()
    assert counts["fix --generate: merges"] >= 2
    assert counts["fix --generate: merges of conflicting configs"]
