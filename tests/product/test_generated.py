"""A generated project under every other command."""

import json
import sys

import pytest

import hashman

from committing import MANAGERS, commit, install, refused_then_mended
from merging import merge_tree, unmerged
from support import CHIP, OUTPUT, SOURCES, TEMPLATE, md5

HASHES = "hashes.json"


@pytest.fixture(params=["configs", "paths"])
def either_form(request, generated):
    if request.param == "paths":
        generated.replace("hashman.toml", 'configs = "configs"', 'paths = "configs/{arch}/*.yaml"')
        generated.hashman("generate")
        generated.commit()
    return generated


def roles(repo, *args):
    return {
        each["path"]: (each["kind"], each["role"], each["arch"]) for each in repo.report(*args)["findings"]
    }


def regenerate(repo, path=TEMPLATE, text="# edited\n"):
    repo.append(path, text)
    repo.hashman("generate")
    return repo.commit()


def test_every_source_sees_an_edited_input(either_form):
    either_form.append(TEMPLATE)
    either_form.commit()
    for source in SOURCES:
        assert roles(either_form, *source) == {TEMPLATE: ("modified", "input", "_inputs")}
    assert [each.role for each in hashman.check(either_form.path).findings] == ["input"]


def test_inputs_hash_is_as_documented(generated):
    inputs = json.loads(generated.read(HASHES))["archs"]["_inputs"]
    text = json.dumps(["python generate.py", inputs["files"]], sort_keys=True)
    assert inputs["inputs_hash"] == md5(text.encode())


def test_a_changed_command_is_a_finding(either_form):
    either_form.replace("hashman.toml", "python generate", "python -B generate")
    assert roles(either_form) == {HASHES: ("modified", "input", "_inputs")}
    assert "inputs_hash is stale" in either_form.hashman("explain").out
    assert "`hashman generate`" in either_form.refused("update")
    either_form.commit()
    either_form.branch("topic")
    either_form.write("README.md", "More.\n")
    either_form.commit()
    assert either_form.findings("--base", "main") == {HASHES: "inherited"}


@pytest.mark.parametrize("form", ["text", "github", "gitlab", "junit"])
def test_a_report_names_the_mistake(generated, form):
    for path, said in (
        (TEMPLATE, "were not regenerated"),
        (OUTPUT, "is generated: make the edit in its inputs"),
    ):
        generated.append(path)
        out = generated.hashman("check", "--format", form, code=1).out
        assert said in out and "hashman generate" in out and "hashman update" not in out
        generated.git("checkout", path)


def test_the_gate_offers_fix_with_the_generator(generated):
    generated.branch("topic")
    generated.append(TEMPLATE)
    generated.commit()
    out = generated.hashman("ci", "--base", "main", code=1).out
    assert "hashman generate --stage" in out and "hashman fix --generate --base main" in out


@pytest.mark.parametrize("manager", MANAGERS)
@pytest.mark.parametrize("hook", ["update", "check"])
@pytest.mark.matrix
def test_the_hooks_advice_ends_in_a_commit_that_passes(either_form, manager, hook):
    repo = either_form
    repo.replace("hashman.toml", '"python ', f'"{sys.executable} ')  # advice is pasted with a bare PATH
    regenerate(repo)
    install(repo, manager, hook)
    repo.write("notes.txt", "Not for this commit.\n")
    repo.write("chips/gfx400.json", repo.read(CHIP))
    repo.git("add", "chips")
    repo.remove("chips/gfx100.json")
    repo.remove("configs/gfx100")
    repo.append(TEMPLATE)  # which a manager hides from the hook
    assert "were not regenerated" in refused_then_mended(repo)
    assert repo.git("status", "--porcelain") == "?? notes.txt"


def test_the_hook_sees_an_input_that_was_recorded_by_hand(generated):
    generated.hook()
    old = md5(generated.read(TEMPLATE))
    generated.append(TEMPLATE)
    generated.replace(HASHES, old, md5(generated.read(TEMPLATE)))
    generated.git("add", "-A")
    assert "inputs_hash" in commit(generated, code=1)


@pytest.mark.parametrize("path", [TEMPLATE, OUTPUT])
def test_update_records_only_by_force(generated, path):
    assert "is unchanged" in generated.hashman("update").out
    generated.append(path)
    for args in ([], [path], ["--dry-run"], ["--algorithm", "sha256"]):
        assert "hashman generate" in generated.refused("update", *args)
    with pytest.raises(hashman.HashmanError, match="hashman generate"):
        hashman.update(generated.path)
    generated.hashman("update", "--force", path)
    generated.hashman("check")


def test_sha256(generated):
    generated.hashman("update", "--algorithm", "sha256")
    regenerate(generated)
    assert len(json.loads(generated.read(HASHES))["archs"]["_inputs"]["inputs_hash"]) == 64
    generated.hashman("check")


def test_inputs_of_any_type_and_from_above(generated):
    generated.write("sub/.keep", "")
    generated.git("mv", "chips", "templates", "configs", "generate.py", "hashman.toml", HASHES, "sub")
    generated.write("data/blob.yaml", b"\0[\n<<<<<<< not YAML\n")
    generated.write("data/old.bak", "")
    generated.replace("sub/hashman.toml", '"generate.py"]', '"generate.py", "../data/*", "!../data/*.bak"]')
    generated.hashman("generate", "-C", "sub")
    listing = generated.hashman("list", "-C", "sub").out
    assert "data/blob.yaml" in listing and "old.bak" not in listing
    generated.run("md5sum", "-c", stdin=listing.encode())


def test_an_idle_pattern_is_a_warning_for_check(generated):
    generated.remove("generate.py")
    assert '"generate.py" in `inputs`, which covers no file' in generated.hashman("check", code=1).out


def test_without_the_settings_update_drops_the_inputs(generated):
    generated.write("hashman.toml", f'configs = "configs"\nhashes = "{HASHES}"\n')
    generated.hashman("update")
    assert b"_inputs" not in generated.read(HASHES)


def test_flags_that_name_another_project_take_no_generator(generated):
    generated.write("other/gfx1/a.yaml", "a: 1\n")
    assert (
        "1 file recorded" in generated.hashman("update", "--configs", "other", "--hashes", "other.json").out
    )


def test_explain_and_diff_show_an_input(generated):
    generated.append("generate.py", "print('done')\n")
    for command in ("explain", "diff"):
        assert "+ print('done')" in generated.hashman(command).out


@pytest.fixture
def collided(generated):
    """A new template on main, and a new chip on the branch."""
    generated.branch("topic")
    generated.write("chips/gfx400.json", generated.read(CHIP))
    regenerate(generated, "chips/gfx400.json", "")
    generated.switch("main")
    generated.write("templates/a.yaml", "lanes: $lanes\n")
    regenerate(generated, "templates/a.yaml")
    generated.switch("topic")
    return generated


@merge_tree
@pytest.mark.parametrize("with_driver", [False, True])
@pytest.mark.matrix
def test_two_changes_of_inputs_take_the_generator(collided, with_driver):
    assert "hashman fix --generate" in collided.hashman("fix", "--base", "main", code=1).out
    if with_driver:
        collided.hashman("merge-driver", "--install")
    said = collided.git("merge", "main", code=1)
    assert unmerged(collided) == [HASHES] and ("hashman generate" in said) == with_driver
    assert "hashman generate" in collided.refused("check") and "generate" in collided.refused("update")
    collided.hashman("generate")
    assert "configs/gfx400/a.yaml" in collided.hashman("list").out
    collided.hashman("check")


def test_a_merge_that_was_settled_by_hand_fails(collided):
    collided.git("merge", "-X", "ours", "main")
    assert collided.findings() == {HASHES: "modified"}


@merge_tree
def test_fix_records_nothing(generated):
    generated.branch("topic")
    generated.append(OUTPUT)
    generated.commit()
    assert "hashman fix --generate" in generated.refused("fix", "--base", "main")


@merge_tree
def test_fix_and_the_driver_join_what_the_sides_recorded(generated):
    generated.branch("topic")
    generated.append("configs/gfx200/shaders.yaml")
    generated.hashman("update", "--force")
    generated.commit()
    generated.switch("main")
    regenerate(generated)
    generated.switch("topic")
    assert "Merged main" in generated.hashman("fix", "--base", "main").out
    fixed = generated.read(HASHES)
    generated.git("reset", "--hard", "HEAD^")
    generated.hashman("merge-driver", "--install")
    generated.git("merge", "main")
    assert generated.read(HASHES) == fixed
    generated.hashman("check")


@merge_tree
def test_one_sides_inputs_never_vouch_for_the_others_configs(generated):
    """The merge has main's inputs and the branch's configs: some side recorded every digest of it."""
    generated.branch("topic")
    for branch in ("topic", "main"):
        generated.switch(branch)
        generated.replace(CHIP, '"line_bytes": 64', '"line_bytes": 32')
        if branch == "main":
            generated.replace(TEMPLATE, "$line_bytes", "64")
        generated.hashman("generate")
        generated.commit()
    generated.switch("topic")
    generated.hashman("fix", "--base", "main", code=1)
    generated.hashman("merge-driver", "--install")
    generated.git("merge", "main", code=1)
