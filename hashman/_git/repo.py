"""A repository, and running git in it."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Mapping
from contextlib import ExitStack

from hashman._git.blobs import Blobs
from hashman._git.process import GitResult, Pending, failure, output_of, run_to_end, start
from hashman._git.promisors import Promisors


class Repo:
    """Its paths are absolute. Where there is no working tree, `top` is the git folder."""

    def __init__(self, top: str, git_dir: str, env: Mapping[str, str]) -> None:
        self.top = top
        self.git_dir = git_dir
        self.bare = top == git_dir
        self.env = env
        self.index = env.get("GIT_INDEX_FILE") or os.path.join(git_dir, "index")
        self.blobs = Blobs(top, env)
        self.promisors = Promisors(top, git_dir, env)
        self.cleanup = ExitStack()  # what `close` ends or removes

    def with_env(self, variables: Mapping[str, str]) -> Repo:
        """The same repository, for running git with more variables. It is closed with this one."""
        other = Repo(self.top, self.git_dir, {**self.env, **variables})
        self.cleanup.callback(other.close)
        return other

    def attempt(self, *args: str, stdin: bytes = b"") -> GitResult:
        return run_to_end(args, self.top, self.env, stdin)

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        """The output of a command that must succeed."""
        return output_of(self.attempt(*args, stdin=stdin))

    def begin(self, *args: str) -> Pending:
        """Start a command that changes nothing. It is stopped if its result is never asked for."""
        pending = Pending(args, self.top, self.env)
        self.cleanup.callback(pending.abandon)
        return pending

    def ask(self, *args: str) -> str:
        """The answer of a command whose exit code 1 means "there is none"."""
        result = self.attempt(*args)
        if result.code not in (0, 1):
            raise failure(result.stderr)
        return os.fsdecode(result.stdout).removesuffix("\n")

    def stream(self, *args: str) -> Generator[str]:
        """NUL-separated output as it comes, so that a walk of history can stop early."""
        git = start(args, self.top, self.env)
        with git.process as process:
            assert process.stdout
            try:
                unfinished = b""
                while chunk := os.read(process.stdout.fileno(), 1 << 16):
                    *fields, unfinished = (unfinished + chunk).split(b"\0")
                    yield from map(os.fsdecode, fields)
                if process.wait():
                    raise failure(git.stderr.last_lines())
            finally:
                process.kill()

    def git_path(self, name: str) -> str:
        """Where one of git's own files is, such as "info/attributes"."""
        return os.path.join(self.top, self.ask("rev-parse", "--git-path", name))

    def git_version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self.ask("version"))[:2]))

    def close(self) -> None:
        self.blobs.close()
        self.cleanup.close()
