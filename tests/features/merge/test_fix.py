import os
import signal
import subprocess
import sys

import pytest

from merging import diverge
from support import COMPUTE, HASHES, HASHMAN, MEMORY, OTHER, SETTINGS, needs_ssh_keygen, signing_settings


def fix(repo, *args, **options):
    return repo.hashman("fix", "--base", "main", *args, **options)


def state(repo):
    files = {path: data for path, (data, _) in repo.files().items()}
    listings = [repo.git(*args) for args in (["show-ref", "--head"], ["ls-files", "-s", "-t"], ["status"])]
    return files, listings, repo.read(".git/config")


def subjects(repo):
    return repo.git("log", "--first-parent", "--format=%s", "main..").splitlines()


def script(repo, stage, text):
    repo.script(f".git/hooks/{stage}", text)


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
@pytest.mark.matrix
def test_uncommitted_work_in_the_way(topic, path, how):
    topic.write(path, "mine\n")
    if how == "staged":
        topic.git("add", path)
    if how == "ignored":
        topic.write(".git/info/exclude", "docs\n")
    before = state(topic)
    assert "docs" in (said := fix(topic, code=2).err) or path in said
    assert state(topic) == before


@pytest.mark.parametrize("hook", ["echo Not today; exit 1", '! grep -q Merge "$1"'])
def test_a_hook_that_refuses_leaves_all_as_it_was(topic, hook):
    leave_work(topic)
    script(topic, "commit-msg", hook)
    before = state(topic)
    assert "commit-msg hook refused" in fix(topic, code=2).err
    assert state(topic) == before


def test_a_hook_gets_no_empty_setting_which_windows_would_drop(topic):
    script(topic, "post-merge", "env | grep ^GIT_CONFIG_VALUE > ../values")
    fix(topic)
    values = topic.read("../values").splitlines()
    assert values
    assert not any(line.endswith(b"=") for line in values)


def test_only_a_git_that_has_the_terminal_fetches(topic):
    """It may have to ask for a password."""
    topic.switch("main")
    topic.git("config", "uploadpack.allowFilter", "true")
    clone = topic.clone("clone", "--filter=blob:none", "--branch=topic")
    session = f"{sys.executable} -c 'import os; print(os.getsid(0))' >> {clone.path}/../sessions"
    clone.git("config", "remote.origin.uploadpack", f"{session}; git upload-pack")
    assert "Merged origin/main" in clone.hashman("fix").out
    assert set(clone.read("../sessions").split()) == {b"%d" % os.getsid(0)}


def test_which_hooks_run(topic):
    for stage in ("pre-commit", "pre-merge-commit", "prepare-commit-msg", "post-commit", "post-merge"):
        script(topic, stage, f'echo {stage} "$GIT_LITERAL_PATHSPECS" >> ../ran; echo Hello >&2')
    script(topic, "commit-msg", 'printf "\\nChange-Id: I1\\n\\n\\n" >> "$1"')
    assert "Hello" in fix(topic).err
    assert topic.read("../ran").split() == [b"post-merge"]
    assert (
        topic.git("log", "-2", "--first-parent", "--format=%(trailers)").split() == ["Change-Id:", "I1"] * 2
    )


@pytest.mark.parametrize("where", ["on disk", "on main"])
@pytest.mark.matrix
def test_the_setting_message_satisfies_a_hook(topic, where):
    script(topic, "commit-msg", 'head -1 "$1" | grep -q "^chore: "')
    assert 'message = "chore: ' in fix(topic, code=2).err
    if where == "on main":
        topic.switch("main")
    topic.write("hashman.toml", SETTINGS + 'message = "chore: größe"\n')
    if where == "on main":
        topic.commit()
        topic.switch("topic")
    fix(topic)
    assert subjects(topic) == ["chore: größe", "chore: größe", "Raise the peak"]


@needs_ssh_keygen
def test_signs_if_git_is_set_to(topic):
    for key, value in signing_settings(topic).items():
        topic.git("config", key, value)
    fix(topic)
    assert topic.git("log", "-2", "--first-parent", "--format=%G?").split() == ["G", "G"]


def test_the_undo_keeps_staged_work(topic):
    leave_work(topic)
    before = state(topic)
    topic.run("sh", "-c", fix(topic).out.partition("To undo it: ")[2])
    assert state(topic) == before


def test_a_pending_squash_keeps_its_message(topic):
    topic.branch("notes")
    topic.write("notes.txt", "Notes.\n")
    topic.commit("Take notes")
    topic.switch("topic")
    topic.git("merge", "--squash", "notes")
    fix(topic)
    assert b"Take notes" in topic.read(".git/SQUASH_MSG")


def test_a_checkout_that_fails_half_way_is_finished_by_the_advice(topic):
    topic.write(".git/info/attributes", "docs/* filter=big\n")
    for key, value in {"smudge": "false", "clean": "cat", "required": "true"}.items():
        topic.git("config", f"filter.big.{key}", value)
    leave_work(topic)
    status, head = topic.git("status", "--porcelain"), topic.git("rev-parse", "HEAD")
    said = fix(topic, code=2).err
    assert "had already rewritten" in said and "Nothing was changed" not in said
    assert topic.git("rev-parse", "HEAD") == head
    topic.git("config", "filter.big.smudge", "cat")
    topic.run("sh", "-c", said.partition("then finish: ")[2])
    assert topic.git("status", "--porcelain") == status and topic.read("README.md").endswith(b"unstaged\n")
    assert "Nothing to fix" in fix(topic).out


def test_an_edit_that_git_is_told_to_overlook(topic):
    topic.git("update-index", "--assume-unchanged", COMPUTE)
    topic.append(COMPUTE)
    assert "Nothing was changed" in topic.refused("fix", "--base", "main")


def test_an_unstaged_deletion_is_not_undone(topic):
    topic.remove(OTHER)
    assert OTHER in topic.refused("fix", "--base", "main")


def test_a_submodule_that_main_replaces_with_a_file(repo):
    repo.git("submodule", "add", repo.clone("library").path, "lib")
    repo.commit()
    diverge(repo)
    repo.git("rm", "lib")
    repo.write("lib", "A file.\n")
    repo.commit()
    repo.switch("side")
    repo.git("submodule", "update", "--init")
    repo.append("lib/README.md")
    assert "uncommitted work in lib" in repo.refused("fix", "--base", "main")


@pytest.mark.parametrize("operation", ["cherry-pick", "revert"])
def test_refuses_in_the_middle_of_an_operation_whose_conflict_is_resolved(topic, operation):
    for peak in (1, 2):
        topic.write(MEMORY, f"peak: {peak}\n")
        topic.commit()
    topic.git(operation, "HEAD~", code=1)
    topic.git("checkout", "HEAD", "--", MEMORY)
    assert f"{operation} is in progress" in topic.refused("fix", "--base", "main")


def test_no_identity(topic):
    before = state(topic)
    assert "empty ident name" in fix(topic, code=2, env={"GIT_AUTHOR_NAME": ""}).err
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
