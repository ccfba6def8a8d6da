"""`fix --generate`."""

import re

import pytest

from support import CHIP, OUTPUT, TEMPLATE

GENERATOR = 'inputs = ["chips/*.json", "templates/**", "generate.py"]\ngenerate = "python generate.py"\n'


def fix(repo, *args, **options):
    return repo.hashman("fix", "--generate", "--base", "main", *args, **options)


def on(repo, branch, path, old, new, *flags, generate=True):
    repo.git("checkout", *([] if repo.git("branch", "--list", branch) else ["-b"]), branch)
    repo.replace(path, old, new)
    if generate:
        repo.hashman("generate", *flags)
    return repo.commit(f"Edit {path}")


def assert_is_right(repo):
    assert repo.git("status", "--porcelain") == ""
    repo.hashman("check", "--rev", "HEAD")
    repo.hashman("generate", "--check")
    assert "Nothing to fix" in fix(repo).out


def subjects(repo):
    return repo.git("log", "--first-parent", "--format=%s", "main..").splitlines()


def paste(repo, label, said):
    return repo.run("sh", "-c", re.search(f"{label}: +(.*)", said)[1])


@pytest.fixture
def collided(generated):
    """The inputs merge cleanly. The configs and the hashes file conflict."""
    generated.git("branch", "topic")
    on(generated, "main", TEMPLATE, "$line_bytes", "$line_bytes * 2")
    on(generated, "topic", CHIP, '"line_bytes": 64', '"line_bytes": 32')
    return generated


def test_it_regenerates_what_the_branch_made_stale(generated):
    on(generated, "dependabot/x", CHIP, '"line_bytes": 64', '"line_bytes": 32', generate=False)
    before = generated.files(with_git=True)
    assert "Would regenerate the project of hashes.json" in fix(generated, "--dry-run").out
    assert generated.files(with_git=True) == before
    fix(generated, "--signoff")
    assert subjects(generated) == ["Regenerate the configs", f"Edit {CHIP}"]
    assert "[dependabot skip]\n\nSigned-off-by" in generated.git("log", "-1", "--format=%B")
    assert_is_right(generated)


def test_the_merge_commit_holds_the_result(collided):
    said = collided.hashman("fix", "--base", "main", code=1).out
    assert OUTPUT in said
    paste(collided, "To let it run", said)
    assert subjects(collided) == ["Merge main, with right config hashes", f"Edit {CHIP}"]
    assert b"32 * 2" in collided.read(OUTPUT)
    assert_is_right(collided)


def test_a_bots_branch_is_merged_if_regenerating_it_would_conflict(generated):
    generated.git("branch", "topic")
    on(generated, "main", "chips/gfx100.json", '"line_bytes": 64', '"line_bytes": 16')
    on(generated, "topic", CHIP, '"line_bytes": 64', '"line_bytes": 32', generate=False)
    assert "Merged main" in fix(generated).out and len(subjects(generated)) == 2
    assert_is_right(generated)


def test_a_conflict_in_an_input_changes_nothing(collided):
    on(collided, "topic", TEMPLATE, "$line_bytes", "$line_bytes + 1")
    before = collided.files()
    assert f"conflicts in 1 file:\n\n  {TEMPLATE}" in fix(collided, code=1).out and collided.files() == before


def test_a_conflict_in_a_kept_config_changes_nothing(collided):
    collided.append("hashman.toml", f'keep = "{OUTPUT}"\n')
    collided.commit()
    assert OUTPUT in fix(collided, code=1).out


def test_a_config_that_one_side_deleted_stays_deleted(generated):
    generated.branch("topic")
    generated.remove(CHIP)
    generated.hashman("generate", "--prune")
    generated.commit()
    on(generated, "main", TEMPLATE, "$line_bytes", "$line_bytes * 2")
    generated.switch("topic")
    fix(generated)
    assert not (generated.path / OUTPUT).exists()
    assert_is_right(generated)


def test_other_uncommitted_work_stays_out(collided):
    collided.append("README.md", "staged\n")
    collided.git("add", "README.md")
    collided.append("README.md", "unstaged\n")
    collided.write("chips/notes.txt", "mine\n")
    before = [collided.git(*args) for args in (["status", "--porcelain"], ["diff"], ["diff", "--cached"])]
    said = fix(collided).out
    assert [
        collided.git(*args) for args in (["status", "--porcelain"], ["diff"], ["diff", "--cached"])
    ] == before
    paste(collided, "To undo it", said)
    assert subjects(collided) == [f"Edit {CHIP}"] and collided.git("status", "--porcelain") == before[0]


@pytest.mark.parametrize("path", ["generate.py", "chips/new.json", "configs/gfx300/shaders.yaml"])
@pytest.mark.matrix
def test_the_projects_files_must_be_committed(collided, path):
    collided.write(path, "{}\n")
    assert f"uncommitted changes: {path}" in collided.refused("fix", "--generate", "--base", "main")


@pytest.mark.parametrize("way", ["To finish it", "To undo it"])
@pytest.mark.matrix
def test_a_generator_that_fails_after_the_merge(collided, way):
    tip = on(
        collided, "topic", "generate.py", "import json", "import json, os; os.environ.get('FAIL') and exit(1)"
    )
    said = fix(collided, code=2, env={"FAIL": "1"}).err
    assert "topic has moved, but the fix is not finished" in said
    collided.hashman("check", "--base", "main", code=1)
    paste(collided, way, said)
    if way == "To finish it":
        assert_is_right(collided)
    else:
        assert collided.git("rev-parse", "HEAD") == tip and collided.git("status", "--porcelain") == ""


def test_prune_and_force(generated):
    generated.branch("topic")
    generated.remove(CHIP)
    generated.commit()
    assert "hashman fix --generate --base main --prune" in generated.refused(
        "fix", "--generate", "--base", "main"
    )
    fix(generated, "--prune")
    on(
        generated,
        "topic",
        "generate.py",
        "header + text",
        "header + text + __import__('os').getenv('TOOL', '')",
    )
    assert "Nothing to fix" in fix(generated, "--force").out
    fix(generated, "--force", env={"TOOL": "# 2\n"})
    assert generated.git("show", "HEAD:configs/gfx100/cache.yaml").endswith("# 2")


@pytest.mark.parametrize("is_recorded", [False, True])
@pytest.mark.matrix
def test_a_hand_edit_from_before_the_generator(generated, is_recorded):
    generated.replace("hashman.toml", GENERATOR, "")
    generated.commit(update=True)
    generated.branch("topic")
    generated.append(OUTPUT)
    edit = generated.commit(update=is_recorded)
    generated.switch("main")
    generated.append("hashman.toml", GENERATOR)
    generated.hashman("generate")
    generated.commit()
    generated.switch("topic")
    assert "fix --generate" in generated.hashman("fix", "--base", "main", code=1 if is_recorded else 2).text
    assert generated.git("rev-parse", "HEAD") == edit
    assert f"commit {edit[:10]} still has: {OUTPUT}" in fix(generated).out
    assert_is_right(generated)


def test_a_hand_edit_on_main_in_a_config_that_the_branch_regenerates(generated):
    generated.git("branch", "topic")
    on(generated, "main", OUTPUT, "Do not edit.", "Edited.", generate=False)
    on(generated, "topic", CHIP, '"line_bytes": 64', '"line_bytes": 32')
    generated.git("checkout", "--detach", "main")
    generated.git("merge", "topic")
    said = generated.hashman("ci", "--base", "main", code=1).out
    assert "stale in its merge with the target" in said and "--stage" not in said
    generated.switch("topic")
    assert "conflict" not in generated.hashman("fix", "--base", "main", code=1).out
    assert "overwrote edits made by hand" in paste(generated, "Mend the merge", said).out
    assert_is_right(generated)


def test_hand_written_and_chained_projects_end_in_one_merge(collided):
    collided.switch("main")
    collided.append("hashman.toml", '[project.notes]\npaths = "notes/{arch}.yaml"\n')
    collided.append("hashman.toml", '[project.copy]\npaths = "copy/{arch}.yaml"\ninputs = "configs/**"\n')
    collided.append("hashman.toml", f"generate = \"sh -c 'mkdir -p copy; cp {OUTPUT} copy'\"\n")
    collided.write("notes/a.yaml", "a: 1\n")
    collided.hashman("update", "--project", "notes")
    collided.hashman("generate")
    collided.commit()
    collided.switch("topic")
    collided.write("notes/b.yaml", "b: 1\n")
    collided.commit()
    fix(collided)
    assert b"32 * 2" in collided.read("copy/cache.yaml") and len(subjects(collided)) == 3
    assert_is_right(collided)
