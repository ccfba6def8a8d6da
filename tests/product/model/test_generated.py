"""Random work in a generated project. The oracle makes the configs anew, from the inputs alone."""

from random import Random

import pytest
from product.model import oracle
from product.model.runs import sequences

from merging import merge_tree, unmerged
from support import HASHES, Repo

STEPS = 14
BRANCHES = ["main", "topic"]
INPUTS = ["boards/gfx1", "boards/gfx2", "boards/gfx3", "templates/a", "templates/b", "templates/c"]
FORMS = {"configs": 'configs = "configs"\n', "paths": 'paths = "configs/{arch}/*.yaml"\n'}
SETTINGS = (
    f'hashes = "{HASHES}"\ninputs = ["boards/*", "templates/**", "make.sh"]\ngenerate = "sh make.sh 0"\n'
)
GENERATOR = """rm -rf configs
for board in boards/*; do
    mkdir -p "configs/${board#*/}"
    for template in templates/*; do
        { echo "mode: $1"; cat "$template" "$board"; } > "configs/${board#*/}/${template#*/}.yaml"
    done
done
"""


def expected_configs(tree):
    mode = tree["hashman.toml"].partition(b"make.sh ")[2][:1]
    return {
        f"{board}/{template}.yaml": b"mode: " + mode + b"\n" + text + values
        for board, values in oracle.below(tree, "boards/").items()
        for template, text in oracle.below(tree, "templates/").items()
    }


def is_right(tree):
    return oracle.below(tree, "configs/") == expected_configs(tree)


class Work:
    """Between steps nothing is uncommitted."""

    def __init__(self, folder, form, seed, counts):
        self.random, self.counts = Random(seed), counts
        self.repo = repo = Repo(folder)
        repo.write("hashman.toml", FORMS[form.name] + SETTINGS)
        repo.write("make.sh", GENERATOR)
        for path in ("boards/gfx0", "templates/keep", "boards/gfx1", "templates/a"):
            self.write_input(path)
        repo.git("init", "--template=")
        repo.hashman("generate")
        repo.commit()
        repo.git("branch", "topic")
        repo.hook()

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
            lines = self.repo.read(path).splitlines(keepends=True)
            line = self.random.choice([0, -1])
            lines[line] = lines[line][:-2] + (b"1\n" if lines[line].endswith(b"0\n") else b"0\n")
            self.repo.write(path, b"".join(lines))

    def edit_output(self):
        self.repo.append("configs/gfx0/keep.yaml", f"# {self.random.random()}\n")

    def edit_command(self):
        old, new = ("0", "1") if b"make.sh 0" in self.repo.read("hashman.toml") else ("1", "0")
        self.repo.replace("hashman.toml", f"make.sh {old}", f"make.sh {new}")

    def edit(self):
        self.random.choices([self.edit_input, self.edit_output, self.edit_command], [4, 1, 1])[0]()

    def regenerate(self):
        self.edit()
        self.repo.hashman("generate")
        self.repo.commit()
        assert self.passes()

    def commit_past_the_hook(self):
        self.edit()
        self.repo.commit()

    def commit_and_mend(self):
        self.edit()
        self.repo.git("add", "-A")
        done = self.repo.run("git", "commit", "--allow-empty", "-m", "checked", code=None)
        if done.code:
            self.counts["generated: advice was pasted"] += 1
            self.repo.paste(done.text, anywhere=True)
            self.repo.git("commit", "--allow-empty", "-m", "mended")
            assert self.passes()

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
            repo.hashman("generate")
            repo.commit()
            assert self.passes()
        elif done.code or not oracle.is_well_formed(repo.read(HASHES)):
            repo.git("reset", "--hard", "ORIG_HEAD")

    def fix(self):
        done = self.repo.hashman("fix", "--base", self.other_branch(), code=None)
        self.counts[f"generated: fix exited {done.code}"] += 1
        assert done.code in (0, 1, 2)

    def passes(self):
        """Whether HEAD has no finding. Then it must be what the generator gives."""
        code = self.repo.hashman("check", "--rev", "HEAD", code=None).code
        self.counts[f"generated: commits that {'fail' if code else 'pass'}"] += 1
        assert code or is_right(oracle.tree_of(self.repo))
        return code == 0

    def step(self):
        weights = {
            self.regenerate: 3,
            self.commit_and_mend: 2,
            self.commit_past_the_hook: 1,
            self.merge: 2,
            self.fix: 1,
        }
        if self.random.random() < 0.5:
            self.switch()
        (step,) = self.random.choices(list(weights), list(weights.values()))
        print("#", step.__name__)
        step()
        self.passes()


@merge_tree
@sequences(configs=3, paths=3)
@pytest.mark.matrix
def test_whatever_passes_is_what_the_generator_gives(tmp_path, form, seed, counts):
    work = Work(tmp_path, form, seed, counts)
    for _ in range(STEPS):
        work.step()
    assert counts["generated: commits that pass"]
