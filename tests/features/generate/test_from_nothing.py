"""A config is recorded only if the generator made it, from nothing, in this run."""

import os

import pytest

from making import DEV, PROD, add_pattern, go_back, refusal, set_command, staged, use_script


def test_a_hand_edit_is_overwritten_though_make_would_skip_it(made):
    made.append(PROD)
    made.append("src/dev.in")
    said = made.hashman("generate").err
    assert made.read(PROD) == b"name: prod\n"
    go_back(made, said)
    assert made.read(PROD) == b"name: prod\n# edited\n" and made.read(DEV) == made.read("src/dev.in")


def test_a_rule_that_lacks_a_prerequisite(made):
    made.replace("Makefile", "cp $< $@", "cat src/head $< > $@")
    for head in ("a: 1\n", "a: 2\n"):
        made.write("src/head", head)
        made.hashman("generate")
        assert made.read(PROD).decode() == head + "name: prod\n"


def test_configs_that_come_out_the_same_keep_their_time_and_mode(made):
    (made.path / DEV).chmod(0o755)
    os.utime(made.path / PROD, (1e9, 1e9))
    made.append("Makefile")
    made.append("src/dev.in")
    assert "Makefile" in made.hashman("generate").out
    assert (made.path / PROD).stat().st_mtime == 1e9 and os.access(made.path / DEV, os.X_OK)
    made.hashman("check")


def test_a_leftover_takes_prune(made):
    made.remove("src/dev.in")
    said = refusal(made, "--stage")
    assert f"1 config again: {DEV}" in said and "hashman generate --stage --prune" in said
    made.hashman("generate", "--stage", "--prune")
    assert staged(made) == {DEV, "src/dev.in", "hashes.json"} and not (made.path / DEV).exists()


def test_a_quiet_failure_after_the_config_was_deleted(made):
    use_script(made, 'make -s out/prod.yaml; test -n "$BROKEN" || make -s')
    made.hashman("generate")
    made.remove(DEV)
    assert f"1 config again: {DEV}" in refusal(made, env={"BROKEN": "1"})


def test_an_architecture_that_was_copied_by_hand(made):
    made.write("out/test.yaml", "name: test\n")
    assert '"!out/test.yaml" to `paths`' in refusal(made)
    go_back(made, made.hashman("generate", "--prune").err)
    add_pattern(made, "paths", "!out/test.yaml")
    made.hashman("generate")
    assert made.read("out/test.yaml") == b"name: test\n"


def test_emptied_configs_take_force(made):
    made.replace("Makefile", "cp $< $@", "no-such-converter $< | cat > $@")
    assert "2 configs came out empty" in refusal(made)
    made.hashman("generate", "--force")
    made.append("Makefile")
    made.hashman("generate")


def test_another_version_of_a_tool_takes_force(made):
    made.replace("Makefile", "cp $< $@", "{ cat $<; echo tool: $$TOOL; } > $@")
    made.hashman("generate", env={"TOOL": "2"})
    made.commit()
    assert "no input changed, but 2 configs came out different" in refusal(made, env={"TOOL": "1"})
    assert "- tool: 2\n+ tool: 1" in refusal(made, "--check", code=1, env={"TOOL": "1"})
    made.hashman("generate", "--force", env={"TOOL": "1"})
    made.hashman("check")


def test_one_refusal_gives_all_its_reasons(made):
    made.remove("src/dev.in")
    made.write("src/prod.in", "")
    said = refusal(made)
    assert "generate --prune" in said and "generate --force" in said


def test_an_ignored_config(made):
    made.write(".gitignore", "local.yaml\n")
    made.write("src/local.in", "a: 1\n")
    for _ in range(2):
        assert "no commit would hold" in refusal(made)
    add_pattern(made, "paths", "!out/local.yaml")
    made.hashman("generate")


@pytest.mark.parametrize("path", ["src/private.in", "src/secret/a", "src/.env", "src/.new/a"])
def test_an_input_that_no_commit_would_hold(made, path):
    made.write(".gitignore", "private.in\nsecret\n")
    made.write(path, "key: 1\n")
    set_command(made, "sh -c 'touch ran; make -s out/dev.yaml out/prod.yaml'")
    assert f"untracked dot files: {path}\n" in refusal(made)
    add_pattern(made, "inputs", f"!{path}")
    made.hashman("generate")


def test_litter_does_not_count(made):
    made.write(".gitignore", ".venv\n__pycache__\nnode_modules\n*~\n")
    for name in (".venv/a", "__pycache__/a.pyc", "node_modules/a", ".DS_Store", "a~", ".a.swp", ".gitkeep"):
        made.write(f"src/{name}", "")
    assert "is unchanged" in made.hashman("generate").out


@pytest.mark.parametrize("excuse", ["gen.sh", "!gen.sh"])
def test_a_script_that_is_not_covered(made, excuse):
    made.write("gen.sh", "make -s\n")
    for command in ("sh ./gen.sh", "sh -c 'sh gen.sh&&true'"):
        set_command(made, command)
        assert "names gen.sh, which is not covered" in refusal(made)
    add_pattern(made, "inputs", excuse)
    made.hashman("generate")


def test_keep(made):
    use_script(made, "set -e; make -s; echo '# seen' >> out/lock.yaml; test -z \"$FAIL\"")
    made.append("hashman.toml", 'keep = "out/lok.yaml"\n')
    assert 'keep: no config matches "out/lok.yaml"' in refusal(made)
    made.replace("hashman.toml", "lok", "lock")
    made.write("out/lock.yaml", "pinned: 1\n")
    refusal(made, env={"FAIL": "1"})
    made.hashman("generate")
    assert made.read("out/lock.yaml") == b"pinned: 1\n# seen\n"
    made.write("out/lock.yaml", "pinned: 2\n")  # which explains a change, as an input would
    made.hashman("generate")
    made.hashman("check")


def test_other_files_are_named_and_left(made):
    made.write("docs/table.md", "old\n")
    made.write("notes.md", "mine\n")
    use_script(made, "make -s; echo new > docs/table.md")
    made.commit()
    made.append("notes.md")
    said = made.hashman("generate", "--stage").out
    assert "docs/table.md was changed by the generator" in said and "notes" not in said
    assert staged(made) == {"hashes.json"}
    made.hashman("generate", "--check")
    made.git("restore", "docs")
    assert "or cover them.\n  docs/table.md" in made.hashman("generate", "--check", code=1).out


def test_other_files_are_named_after_a_failure_too(made):
    use_script(made, "touch table.md; exit 1")
    assert "left these files changed: table.md\n" in made.hashman("generate", code=2).err


def test_pwd_is_the_settings_folder(made):
    made.replace("Makefile", "cp $< $@", "cp $< $(PWD)/$@")
    made.hashman("generate", "-C", "made", cwd="..", env={"PWD": str(made.path.parent)})


@pytest.mark.parametrize("by_hand", [False, True])
def test_an_edit_that_git_cannot_see(made, by_hand):
    made.git("config", "core.trustctime", "false")
    made.git("config", "core.checkStat", "minimal")
    made.append("Makefile", "\ttouch -t 200101010000 $@\n")
    made.hashman("generate")
    made.run("make", "-sB")
    made.commit()
    made.write("src/dev.in", "name: DEV\n")
    if by_hand:
        made.run("make", "-sB")
    made.hashman("generate", "--stage")
    assert made.git("show", f":{DEV}") == "name: DEV"
    made.hashman("check", "--staged")
    made.hashman("check", "--no-git")


@pytest.mark.parametrize("flags", ["--compute-all configs", "--update gfx200 configs"])
def test_the_old_flags_record_no_hand_edit(generated, flags):
    generated.append("configs/gfx200/cache.yaml")
    assert "the configs are generated" in generated.refused(*flags.split())


def test_a_formatter_is_recognised(made):
    made.write("src/dev.in", "name: dev   \n")
    assert "white space" not in made.hashman("generate").err
    made.write(DEV, "name: dev\n")
    assert f"only white space in {DEV}\nIf a formatter" in made.hashman("generate").err


def test_check_ignores_the_hashes_file_and_line_endings_that_git_converts(made):
    made.git("config", "core.autocrlf", "true")
    made.remove(DEV)
    made.git("restore", DEV)
    made.write("hashes.json", "broken")
    assert "gives just what is there: 2 configs" in refusal(made, "--check", code=0)
    assert made.read(DEV) == b"name: dev\r\n"


@pytest.mark.parametrize("in_git", [True, False])
def test_check_shows_what_differs(made, in_git):
    if not in_git:
        made.remove(".git")
    made.write(PROD, "name: mine\n")
    made.write("out/old.yaml", "a: 1\n")
    made.write("src/new.in", "b: 2\n")
    said = refusal(made, "--check", code=1)
    assert "- name: mine\n+ name: prod" in said
    assert "old: architecture removed" in said and "new: new architecture" in said


def test_check_wants_the_executable_bit(made):
    made.append("Makefile", "\tchmod +x $@\n")
    assert f"executable, and they are not:\n  {DEV}" in refusal(made, "--check", code=1)
    assert not os.access(made.path / DEV, os.X_OK)
    made.hashman("generate")
    made.hashman("generate", "--check")


def test_check_records_nothing(made):
    assert "--check and --force exclude each other" in made.refused("generate", "--check", "--force")
