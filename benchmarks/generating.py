"""Generated configs: checking them beside regenerating and DVC, and `generate` beside its generator alone."""

import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from harness import ENV, GIT, HASHMAN, Command, Race, print_heading, print_row, run, write

ROUNDS = 11
ARCHS = 6  # at real size
SPLITTING_ROUNDS = {1: 5, 10: 1}  # by how many times real size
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
COPY = "cp -R sources/. configs"
COPY_SETTINGS = f"""
configs = "configs"
hashes = ".config_hashes.json"
inputs = ["sources/**"]
generate = "{COPY}"
"""
DVC_STAGE = f"""
stages:
  split:
    cmd: "'{sys.executable}' tools/split.py"
    deps: [unified.yaml, tools/split.py]
    outs: [configs: {{cache: false}}]
"""


def unified_config(archs: int) -> str:
    """Architectures of 18 panels. Six of them take 1.4 MB."""
    rng = random.Random(0)
    lines = []
    for arch in range(archs):
        lines.append(f"gfx{arch}:")
        for panel in range(18):
            lines.append(f"  panel_{panel}:")
            for metric in range(80):
                formula = " + ".join(f"COUNTER_{rng.getrandbits(64):016x}" for _ in range(4))
                lines += [f"    metric {metric}:", f"      value: AVG({formula})", "      unit: percent"]
    return "\n".join(lines) + "\n"


def generate_and_commit(root: Path) -> None:
    run(root, *GIT, "init", "-q")
    run(root, HASHMAN, "generate")
    time.sleep(1.1)  # git rereads files that are as young as its index
    run(root, *GIT, "add", "-A")
    run(root, *GIT, "commit", "-qm", "Generate")


def make_project(root: Path, archs: int = ARCHS) -> None:
    write(root / "unified.yaml", unified_config(archs))
    write(root / "tools/split.py", GENERATOR)
    write(root / "hashman.toml", SETTINGS)
    generate_and_commit(root)


def make_copying_project(root: Path, sources: Path) -> None:
    """Its generator costs next to nothing, so hashman's own time and memory show."""
    shutil.copytree(sources, root / "sources")
    write(root / "hashman.toml", COPY_SETTINGS)
    generate_and_commit(root)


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


def print_checking_table() -> None:
    with tempfile.TemporaryDirectory() as folder:
        commands = contenders(Path(folder))
        race = Race(commands, ROUNDS)
    print_heading("Command", "Time", f"Times {CHECK}")
    for name in commands:
        print_row(name, f"{race.seconds(name) * 1000:,.0f} ms", f"{race.ratio(name, CHECK):.2f}")


def after_an_edit(root: Path, edited: str, command: str) -> Command:
    """Each run first adds a key of its own to an input's last mapping, which changes one config."""
    key = f"$(tail -n 1 {edited} | sed 's/[^ ].*//')added $$: 1"  # indented as the last line is
    return Command(root, ["sh", "-c", f'echo "{key}" >> {edited} && exec {command}'])


def print_generating_row(name: str, root: Path, edited: str, generator: str, rounds: int) -> None:
    alone = shutil.copytree(root, root.with_name(f"{root.name}-alone"))
    commands = {
        "hashman": after_an_edit(root, edited, f"'{HASHMAN}' generate 2> /dev/null"),
        "alone": after_an_edit(alone, edited, generator),
    }
    race = Race(commands, rounds)
    print_row(
        name,
        f"{race.seconds('alone'):.2f} s",
        f"{race.seconds('hashman'):.2f} s",
        f"{race.ratio('hashman', 'alone'):.2f}",
        f"{race.seconds('hashman') - race.seconds('alone'):.2f} s",
        f"{race.megabytes('alone'):,.0f} MB",
        f"{race.megabytes('hashman'):,.0f} MB",
    )


def print_generating_table() -> None:
    print_heading("Generator", "Alone", "`generate`", "Ratio", "Overhead", "Memory alone", "With hashman")
    for times, rounds in SPLITTING_ROUNDS.items():
        size = "real size" if times == 1 else f"{times} times"
        with tempfile.TemporaryDirectory() as folder:
            splits, copies = Path(folder, "splits"), Path(folder, "copies")
            make_project(splits, ARCHS * times)
            make_copying_project(copies, splits / "configs")
            split = f"'{sys.executable}' tools/split.py"
            print_generating_row(f"PyYAML, {size}", splits, "unified.yaml", split, rounds)
            print_generating_row(f"`cp`, {size}", copies, "sources/gfx0/panel_0.yaml", COPY, ROUNDS)


def print_table() -> None:
    print_checking_table()
    print()
    print_generating_table()
