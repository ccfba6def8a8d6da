"""The yardstick: what a project would write for itself."""

import argparse
import hashlib
import json
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("configs", type=Path)
parser.add_argument("hashes", type=Path)
args = parser.parse_args()
actual = {}
for arch in args.configs.glob("gfx*"):
    files = {path.name: hashlib.md5(path.read_bytes()).hexdigest() for path in arch.glob("*.yaml")}
    deltas = [hashlib.md5(path.read_bytes()).hexdigest() for path in arch.glob("config_delta/*_diff.yaml")]
    actual[arch.name] = {"delta_hash": deltas[0] if deltas else None, "files": files}
recorded = json.loads(args.hashes.read_text())["archs"]
inputs = recorded.pop("_inputs", {"files": {}})["files"]
stale = [name for name in inputs if hashlib.md5(Path(name).read_bytes()).hexdigest() != inputs[name]]
raise SystemExit(
    bool(stale) or actual != {arch: {"delta_hash": None} | own for arch, own in recorded.items()}
)
