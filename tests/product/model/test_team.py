"""Random work in a fork: the commit hooks, the push hook and `check --base` give the oracle's verdicts."""

import json
from random import Random
from typing import NamedTuple

import pytest
from product.model import oracle
from product.model.editing import NarratedRepo
from product.model.forms import renamed, root_of
from product.model.runs import sequences

from support import HASHES, HASHMAN, Repo

STEPS = 12
REMOTES = ["origin", "upstream"]
MANAGERS = ["pre-commit", "prek"]
MANAGER_CONFIG = ".git/hooks.yaml"  # outside the tree, so that every branch has it


class Layout(NamedTuple):
    folders: dict  # from each starting folder to where its project lies at first
    has_settings: bool
    can_move: bool  # whether a starting folder still leads to its project once that has moved down


LONE = Layout({"": "tool/"}, has_settings=True, can_move=True)
NESTED = Layout({"": "", "b/": "b/"}, has_settings=True, can_move=False)
NEIGHBOURS = Layout({"a/": "a/", "b/": "b/"}, has_settings=True, can_move=True)
WITHOUT_SETTINGS = NEIGHBOURS._replace(has_settings=False)
# The default run takes the first few for each form, which between them are all the layouts.
LAYOUTS = {"configs": [WITHOUT_SETTINGS, NESTED, NEIGHBOURS, LONE], "paths": [LONE, NEIGHBOURS, NESTED]}


class Team:
    """A clone with two remotes. Between steps it is on a branch, with nothing uncommitted."""

    def __init__(self, folder, form, seed, counts):
        self.random = random = Random(seed)
        self.counts = counts
        self.form = form
        layouts = LAYOUTS[form.name]
        self.layout = layouts[seed % len(layouts)]
        self.trunk = random.choice(["main", "main", "master", "develop"])
        self.start = ""
        self.repo = repo = NarratedRepo(folder / "clone", form)
        repo.write("README.md", "A project.\n")
        repo.do("init", "-q", "--template=", "-b", self.trunk)
        for project in self.layout.folders.values():
            repo.add_project(project, self.layout.has_settings)
        repo.save()
        self.remotes = {name: Repo(folder / name) for name in REMOTES}
        for name, remote in self.remotes.items():
            repo.git("init", "--bare", "--template=", "-b", self.trunk, remote.path)
            repo.git("remote", "add", name, remote.path)
            repo.do("push", name, self.trunk)
            if self.trunk == "develop":
                repo.do("remote", "set-head", name, self.trunk)
        self.configure_managers()
        for manager in MANAGERS:  # each gets a folder of hooks, so that one push can be tried under several
            # Under a recent git, prek would otherwise put its hook in the settings, where it always runs.
            as_file = ["--git-dir", repo.path / ".git"] if manager == "prek" else []
            repo.run(manager, "install", "-c", repo.path / MANAGER_CONFIG, "-t", "pre-push", *as_file)
            (repo.path / ".git/hooks").rename(repo.path / ".git" / manager)

    def chance(self, probability):
        return self.random.random() < probability

    def configure_managers(self):
        hook = {"id": "push", "name": "push", "entry": f"{HASHMAN} hook push", "language": "system"}
        hook |= {"args": self.flags(), "always_run": True, "pass_filenames": False, "stages": ["pre-push"]}
        Repo(self.repo.path).write(
            MANAGER_CONFIG, json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
        )

    def install(self, command, stage):
        Repo(self.repo.path).hook(" ".join([command, *self.flags()]), stage)

    def flags(self):
        return ["-C", self.start.rstrip("/")] if self.start else []

    @property
    def starts(self):
        """A run takes the starting folder's project, and every project below."""
        return [each for each in self.layout.folders if each.startswith(self.start)]

    def published(self):
        return [name for name in oracle.tracking_branches(self.repo) if not name.endswith("/HEAD")]

    def agree(self, what, done, passes):
        self.counts[f"{what}: {'refused' if done.code else 'passed'}"] += 1
        assert (done.code == 0) == passes, f"{what}: should {'pass' if passes else 'fail'}\n{done.text}"

    # Changes to the working tree

    def edit_readme(self):
        self.repo.write("README.md", f"{self.random.random()}\n")

    def edit_config(self):
        file = self.random.choice(self.form.files)
        path = self.repo.path_of(self.start, file)
        if "gfx2" not in file and self.chance(0.2) and (self.repo.path / path).exists():
            self.repo.do("rm", "-qf", "--ignore-unmatch", path)
        else:
            self.repo.edit(self.start, file, self.random)
        return file

    def edit_and_record(self):
        self.repo.record(self.start, only=self.edit_config())

    def change_settings(self):
        if self.layout.has_settings:
            self.repo.change_settings(self.start, self.random.choice(self.form.changes))
        if self.chance(0.6):
            self.repo.record(self.start)

    def move_configs(self):
        project = self.repo.project(self.start)
        old = root_of(project.settings)
        new = "boards" if old == "configs" else "configs"
        self.repo.do("mv", project.folder + old, project.folder + new)
        if self.layout.has_settings:
            self.repo.change_settings(self.start, renamed(project.settings, old, new))

    def move_project(self):
        if not self.layout.can_move:
            self.move_configs()
            return
        project = self.repo.project(self.start)
        names = [root_of(project.settings), HASHES]
        names += [file for file in self.form.files if project.folder + file in project.tree]
        if self.layout.has_settings:
            names.append(oracle.SETTINGS_FILE)
        new = f"{self.start}moved{self.random.randrange(10**6)}"
        (self.repo.path / new).mkdir()
        self.repo.do("mv", *(project.folder + name for name in names), new)

    def change_something(self):
        weights = {
            self.edit_readme: 3,
            self.edit_config: 4,
            self.edit_and_record: 2,
            self.change_settings: 2,
            self.move_configs: 1,
            self.move_project: 1,
        }
        self.pick(weights)()

    def pick(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    # Verdicts

    def try_commit(self, parents=("HEAD",), what="commits"):
        """Commit what is staged, under a hook."""
        repo = self.repo
        bases = [oracle.tree_of(repo, parent) for parent in parents]
        passes = oracle.change_passes(oracle.tree_of(repo, repo.git("write-tree")), bases, self.starts)
        self.install(self.random.choice(["check", "update"]), "pre-commit")
        done = repo.do("commit", "--allow-empty", "-m", "checked", code=None)
        self.agree(what, done, passes)
        return done

    def commit_and_mend(self, parents=("HEAD",), what="commits"):
        repo = self.repo
        bases = [oracle.tree_of(repo, parent) for parent in parents]
        done = self.try_commit(parents, what)
        if done.code:
            repo.paste_all(done.text)
            self.agree(
                "commits after advice", repo.do("commit", "--allow-empty", "-m", "mended", code=None), True
            )
        assert oracle.change_passes(oracle.tree_of(repo), bases, self.starts), done.text

    def try_push(self, remote, branch):
        """Whether HEAD may be pushed. A plain hook and a manager are both asked."""
        repo = self.repo
        commit = repo.git("rev-parse", "HEAD")
        old_tip = self.remotes[remote].git("rev-parse", "-q", "--verify", f"refs/heads/{branch}", code=None)
        if old_tip == commit:
            return True
        self.install("push", "pre-push")
        self.configure_managers()
        for runner in ("hooks", self.random.choice(MANAGERS)):
            is_plain = runner == "hooks"
            known_tip = old_tip if is_plain else oracle.tracking_branches(repo).get(f"{remote}/{branch}")
            bases = oracle.bases_of_push(repo, commit, remote, branch, known_tip)
            passes = oracle.push_passes(repo, commit, bases, self.starts)
            if not is_plain and not oracle.manager_runs_hook(repo, commit, remote, old_tip):
                passes = True
            push = ["push", "--dry-run", "--force", remote, f"HEAD:refs/heads/{branch}"]
            done = repo.do("-c", f"core.hooksPath=.git/{runner}", *push, code=None)
            kind = "existing" if old_tip else "new"
            self.agree(f"pushes, {'plain hook' if is_plain else runner}, {kind} ref", done, passes)
        return passes

    def try_gate(self, target):
        repo = self.repo
        commits = oracle.merge_bases(repo, "HEAD", target) - {repo.git("rev-parse", "HEAD")}
        tree, bases = oracle.tree_of(repo), [oracle.tree_of(repo, commit) for commit in commits]
        command = ["check", *self.flags(), "--base", target, "--format", "json"]
        print("hashman", *command)
        done = repo.hashman(*command, code=None)
        self.agree("check --base", done, oracle.change_passes(tree, bases, self.starts))
        projects = {start: each for start in self.starts for each in oracle.projects_in([tree], start)}
        if not projects:
            return
        report = json.loads(done.out)
        inherited, own = set(), set()
        for start, project in projects.items():
            old = oracle.inherited(bases, start)
            inherited |= project.as_reported(project.drift() & old)
            own |= project.as_reported(project.drift() - old)
            if oracle.uncovered(project, bases, start):
                self.counts["check --base: warned of uncovered files"] += 1
                assert "uncovered" in [warning["kind"] for warning in report["warnings"]]
        assert reported(report, inherited=True) == inherited
        assert reported(report, inherited=False) == own

    # Steps

    def somebody_publishes(self):
        """Past every hook, so often with drift. The clone does not always hear of it."""
        repo, random = self.repo, self.random
        remote = random.choice([*REMOTES, "upstream"])
        branch = random.choice([self.trunk, self.trunk, "release", "topic"])
        name = f"{remote}/{branch}"
        known_tip = oracle.tracking_branches(repo).get(name)
        repo.do("checkout", "-q", "--detach", known_tip or f"{remote}/{self.trunk}")
        self.edit_config() if self.chance(0.6) else self.change_something()
        repo.save()
        repo.do("push", "--no-verify", "--force", remote, f"HEAD:refs/heads/{branch}")
        if known_tip and self.chance(0.1):
            repo.do("update-ref", f"refs/remotes/{name}", known_tip)
        repo.do("checkout", "-q", "-")
        return name

    def recent_branch(self):
        return self.somebody_publishes() if self.chance(0.6) else self.random.choice(self.published())

    def start_branch(self):
        start = self.recent_branch()
        self.repo.do(
            "checkout", "-q", "--no-track", "-B", self.random.choice([self.trunk, "topic", "fix"]), start
        )
        self.commit()
        self.push()

    def commit(self):
        self.change_something()
        if self.chance(0.4):
            self.repo.save()
            return
        self.repo.do("add", "-A")
        if self.layout.has_settings and self.chance(0.4):  # and leave it unstaged
            self.repo.change_settings(self.start, self.random.choice(self.form.changes))
        self.commit_and_mend()
        self.repo.do("reset", "-q", "--hard")

    def is_sound(self):
        """Whether git, which merges by lines, left each project in one piece."""
        tree = oracle.tree_on_disk(self.repo)
        hashes = [data for path, data in tree.items() if path.endswith(HASHES)]
        return len(hashes) == len(self.layout.folders) and all(map(oracle.is_well_formed, hashes))

    def merge(self):
        repo, other = self.repo, self.recent_branch()
        done = repo.do("merge", "--no-commit", "--no-ff", "-X", "theirs", other, code=None)
        if done.code or not self.is_sound():
            repo.do("reset", "-q", "--hard")
        elif (repo.path / ".git/MERGE_HEAD").exists():
            self.commit_and_mend(["HEAD", other], "merges")
            self.push()

    def rebase(self):
        repo, onto = self.repo, self.recent_branch()
        before = repo.git("rev-parse", "HEAD")
        if repo.do("rebase", "-X", "theirs", onto, code=None).code:
            repo.do("rebase", "--abort")
        elif not self.is_sound():
            repo.do("reset", "-q", "--hard", before)
        else:
            self.push()

    def push(self):
        remote = self.random.choice([*REMOTES, "origin"])
        own = self.repo.git("branch", "--show-current")
        branch = self.random.choice([own, own, own, self.trunk, f"new{self.random.randrange(1000)}"])
        if self.try_push(remote, branch) or self.chance(0.3):
            self.repo.do("push", "--no-verify", "--force", remote, f"HEAD:refs/heads/{branch}")

    def gate(self):
        self.try_gate(self.random.choice(self.published()))

    # Steps on a branch that is then thrown away

    def mishap(self):
        repo = self.repo
        branch = repo.git("branch", "--show-current")
        repo.do("checkout", "-q", "-B", "mishap")
        self.random.choice([self.lose_project, self.break_settings, self.go_orphan, self.replace_commit])()
        repo.do("checkout", "-q", "--force", branch)

    def lose_project(self):
        repo = self.repo
        project = repo.project(self.start)
        repo.do("push", "--no-verify", "--force", "upstream", "HEAD:refs/heads/before")
        self.edit_config()
        if self.start and oracle.SETTINGS_FILE in project.tree and self.chance(0.6):
            repo.do("rm", "-q", project.folder + oracle.SETTINGS_FILE)  # those at the root now apply
        else:
            if self.chance(0.5):
                self.move_configs()
            repo.do("rm", "-q", project.hashes)
        repo.do("add", "-A")
        self.try_commit(what="commits that lose a project")
        repo.do("commit", "-q", "--no-verify", "--allow-empty", "-m", "unchecked")
        repo.do("reset", "-q", "--hard")
        repo.do("clean", "-qfd")  # `hook update` may have written a new hashes file
        self.try_gate("upstream/before")
        self.try_push("origin", "mishap")

    def break_settings(self):
        if self.layout.has_settings:
            self.repo.change_settings(self.start, {"colour": "red"})
            self.repo.do("add", "-A")
            self.try_commit(what="commits that break the settings")
            self.repo.save()
            self.edit_readme()
            self.repo.do("add", "-A")
            self.try_commit(what="commits under broken settings")

    def go_orphan(self):
        self.repo.do("switch", "-q", "--orphan", "pages")
        self.edit_readme()
        self.repo.do("add", "-A")
        self.try_commit([], "commits without a project")
        self.try_push("origin", "pages")
        self.repo.do("branch", "-M", "mishap")

    def replace_commit(self):
        self.edit_config()
        self.repo.save()
        self.repo.record(self.start)
        self.repo.do("add", "-A")
        clean = self.repo.git("commit-tree", "-p", "HEAD^", "-m", "clean", self.repo.git("write-tree"))
        self.repo.do("replace", "HEAD", clean)
        self.try_push("origin", "mishap")
        self.repo.do("replace", "-d", self.repo.git("rev-parse", "HEAD"))

    def step(self):
        if self.start not in self.layout.folders or self.chance(0.25):
            self.start = self.random.choice(list(self.layout.folders))
        weights = {
            self.start_branch: 2,
            self.commit: 4,
            self.merge: 2,
            self.rebase: 1,
            self.push: 1,
            self.gate: 3,
            self.mishap: 2,
        }
        step = self.pick(weights)
        print(f"\n# {step.__name__}, starting in ./{self.start}")
        step()


def reported(report, inherited):
    findings = [each for each in report["findings"] if each["inherited"] == inherited]
    return {(each["path"].replace("*", "x"), each["recorded"], each["actual"]) for each in findings}


@sequences(configs=2, paths=2)
@pytest.mark.matrix
def test_verdicts_agree_with_the_oracle(tmp_path, form, seed, counts):
    team = Team(tmp_path, form, seed, counts)
    counts[f"sequences: team, {form.name}"] += 1
    for _ in range(STEPS):
        team.step()
