"""Confirming that generated configs are up to date: hashman, beside regenerating them and beside DVC."""

import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from harness import ENV, GIT, HASHMAN, Command, Race, print_heading, print_row, run, write

ROUNDS = 11
CHECK = "`hashman check`"
GENERATOR = """
from pathlib import Path
import yaml

for arch, panels in yaml.safe_load(Path("unified.yaml").read_text()).items():
    Path("configs", arch).mkdir(parents=True, exist_ok=True)
    for name, panel in panels.items():
        Path("configs", arch, name + ".yaml").write_text(yaml.safe_dump(panel, sort_keys=False))
"""
SETTINGS = f"""
configs = "configs"
hashes = ".config_hashes.json"
inputs = ["unified.yaml", "tools/split.py"]
generate = "'{sys.executable}' tools/split.py"
"""
DVC_STAGE = f"""
stages:
  split:
    cmd: "'{sys.executable}' tools/split.py"
    deps: [unified.yaml, tools/split.py]
    outs: [configs: {{cache: false}}]
"""


def unified_config() -> str:
    """6 architectures of 18 panels, in 1.4 MB."""
    rng = random.Random(0)
    lines = []
    for arch in range(6):
        lines.append(f"gfx{arch}:")
        for panel in range(18):
            lines.append(f"  panel_{panel}:")
            for metric in range(80):
                formula = " + ".join(f"COUNTER_{rng.getrandbits(64):016x}" for _ in range(4))
                lines += [f"    metric {metric}:", f"      value: AVG({formula})", "      unit: percent"]
    return "\n".join(lines) + "\n"


def make_project(root: Path) -> None:
    write(root / "unified.yaml", unified_config())
    write(root / "tools/split.py", GENERATOR)
    write(root / "hashman.toml", SETTINGS)
    run(root, *GIT, "init", "-q")
    run(root, HASHMAN, "generate")
    time.sleep(1.1)  # git rereads files that are as young as its index
    run(root, *GIT, "add", "-A")
    run(root, *GIT, "commit", "-qm", "Generate")


def dvc_status(root: Path) -> Command:
    run(root, "env", "DVC_NO_ANALYTICS=1", "dvc", "init", "-q", "--no-scm")
    write(root / ".dvc/config", "[core]\nno_scm = true\nanalytics = false\ncheck_update = false\n")
    write(root / "dvc.yaml", DVC_STAGE)
    run(root, "dvc", "repro", "-q")
    return Command(root, ["dvc", "status", "-q"])


def stage_a_regeneration(root: Path) -> None:
    unified = root / "unified.yaml"
    unified.write_text(unified.read_text().replace("percent", "cycles", 1))
    run(root, HASHMAN, "generate")
    time.sleep(1.1)
    run(root, *GIT, "add", "-A")


def contenders(folder: Path) -> dict[str, Command]:
    """Each has a project of its own, so that none makes work for another."""
    for name in ("check", "hook", "regenerate"):
        make_project(folder / name)
    stage_a_regeneration(folder / "hook")
    plain = str(Path(__file__).resolve().with_name("plain.py"))
    regenerate = f"'{sys.executable}' tools/split.py && git diff --exit-code"
    commands = {
        CHECK: Command(folder / "check", [HASHMAN, "check"]),
        "`hashman hook check`": Command(
            folder / "hook", [HASHMAN, "hook", "check"], ENV | {"GIT_INDEX_FILE": ".git/index"}
        ),
        "The plain script": Command(
            folder / "hook", [sys.executable, plain, "configs", ".config_hashes.json"]
        ),
        "Regenerating, then `git diff`": Command(folder / "regenerate", ["sh", "-c", regenerate]),
    }
    if shutil.which("dvc"):
        make_project(folder / "dvc")
        commands["`dvc status`"] = dvc_status(folder / "dvc")
    return commands


def print_table() -> None:
    with tempfile.TemporaryDirectory() as folder:
        commands = contenders(Path(folder))
        race = Race(commands, ROUNDS)
    print_heading("Command", "Time", f"Times {CHECK}")
    for name in commands:
        print_row(name, f"{race.seconds(name) * 1000:,.0f} ms", f"{race.ratio(name, CHECK):.2f}")
