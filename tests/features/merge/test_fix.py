import os
import signal
import subprocess

import pytest

from support import COMPUTE, HASHES, HASHMAN, MEMORY, OTHER, SETTINGS


def fix(repo, *args, **options):
    return repo.hashman("fix", "--base", "main", *args, **options)


def state(repo):
    files = {path: data for path, (data, _) in repo.files().items()}
    listings = [repo.git(*args) for args in (["show-ref", "--head"], ["ls-files", "-s", "-t"], ["status"])]
    return files, listings, repo.read(".git/config")


def subjects(repo):
    return repo.git("log", "--first-parent", "--format=%s", "main..").splitlines()


def script(repo, stage, text):
    repo.write(f".git/hooks/{stage}", f"#!/bin/sh\n{text}\n")
    (repo.path / ".git/hooks" / stage).chmod(0o755)


@pytest.fixture
def topic(repo):
    """Both sides edit one config, and the branch forgets the hashes. Main has drift, and a new file."""
    repo.branch("topic")
    repo.replace(COMPUTE, "peak: 64", "peak: 128")
    repo.commit("Raise the peak")
    repo.switch("main")
    repo.replace(COMPUTE, "title: Compute", "title: Shaders")
    repo.commit(update=True)
    repo.append(OTHER)
    repo.write("docs/new.md", "New.\n")
    repo.commit()
    repo.switch("topic")
    return repo


def test_records_only_what_the_branch_made_stale(repo):
    repo.append(OTHER)
    repo.commit()
    repo.branch("topic")
    repo.append(COMPUTE)
    repo.remove(MEMORY)
    repo.commit()
    assert COMPUTE in fix(repo, "--signoff").out
    assert repo.git("show", "--format=", "--name-only") == HASHES
    message = repo.git("log", "-1", "--format=%B")
    assert COMPUTE in message and MEMORY in message and OTHER not in message and "Signed-off-by" in message
    assert repo.findings("--base", "main") == {OTHER: "inherited"}
    assert repo.git("status", "--porcelain") == ""
    before = state(repo)
    assert "Nothing to fix" in fix(repo).out and state(repo) == before


@pytest.mark.parametrize("driver", [False, True])
def test_merges_where_the_forge_would_conflict(topic, driver):
    if driver:
        topic.hashman("merge-driver", "--install")
    topic.hook()
    assert "Merged main" in fix(topic).out
    assert subjects(topic) == [
        "Merge main, with right config hashes",
        "Record the config hashes",
        "Raise the peak",
    ]
    assert topic.findings("--base", "main") == {OTHER: "inherited"}
    assert b"Shaders" in topic.read(COMPUTE) and topic.git("status", "--porcelain") == ""


def test_merges_where_a_clean_merge_would_be_stale(repo):
    repo.branch("topic")
    repo.write("configs/gfx200/a.yml", "a: 1\n")
    repo.commit()
    repo.switch("main")
    repo.write("hashman.toml", SETTINGS + 'files = ["*.yaml", "*.yml"]\n')
    repo.commit()
    repo.switch("topic")
    assert "would have stale hashes" in fix(repo).out
    assert "12 files match" in repo.hashman("check").out


def test_does_not_merge_for_nothing(repo):
    repo.branch("topic")
    repo.append(COMPUTE)
    repo.commit("Edit")
    repo.switch("main")
    repo.append(OTHER)
    repo.commit(update=True)
    repo.switch("topic")
    fix(repo)
    assert subjects(repo) == ["Record the config hashes", "Edit"]


def test_another_conflict_changes_nothing(topic):
    topic.write("docs/new.md", "Mine.\n")
    topic.commit()
    before = state(topic)
    assert "docs/new.md" in fix(topic, code=1).out and state(topic) == before


def test_a_dry_run_writes_nothing(topic):
    before = topic.files(with_git=True)
    out = fix(topic, "--dry-run").out
    assert "Would commit" in out and "Would merge" in out and topic.files(with_git=True) == before


def leave_work(repo):
    repo.append("README.md", "staged\n")
    repo.write("staged.txt", "new\n")
    repo.git("add", "-A")
    repo.append("README.md", "unstaged\n")
    repo.write("untracked.txt", "mine\n")


@pytest.mark.parametrize("manager", [None, "pre-commit"])
def test_uncommitted_work_stays_uncommitted(topic, manager):
    if manager:
        topic.managed_hooks("hashman-check")
    leave_work(topic)
    before = [topic.git(*args) for args in (["status", "--porcelain"], ["diff"], ["diff", "--cached"])]
    fix(topic)
    assert [
        topic.git(*args) for args in (["status", "--porcelain"], ["diff"], ["diff", "--cached"])
    ] == before


@pytest.mark.parametrize("path", [HASHES, COMPUTE, "docs/new.md", "docs", "docs/new.md/inside"])
@pytest.mark.parametrize("how", ["written", "staged", "ignored"])
def test_uncommitted_work_in_the_way(topic, path, how):
    topic.write(path, "mine\n")
    if how == "staged":
        topic.git("add", path)
    if how == "ignored":
        topic.write(".git/info/exclude", "docs\n")
    before = state(topic)
    assert "docs" in (said := fix(topic, code=2).err) or path in said
    assert state(topic) == before


REFUSALS = {
    "the first commit": ("pre-commit", "echo Not today; exit 1"),
    "the merge": ("commit-msg", '! grep -q Merge "$1"'),
    "a fixer": ("pre-commit", f"echo >> {HASHES}; exit 1"),
    "a hook that stages": ("pre-commit", f"echo >> {HASHES}; git add {HASHES}"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_hook_that_refuses_leaves_all_as_it_was(topic, name):
    leave_work(topic)
    script(topic, *REFUSALS[name])
    before = state(topic)
    fix(topic, code=2)
    assert state(topic) == before


def test_no_identity(topic):
    before = state(topic)
    assert "git commit failed" in fix(topic, code=2, env={"GIT_AUTHOR_NAME": ""}).err
    assert state(topic) == before


def test_ctrl_c_during_the_merge(topic, tmp_path):
    os.mkfifo(tmp_path / "busy")
    script(topic, "commit-msg", f"if grep -q Merge \"$1\"; then echo > '{tmp_path}/busy'; sleep 30; fi")
    leave_work(topic)
    before = state(topic)
    with subprocess.Popen(
        [HASHMAN, "fix", "--base", "main"],
        cwd=topic.path,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        (tmp_path / "busy").read_bytes()
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 130 and state(topic) == before


def test_refuses_without_a_settled_branch(topic):
    topic.git("checkout", "--detach")
    assert "no branch" in topic.refused("fix", "--base", "main")
    topic.switch("topic")
    topic.git("merge", "--no-commit", "main")
    assert "merge is in progress" in topic.refused("fix", "--base", "main")


def test_refuses_a_broken_config(topic):
    topic.write(MEMORY, "a: [")
    topic.commit()
    assert "does not parse" in topic.refused("fix", "--base", "main")


def test_a_branch_that_is_only_behind_keeps_its_drift(repo):
    repo.append(OTHER)
    repo.commit()
    repo.git("branch", "topic")
    repo.commit()
    repo.switch("topic")
    assert "no commit of its own" in repo.refused("fix", "--base", "main")


def test_in_a_blobless_sparse_clone_with_the_default_base(topic):
    topic.switch("main")
    topic.git("config", "uploadpack.allowFilter", "true")
    clone = topic.clone("clone", "--filter=blob:none", "--sparse")
    clone.switch("topic")
    clone.hashman("fix")
    assert clone.findings("--base", "origin/main") == {OTHER: "inherited"}
    assert not (clone.path / "configs").exists() and clone.git("status", "--porcelain") == ""


def test_names_stay_text_in_the_messages(topic):
    topic.write("configs/gfx200/a\n# [skip ci]\nSigned-off-by: x.yaml", "a: 1\n")
    topic.commit()
    topic.git("branch", "$(touch${IFS}hacked)", "main")
    topic.hashman("fix", "--base", "$(touch${IFS}hacked)")
    log = topic.git("log", "-2", "--first-parent", "--format=%B")
    assert "Merge $(touch${IFS}hacked)," in log and r"a\n# \x5bskip ci]\nSigned-off-by: x.yaml" in log
    assert topic.git("status", "--porcelain") == ""


def test_without_a_remote_the_base_is_the_local_main(repo):
    repo.append(OTHER)
    repo.commit()
    repo.branch("topic")
    repo.append(COMPUTE)
    repo.commit()
    repo.git("branch", "--move", "main", "trunk")
    assert "--base REF" in repo.refused("fix")
    repo.git("branch", "--move", "trunk", "main")
    assert "merges cleanly into main" in repo.hashman("fix").out
    assert repo.findings() == {OTHER: "modified"}


def test_it_points_out_edits_that_are_not_committed(repo):
    repo.branch("topic")
    repo.append("README.md")
    assert "uncommitted" not in fix(repo).out
    repo.append(COMPUTE)
    assert "uncommitted changes. Commit them" in fix(repo).out


def test_the_way_past_invalid_yaml_ends_in_a_commit(repo):
    repo.branch("topic")
    repo.append(COMPUTE, "a: [\n")
    repo.commit()
    assert "`update --no-validate`. Then commit that." in repo.refused("fix", "--base", "main")
    repo.hashman("update", "--no-validate")
    repo.commit()
    assert "Nothing to fix" in fix(repo).out
