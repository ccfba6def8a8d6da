"""The right verdicts, worked out from git and the bytes alone. This shares no code with hashman.

A tree is a dict from path to bytes. A folder is a prefix of paths: "" or "name/".
"""

import io
import json
import subprocess
import tarfile
from collections import Counter
from typing import NamedTuple

from product.model.covering import CONFIGS_DEFAULTS, DELTA, Entry, ending_of, entry_of, path_of, read_settings

from support import HASHES, md5

SETTINGS_FILE = "hashman.toml"


class Finding(NamedTuple):
    """It has no path, so a project that moves keeps its findings."""

    entry: Entry
    recorded: str | None
    actual: str | None


class Project(NamedTuple):
    tree: dict
    folder: str
    settings: dict | None  # None if they are broken

    @property
    def hashes(self):
        return self.folder + HASHES

    @property
    def can_be_checked(self):
        return self.settings is not None and self.hashes in self.tree

    def path(self, entry):
        return self.folder + path_of(self.settings, entry)

    def recorded(self):
        return read_hashes(self.tree[self.hashes])

    def actual(self):
        files = below(self.tree, self.folder).items()
        return {entry: md5(data) for path, data in files if (entry := entry_of(self.settings, path))}

    def drift(self):
        recorded, actual = self.recorded(), self.actual()
        both = (Finding(entry, recorded.get(entry), actual.get(entry)) for entry in {*recorded, *actual})
        return {each for each in both if each.recorded != each.actual}

    def as_reported(self, findings):
        return {(self.path(each.entry), each.recorded, each.actual) for each in findings}


def read_hashes(data):
    digests = {}
    for arch, own in json.loads(data)["archs"].items():
        digests |= {Entry(arch, name): digest for name, digest in own["files"].items()}
        if own.get("delta_hash"):
            digests[Entry(arch, DELTA)] = own["delta_hash"]
    return digests


def write_hashes(digests, settings):
    archs = {}
    for entry, digest in digests.items():
        no_delta = {} if "paths" in settings else {"delta_hash": None}
        own = archs.setdefault(entry.arch, no_delta | {"files": {}})
        if entry.name == DELTA:
            own["delta_hash"] = digest
        else:
            own["files"][entry.name] = digest
    return json.dumps({"archs": archs}, indent=2, sort_keys=True) + "\n"


def is_well_formed(data):
    """Whether a merge by lines left a hashes file as a program would have written it."""
    try:
        read_hashes(data)
        return json.dumps(json.loads(data), indent=2) + "\n" == data.decode()
    except (ValueError, KeyError):
        return False


# Trees


def tree_of(repo, rev="HEAD"):
    command = ["git", "--no-replace-objects", "-c", "core.autocrlf=false", "archive", rev]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command, cwd=repo.path))) as tar:
        return {each.name: tar.extractfile(each).read() for each in tar if each.isfile()}


def tree_on_disk(repo):
    tops = [each for each in repo.path.iterdir() if each.name != ".git"]
    files = [each for top in tops for each in (top, *top.rglob("*")) if each.is_file()]
    return {each.relative_to(repo.path).as_posix(): each.read_bytes() for each in files}


def below(tree, folder):
    return {path.removeprefix(folder): data for path, data in tree.items() if path.startswith(folder)}


# Which project


def project_by_settings(tree, folder):
    """The project of the nearest settings, from this folder up."""
    above = [path for path in tree if path.endswith(SETTINGS_FILE)]
    above = [path for path in above if folder.startswith(path.removesuffix(SETTINGS_FILE))]
    if not above:
        return None
    nearest = max(above, key=len)
    return Project(tree, nearest.removesuffix(SETTINGS_FILE), read_settings(tree[nearest]))


def project_by_hashes(tree, folder):
    """Without settings, the configs folder is the one that holds most of the recorded files."""
    endings = [f"/{entry.arch}/{entry.name}" for entry in read_hashes(tree[folder + HASHES])]
    paths = below(tree, folder)
    votes = Counter(path.removesuffix(end) for path in paths for end in endings if path.endswith(end))
    return Project(tree, folder, CONFIGS_DEFAULTS | {"configs": max(votes, key=votes.get)})


def find_project(tree, start):
    """The project that a starting folder leads to, if any."""
    if project := project_by_settings(tree, start):
        return project
    for scope in (start, ""):
        folders = [scope + path.removesuffix(HASHES) for path in below(tree, scope) if path.endswith(HASHES)]
        if len(folders) == 1:
            return project_by_settings(tree, folders[0]) or project_by_hashes(tree, folders[0])
    return None


def own_project(tree, start):
    """A neighbour never answers: each project of the model lies in its starting folder."""
    project = find_project(tree, start)
    return project if project and project.folder.startswith(start) else None


def configs_live_on(project, tree, start):
    endings = tuple(ending_of(project.settings, entry) for entry in project.actual())
    return any(f"/{path}".endswith(endings) for path in below(tree, start))


# What a change builds on


def merge_bases(repo, commit, other):
    done = repo.run("git", "--no-replace-objects", "merge-base", "--all", commit, other, code=None)
    assert done.code in (0, 1), done.text
    return set(done.out.split())


def tracking_branches(repo):
    """From "remote/branch" to its commit."""
    lines = repo.git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/remotes")
    return dict(line.split() for line in lines.splitlines())


def unpublished(repo, commit, tips):
    """The commits that none of these tips reaches, each with its parents."""
    lines = repo.git("--no-replace-objects", "rev-list", "--parents", commit, "--not", *tips).splitlines()
    return {child: parents for child, *parents in map(str.split, lines)}


def default_branch(repo, remote):
    head = repo.git("symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD", code=None)
    if head:
        return head.removeprefix(f"refs/remotes/{remote}/")
    return "main" if f"{remote}/main" in tracking_branches(repo) else "master"


def bases_of_push(repo, commit, remote, branch, old_tip):
    tracking = tracking_branches(repo)
    others = [f"{each}/{branch}" for each in repo.git("remote").split() if each != remote]
    tips = [old_tip, *map(tracking.get, others)]
    bases = set()
    default = default_branch(repo, remote)
    if branch != default:
        tips.append(tracking[f"{remote}/{default}"])
        new = unpublished(repo, commit, tracking.values())
        bases = {commit}.union(*new.values()) - new.keys()
    return bases.union(*(merge_bases(repo, commit, tip) for tip in tips if tip))


# Verdicts


def projects_in(trees, start):
    projects = (own_project(tree, start) for tree in trees)
    return [each for each in projects if each and each.can_be_checked]


def inherited(bases, start):
    return set().union(*(each.drift() for each in projects_in(bases, start)))


def project_passes(tree, bases, start):
    project = own_project(tree, start)
    if project and project.can_be_checked:
        return project.drift() <= inherited(bases, start)
    return not any(configs_live_on(each, tree, start) for each in projects_in(bases, start))


def change_passes(tree, bases, starts):
    """A run takes several projects, each known by its own starting folder."""
    return all(project_passes(tree, bases, start) for start in starts)


def push_passes(repo, commit, bases, starts):
    return commit in bases or change_passes(tree_of(repo, commit), [tree_of(repo, b) for b in bases], starts)


def manager_runs_hook(repo, commit, remote, old_tip):
    """pre-commit and prek run nothing for a new ref whose commits that remote already has."""
    tips = [tip for name, tip in tracking_branches(repo).items() if name.startswith(f"{remote}/")]
    return bool(old_tip or unpublished(repo, commit, tips))


def uncovered(project, bases, start):
    """The entries that a base recorded, and whose files still exist but are no longer covered."""
    recorded = set().union(*(each.recorded() for each in projects_in(bases, start)))
    return {entry for entry in recorded - project.actual().keys() if project.path(entry) in project.tree}
