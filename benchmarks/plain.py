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
raise SystemExit(actual != json.loads(args.hashes.read_text())["archs"])
