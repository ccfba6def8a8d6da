"""Setting a scene without hashman."""

import re
from pathlib import PurePath

from product.model import oracle
from product.model.covering import write_settings
from product.model.forms import ROOT, renamed, root_of

from support import Repo

LINES = 12


class NarratedRepo(Repo):
    """Prints what is done to it, which pytest shows for a failing sequence."""

    def __init__(self, path, form):
        super().__init__(path)
        self.form = form

    def do(self, *args, **options):
        print("git", *args)
        return self.run("git", *args, **options)

    def write(self, name, data):
        print("write", name, repr(data) if name.endswith(".toml") else "")
        super().write(name, data)

    def paste_all(self, text):
        """Run the advice for each project in a message."""
        lines = re.findall(r"^ *(?:Record them|Stage the hashes|Regenerate): .*$", text, re.MULTILINE)
        assert lines, text
        for line in lines:
            print(self.paste(line, anywhere=True))

    def project(self, start):
        return oracle.own_project(oracle.tree_on_disk(self), start)

    def path_of(self, start, file):
        """Where one of the form's files lies now."""
        project = self.project(start)
        return project.folder + file.replace(ROOT, root_of(project.settings))

    def add_project(self, folder, with_settings=True):
        settings = renamed(self.form.settings, ROOT, "configs")
        # Never edited, so that the project can always be found, and told from its neighbour.
        ballast = [f"{ROOT}/gfx0/{folder.strip('/')}keep{number}.yaml" for number in range(6)]
        for file in (*ballast, *self.form.files):
            path = folder + file.replace(ROOT, "configs")
            text = "".join(f"{PurePath(path).parent.name}_{line}: 0\n" for line in range(LINES))
            super().write(path, f"# {path}\n{text}")
        if with_settings:
            self.write(folder + oracle.SETTINGS_FILE, write_settings(settings))
        project = oracle.Project(oracle.tree_on_disk(self), folder, settings)
        self.write(project.hashes, oracle.write_hashes(project.actual(), settings))

    def edit(self, start, file, random, among=range(0, LINES, 3)):
        """Change one line, so that two edits of a file often merge."""
        path = self.path_of(start, file)
        lines = self.read(path).decode().splitlines() if (self.path / path).exists() else ["new: 0"] * LINES
        line = random.choice(among)
        lines[line] = f"edited_{line}: {random.randrange(1000)}"
        self.write(path, "\n".join(lines) + "\n")

    def change_settings(self, start, change):
        project = self.project(start)
        settings = renamed(project.settings | change, ROOT, root_of(project.settings))
        self.write(project.folder + oracle.SETTINGS_FILE, write_settings(settings))

    def record(self, start, only=None):
        """Record every file, or only one of the form's."""
        project = self.project(start)
        digests = project.actual()
        if only:
            path = self.path_of(start, only)
            others = {key: digest for key, digest in project.recorded().items() if project.path(key) != path}
            digests = others | {key: digest for key, digest in digests.items() if project.path(key) == path}
        print("record", only or "everything")
        self.write(project.hashes, oracle.write_hashes(digests, project.settings))

    def save(self):
        """Commit everything, past any hook."""
        self.do("add", "-A")
        self.do("commit", "-q", "--no-verify", "--allow-empty", "-m", "unchecked")
