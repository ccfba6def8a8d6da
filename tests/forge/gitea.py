"""A real Gitea on loopback, and a project on it."""

import base64
import contextlib
import getpass
import json
import os
import socket
import sqlite3
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import quote

from support import Repo

PAGE_SIZE = 3
SETTINGS = """\
RUN_USER = {user}
WORK_PATH = {folder}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {url}/
LOCAL_ROOT_URL = {url}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = {page_size}
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


def program(name):
    return Path(os.environ["HASHMAN_FORGE_BIN"], name)


def wait_for(what, attempt, seconds=60):
    """The first true result. Gitea does much of its work in the background."""
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return result


def basic_header(token):
    return "AUTHORIZATION: basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()


class Gitea:
    """It has the users `owner` and `outsider`, and a token of the owner's that may only read."""

    def __init__(self, folder):
        self.folder = folder
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        settings = SETTINGS.format(
            user=getpass.getuser(), folder=folder, port=port, url=self.url, page_size=PAGE_SIZE
        )
        (folder / "app.ini").write_text(settings)
        self.command = [program("gitea"), "--config", folder / "app.ini", "--work-path", folder]
        self.env = {"HOME": str(folder), "PATH": os.environ["PATH"], "USER": getpass.getuser()}

        self.administer("migrate")
        for name in ("owner", "outsider"):
            self.administer(
                *("admin", "user", "create", "--username", name, "--email", f"{name}@example.invalid"),
                *("--random-password", "--must-change-password=false"),
            )
        self.owner = self.new_token("owner", "all")
        self.outsider = self.new_token("outsider", "all")
        self.reader = self.new_token("owner", "read:repository")
        self.fixer = self.new_token("owner", "write:repository")  # the least that the manual asks for

    def administer(self, *args):
        done = subprocess.run([*self.command, *args], env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def new_token(self, user, scope):
        options = ["--username", user, "--token-name", scope, "--scopes", scope, "--raw"]
        return self.administer("admin", "user", "generate-access-token", *options).split()[-1]

    def add_signing_key(self, private_key):
        """For the owner. Gitea trusts a key once it is verified, for which it has no API."""
        public_key = private_key.with_suffix(".pub").read_text()
        key_id = self.api("POST", "user/keys", {"title": "signing", "key": public_key})["id"]
        with (
            contextlib.closing(sqlite3.connect(self.folder / "data/gitea.db", timeout=20)) as database,
            database,
        ):
            database.execute("update public_key set verified = 1 where id = ?", [key_id])

    @contextlib.contextmanager
    def running(self):
        with open(self.folder / "output", "wb") as output:
            server = subprocess.Popen([*self.command, "web"], env=self.env, stdout=output, stderr=output)
        try:
            wait_for("Gitea to start", lambda: self.is_up(server))
            yield self
        finally:
            server.kill()
            server.wait()

    def is_up(self, server):
        assert server.poll() is None, (self.folder / "output").read_text()
        with contextlib.suppress(OSError):
            return self.api("GET", "version")

    def api(self, method, path, body=None, token=None):
        request = urllib.request.Request(
            f"{self.url}/api/v1/{path}",
            method=method,
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"token {token or self.owner}", "Content-Type": "application/json"},
        )
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.loads(response.read() or "null")


class Project:
    """A repository on Gitea, and its author's clone."""

    def __init__(self, gitea, name, clone):
        self.gitea = gitea
        self.name = f"owner/{name}"
        self.url = f"{gitea.url}/{self.name}"
        self.clone = clone
        self.checkouts = 0
        gitea.api("POST", "user/repos", {"name": name, "default_branch": "main"})
        clone.git("remote", "add", "origin", self.url)
        clone.git("config", f"http.{self.url}.extraheader", basic_header(gitea.owner))
        clone.git("push", "-q", "origin", "main")
        wait_for("the first push", lambda: not self.api("GET", "")["empty"])

    def api(self, method, path, body=None, token=None):
        return self.gitea.api(method, f"repos/{self.name}/{path}".rstrip("/"), body, token)

    def tips(self):
        lines = self.clone.git("ls-remote", "--heads", "origin").splitlines()
        return {ref.removeprefix("refs/heads/"): commit for commit, ref in map(str.split, lines)}

    def make_private(self):
        self.api("PATCH", "", {"private": True})
        self.clone.git("config", f"http.{self.url}.git.extraheader", basic_header(self.gitea.owner))

    def protect(self, branch, **rules):
        self.api("POST", "branch_protections", {"rule_name": branch, **rules})

    def change(self, branch, path, old, new):
        """Commit a recorded edit on a new branch of the clone."""
        self.clone.branch(branch, "main")
        self.clone.replace(path, old, new)
        self.clone.commit(update=True)

    def propose(self, branch, path, old, new, **details):
        self.change(branch, path, old, new)
        self.clone.git("push", "-q", "origin", branch)
        return self.open_pull_request(branch, **details)

    def propose_from_fork(self, branch):
        fork = self.api("POST", "forks", {}, self.gitea.outsider)["clone_url"]
        header = f"http.{fork}.extraheader={basic_header(self.gitea.outsider)}"
        self.clone.git("-c", header, "push", "-q", fork, branch)
        return self.open_pull_request(f"outsider:{branch}", self.gitea.outsider)

    def open_pull_request(self, head, token=None, base="main", title="A change"):
        return self.api("POST", "pulls", {"head": head, "base": base, "title": title}, token)["number"]

    def edit_in_review(self, branch, path, old, new):
        """What the web editor does: a commit that no hook sees."""
        file = self.api("GET", f"contents/{path}?ref={quote(branch)}")
        content = base64.b64decode(file["content"])
        assert old.encode() in content
        edited = base64.b64encode(content.replace(old.encode(), new.encode())).decode()
        self.api("PUT", f"contents/{path}", {"branch": branch, "sha": file["sha"], "content": edited})

    def try_to_merge(self, number):
        try:
            self.api("POST", f"pulls/{number}/merge", {"Do": "merge"})
        except urllib.error.HTTPError as error:
            assert error.code in (405, 409), error.read()
            return False
        return True

    def merge(self, number):
        wait_for(f"#{number} to merge", lambda: self.try_to_merge(number))

    def checkout(self, ref):
        """As actions/checkout leaves one: at depth 1, with a token that may only read in its settings."""
        self.checkouts += 1
        made = Repo(self.clone.path.with_name(f"checkout{self.checkouts}"))
        made.path.mkdir()
        made.git("init", "-q")
        made.git("remote", "add", "origin", self.url)
        made.git("config", f"http.{self.gitea.url}/.extraheader", basic_header(self.gitea.reader))
        local = ref.replace("refs/pull/", "refs/remotes/pull/").replace("refs/heads/", "refs/remotes/origin/")
        made.git("fetch", "-q", "--depth=1", "origin", f"+{ref}:{local}")
        made.git("checkout", "-q", "--detach", local)
        return made
