"""Files as releases and the replaced scripts wrote them. Add to these, and never edit them."""

import pytest

MD5 = "b1946ac92492d2347c6235b4d2611184"
SHA256 = "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03"
SETTINGS = 'configs = "configs"\nhashes = ".config_hashes.json"\n'
FILES = '      "files": {\n        "a.yaml": "%s"\n      }\n    }\n  }\n}'
ARCHS = '  "archs": {\n    "gfx1": {\n'
INPUTS = (
    '    "_inputs": {\n      "files": {\n        "chip.txt": "' + MD5 + '"\n      },\n'
    '      "inputs_hash": "f7a5a318840d0b674714ba8683c06ff8"\n    },\n'
)
STORED = {
    "with delta_hash": ("", "{\n" + ARCHS + '      "delta_hash": null,\n' + FILES % MD5),
    "without delta_hash": ("", "{\n" + ARCHS + FILES % MD5 + "\n"),
    "sha256": (
        SETTINGS + 'archs = ["gfx*"]\nfiles = ["**/*.yaml", "**/*.yml"]\ndelta = ""\nhint = "Ask."\n',
        '{\n  "algorithm": "sha256",\n' + ARCHS + FILES % SHA256 + "\n",
    ),
    "spaced": (
        SETTINGS + 'archs = "*"\nfiles = "*.yaml"\nstyle = "spaced"\n',
        "{\n" + ARCHS + '      "delta_hash": null,\n\n' + FILES % MD5 + "\n",
    ),
    "paths": (
        'hashes = ".config_hashes.json"\npaths = ["configs/{arch}/*.yaml", "!**/enc-*"]\nvalidate = false\n',
        "{\n" + ARCHS + (FILES % MD5).replace("a.yaml", "configs/gfx1/a.yaml") + "\n",
    ),
    "shared files": (
        'hashes = ".config_hashes.json"\npaths = "configs/**/*.yaml"\n',
        '{\n  "archs": {\n    "_shared": {\n' + (FILES % MD5).replace("a.yaml", "configs/gfx1/a.yaml") + "\n",
    ),
    "inputs": (
        SETTINGS + 'inputs = ["chip.txt"]\ngenerate = "make configs"\nmessage = "chore: hashes"\n',
        "{\n" + ARCHS.replace('    "gfx1"', INPUTS + '    "gfx1"') + FILES % MD5 + "\n",
    ),
    "default hashes file": ('configs = "configs"\n', "{\n" + ARCHS + FILES % MD5 + "\n"),
    "keep": (
        'configs = "configs"\ninputs = "chip.txt"\ngenerate = "make configs"\nkeep = "configs/gfx1/a.yaml"\n',
        "{\n" + ARCHS.replace('    "gfx1"', INPUTS + '    "gfx1"') + FILES % MD5 + "\n",
    ),
}


@pytest.mark.parametrize("name", STORED)
def test_opens_and_is_written_back_unchanged(empty, name):
    settings, hashes = STORED[name]
    empty.write("configs/gfx1/a.yaml", "hello\n")
    empty.write("chip.txt", "hello\n")
    empty.write(".config_hashes.json", hashes)
    if settings:
        empty.write("hashman.toml", settings)
    empty.hashman("check")
    assert "is unchanged" in empty.hashman("update").out


TABLES = """skip = ["data"]

[project.chips]
configs = "configs"

[project.boards]
paths = "boards/{arch}.txt"
hashes = "boards.json"
"""


def test_tables_open_and_are_written_back_unchanged(empty):
    stored = {
        ".hashman/chips.json": "{\n" + ARCHS + FILES % MD5 + "\n",
        "boards.json": "{\n" + ARCHS + (FILES % MD5).replace("a.yaml", "boards/gfx1.txt") + "\n",
        "data/hashman.toml": "not settings",
        "hashman.toml": TABLES,
        "configs/gfx1/a.yaml": "hello\n",
        "boards/gfx1.txt": "hello\n",
    }
    for path, text in stored.items():
        empty.write(path, text)
    projects = {each["name"]: each["hashes"] for each in empty.report()["projects"]}
    assert projects == {"chips": ".hashman/chips.json", "boards": "boards.json"}
    empty.hashman("update")
    assert {path: empty.read(path).decode() for path in stored} == stored
