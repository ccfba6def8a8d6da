"""One project in the `paths` form, taken through everything that hashman does."""

import json
import re

import pytest

import hashman

from ci_jobs import checkout, github, leave_own_job
from committing import MANAGERS, commit, install, refused_then_mended
from diffing import body, diff
from merging import diverge, merge_tree, unmerged
from support import HASHES, SOURCES, md5, record, stale_everywhere

SETTINGS = f"""\
hashes = "{HASHES}"
paths = [
  "apps/base/**/*.yaml",
  "apps/{{arch}}/**/*.yaml",
  "clusters/{{arch}}/*.yaml",
  ".ci_support/{{arch}}.yaml",
  "values-{{arch}}.yaml",
  "values.yaml",
  "!**/enc-*",
]
"""
ARCHS = ["dev", "edge", "prod", "qa", "staging"]
BASE = "apps/base/web/release.yaml"
APP = "apps/prod/web/release.yaml"
CLUSTER = "clusters/prod/sync.yaml"
DOTTED = ".ci_support/dev.yaml"
VALUES = "values-prod.yaml"
EXCLUDED = "apps/prod/enc-keys.yaml"
ARCH_OF = {
    BASE: "_shared",
    "values.yaml": "_shared",
    APP: "prod",
    "apps/dev/web/release.yaml": "dev",
    CLUSTER: "prod",
    DOTTED: "dev",
} | {f"values-{arch}.yaml": arch for arch in ARCHS}
ONE_OF_EACH = [BASE, APP, CLUSTER, DOTTED, VALUES]
TOPS = sorted({path.partition("/")[0] for path in ARCH_OF} | {HASHES, "hashman.toml"})
TEXT = "replicas: 1\nimage: web\nport: 80\nregion: north\ntier: small\ndebug: false\n"


@pytest.fixture
def repo(empty):
    for path in (*ARCH_OF, EXCLUDED):
        empty.write(path, f"{TEXT}# {path}\n")
    empty.write("README.md", "A project.\n")
    empty.write("hashman.toml", SETTINGS)
    empty.commit(update=True)
    return empty


def scale(repo, *paths):
    for path in paths:
        repo.replace(path, "replicas: 1", "replicas: 2")


def move_to(repo, folder):
    (repo.path / folder).mkdir()
    repo.git("mv", *TOPS, folder)


# Sources


def test_entries_are_named_by_their_paths(repo):
    archs = repo.recorded()["archs"]
    assert {name: arch for arch, own in archs.items() for name in own["files"]} == ARCH_OF
    assert repo.report()["warnings"] == []


def test_every_source_sees_every_root(repo):
    scale(repo, *ONE_OF_EACH, EXCLUDED)
    repo.write("values-new.yaml", TEXT)
    repo.remove("values-qa.yaml")
    stale_everywhere(repo, *ONE_OF_EACH, "values-new.yaml", "values-qa.yaml")


def test_sources_differ_as_git_does(repo):
    scale(repo, VALUES, DOTTED)
    repo.git("add", VALUES)
    repo.write("values-new.yaml", TEXT)
    assert set(repo.findings("--staged")) == {VALUES}
    assert set(repo.findings("--tracked")) == {VALUES, DOTTED}
    assert set(repo.findings(cwd="apps/dev")) == {VALUES, DOTTED, "values-new.yaml"}


def test_outside_a_repository(repo):
    repo.remove(".git")
    scale(repo, VALUES, DOTTED)
    assert repo.findings() == {VALUES: "modified", DOTTED: "modified"}
    repo.hashman("update", cwd="apps")
    repo.hashman("check")


def test_a_sparse_checkout_loses_no_entry(repo):
    repo.git("sparse-checkout", "init", "--cone")
    repo.git("sparse-checkout", "set", "clusters")
    assert not (repo.path / APP).exists()
    repo.hook()
    scale(repo, VALUES)
    assert repo.findings() == {VALUES: "modified"}
    refused_then_mended(repo, "-a")
    assert APP in repo.recorded()["archs"]["prod"]["files"]


def test_symbolic_links_are_followed(repo):
    repo.write("common/values.txt", TEXT)
    repo.link("values-linked.yaml", "common/values.txt")
    repo.link("clusters/mirror", "prod")
    stale_everywhere(repo, "values-linked.yaml", "clusters/mirror/sync.yaml")
    repo.hook()
    scale(repo, "common/values.txt")
    assert "values-linked.yaml" in refused_then_mended(repo, "-a")
    scale(repo, CLUSTER)
    assert "clusters/mirror/sync.yaml" in refused_then_mended(repo, "-a")


# Hooks


@pytest.mark.parametrize("manager", MANAGERS)
@pytest.mark.parametrize("hook", ["check", "update"])
@pytest.mark.matrix
def test_commit_hooks_and_their_advice(repo, hook, manager):
    install(repo, manager, hook)
    scale(repo, *ONE_OF_EACH)
    text = refused_then_mended(repo, "-a")
    assert all(path in text for path in ONE_OF_EACH)


@pytest.mark.parametrize("path", ONE_OF_EACH)
@pytest.mark.matrix
def test_the_hook_sees_each_root_alone(repo, path):
    repo.hook()
    scale(repo, path)
    commit(repo, "-a", code=1)


def test_the_hook_passes_an_excluded_file_in_silence(repo):
    repo.hook()
    scale(repo, EXCLUDED)
    assert commit(repo, "-aq") == ""


def test_the_push_hook_and_its_advice(repo):
    work = repo.clone("remote.git", "--bare").clone("work")
    work.hook("push", "pre-push")
    scale(work, VALUES, BASE)
    work.commit()
    text = work.git("push", code=1)
    assert VALUES in text and BASE in text
    work.paste(text, anywhere=True)
    work.commit()
    work.git("push")


def test_inherited_drift_blocks_nobody_and_stays_unrecorded(repo):
    scale(repo, VALUES, BASE)
    repo.commit()
    repo.hook()
    scale(repo, APP, "values.yaml")
    repo.paste(commit(repo, "-a", code=1), anywhere=True)
    commit(repo, "-a")
    assert repo.findings("--base", "HEAD^") == {VALUES: "inherited", BASE: "inherited"}


def test_a_moved_project_keeps_its_hashes_and_its_inherited_drift(repo):
    scale(repo, VALUES)
    repo.commit()
    repo.hook()
    move_to(repo, "deploy")
    commit(repo)
    assert repo.findings("--base", "HEAD^") == {f"deploy/{VALUES}": "inherited"}
    assert "replicas" not in diff(repo, "HEAD^")
    assert "- replicas: 1\n+ replicas: 2" in repo.hashman("explain").out
    scale(repo, f"deploy/{DOTTED}")
    assert f"deploy/{DOTTED}" in commit(repo, "-a", code=1)


def test_the_hook_refuses_the_loss_of_the_hashes_file(repo):
    repo.hook()
    repo.git("rm", HASHES)
    assert HASHES in commit(repo, code=1)


def test_only_the_change_that_excludes_a_file_warns_of_it(repo):
    repo.replace("hashman.toml", '"!**/enc-*"', '"!**/enc-*", "!values-qa.yaml"')
    repo.commit(update=True)
    (warning,) = repo.report("--base", "HEAD^")["warnings"]
    assert warning["kind"] == "uncovered" and "values-qa.yaml" in str(warning)
    assert repo.report()["warnings"] == []


# Merging and mending


@merge_tree
@pytest.mark.parametrize("path", [VALUES, BASE, DOTTED])
@pytest.mark.matrix
def test_the_driver_merges_two_edits_of_one_file(repo, path):
    repo.hashman("merge-driver", "--install")
    repo.commit()
    diverge(repo, ("replicas: 1", "replicas: 2"), ("debug: false", "debug: true"), path)
    repo.git("merge", "side")
    repo.hashman("check", "--rev", "HEAD")


@merge_tree
@pytest.mark.parametrize("path", [VALUES, BASE])
@pytest.mark.matrix
def test_the_driver_names_a_clashing_file_by_its_path(repo, path):
    repo.hashman("merge-driver", "--install")
    diverge(repo, ("replicas: 1", "replicas: 2"), ("replicas: 1", "replicas: 3"), path)
    text = repo.git("merge", "side", code=1)
    assert f" {path} has changes that clash" in text


def test_the_driver_follows_a_new_architecture_in_a_folder_that_the_other_side_moves(empty):
    start_project(empty, ["*/{arch}.yaml"], {"old/dev.yaml": TEXT, "kept/dev.yaml": "a: 1\n"})
    empty.hashman("merge-driver", "--install")
    empty.git("config", "merge.directoryRenames", "true")
    empty.branch("side")
    empty.write("old/prod.yaml", "b: 1\n")
    empty.commit(update=True)
    empty.switch("main")
    empty.git("mv", "old", "new")
    empty.commit(update=True)
    empty.git("merge", "side")
    assert empty.findings() == {} and "new/prod.yaml" in empty.recorded()["archs"]["prod"]["files"]


def test_update_mends_a_conflict(repo):
    diverge(repo, ("replicas: 1", "replicas: 2"), ("debug: false", "debug: true"), VALUES)
    repo.git("merge", "side", code=1)
    assert unmerged(repo) == [HASHES]
    repo.hashman("update")
    repo.hashman("check")


@merge_tree
def test_fix_records_the_branchs_own_drift(repo):
    scale(repo, APP)
    repo.commit()
    repo.branch("topic")
    scale(repo, VALUES, BASE)
    stale = repo.commit()
    repo.hashman("fix", "--base", "main")
    assert repo.git("rev-parse", "HEAD^") == stale
    assert repo.findings("--rev", "HEAD") == {APP: "modified"}


def test_ci_annotates_the_pull_requests_own_drift(repo, monkeypatch):
    leave_own_job(monkeypatch)
    scale(repo, APP)
    repo.commit()
    repo.branch("topic")
    scale(repo, VALUES, DOTTED)
    repo.commit()
    repo.branch("merge", "main")
    repo.git("merge", "--no-ff", "topic")
    job = checkout(repo, "merge", depth=2)
    lines = job.hashman("ci", env=github(job, "pull_request"), code=1).out.splitlines()
    errors = "\n".join(line for line in lines if line.startswith("::error"))
    assert f"file={VALUES}" in errors and f"file={DOTTED}" in errors and APP not in errors


# Reading


@pytest.mark.parametrize("path", [VALUES, BASE])
def test_explain_names_the_commit_and_the_change(repo, path):
    scale(repo, path)
    culprit = repo.commit("Scale up")
    record(repo, CLUSTER)
    text = repo.hashman("explain").out
    assert path in text and f'{culprit[:10]} "Scale up"' in text and "- replicas: 1\n+ replicas: 2" in text


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_diff_shows_an_edit_to_four_siblings_once_and_names_the_fifth(repo, form):
    scale(repo, *(f"values-{arch}.yaml" for arch in ARCHS if arch != "qa"))
    text = diff(repo, "--format", form)
    assert text.count("+ replicas") == 1
    assert all(re.search(rf"\b{arch}\b", text) for arch in ARCHS) and "_shared" not in text
    assert "qa still has the old value" in text


def test_diff_in_json_gives_paths_that_open(repo):
    scale(repo, VALUES, BASE)
    files = json.loads(diff(repo, "--format", "json"))["files"]
    assert {each["path"]: each["arch"] for each in files} == {VALUES: "prod", BASE: "_shared"}


def test_shared_files_are_nobodys_siblings(repo):
    scale(repo, BASE)
    assert BASE in diff(repo) and "old value" not in diff(repo)
    repo.git("checkout", ".")
    scale(repo, APP, "apps/dev/web/release.yaml")
    assert "old value" not in diff(repo)


def test_a_new_architecture_is_compared_with_a_real_one(repo):
    repo.write("apps/lab/web/release.yaml", repo.read(BASE))
    repo.write("values-lab.yaml", repo.read("values.yaml"))
    assert "new architecture" in diff(repo) and "_shared" not in diff(repo)
    assert "lab: new architecture" in repo.hashman("check", code=1).text


def test_shared_files_never_come_or_go_as_an_architecture(repo):
    repo.git("rm", BASE, "values.yaml")
    texts = [diff(repo), repo.hashman("check", code=1).text, repo.hashman("update").text]
    repo.commit()
    repo.git("checkout", "HEAD^", BASE, "values.yaml")
    texts += [diff(repo), repo.hashman("check", code=1).text, repo.hashman("update").text]
    for text in texts:
        assert BASE in text and "architecture" not in text and "_shared" not in text, text
    assert diff(repo).startswith("2 files changed, since")
    repo.append(APP)
    assert diff(repo).startswith("3 files changed in 1 architecture, since")


def test_a_renamed_architecture_is_told_as_such(repo):
    repo.git("mv", "values-qa.yaml", "values-test.yaml")
    assert "renamed from qa" in repo.hashman("check", code=1).text
    assert "renamed" in diff(repo) and "replicas" not in diff(repo)


def test_diff_between_pairs_the_siblings(repo):
    scale(repo, "values-qa.yaml")
    lines = body(repo, "--between", "edge", "qa")
    assert lines.count("+ replicas: 2") == 1
    assert not any("image" in line or "renamed" in line for line in lines)


def test_diff_between_neither_takes_nor_offers_the_shared_files(repo):
    assert 'no architecture "_shared"' in repo.refused("diff", "--between", "_shared", "qa")
    assert "_shared" not in repo.refused("diff", "--between", "nowhere", "qa")


@pytest.mark.parametrize("source", SOURCES, ids=str)
def test_list_names_files_that_open(repo, source):
    lines = repo.hashman("list", *source).out.splitlines()
    assert sorted(lines) == sorted(f"{md5(repo.read(path))}  {path}" for path in ARCH_OF)


# Updating by name


@pytest.mark.parametrize(
    ("name", "recorded"),
    [
        ("prod", [APP, CLUSTER, VALUES]),
        ("_shared", [BASE]),
        (VALUES, [VALUES]),
        ("apps", [BASE, APP]),
        ("apps/prod", [APP]),
        (".ci_support", [DOTTED]),
        (".", ONE_OF_EACH),
    ],
    ids=str,
)
@pytest.mark.matrix
def test_update_records_only_what_is_named(repo, name, recorded):
    scale(repo, *ONE_OF_EACH)
    repo.hashman("update", name)
    assert set(repo.findings()) == set(ONE_OF_EACH) - set(recorded)


@pytest.mark.parametrize("name", ["prdo", EXCLUDED, "README.md"])
def test_update_refuses_a_name_that_covers_nothing(repo, name):
    assert name in repo.refused("update", name)


def test_the_api(repo):
    move_to(repo, "deploy")
    scale(repo, f"deploy/{VALUES}", f"deploy/{BASE}")
    result = hashman.check(repo.path)
    found = {each.path: each.arch for each in result.findings}
    assert found == {f"deploy/{VALUES}": "prod", f"deploy/{BASE}": "_shared"}
    assert result.files == len(ARCH_OF)
    assert [each.arch for each in hashman.update(repo.path, names="prod").changes] == ["prod"]
    assert hashman.update(repo.path).changed and hashman.check(repo.path).ok


# Other trees


def start_project(repo, paths, files):
    for path, text in files.items():
        repo.write(path, text)
    repo.write("hashman.toml", f'hashes = "{HASHES}"\npaths = {json.dumps(paths)}\n')
    repo.commit(update=True)
    repo.hook()


def test_boards_are_the_architectures_below_their_vendors(empty):
    uno, mega, nano = (f"app/boards/{board}/pins.yml" for board in ("acme/uno", "acme/mega", "zeta/nano"))
    start_project(empty, ["app/boards/*/{arch}/*.yml"], dict.fromkeys([uno, mega, nano], TEXT))
    scale(empty, uno)
    # The path of nano differs in its vendor too, so it is no sibling.
    assert "mega" in diff(empty) and "nano" not in diff(empty)
    assert uno in refused_then_mended(empty, "-a")
    scale(empty, mega, nano)
    empty.hashman("update", "nano")
    assert empty.findings() == {mega: "modified"}


def test_a_board_that_changes_its_vendor_is_a_renamed_file(empty):
    old, new = "app/boards/acme/uno/pins.yml", "app/boards/zeta/uno/pins.yml"
    start_project(empty, ["app/boards/*/{arch}/*.yml"], {old: TEXT})
    empty.git("mv", "app/boards/acme", "app/boards/zeta")
    assert "renamed" in diff(empty) and "replicas" not in diff(empty)
    assert f"{old} -> {new}" in refused_then_mended(empty)
    assert list(empty.recorded()["archs"]["uno"]["files"]) == [new]


def test_a_tree_that_is_half_encrypted(empty):
    plain = [f"env/{arch}/{name}.yaml" for arch in ("dev", "prod") for name in ("web", "db")]
    encrypted = [f"env/{arch}/enc-{name}.yaml" for arch in ("dev", "prod") for name in ("web", "db")]
    files = dict.fromkeys(plain, TEXT) | dict.fromkeys(encrypted, b"\x00\xff{not YAML")
    start_project(empty, ["env/{arch}/*.yaml", "!**/enc-*.yaml"], files)
    assert sorted(empty.hashman("list").out.splitlines()) == sorted(
        f"{md5(TEXT.encode())}  {path}" for path in plain
    )
    for path in encrypted:
        empty.append(path)
    empty.write("env/lab/enc-web.yaml", TEXT)
    report = empty.report()
    assert report["findings"] == [] and report["warnings"] == []
    (note,) = body(empty)
    assert note.startswith("Also changed, but not covered, so not shown: 5 files: env/dev/enc-db.yaml")
    scale(empty, plain[0])
    empty.git("add", "-A")
    assert "enc-" not in refused_then_mended(empty)
