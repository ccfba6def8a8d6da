"""Times hashman beside md5sum, hashdeep and a plain script, on trees that it generates.

Prints the Markdown table of docs/performance.md.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HASHMAN = str(Path(sys.executable).with_name("hashman"))
PLAIN = "plain script"
CONFIGS, HASHES = "src/soc/configs", "src/utils/.config_hashes.json"
ENV = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHON"))}
ENV |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
GIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]


def run(root: Path, *args: str) -> bytes:
    return subprocess.run(args, cwd=root, env=ENV, check=True, stdout=subprocess.PIPE).stdout


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def generate(root: Path, scale: int, unrelated: int, settings: bool) -> None:
    """For each unit of scale: 6 architectures, 108 configs, 5 deltas, 1.4 MB. One config's edit is staged."""
    rng = random.Random(scale)
    for arch in range(6 * scale):
        names = [f"{panel:02}00_panel.yaml" for panel in range(18)]
        for name in names + ["config_delta/gfx5_diff.yaml"] * (arch % 6 < 5):
            lines = (f"metric {at:03}: AVG(COUNTER_{rng.getrandbits(128):032x} / 2)\n" for at in range(200))
            write(root / CONFIGS / f"gfx{arch}" / name, "".join(lines))
    for number in range(unrelated):
        write(root / f"projects/p{number % 50}/src/d{number % 2000}/file_{number}.cpp", f"{number}\n")
    if settings:
        write(root / "hashman.toml", f'configs = "{CONFIGS}"\nhashes = "{HASHES}"\n')
    run(root, *GIT, "init", "-q")
    run(root, HASHMAN, "--compute-all", CONFIGS, HASHES)
    time.sleep(1.1)  # git rereads files that are as young as its index
    run(root, *GIT, "add", "-A")
    run(root, *GIT, "commit", "-qm", "Generate")
    run(root, *GIT, "repack", "-adq", "--window=0")
    write(root / CONFIGS / "gfx0/0000_panel.yaml", "edited: true\n")
    run(root, HASHMAN, "update")
    time.sleep(1.1)
    run(root, *GIT, "add", "-A")


def contenders(root: Path) -> dict[str, list[str]]:
    found = {
        PLAIN: [sys.executable, str(Path(__file__).resolve().with_name("plain.py")), CONFIGS, HASHES],
        "`hook check`": [HASHMAN, "hook", "check"],
        "`check`": [HASHMAN, "check"],
    }
    (root / ".git/md5").write_bytes(run(root, HASHMAN, "list"))
    found["`md5sum -c`"] = ["md5sum", "-c", "--quiet", ".git/md5"]
    if shutil.which("hashdeep"):
        (root / ".git/deep").write_bytes(run(root, "hashdeep", "-c", "md5", "-rl", CONFIGS))
        found["`hashdeep -a`"] = ["hashdeep", "-c", "md5", "-rl", "-a", "-k", ".git/deep", CONFIGS]
    return found


def measure(root: Path, args: list[str]) -> tuple[float, float]:
    """Milliseconds, and the peak megabytes of the largest process."""
    env = ENV | ({"GIT_INDEX_FILE": ".git/index"} if "hook" in args else {})
    start = time.perf_counter()
    process = subprocess.Popen(args, cwd=root, env=env, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - start
    if process.returncode:
        raise SystemExit(f"{args} failed")
    return elapsed * 1000, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def row(root: Path, rounds: int) -> dict[str, str]:
    commands = contenders(root)
    # Taking turns spreads the machine's moods evenly. The first round only warms the caches.
    results = [{name: measure(root, args) for name, args in commands.items()} for _ in range(rounds + 1)][1:]
    cells = {}
    for name in commands:
        ratio = statistics.median(each[name][0] / each[PLAIN][0] for each in results)
        cells[name] = f"{statistics.median(each[name][0] for each in results):.0f} ms"
        cells[name] += f" ({ratio:.2f})" * (name != PLAIN)
    peak = max(each[name][1] for each in results for name in commands if commands[name][0] == HASHMAN)
    return cells | {"hashman's memory": f"{peak:.0f} MB"}


TREES = {
    "Real size": (1, 0, False),
    "Real size, with settings": (1, 0, True),
    "10 times": (10, 0, False),
    "100 times": (100, 0, False),
    "100 times, with settings": (100, 0, True),
    "Real size + 100,000 files": (1, 100_000, False),
    "Real size + 100,000 files, with settings": (1, 100_000, True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=31)
    rounds = parser.parse_args().rounds
    for number, (label, tree) in enumerate(TREES.items()):
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder), *tree)
            cells = row(Path(folder), rounds)
        if not number:
            print(f"| Tree | {' | '.join(cells)} |\n|---|{'---:|' * len(cells)}")
        print(f"| {label} | {' | '.join(cells.values())} |", flush=True)


if __name__ == "__main__":
    main()
