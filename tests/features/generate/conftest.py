import shutil

import pytest

from support import Repo

SETTINGS = """hashes = "hashes.json"
paths = ["out/{arch}.yaml"]
inputs = ["src/**", "Makefile"]
generate = "make -s"
"""
MAKEFILE = """all: $(patsubst src/%.in,out/%.yaml,$(wildcard src/*.in))
out/%.yaml: src/%.in
\tmkdir -p out
\tcp $< $@
"""


@pytest.fixture(scope="session")
def _made_template(_isolated, tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("template") / "made")
    repo.write("hashman.toml", SETTINGS)
    repo.write("Makefile", MAKEFILE)
    for name in ("dev", "prod"):
        repo.write(f"src/{name}.in", f"name: {name}\n")
    repo.git("init", "-q")
    repo.hashman("generate")
    repo.commit()
    return repo


@pytest.fixture
def made(_made_template, tmp_path):
    """A project in which make copies each src/NAME.in to out/NAME.yaml."""
    shutil.copytree(_made_template.path, tmp_path / "made")
    return Repo(tmp_path / "made")
