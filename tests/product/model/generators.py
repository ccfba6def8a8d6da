"""The kinds of generator that projects have, and the oracle that runs one from nothing.

Each makes a config for every pair of a board and a template. Three variables disturb a run: TOOL changes the
output, as another version of a tool would; OFFLINE stops the generator that needs a network; and SIGNAL is
sent to the generator's parent once everything is written.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from product.model import oracle

from support import Repo

START = 'mode="$1$TOOL"\n'
END = '[ -z "$SIGNAL" ] || kill -s "$SIGNAL" $PPID\n'
WRITE = '{ echo "mode: $mode"; cat "$template" "$board"; } > "$config"'
WRITE_IF_CHANGED = """text=$(echo "mode: $mode"; cat "$template" "$board")
        [ -f "$config" ] && [ "$text" = "$(cat "$config")" ] || echo "$text" > "$config"
"""
FORMATTER = """for config in configs/*/*.yaml; do
    text=$(sed 's/:  */:  /' "$config")
    echo "$text" > "$config"
done
"""
MAKEFILE = """BOARDS := $(notdir $(wildcard boards/*))
TEMPLATES := $(notdir $(wildcard templates/*))
all: $(foreach board,$(BOARDS),$(TEMPLATES:%=configs/$(board)/%.yaml))
.SECONDEXPANSION:
configs/%.yaml: templates/$$(*F) boards/$$(*D)
\tmkdir -p $(@D) && { echo "mode: $(MODE)"; cat $^; } > $@
"""


def for_each_config(command):
    return f"""for board in boards/*; do
    mkdir -p "configs/${{board#*/}}"
    for template in templates/*; do
        config="configs/${{board#*/}}/${{template#*/}}.yaml"
        {command}
    done
done
"""


def script(body):
    return {"make.sh": START + body + END}


MAKE, FAILS = "make", "fails half-way"
GENERATORS = {  # the files of each
    MAKE: script('make -s -f make.mk MODE="$mode" || exit\n') | {"make.mk": MAKEFILE},
    "wipes its folder": script("rm -rf configs\n" + for_each_config(WRITE)),
    "deletes nothing": script(for_each_config(WRITE)),
    "writes what changed": script(for_each_config(WRITE_IF_CHANGED)),
    "ends with a formatter": script(for_each_config(WRITE) + FORMATTER),
    FAILS: script("rm -rf configs\n" + for_each_config(WRITE + '; [ -z "$OFFLINE" ] || exit 1')),
}


def regenerated(repo):
    """The configs that HEAD's command makes in a fresh clone that has none. No code of hashman's runs."""
    with tempfile.TemporaryDirectory() as folder:
        repo.git("clone", "-q", "--template=", repo.path, folder)
        shutil.rmtree(Path(folder, "configs"))
        command = re.search(r'generate = "(.*)"', Path(folder, "hashman.toml").read_text())[1]
        subprocess.run(command, shell=True, cwd=folder, check=True)
        return oracle.below(oracle.tree_on_disk(Repo(folder)), "configs/")
