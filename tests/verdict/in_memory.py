"""Sources and changes that need neither git nor the disk."""

import hashlib
import posixpath

from hashman._project.invocation import Invocation
from hashman._sources.base import FILE, Entry, Source
from hashman._util.paths import within_any
from hashman._verdict.bases import Bases
from hashman._verdict.change import Change
from hashman._verdict.commit import judge_commit
from hashman._verdict.judge import judge
from hashman._verdict.outcome import judge_each
from hashman._verdict.timeline import Commits

from support import HASHES, ROOT, SETTINGS, md5

NOWHERE = "/no/such/repository"


class InMemory(Source):
    """A commit whose files are a dict from path to text."""

    follows_disk = False

    def __init__(self, files, name):
        super().__init__(NOWHERE)
        self._files = {path: text.encode() for path, text in files.items()}
        self.commit_name = name

    def _list(self, paths):
        listed = [path for path in self._files if within_any(path, set(paths))]
        return {path: Entry(kind=FILE, blob_id=md5(self._files[path])) for path in listed}

    def search(self, fragment):
        return [path for path in self._files if fragment in path]

    def children(self, folder):
        return [path for path in self._files if posixpath.dirname(path) == folder]

    def read(self, path, limit):
        return self._files[path]

    def digests(self, paths, algorithm):
        contents = [self._files[path] for path in paths]
        return [hashlib.new(algorithm, each, usedforsecurity=False).hexdigest() for each in contents]

    def cli_args(self):
        return ["--rev", self.commit_name]


class CommitsInMemory(Commits):
    def __init__(self, invocation, files_by_name):
        super().__init__(invocation)
        self._files_by_name = files_by_name

    def open(self, commit):
        return InMemory(self._files_by_name[commit], commit)


def bare_project(folder=""):
    """The fixtures' configs and hashes file, in a folder."""
    fixtures = ROOT / "fixtures"
    paths = [fixtures / HASHES, *fixtures.glob("configs/**/*.yaml")]
    return {posixpath.join(folder, path.relative_to(fixtures).as_posix()): path.read_text() for path in paths}


def project(folder="", more_settings=""):
    """The fixtures' project, with settings."""
    return bare_project(folder) | {posixpath.join(folder, "hashman.toml"): SETTINGS + more_settings}


def edited(files, path, text="# edited\n"):
    return files | {path: files[path] + text}


def recorded(files, path, text="# edited\n"):
    """An edit, with its new digest in the top folder's hashes file. No other file may have the old one."""
    old, new = md5(files[path].encode()), md5((files[path] + text).encode())
    assert files[HASHES].count(old) == 1
    return edited(files, path, text) | {HASHES: files[HASHES].replace(old, new)}


def without(files, *places):
    return {path: text for path, text in files.items() if not within_any(path, set(places))}


def moved(files, old, new):
    """The files, with the folder `old` renamed."""
    return {
        new + path.removeprefix(old) if path.startswith(f"{old}/") else path: text
        for path, text in files.items()
    }


def _change(files, bases, start):
    folder = posixpath.join(NOWHERE, start)
    invocation = Invocation(
        repo=None,
        root=NOWHERE,
        bounded=True,
        folder=folder,
        current_folder=NOWHERE,
        start=start,
        configs=None,
        hashes=None,
        archs=(),
        project=None,
        audience="user",
    )
    by_name = {f"base{number}" if number else "HEAD": base for number, base in enumerate(bases)}
    names = list(by_name)
    change = Change(invocation, InMemory(files, "topic"), names, CommitsInMemory(invocation, by_name))
    return change, Bases(commits=names)


def as_pull_request(files, *bases, start=""):
    """The outcome of judging every entry, as `check --base` does. `start` is the folder of -C."""
    change, named = _change(files, bases, start)
    return judge_each(change, named.commits, lambda timeline: judge(timeline, named))


def as_commit(files, *parents, start=""):
    """The commit hook's outcome. The first parent is HEAD."""
    change, named = _change(files, parents, start)
    return judge_commit(change, named)


def findings(outcome):
    found = [each for checked in outcome.checked for each in checked.result.findings]
    return {each.path: "inherited" if each.inherited else each.kind for each in found}


def errors(outcome):
    return [each.error.cause for each in outcome.unchecked]
