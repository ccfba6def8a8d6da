"""The command itself."""

import json
import os
import re
import signal
import subprocess

import pytest

import hashman

from support import CHIP, HASHMAN, OUTPUT, TEMPLATE, commands

HASHES = "hashes.json"


def set_command(repo, command):
    repo.replace("hashman.toml", '"python generate.py"', json.dumps(command))


def fails(repo, *args):
    """The message. Nothing may be recorded."""
    before = repo.read(HASHES)
    said = repo.hashman("generate", *args, code=2).err
    assert repo.read(HASHES) == before
    return said


def test_the_fixture_is_what_its_generator_gives(generated):
    generated.remove("configs")
    generated.remove(HASHES)
    generated.hashman("generate")
    assert generated.git("status", "--porcelain") == ""


def test_it_records_inputs_and_configs_and_shows_the_output(generated):
    generated.append("generate.py", "print('all written')\n")
    generated.write("chips/gfx400.json", generated.read(CHIP))
    out = generated.hashman("generate", "-C", "../templates", cwd="chips").out
    assert out.startswith("all written\n") and "gfx400: new architecture" in out and "warning" not in out
    assert "15 files match" in generated.hashman("check").out


def test_it_works_outside_a_repository(generated):
    generated.remove(".git")
    generated.append(OUTPUT)
    assert f"keeps no copy:\n  {OUTPUT}" in generated.hashman("generate").out
    generated.hashman("check")


def test_the_command_is_split_into_words_and_gets_no_shell(generated):
    generated.append("generate.py", "import sys; print(sys.argv[1:])\n")
    set_command(generated, "python generate.py 'two words' $HOME * ;")
    assert "['two words', '$HOME', '*', ';']" in generated.hashman("generate").out


def test_a_script_is_found_from_the_settings_folder(generated):
    generated.script("tools/run", "exec python generate.py")
    set_command(generated, "tools/run")
    generated.hashman("generate", cwd="chips")


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("no-such-program", '"no-such-program", which is no program here'),
        ("./generate.py", "make it executable"),
        ("python 'generate.py", "No closing quotation"),
        ("sh -c 'python generate.py; exit 3'", "failed with exit code 3"),
        ("false && true", "no shell"),
        ("sh -c 'kill -9 $$'", "stopped by signal 9"),
        ("true", "wrote no config"),
        ("rm -r configs", "wrote no config"),
        (f"sh -c 'python generate.py; echo [ > {OUTPUT}'", "generate --no-validate"),
        (f"sh -c 'python generate.py; echo >> {CHIP}'", f"inputs changed while the generator ran: {CHIP}"),
        ("sh -c 'python generate.py; touch templates/new'", "ran: templates/new"),
        (f"{HASHMAN} generate", "runs `hashman generate` again"),
    ],
)
def test_a_bad_command_records_nothing(generated, command, said):
    set_command(generated, command)
    assert said in fails(generated)


def test_no_validate(generated):
    generated.append(TEMPLATE, "[\n")
    fails(generated)
    generated.hashman("generate", "--no-validate")
    generated.hashman("check")


def test_an_interrupt_records_nothing_and_loses_nothing(generated, tmp_path):
    os.mkfifo(tmp_path / "busy")
    set_command(generated, f"sh -c 'python generate.py; echo > {tmp_path}/busy; sleep 30'")
    generated.append(OUTPUT)
    before = generated.read(HASHES)
    with subprocess.Popen(
        [HASHMAN, "generate"],
        cwd=generated.path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        (tmp_path / "busy").read_bytes()
        os.killpg(process.pid, signal.SIGINT)
        said = process.stdout.read()
    assert process.returncode == 130 and "Nothing was recorded" in said and "cat-file" in said
    assert generated.read(HASHES) == before


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"generate.py"]', '"genrate.py"]', 'inputs: no file matches "genrate.py"'),
        ('"templates/**"', '"templates"', "FOLDER/**"),
        ('"templates/**"', '"../**"', "leaves the repository"),
        ('"templates/**"', '"chips/{arch}.json"', "belongs to no architecture"),
        ('"templates/**"', '"**/*.yaml"', "is both an input and a config"),
        ("inputs =", "# inputs =", "generate stands without inputs"),
        ("generate =", "# generate =", "inputs stands without generate"),
        ('"python generate.py"', '" "', "is empty"),
    ],
)
def test_bad_settings_run_nothing(generated, old, new, said):
    generated.replace("hashman.toml", old, new)
    assert said in generated.refused("generate")


def test_a_project_without_a_generator(repo):
    assert "has no generator" in repo.refused("generate")


def test_no_architecture_may_be_called_inputs(generated):
    generated.append("hashman.toml", 'archs = "*"\n')
    generated.write("configs/_inputs/a.yaml", "a: 1\n")
    assert "an architecture called _inputs" in generated.refused("check")


@pytest.mark.parametrize(
    ("git", "said"),
    [
        (["update-index", "--assume-unchanged", CHIP], "assume-unchanged"),
        (["update-index", "--assume-unchanged", OUTPUT], "assume-unchanged"),
        (["sparse-checkout", "set", "configs", "templates"], "sparse checkout"),
    ],
)
def test_a_file_that_git_does_not_look_at(generated, git, said):
    generated.git("status")  # a sparse checkout keeps the files whose times the index does not know
    generated.git(*git)
    generated.append(TEMPLATE)
    assert said in fails(generated)


def test_it_warns_of_configs_that_it_did_not_write(generated):
    generated.replace("generate.py", 'shutil.rmtree("configs", ignore_errors=True)', "")
    generated.replace("generate.py", "parents=True", "exist_ok=True")
    generated.remove(CHIP)
    (warning,) = re.findall("warning: .*", generated.hashman("generate").out)
    assert "2 configs that the generator did not write" in warning and OUTPUT in warning


def test_a_generator_with_nothing_to_do_is_no_error(generated):
    set_command(generated, "true")
    generated.hashman("update", "--force")
    assert "6 configs that the generator did not write" in generated.hashman("generate").out


@pytest.mark.parametrize("ending", ["", "raise SystemExit(1)\n"])
def test_overwritten_work_can_be_brought_back(generated, ending):
    generated.append("generate.py", ending)
    generated.git("config", "core.autocrlf", "input")
    work = {OUTPUT: b"mine: 1\r\n", "configs/gfx200/it's $(new).yaml": b"mine: 2\n"}
    for path, data in work.items():
        generated.write(path, data)
    out = generated.hashman("generate", cwd="chips", code=2 if ending else 0).out
    for command in re.findall("^  (git .*)", out, re.MULTILINE):
        generated.run("sh", "-c", command, cwd="chips")
    assert {path: generated.read(path) for path in work} == work


def test_a_staged_hand_edit_outlives_the_pasted_advice(generated):
    generated.append(OUTPUT)
    generated.git("add", OUTPUT)
    advice = re.search("Regenerate: +(.*)", generated.hashman("check", "--staged", code=1).out)[1]
    out = generated.run("sh", "-c", advice).out
    generated.run("sh", "-c", re.search("^  (git cat-file .*)", out, re.MULTILINE)[1])
    assert generated.read(OUTPUT).endswith(b"# edited\n")


def test_what_is_committed_or_recorded_needs_no_rescue(generated):
    generated.append(OUTPUT)
    generated.commit()
    for _ in range(2):
        generated.append(TEMPLATE)
        assert "warning" not in generated.hashman("generate").out


def test_an_unreadable_hashes_file_is_kept(generated):
    generated.write(HASHES, "notes")
    assert "delete it and write it anew: hashman generate" in generated.refused("generate")


@pytest.mark.parametrize("flags", ["--compute-all configs", "--update gfx200 configs"])
def test_the_generator_may_call_hashman(generated, flags):
    set_command(generated, f"sh -c 'python generate.py && {HASHMAN} {flags}'")
    generated.append(TEMPLATE)
    generated.hashman("generate")
    generated.hashman("check")


RUNS = {
    "check": ["", "--staged", "--rev HEAD", "--no-git", "--base main"],
    "update": ["", "--dry-run"],
    "fix": ["--base main"],
    "explain": [""],
    "diff": ["main"],
    "list": [""],
    "ci": ["--base main --diff --fix"],
    "init": [""],
    "hook check": [""],
    "hook update": [""],
    "hook push": [""],
    "merge-driver": ["--install"],
}


def test_nothing_else_runs_the_command(generated, tmp_path):
    assert {" ".join(words) for words, _ in commands()} - RUNS.keys() == {"", "hook", "generate"}
    mark = tmp_path / "mark"
    generated.append("generate.py", f"open({str(mark)!r}, 'w')\n")
    generated.commit()
    for branch, path in (("side", TEMPLATE), ("main", CHIP)):
        generated.git("checkout", "-B", branch, "main")
        generated.append(path, "\n")
        generated.hashman("generate")
        generated.commit()
    mark.unlink()

    generated.switch("side")
    for _ in ("up to date", "stale"):
        for name, variants in RUNS.items():
            for flags in variants:
                generated.hashman(*name.split(), *flags.split(), code=None)
        generated.git("merge", "main", code=1)
        generated.git("merge", "--abort")
        generated.append(TEMPLATE)
        generated.commit()
    generated.append(TEMPLATE)
    for hook in ("check", "update"):
        generated.hook(hook)
        generated.git("commit", "-am", "change", code=1)
    assert not hashman.check(generated.path).ok
    assert hashman.update(generated.path, force=True).changed
    for flags in ("--detect-changes", "--compute-all", "--update gfx200"):
        generated.hashman(*flags.split(), "configs")
    assert not mark.exists()
