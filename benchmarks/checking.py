"""The commit hook and `check`, beside a plain script, md5sum and hashdeep."""

import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from harness import ENV, GIT, HASHMAN, Command, Race, print_heading, print_row, run, write

ROUNDS = 21
PLAIN = "plain script"
CONFIGS, HASHES = "src/soc/configs", "src/utils/.config_hashes.json"


class Tree(NamedTuple):
    scale: int = 1  # each unit is 6 architectures, 108 configs, 5 deltas and 1.4 MB
    unrelated_files: int = 0
    has_settings: bool = False
    other_projects: int = 0  # each of real size, with settings of its own
    pyprojects: int = 0  # that are not hashman's
    has_large_files: bool = False  # 100 configs of 5 MB, in place of the usual ones


TREES = {
    "Real size": Tree(),
    "Real size, with settings": Tree(has_settings=True),
    "10 times": Tree(scale=10),
    "100 times": Tree(scale=100),
    "100 times, with settings": Tree(scale=100, has_settings=True),
    "100 files of 5 MB": Tree(has_settings=True, has_large_files=True),
    "Real size + 100,000 files": Tree(unrelated_files=100_000),
    "Real size + 100,000 files, with settings": Tree(unrelated_files=100_000, has_settings=True),
    "The same, with 300 `pyproject.toml`": Tree(unrelated_files=100_000, has_settings=True, pyprojects=300),
    "20 projects of real size": Tree(has_settings=True, other_projects=19),
}


def write_configs(root: Path, scale: int, seed: int) -> None:
    rng = random.Random(seed)
    for arch in range(6 * scale):
        names = [f"{panel:02}00_panel.yaml" for panel in range(18)]
        if arch % 6 < 5:
            names.append("config_delta/gfx5_diff.yaml")
        for name in names:
            lines = (f"metric {at:03}: AVG(COUNTER_{rng.getrandbits(128):032x} / 2)\n" for at in range(200))
            write(root / CONFIGS / f"gfx{arch}" / name, "".join(lines))


def write_large_configs(root: Path) -> None:
    rows = "".join(f"- [{size}, {size * 7}, 1, {size * 3}]\n" for size in range(175_000))
    for number in range(100):
        write(root / CONFIGS / f"gfx{number % 5}/sizes_{number}.yaml", f"- {number}\n{rows}")
    write(root / CONFIGS / "gfx0/0000_panel.yaml", "edited: false\n")


def generate(root: Path, tree: Tree) -> None:
    """One config's edit is left staged."""
    if tree.has_large_files:
        write_large_configs(root)
    else:
        write_configs(root, tree.scale, seed=tree.scale)
    for number in range(tree.unrelated_files):
        write(root / f"projects/p{number % 50}/src/d{number % 2000}/file_{number}.cpp", f"{number}\n")
    if tree.has_settings:
        write(root / "hashman.toml", f'configs = "{CONFIGS}"\nhashes = "{HASHES}"\n')
    for number in range(tree.pyprojects):
        write(
            root / f"projects/p{number % 50}/src/d{number}/pyproject.toml", f'[project]\nname = "d{number}"\n'
        )
    for number in range(tree.other_projects):
        write_configs(root / f"other{number}", scale=1, seed=100 + number)
        shutil.copy(root / "hashman.toml", root / f"other{number}")
    run(root, *GIT, "init", "-q")
    first_run = ["update", "--no-validate"] if tree.has_settings else ["--compute-all", CONFIGS, HASHES]
    run(root, HASHMAN, *first_run)
    time.sleep(1.1)  # git rereads files that are as young as its index
    run(root, *GIT, "add", "-A")
    run(root, *GIT, "commit", "-qm", "Generate")
    run(root, *GIT, "repack", "-adq", "--window=0")
    write(root / CONFIGS / "gfx0/0000_panel.yaml", "edited: true\n")
    run(root, HASHMAN, "update")
    time.sleep(1.1)
    run(root, *GIT, "add", "-A")


def contenders(root: Path) -> dict[str, Command]:
    plain = str(Path(__file__).resolve().with_name("plain.py"))
    in_a_commit = ENV | {"GIT_INDEX_FILE": ".git/index"}
    (root / ".git/md5").write_bytes(run(root, HASHMAN, "list"))
    found = {
        PLAIN: Command(root, [sys.executable, plain, CONFIGS, HASHES]),
        "`hook check`": Command(root, [HASHMAN, "hook", "check"], in_a_commit),
        "with `-C`": Command(root, [HASHMAN, "hook", "check", "-C", "src"], in_a_commit),
        "`check`": Command(root, [HASHMAN, "check"]),
        "`md5sum -c`": Command(root, ["md5sum", "-c", "--quiet", ".git/md5"]),
    }
    if shutil.which("hashdeep"):
        hashdeep = ["hashdeep", "-c", "md5", "-rl"]
        (root / ".git/deep").write_bytes(run(root, *hashdeep, CONFIGS))
        found["`hashdeep -a`"] = Command(root, [*hashdeep, "-a", "-k", ".git/deep", CONFIGS])
    return found


def cells(root: Path) -> dict[str, str]:
    commands = contenders(root)
    race = Race(commands, ROUNDS)
    found = {}
    for name in commands:
        found[name] = f"{race.seconds(name) * 1000:.0f} ms"
        if name != PLAIN:
            found[name] += f" ({race.ratio(name, PLAIN):.2f})"
    peak = max(race.megabytes(name) for name, command in commands.items() if HASHMAN in command.args)
    return found | {"hashman's memory": f"{peak:.0f} MB"}


def print_table() -> None:
    for number, (label, tree) in enumerate(TREES.items()):
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder), tree)
            row = cells(Path(folder))
        if number == 0:
            print_heading("Tree", *row)
        print_row(label, *row.values())
