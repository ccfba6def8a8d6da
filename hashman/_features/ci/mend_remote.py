"""The job's repository on its forge: where its branches are, fetching them, and pushing to them."""

from __future__ import annotations

import os
import re

from hashman._errors import HashmanError
from hashman._features.ci.fetching import cut_off_commits, unattended
from hashman._features.ci.forge import Token
from hashman._features.ci.job import Service
from hashman._git import history
from hashman._git.process import PLAIN_FETCH, as_one_line
from hashman._git.repo import Repo

_ORIGIN = "origin"
_SILENT_SECONDS = 120
_EXTRA_DEPTH = 100
_REJECTED = re.compile(rb"^!\t.*\t\[remote rejected\] \((?P<reason>.*)\)$", re.MULTILINE)  # under --porcelain
# Gitea lets a user who may only read get as far as its hook, which then says this.
_MAY_ONLY_READ = b"permission denied for writing"
_TIME_LIMIT = [("http.lowSpeedLimit", "1"), ("http.lowSpeedTime", str(_SILENT_SECONDS))]


class RemoteError(HashmanError):
    """The forge could not be reached, or refused."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "Check the job's token, and that it may push to this branch.")


class BranchRefusedError(HashmanError):
    """The forge took the credentials, and refused the push for this one branch."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "The branch may be protected, or in a merge queue.")


def _token_settings(token: Token, address: str) -> list[tuple[str, str]]:
    """git's settings that send this token to this repository, and no other credentials."""
    settings = [("credential.helper", "")]
    for url in (address, f"{address}.git"):
        settings += [
            (f"http.{url}.extraHeader", ""),  # drops the header that actions/checkout persisted
            (f"http.{url}.extraHeader", f"Authorization: Basic {token.basic_credentials}"),
            (f"http.{url}.followRedirects", "false"),  # git would send the header on
        ]
    return settings


def _origin_address(repo: Repo) -> str:
    """The URL of origin, without the credentials that a service may have put in it."""
    url = re.fullmatch(r"(?P<scheme>https?://)([^/]*@)?(?P<rest>.+)", repo.ask("remote", "get-url", _ORIGIN))
    if not url:
        raise HashmanError(
            "cannot use the token: origin is not an http(s) remote",
            "Check out over HTTPS, or unset HASHMAN_TOKEN to push with the job's own credentials.",
        )
    return url["scheme"] + url["rest"]


def _repository_address(repo: Repo, service: Service) -> str:
    if not service.is_like_github:
        return _origin_address(repo)
    server = os.environ.get("GITHUB_SERVER_URL", "").rstrip("/")
    repository = os.environ.get("GITHUB_REPOSITORY")
    if not server or not repository:
        raise HashmanError(
            "cannot use the token: the job does not say where its repository is",
            "Set GITHUB_SERVER_URL to the forge's address, and GITHUB_REPOSITORY to OWNER/NAME.",
        )
    return f"{server}/{repository}"


class Remote:
    def __init__(self, repo: Repo, service: Service, token: Token | None) -> None:
        self._token = token
        # With a token, a push goes by the address: origin may use SSH, or have credentials in its URL.
        self._address = _repository_address(repo, service) if token else _ORIGIN
        self.repo = unattended(repo, _TIME_LIMIT + (_token_settings(token, self._address) if token else []))
        # A depth below the job's own would cut its history short.
        self._depth = int(repo.ask("rev-list", "--count", "HEAD", "--")) + _EXTRA_DEPTH

    def _quote(self, output: bytes) -> str:
        said = as_one_line(output)
        return self._token.hide_in(said) if self._token else said

    def _run(self, failed: str, *args: str) -> str:
        result = self.repo.attempt(*args)
        if result.code:
            raise RemoteError(f"{failed}: {self._quote(result.stderr)}")
        return os.fsdecode(result.stdout)

    def tip(self, branch: str) -> str | None:
        """The commit that a branch is at now, if there is such a branch."""
        ref = f"refs/heads/{branch}"
        listing = self._run("the repository cannot be read", "ls-remote", "--heads", "--", self._address, ref)
        for line in listing.split("\n"):
            commit, _, name = line.partition("\t")
            if name == ref:
                return commit
        return None

    def default_branch(self) -> str | None:
        listing = self._run(
            "the repository cannot be read", "ls-remote", "--symref", "--", self._address, "HEAD"
        )
        found = re.search(r"^ref: refs/heads/(?P<branch>.+)\tHEAD$", listing, re.MULTILINE)
        return found["branch"] if found else None

    def _fetch(self, commits: list[str], *options: str) -> None:
        self._run("the fetch failed", "fetch", *PLAIN_FETCH, *options, "--", _ORIGIN, *commits)

    def _is_cut_above_merge_bases(self, commits: list[str]) -> bool:
        """Whether a shallow clone may be hiding the newest merge base."""
        bases = history.merge_bases(self.repo, *commits)
        return bool(cut_off_commits(self.repo, *commits, "--not", *bases))

    def fetch_history(self, head: str, target: str) -> None:
        """Fetch two commits, and enough history for their merge bases."""
        commits = [head, target]
        if not history.is_shallow(self.repo):
            self._fetch(commits)
            return
        self._fetch(commits, f"--depth={self._depth}")
        if self._is_cut_above_merge_bases(commits):
            self._fetch(commits, "--unshallow")

    def push(self, commit: str, branch: str, old_tip: str) -> None:
        """Move a branch forward to a descendant of `old_tip`, if it is still there.

        A plain push would bring back a branch that was deleted, or commits that were dropped from it.
        """
        ref = f"refs/heads/{branch}"
        lease = f"--force-with-lease={ref}:{old_tip}"
        options = ["--porcelain", lease, "--no-follow-tags", "--recurse-submodules=no"]
        result = self.repo.attempt("push", *options, "--", self._address, f"{commit}:{ref}")
        if result.code == 0:
            return
        rejected = _REJECTED.search(result.stdout)
        if rejected and _MAY_ONLY_READ not in result.stderr.lower():
            said = self._quote(rejected["reason"] + b". " + result.stderr)
            raise BranchRefusedError(f"the push was refused for this branch: {said}")
        raise RemoteError(f"the push was refused: {self._quote(result.stderr)}")
