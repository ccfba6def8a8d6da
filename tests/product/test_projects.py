"""Several projects in one repository."""

import json
import shutil
from xml.etree import ElementTree

import pytest

import hashman

from committing import commit
from merging import merge_tree
from support import COMPUTE, HASHES, SETTINGS, SOURCES

TABLES = """paths = "top/{arch}.yaml"

[project.first]
paths = "one/{arch}.yaml"
inputs = ["top/*", "copy.sh"]
generate = "sh copy.sh top one"

[project.second]
paths = "two/{arch}.yaml"
inputs = ["one/*", "copy.sh"]
generate = "sh copy.sh one two"
"""
SUB = "sub/a.yaml"


def add_project(repo, folder, more=""):
    repo.write(f"{folder}/hashman.toml", 'paths = "{arch}.yaml"\nhashes = "h.json"\n' + more)
    repo.write(f"{folder}/a.yaml", f"of: {folder}\n")
    repo.hashman("update", "-C", folder)


@pytest.fixture
def nested(repo):
    repo.write("hashman.toml", SETTINGS)
    add_project(repo, "sub")
    repo.commit()
    repo.hook()
    return repo


@pytest.fixture
def tables(empty):
    """A hand-written project, one that is generated from it, and one that is generated from that."""
    empty.write("hashman.toml", TABLES)
    empty.write("copy.sh", 'echo "ran $2"; mkdir -p "$2"; cp "$1"/* "$2"\n')
    empty.write("top/a.yaml", "a: 1\n")
    empty.hashman("update", "--hashes", HASHES)
    empty.hashman("generate")
    empty.commit()
    empty.hook()
    return empty


def gate(repo, code):
    """What the commit hook and `ci` say of all that is uncommitted. They must agree."""
    repo.git("add", "-A")
    said = commit(repo, code=min(code, 1))
    if code:
        repo.commit()
    return said + repo.hashman("ci", "--base", "HEAD^", code=code).text


def test_a_stale_project_below_the_root_fails_everything(nested):
    nested.append(SUB)
    assert SUB in gate(nested, 1)
    for source in SOURCES:
        assert nested.findings(*source) == {SUB: "modified"}


def test_the_result_tells_the_projects_apart(nested):
    nested.append(SUB)
    report = nested.report()
    assert report["projects"] == [
        {"name": None, "hashes": HASHES, "ok": True, "files": 11},
        {"name": None, "hashes": "sub/h.json", "ok": False, "files": 1},
    ]
    assert (report["hashes"], report["files"], report["findings"][0]["hashes"]) == (HASHES, 12, "sub/h.json")
    assert [vars(each) for each in hashman.check(nested.path).projects] == report["projects"]
    assert nested.report("-C", "sub")["files"] == 1 and nested.report("-C", "configs")["ok"]


def test_side_by_side(empty):
    for folder in "ab":
        add_project(empty, folder)
    assert empty.report()["files"] == 2
    for command in ("diff", "explain", "list", "update --force"):
        assert "several projects here: a/hashman.toml, b/hashman.toml" in empty.refused(*command.split())


def test_advice_leaves_a_neighbours_drift_alone(nested):
    nested.append(COMPUTE)
    nested.commit()
    nested.append(SUB)
    nested.git("add", SUB)
    nested.paste(commit(nested, code=1), anywhere=True)
    commit(nested)
    assert nested.findings() == {COMPUTE: "modified"}


@pytest.mark.parametrize("is_skipped", [False, True])
def test_hashes_picks_the_project_that_owns_the_file(nested, is_skipped):
    nested.append("hashman.toml", 'skip = "sub"\n' * is_skipped)
    nested.append(SUB)
    assert "sub/h.json: 1 change, 1 file recorded" in nested.hashman("update", "--hashes", "sub/h.json").out


def test_hashes_never_gives_one_projects_file_to_another(nested):
    nested.append("hashman.toml", '[project.extra]\npaths = "sub/*.yaml"\n')
    assert "another project" in nested.refused("update", "--project", "extra", "--hashes", "sub/h.json")
    nested.append("sub/hashman.toml", "bad =")
    assert "not valid TOML" in nested.refused("update", "--hashes", "sub/h.json")


def test_broken_settings_that_skip_something_stop_every_update(nested):
    nested.append("hashman.toml", 'skip = "sub"\nbad =')
    nested.append(SUB)
    nested.refused("update")


def test_update_takes_names_from_any_project(nested):
    for path in (COMPUTE, SUB):
        nested.append(path)
    assert "any project" in nested.refused("update", SUB, "nope")
    nested.hashman("update", SUB)
    assert nested.findings() == {COMPUTE: "modified"}


@pytest.mark.parametrize("mistake", ["colour = 1\n", "paths = [\n"], ids=["key", "toml"])
@pytest.mark.matrix
def test_a_broken_project_stops_no_other(nested, mistake):
    nested.append("sub/hashman.toml", mistake)
    assert "sub/hashman.toml" in gate(nested, 2)
    for form, said in (("text", "11 files match"), ("github", "::error title"), ("gitlab", "hashman/error")):
        assert said in nested.hashman("check", "--format", form, code=2).out
    report = json.loads(nested.hashman("check", "--format", "json", code=2).out)
    assert not report["ok"] and [each["ok"] for each in report["projects"]] == [True, False]
    junit = ElementTree.fromstring(nested.hashman("check", "--format", "junit", code=2).out)
    assert junit.find(".//error") is not None

    nested.append(COMPUTE)
    assert "Updated" in nested.hashman("update", code=2).out
    assert "is not checked, and this change is not to blame: sub/hashman.toml" in gate(nested, 0)
    nested.append(SUB)
    gate(nested, 2)


def test_broken_settings_with_inputs_block_only_their_own_files(generated):
    generated.append("hashman.toml", "colour = 1\n")
    generated.commit()
    generated.hook()
    generated.append("README.md")
    assert 'unknown key "colour"' in gate(generated, 0)
    generated.append("generate.py")
    gate(generated, 2)


def test_a_broken_table_does_not_block_the_edit_of_another(tables):
    tables.append("hashman.toml", "colour = 1\n")
    tables.commit()
    tables.replace("hashman.toml", "[project.first]", '[project.first]\nhint = "Ask."')
    gate(tables, 0)


def test_a_neighbours_broken_hashes_file_blocks_nobody_else(nested):
    nested.write("sub/h.json", "{")
    nested.commit()
    nested.append("README.md")
    assert "sub/h.json is not checked" in gate(nested, 0)


def test_other_peoples_pyproject(nested):
    nested.write("tool/pyproject.toml", 'dependencies = ["hashman"\n')
    nested.hashman("check")
    nested.append("tool/pyproject.toml", "[tool.hashman]\n")
    assert "not valid TOML" in nested.hashman("check", code=2).err


def test_a_bare_hashes_file_without_configs_is_a_warning(nested):
    nested.write(f"data/{HASHES}", nested.read(HASHES))
    assert [(each["kind"], each["path"]) for each in nested.report()["warnings"]] == [
        ("not-checked", f"data/{HASHES}")
    ]


def test_a_newly_skipped_project_is_judged_once_more(nested):
    nested.append("hashman.toml", 'skip = ["su*"]\n')
    nested.append(SUB)
    gate(nested, 1)
    nested.append(SUB)
    gate(nested, 0)
    assert nested.findings() == {} and nested.findings("-C", "sub") == {SUB: "modified"}


def test_a_project_that_is_mended_and_skipped_at_once(nested):
    nested.append("sub/hashman.toml", "colour = 1\n")
    nested.commit()
    nested.replace("sub/hashman.toml", "colour = 1", "")
    nested.append("hashman.toml", 'skip = "sub"\n')
    nested.append(SUB)
    gate(nested, 1)


def test_a_project_may_move_below_broken_settings(nested):
    nested.append("hashman.toml", "[oops")
    nested.commit()
    nested.git("mv", "sub", "moved")
    gate(nested, 0)


def test_skip_may_stand_alone(repo):
    add_project(repo, "sub")
    repo.write("hashman.toml", 'skip = "sub"\n')
    assert repo.report()["files"] == 11


@pytest.mark.parametrize(
    ("removed", "code"), [(["hashman.toml"], 2), (["h.json"], 2), (["hashman.toml", "h.json"], 0)]
)
def test_retiring_a_project(nested, removed, code):
    nested.git("rm", *removed, cwd="sub")
    assert "sub/h" in gate(nested, code)


def test_the_last_project_cannot_be_retired(generated):
    generated.hook()
    generated.git("rm", "hashman.toml", "hashes.json")
    gate(generated, 2)


def test_no_submodule_or_ignored_folder_is_searched(nested):
    nested.append(SUB)
    nested.commit()
    nested.git("submodule", "add", "-q", nested.path, "vendor")
    shutil.copytree(nested.path / "sub", nested.path / "build")
    nested.write(".gitignore", "build\n")
    assert len(nested.report()["projects"]) == 2


def test_two_projects_cannot_share_a_hashes_file_or_a_generated_config(tables):
    tables.append("hashman.toml", 'hashes = ".hashman/first.json"\n')
    assert "shares .hashman/first.json" in tables.hashman("check", code=2).err
    tables.commit()
    tables.write("README.md", "")
    gate(tables, 0)
    tables.write("hashman.toml", TABLES.replace('"top/{arch}.yaml"', '"*/{arch}.yaml"'))
    assert "two/a.yaml is generated, and the project of" in tables.hashman("check", code=2).err


def test_no_pattern_covers_a_hashes_file(nested):
    nested.write("hashman.toml", 'paths = "**/*.json"\nhashes = "all.json"\nskip = "none"\n')
    nested.remove(HASHES)
    nested.write("data/a.json", "{}")
    nested.hashman("update")
    for start in ("", "data"):
        assert nested.hashman("list", "-C", start or ".").out.split()[1::2] == ["data/a.json"]


def test_generate_runs_the_stale_projects_in_turn(tables):
    assert "ran" not in tables.hashman("generate").out
    tables.append("top/a.yaml")
    assert "hashman generate --project first" in tables.hashman("update", code=2).err
    assert tables.hashman("generate", "--stage").out.count("ran") == 2
    tables.git("add", HASHES)
    commit(tables)
    tables.append("two/a.yaml")
    out = tables.hashman("generate").out
    assert "ran two" in out and "ran one" not in out
    assert tables.hashman("generate", "--check").out.count("gives just what is there") == 2
    assert "ran one" in tables.hashman("generate", "--project", "first").out


def test_two_projects_that_share_a_generator(empty):
    table = '[project.{0}]\npaths = "{0}.txt"\ninputs = ["source", "both.sh"]\ngenerate = "sh both.sh"\n'
    empty.write("both.sh", "tee a.txt b.txt < source\n")
    empty.write("hashman.toml", table.format("a") + table.format("b"))
    empty.write("source", "one\n")
    assert "not covered" not in empty.hashman("generate", "--stage").text
    empty.hashman("check", "--staged")


def test_one_paste_settles_a_chain(tables):
    tables.append("copy.sh", 'echo "# more" >> "$2"/a.yaml\n')
    tables.paste(tables.hashman("check", code=1).out)
    commit(tables)


def test_generators_in_the_wrong_order(tables):
    top, first, second = TABLES.split("\n\n")
    tables.write("hashman.toml", f"{top}\n{second}\n{first}")
    tables.append("top/a.yaml")
    assert "second.json is stale again" in tables.hashman("generate", code=2).err
    tables.hashman("generate")


def test_project(tables):
    assert hashman.check(tables.path, project="second").hashes == ".hashman/second.json"
    assert "Did you mean first?" in tables.refused("check", "--project", "frist")
    assert "--project NAME" in tables.refused("list") and "several" in tables.refused("check", "--archs", "a")
    tables.write("pyproject.toml", "[tool.hashman]\n" + TABLES.replace("[project", "[tool.hashman.project"))
    tables.remove("hashman.toml")
    assert [each["name"] for each in tables.report()["projects"]] == [None, "first", "second"]


def test_a_table_that_is_renamed_keeps_its_inheritance(tables):
    tables.append("two/a.yaml")
    tables.commit()
    tables.replace("hashman.toml", "second", "last")
    tables.git("mv", "second.json", "last.json", cwd=".hashman")
    assert "inherits 1 stale file" in gate(tables, 0)


def test_ci_shows_the_diff_of_each(nested):
    for path in (COMPUTE, SUB):
        nested.append(path, "new: 1\n")
    nested.commit(update=True)
    assert nested.hashman("ci", "--base", "HEAD^", "--diff").out.count("+ new: 1") == 2


def test_without_a_generator_update_says_what_is_lost(generated):
    generated.write("hashman.toml", 'configs = "configs"\nhashes = "hashes.json"\n')
    said = generated.hashman("update").out
    assert "no longer guarded as generated" in said and "_inputs" not in said


def collide(repo, paths):
    for branch, text in (("topic", "a: 1\n{}"), ("main", "{}z: 1\n")):
        repo.git("checkout", "-B", branch, "main")
        for path in paths:
            repo.write(path, text.format(repo.read(path).decode()))
        repo.commit(update=True)
    repo.switch("topic")


@merge_tree
@pytest.mark.no_settings
def test_two_bare_copies_are_both_settled(repo):
    for folder in ("src", "second/src"):
        shutil.copytree(repo.path / "configs", repo.path / folder / "soc/configs")
        repo.write(f"{folder}/utils/{HASHES}", repo.read(HASHES))
    repo.git("rm", "-r", "configs", HASHES)
    repo.commit()
    collide(repo, [f"{folder}/soc/{COMPUTE}" for folder in ("src", "second/src")])
    assert "Merged main" in repo.hashman("fix", "-C", "src").out
    assert repo.report()["files"] == 22 and repo.findings() == {}


@merge_tree
@pytest.mark.parametrize("is_old_line", [False, True])
@pytest.mark.matrix
def test_the_driver_merges_each_project(nested, is_old_line):
    nested.append("hashman.toml", '[project.extra]\npaths = "extra/{arch}.yaml"\n')
    nested.write("extra/a.yaml", "m: 1\n")
    nested.commit(update=True)
    assert nested.hashman("merge-driver", "--install").out.count("now merges") == 3
    if is_old_line:
        nested.replace(".git/config", f" --hashes {HASHES}", "")
    collide(nested, [COMPUTE, SUB, "extra/a.yaml"])
    nested.git("merge", "main")
    nested.hashman("check")
