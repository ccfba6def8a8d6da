"""Starting git, the options that several callers give it, and what it means when it fails."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress

from hashman._errors import HashmanError
from hashman._util.files import find_program
from hashman._util.records import Record

_WIDE_PIPE = 1 << 20  # the most that Linux allows by default
_OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # Windows has no sessions
_KEPT_LINES = 20  # git gives its reason last
_LONGEST_LINE = 8192  # a longer one counts as several
_SECONDS_TO_END = 2  # a program that git started, such as ssh, may outlive it and keep the pipe open

# For a fetch that brings what was asked for, and does nothing else.
PLAIN_FETCH = ("--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc")


def _reports_unseen_file(line: bytes) -> bool:
    is_about_settings = line.startswith(b"warning: unable to access")
    return not is_about_settings and line.rstrip().endswith((b"Permission denied", b"Input/output error"))


class Stderr:
    """Empties a pipe, and closes it at its end. A git whose pipe is full would wait for ever.

    It uses a thread, because Windows cannot poll a pipe.
    """

    def __init__(self, pipe: int) -> None:
        self.unseen_file: bytes | None = None  # a line that says that git could not look at a file
        self._lines: deque[bytes] = deque(maxlen=_KEPT_LINES)
        self._reader = threading.Thread(target=self._read, args=[pipe], daemon=True)
        self._reader.start()

    def _read(self, pipe: int) -> None:
        with open(pipe, "rb") as file:
            while line := file.readline(_LONGEST_LINE):
                self._lines.append(line)
                if _reports_unseen_file(line):
                    self.unseen_file = line

    def last_lines(self) -> bytes:
        """The last that git said. Call it once git has ended."""
        self._reader.join(_SECONDS_TO_END)
        return b"".join(self._lines.copy())


class GitMissingError(HashmanError):
    pass


class GitFailedError(HashmanError):
    """It says nothing about the project: a fetch may have failed, for instance."""


class GitResult(Record):
    code: int
    stdout: bytes
    stderr: bytes  # its last lines
    unseen_file: bytes | None  # a line of it that says that git could not look at a file


class Running(Record):
    process: subprocess.Popen[bytes]
    stderr: Stderr


def start(args: Sequence[str], folder: str, env: Mapping[str, str], shielded: bool = False) -> Running:
    """A shielded git gets no signal from the terminal. It would handle Ctrl-C even if told to ignore it."""
    pipe = subprocess.PIPE
    our_end, gits_end = os.pipe()
    try:
        process = subprocess.Popen(
            [find_program("git", env), *args],
            cwd=folder,
            env=env,
            stdin=pipe,
            stdout=pipe,
            stderr=gits_end,
            start_new_session=shielded,
            creationflags=_OWN_GROUP if shielded else 0,
        )
    except OSError as error:
        os.close(our_end)
        raise GitMissingError(
            f"cannot run git: {error.strerror}",
            "Install git and put it on the PATH, or pass --no-git to use the files on disk as they are.",
        ) from error
    finally:
        os.close(gits_end)
    return Running(process=process, stderr=Stderr(our_end))


def _result(git: Running, stdout: bytes) -> GitResult:
    said = git.stderr.last_lines()
    return GitResult(
        code=git.process.returncode, stdout=stdout, stderr=said, unseen_file=git.stderr.unseen_file
    )


def _widen_pipe(pipe: int) -> None:
    """Let a pipe's writer get further ahead of its reader, where the system allows that."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _WIDE_PIPE)


class Pending:
    """A command that takes no input, and runs while hashman does something else."""

    def __init__(self, args: Sequence[str], folder: str, env: Mapping[str, str]) -> None:
        self._git = start(args, folder, env)
        assert self._git.process.stdin and self._git.process.stdout
        self._git.process.stdin.close()
        self._stdout = self._git.process.stdout
        _widen_pipe(self._stdout.fileno())  # this halves the time of listing 100,000 files

    def result(self) -> GitResult:
        """Wait for its end. Call this once."""
        with self._git.process:
            stdout = self._stdout.read()
        return _result(self._git, stdout)

    def abandon(self) -> None:
        """Stop it, if it still runs."""
        with self._git.process as process:
            process.kill()


def run_to_end(
    args: Sequence[str], folder: str, env: Mapping[str, str], stdin: bytes = b"", shielded: bool = False
) -> GitResult:
    if not stdin and not shielded:
        return Pending(args, folder, env).result()
    git = start(args, folder, env, shielded)
    with git.process as process:
        stdout, _ = process.communicate(stdin)
    return _result(git, stdout)


def output_of(result: GitResult) -> bytes:
    """The output of a command that must have succeeded."""
    if result.code:
        raise failure(result.stderr)
    return result.stdout


def as_one_line(output: bytes) -> str:
    """What git said, for a message."""
    return " ".join(os.fsdecode(output).split())


def failure(stderr: bytes) -> GitFailedError:
    said = as_one_line(stderr) or "it gave no reason"
    return GitFailedError(f"git failed: {said}", "Mend what git reports, then run this again.")


def fields(output: bytes) -> list[str]:
    """The items that a command printed under -z."""
    return os.fsdecode(output).split("\0")[:-1]


def config_variables(env: Mapping[str, str], settings: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The variables that add these keys and values to the settings that an environment gives git."""
    count = env.get("GIT_CONFIG_COUNT", "")
    first = int(count) if count.isdecimal() else 0
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for number, (key, value) in enumerate(settings, first):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables
