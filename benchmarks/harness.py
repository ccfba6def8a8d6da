"""What the benchmarks share: making repositories, and timing commands in turn."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HASHMAN = os.environ.get("HASHMAN_TEST_PROGRAM") or str(Path(sys.executable).with_name("hashman"))
_HOME = tempfile.TemporaryDirectory(prefix="hashman-bench-")  # removed when the program ends
_GIT_CONFIG = Path(_HOME.name, "gitconfig")  # empty, so that the user's settings sway no timing
_GIT_CONFIG.touch()
ENV = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHON"))}
ENV |= {"GIT_CONFIG_GLOBAL": str(_GIT_CONFIG), "GIT_CONFIG_NOSYSTEM": "1"}
GIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]


def run(root: Path, *args: str, stdin: bytes | None = None) -> bytes:
    return subprocess.run(args, cwd=root, env=ENV, check=True, input=stdin, stdout=subprocess.PIPE).stdout


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Command(NamedTuple):
    folder: Path
    args: list[str]
    env: dict[str, str] = ENV


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


# A process starts with its parent's peak memory, so a small one must start the command.
_MEASURE = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(status != 0)
"""


def measure(command: Command) -> Cost:
    args = [sys.executable, "-S", "-c", _MEASURE, *command.args]
    done = subprocess.run(args, cwd=command.folder, env=command.env, stdout=subprocess.PIPE)
    if done.returncode:
        raise SystemExit(f"{command.args} failed")
    seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


class Race:
    """Commands that take turns, which spreads the machine's moods evenly."""

    def __init__(self, commands: dict[str, Command], rounds: int) -> None:
        rng = random.Random(0)  # shuffled, because a command runs slower after some others
        orders = [rng.sample(list(commands), len(commands)) for _ in range(rounds + 1)]
        every_round = [{name: measure(commands[name]) for name in order} for order in orders]
        self._rounds = every_round[1:]  # the first only warms the caches

    def seconds(self, name: str) -> float:
        return statistics.median(costs[name].seconds for costs in self._rounds)

    def ratio(self, name: str, yardstick: str) -> float:
        """The median of the ratios within each round."""
        return statistics.median(costs[name].seconds / costs[yardstick].seconds for costs in self._rounds)

    def megabytes(self, name: str) -> float:
        return max(costs[name].megabytes for costs in self._rounds)


def print_heading(*columns: str) -> None:
    print(f"| {' | '.join(columns)} |\n|---|{'---:|' * (len(columns) - 1)}")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
