"""What a job judges, where it may, and what it says."""

import os

import pytest

from ci_jobs import SERVICES, checkout, github, pull_request_variables
from support import COMPUTE, HASHES, MEMORY, OTHER, SETTINGS, needs_git


@pytest.fixture
def crlf_job(repo):
    """A README edit, on top of a CRLF blob that a later attribute would convert."""
    repo.write(COMPUTE, repo.read(COMPUTE).replace(b"\n", b"\r\n"))
    repo.commit(update=True)
    repo.write(".gitattributes", "*.yaml text\n")
    repo.git("add", ".gitattributes")
    repo.git("commit", "-m", "Attributes")
    repo.branch("readme")
    repo.append("README.md")
    repo.git("commit", "-m", "README", "README.md")
    job = checkout(repo, "readme", 1)
    os.utime(job.path / COMPUTE, (1, 1))
    assert COMPUTE in job.git("status", "--porcelain")
    return job


def test_a_crlf_blob_under_a_later_attribute(crlf_job):
    assert "is up to date" in crlf_job.hashman("ci", env=github(crlf_job, "pull_request")).out


def test_a_crlf_blob_beside_a_file_that_the_job_changed(crlf_job):
    crlf_job.append(MEMORY)
    out = crlf_job.hashman("ci", env=github(crlf_job, "pull_request"), code=1).out
    assert MEMORY in out and COMPUTE not in out


@pytest.mark.parametrize(
    "change",
    [
        lambda job: job.append(MEMORY),
        lambda job: job.remove(MEMORY),
        lambda job: job.write("configs/gfx200/new.yaml", "a: 1\n"),
    ],
    ids=["edited", "removed", "added"],
)
def test_a_covered_file_that_the_job_changed_counts(repo, change):
    repo.hashman("ci")
    change(repo)
    assert "this job has changed covered files" in repo.hashman("ci", code=1).out


def test_a_job_that_removes_the_configs_is_named_as_the_cause(repo):
    repo.run("rm", "-r", "configs")
    assert "this job has changed covered files" in repo.refused("ci")


@pytest.mark.parametrize("service", [*SERVICES, "unknown"])
@pytest.mark.matrix
def test_a_stale_commit_fails_whatever_the_job_does_to_the_files(repo, service):
    repo.branch("topic")
    repo.remove(MEMORY)
    repo.commit()
    job = checkout(repo, "topic", 0)
    env, flags = (
        ({}, ["--base", "origin/main"])
        if service == "unknown"
        else (pull_request_variables(service, job), [])
    )
    for step in [
        f"git show HEAD^:{MEMORY} > {MEMORY}",
        "hashman update",
        f"echo '# edited' >> {COMPUTE} && hashman update && git add --all",
        f"""printf '{SETTINGS}archs = "gfx3*"' > hashman.toml && hashman update""",
        f"rm -r configs {HASHES}",
    ]:
        job.run("sh", "-c", f"git reset -q --hard && git clean -qf && {step}")
        out = job.hashman("ci", *flags, env=env, code=1).out
        assert f"removed   {MEMORY}" in out and "inherits nothing" not in out, step


def test_a_job_cannot_make_up_for_a_hashes_file_that_the_commit_lacks(repo):
    repo.branch("topic")
    repo.remove(HASHES)
    repo.commit()
    repo.git("checkout", "main", HASHES)
    assert HASHES in repo.refused("ci", "--base", "main")


def test_a_checkout_without_git_history(forge):
    env = github(forge, "pull_request")
    forge.write("../event.json", "{}")
    forge.remove(".git")
    env |= {"GITHUB_EVENT_PATH": str(forge.path.with_name("event.json")), "GITHUB_STEP_SUMMARY": ""}
    assert (
        "inherits nothing: found no base, because the checkout has no git"
        in forge.hashman("ci", env=env, code=1).out
    )


@pytest.mark.parametrize("start", ["beside", "within"])
def test_advice_works_in_the_authors_clone(forge, start):
    job = checkout(forge, "bad-merge", 2)
    cwd, directory = {"beside": ("..", job.path.name), "within": ("configs", "..")}[start]
    out = job.hashman("ci", "-C", directory, cwd=cwd, env=github(job, "pull_request"), code=1).out
    assert "-C" not in out and job.path.name not in out and "switch" not in out
    assert "hashman fix --base origin/main\n" in out
    forge.switch("bad")
    forge.paste(out)
    forge.git("commit", "-m", "Record")
    forge.hashman("check")


def test_fix_is_not_offered_for_the_default_branch(forge):
    env = github(forge, "push", repository={"default_branch": "main"})
    assert "hashman fix" not in forge.hashman("ci", env=env | {"GITHUB_REF": "refs/heads/main"}, code=1).out
    assert "hashman fix" in forge.hashman("ci", env=env | {"GITHUB_REF": "refs/heads/topic"}, code=1).out


@pytest.mark.parametrize(("service", "in_log"), [("github", False), ("gitea", True), ("jenkins", True)])
@pytest.mark.matrix
def test_diff_goes_to_the_log_where_a_summary_may_not_be_shown(forge, service, in_log):
    job = checkout(forge, "good", 1)
    out = job.hashman("ci", "--diff", env=pull_request_variables(service, job)).out
    assert ("- peak: 64\n+ peak: 128" in out) == in_log


def test_a_report_is_not_written_through_a_link(repo):
    before = repo.read(HASHES)
    repo.link("hashman-junit.xml", HASHES)
    repo.hashman("ci", env={"JENKINS_URL": "set"})
    assert repo.read(HASHES) == before and b"<testsuite" in repo.read("hashman-junit.xml")


def test_an_event_that_cannot_be_read(repo):
    env = github(repo, "push")
    for event in ("{", "[" * 60_000):
        repo.write(".git/event.json", event)
        assert "cannot read the event" in repo.refused("ci", env=env)


def give_away(job):
    """Make a clone another user's, and return the variables that this takes."""
    if os.getuid():
        return {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    job.run("chown", "-R", "12345", ".")
    return {}


@needs_git(2, 36)
def test_a_workspace_of_another_user(forge):
    job = checkout(forge, "good-merge", 2 if os.getuid() else 1)
    env = github(job, "pull_request") | give_away(job)
    assert "inherits 1 stale file" in job.hashman("ci", "--diff", "-C", "configs", env=env).out
    assert "safe.directory" in job.refused("check", env=env)  # the trust ended with the run


@needs_git(2, 36)
def test_no_other_folder_is_trusted(forge):
    job = checkout(forge, "good", 1)
    env = github(job, "push") | give_away(job)
    for workspace in (forge.path, job.path / "configs", str(job.path)[:-1]):
        assert "safe.directory" in job.refused("ci", env=env | {"GITHUB_WORKSPACE": str(workspace)})


def test_advice_for_a_broken_hashes_file_names_no_commit(repo):
    repo.write(HASHES, "{")
    repo.commit()
    _, remedy = repo.refused("ci", "-C", repo.path.name, cwd="..").splitlines()
    assert remedy.startswith("Restore it from git") and "-C" not in remedy


def test_the_offer_of_fix_keeps_a_base_that_was_named(repo):
    repo.branch("release")
    repo.append(OTHER)
    repo.commit()
    repo.branch("topic")
    repo.append(COMPUTE)
    repo.commit()
    assert "hashman fix --base release\n" in repo.hashman("ci", "--base", "release", code=1).out


def test_a_diff_without_a_base_is_said_to_be_missing(repo):
    assert "There is no diff" in repo.hashman("ci", "--diff").out
