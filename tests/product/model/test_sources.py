"""Random work in one repository: every source and both commit hooks agree with the oracle.

The test really commits in a copy of the repository, and the oracle hashes what git then gives back.
"""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from product.model import oracle
from product.model.covering import write_settings
from product.model.forms import ROOT, renamed
from product.model.runs import sequences

import hashman

from support import HASHES, Repo

NAMES = ("a.yaml", "b.yaml", "config_delta/x_diff.yaml")
IN_ARCHS = [f"configs/{arch}/{name}" for arch in ("gfx1", "gfx2") for name in NAMES]
ONLY_IN_PATHS = ["values-gfx1.yaml", "configs/base/deep/a.yaml"]
ONLY_IN_CONFIGS = ["configs/gfx1/enc-a.yaml"]
FILES = IN_ARCHS + ONLY_IN_PATHS + ONLY_IN_CONFIGS
paths = st.sampled_from([*FILES, "configs/gfx1/ignored.yaml", "configs/gfx2/notes.txt", "README.md"])
contents = st.sampled_from(["a: 1\n", "a: 2\n", "a: 3\r\n", ""])
KEEP = "configs/gfx0/keep.yaml"  # so that there always is a project


def drift(files):
    """(path, recorded, actual) of everything that is stale among these bytes."""
    project = oracle.own_project(files, "")
    return project.as_reported(project.drift())


def committed(repo, rev="HEAD"):
    return drift(oracle.tree_of(repo, rev))


def found(result):
    return {(each.path.replace("*", "x"), each.recorded, each.actual) for each in result.findings}


class Work(RuleBasedStateMachine):
    def __init__(self, form, counts):
        super().__init__()
        self.counts = counts
        counts[f"sequences: sources, {form.name}"] += 1
        self.folder = Path(tempfile.mkdtemp())
        self.repo = repo = Repo(self.folder / "repo")
        for name in (KEEP, *IN_ARCHS[:4], *ONLY_IN_PATHS, *ONLY_IN_CONFIGS, "README.md"):
            repo.write(name, "a: 1\n")
        repo.write("hashman.toml", write_settings(renamed(form.settings, ROOT, "configs")))
        repo.write(".gitignore", "ignored.yaml\n")
        repo.git("init", "--template=")
        repo.git("config", "core.autocrlf", "input")
        repo.commit(update=True)
        repo.git("branch", "other")

    def teardown(self):
        shutil.rmtree(self.folder)

    def would_commit(self, *args, add=False):
        """The drift of the commit that these arguments would make."""
        copy = Repo(self.folder / "copy")
        shutil.rmtree(copy.path, ignore_errors=True)
        shutil.copytree(self.repo.path, copy.path)
        if add:
            copy.git("add", "-A")
        copy.git("commit", "--no-verify", "--allow-empty", "-m", "oracle", *args)
        return committed(copy)

    @rule(path=paths, content=contents, stage=st.sampled_from([None, "-f", "-fN"]))
    def write(self, path, content, stage):
        self.repo.write(path, content)
        if stage:
            self.repo.git("add", stage, path)

    @rule(path=st.sampled_from([*FILES, "configs/gfx1"]), how=st.sampled_from(["disk", "index", "both"]))
    def delete(self, path, how):
        if how != "disk":
            self.repo.git("rm", "-rf", "--cached", "--ignore-unmatch", path)
        if how != "index" and (self.repo.path / path).exists():
            self.repo.remove(path)

    @rule(old=paths, new=paths)
    def rename(self, old, new):
        self.repo.git("mv", "-k", old, new, code=None)

    @rule(source=st.sampled_from(["worktree", "tracked", "staged", "no-git"]), stage=st.booleans())
    def update(self, source, stage):
        hashman.update(self.repo.path, source=source)
        if stage:
            self.repo.git("add", HASHES)
            assert hashman.check(self.repo.path, source=source).ok

    @rule()
    def commit_past_the_hook(self):
        self.repo.git("commit", "--no-verify", "--allow-empty", "-am", "unchecked")

    def commit_with_hook(self, hook, args, parents=("HEAD",)):
        repo = self.repo
        inherited = set().union(*(committed(repo, parent) for parent in parents))
        own = self.would_commit(*args) - inherited
        repo.hook(hook)
        text = repo.git("commit", "--allow-empty", "-m", "checked", *args, code=int(bool(own)))
        what = "merges" if len(parents) > 1 else "commits"
        self.counts[f"{what}: {'refused' if own else 'passed'}"] += 1
        if own:
            repo.paste(text, anywhere=True)
            repo.git("commit", "--allow-empty", "-m", "mended", *args, *[HASHES] * ("--only" in args))
        assert committed(repo) <= inherited

    @rule(hook=st.sampled_from(["check", "update"]), args=st.sampled_from([[], ["-a"]]))
    def commit(self, hook, args):
        self.commit_with_hook(hook, args)

    @rule(hook=st.sampled_from(["check", "update"]), path=st.sampled_from(FILES), content=contents)
    def commit_path(self, hook, path, content):
        self.repo.git("checkout", "HEAD", HASHES)  # or the advice is to name more files
        self.write(path, content, "-f")
        self.commit_with_hook(hook, ["--only", path])

    @rule()
    def switch(self):
        self.repo.commit()
        self.repo.switch("other" if self.repo.git("branch", "--show-current") == "main" else "main")

    @rule(hook=st.sampled_from(["check", "update"]))
    def merge(self, hook):
        repo = self.repo
        repo.commit()
        other = "other" if repo.git("branch", "--show-current") == "main" else "main"
        repo.git("merge", "--no-commit", "--no-ff", "-X", "theirs", other, code=None)
        if (repo.path / ".git/MERGE_HEAD").exists():
            if not oracle.is_well_formed(repo.read(HASHES)):
                repo.git("checkout", "HEAD", HASHES)
            repo.git("add", "-A")
            self.commit_with_hook(hook, [], ("HEAD", other))

    @invariant()
    def every_source_agrees_with_the_oracle(self):
        path = self.repo.path
        assert found(hashman.check(path, source="no-git")) == drift(oracle.tree_on_disk(self.repo))
        assert found(hashman.check(path, rev="HEAD")) == committed(self.repo)
        assert found(hashman.check(path, source="staged")) == self.would_commit()
        assert found(hashman.check(path, source="tracked")) == self.would_commit("-a")
        assert found(hashman.check(path)) == self.would_commit(add=True)


@sequences(configs=1, paths=1)
@pytest.mark.slow
def test_sources_and_commit_hooks_agree_with_the_oracle(form, seed, counts):
    options = settings(
        max_examples=3,  # the first is always the simplest
        stateful_step_count=20,
        database=None,
        deadline=None,
        phases=[Phase.generate],  # shrinking would replay thousands of commits
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seeded(seed)(lambda: Work(form, counts)), settings=options)
