"""The command itself."""

import pytest

import hashman

from making import set_command
from support import CHIP, HASHMAN, OUTPUT, TEMPLATE, commands

HASHES = "hashes.json"


def own_files(repo):
    return {
        path: state for path, state in repo.files().items() if "configs" in path.parts or path.name == HASHES
    }


def fails(repo, *args):
    """The message. The configs and the hashes must be as they were."""
    before = own_files(repo)
    said = repo.hashman("generate", *args, code=2).err
    assert own_files(repo) == before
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
    assert f"no copy is kept: {OUTPUT}" in generated.hashman("generate").err
    generated.hashman("check")


def test_the_command_is_split_into_words_and_gets_no_shell(generated):
    generated.append("generate.py", "import sys; print(sys.argv[1:])\n")
    set_command(generated, "python generate.py 'two words' $HOME * ';' a\\|b")
    assert "['two words', '$HOME', '*', ';', 'a|b']" in generated.hashman("generate").out


def test_a_script_is_found_from_the_settings_folder(generated):
    generated.script("tools/run", "exec python generate.py")
    set_command(generated, "tools/run")
    generated.replace("hashman.toml", '"generate.py"]', '"generate.py", "tools/run"]')
    generated.hashman("generate", cwd="chips")


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("no-such-program", '"no-such-program", which is no program here'),
        ("./generate.py", "make it executable"),
        ("python 'generate.py", "No closing quotation"),
        ("sh -c 'python generate.py; exit 3'", "failed with exit code 3"),
        ("python generate.py && true", 'has "&&", but the command runs with no shell'),
        ("python generate.py >log", "no shell"),
        ("python generate.py\ntrue", "no shell"),
        ("python generate.py --with=README.md", "names README.md, which is not covered"),
        ("sh -c 'kill -9 $$'", "stopped by signal 9"),
        ("true", "wrote no config"),
        ("rm -r configs hashes.json", "wrote no config"),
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


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"chips/*', '"chps/*', 'inputs: no file matches "chps/*.json"'),
        ('"templates/**"', '"templates"', "FOLDER/**"),
        ('"templates/**"', '"../**"', "leaves the repository"),
        ('"templates/**"', '"chips/{arch}.json"', "only `paths` may have"),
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
    "fix": ["--base main", "--base main --dry-run", "--base main --force", "--base main --prune"],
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


def test_only_a_command_line_with_the_word_generate_runs_the_command(generated, tmp_path):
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
    generated.commit()
    generated.hashman("fix", "--base", "main", "--generate", "--dry-run")
    for flags in ("--detect-changes", "--compute-all", "--update gfx200"):
        generated.hashman(*flags.split(), "configs")
    assert not mark.exists()
