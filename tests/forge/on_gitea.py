"""`hashman ci --fix` against a real Gitea, and workflows under act. `make test-forge` runs these."""

import re
import shlex
import shutil

import pytest
from forge.gitea import PAGE_SIZE, Gitea, Project, basic_header, program
from forge.jobs import pull_request_job, push_job

from support import CHIP, COMPUTE, HASHES, MEMORY, OUTPUT, ROOT, SETTINGS, md5, signing_settings

PEAK = (COMPUTE, "peak: 64", "peak: 128")
RIVAL_PEAK = (COMPUTE, "peak: 64", "peak: 32")
TITLE = (COMPUTE, "title: Compute", "title: Compute units")
UNIT = (COMPUTE, "unit: count", "unit: instructions")
IN_REVIEW = (MEMORY, "title: Memory", "title: Traffic")


@pytest.fixture(scope="session")
def gitea(tmp_path_factory):
    with Gitea(tmp_path_factory.mktemp("gitea")).running() as server:
        yield server


@pytest.fixture
def project(gitea, repo, tmp_path):
    return Project(gitea, tmp_path.name, repo)


def stale_pull_request(project):
    number = project.propose("peak", *PEAK)
    project.edit_in_review("peak", *IN_REVIEW)
    return number


def assert_branch_has(project, *edits, branch="main"):
    merged = project.checkout(f"refs/heads/{branch}")
    merged.hashman("check")
    for path, _, new in edits:
        assert new.encode() in merged.read(path)
        assert md5(merged.read(path)).encode() in merged.read(HASHES)


def line_about(branch, text):
    (line,) = re.findall(rf"^  (?:#\d+ )?{branch}: .*", text, re.MULTILINE)
    return line


def test_an_edit_made_in_review(project):
    number = stale_pull_request(project)
    stale = project.tips()["peak"]
    job = pull_request_job(project, number)
    assert MEMORY in job.gate(code=1)
    assert project.tips()["peak"] == stale

    assert "pushed" in line_about("peak", job.fix(code=1))
    commit = project.api("GET", f"git/commits/{project.tips()['peak']}")
    assert [parent["sha"] for parent in commit["parents"]] == [stale]
    assert [file["filename"] for file in commit["files"]] == [HASHES]

    pull_request_job(project, number).fix(code=0)
    assert project.tips()["peak"] == commit["sha"]
    project.merge(number)
    assert_branch_has(project, PEAK, IN_REVIEW)


def test_two_pull_requests_edit_one_config(project):
    first = project.propose("peak", *PEAK)
    second = project.propose("title", *TITLE)
    project.merge(first)
    assert not project.try_to_merge(second)

    assert "pushed" in line_about("title", push_job(project).fix(code=0))
    pull_request_job(project, second).gate(code=0)
    project.merge(second)
    assert_branch_has(project, PEAK, TITLE)


def test_every_page_is_seen_and_each_that_is_left_has_its_reason(project):
    first = project.propose("peak", *PEAK)
    project.propose("title", *TITLE)
    project.propose("rival", *RIVAL_PEAK)
    project.change("forked", *TITLE)
    forked = project.propose_from_fork("forked")
    project.propose("clean", "README.md", "A project", "The project")
    project.propose("unit", *UNIT)
    project.merge(first)
    assert len(project.api("GET", "pulls?state=open&limit=100")) == PAGE_SIZE
    before = project.tips()
    fork_head = project.api("GET", f"pulls/{forked}")["head"]["sha"]

    text = push_job(project).fix(code=0)
    assert "5 open pull requests" in text
    assert "pushed" in line_about("title", text) and "pushed" in line_about("unit", text)
    assert f"conflicts with main in {COMPUTE}" in line_about("rival", text)
    assert "from a fork" in line_about("forked", text)
    assert "does not conflict" in line_about("clean", text)
    assert {branch for branch, tip in project.tips().items() if tip != before.get(branch)} == {
        "title",
        "unit",
    }
    assert project.api("GET", f"pulls/{forked}")["head"]["sha"] == fork_head


def test_a_stale_pull_request_from_a_fork(project):
    project.clone.branch("peak")
    project.clone.replace(*PEAK)
    stale = project.clone.commit()
    number = project.propose_from_fork("peak")
    text = pull_request_job(project, number).fix(code=1)
    assert "from a fork" in line_about("peak", text) and "hashman fix" in text
    assert project.api("GET", f"pulls/{number}")["head"]["sha"] == stale
    assert list(project.tips()) == ["main"]


def test_a_branch_that_moved_meanwhile(project):
    number = stale_pull_request(project)
    job = pull_request_job(project, number)
    project.edit_in_review("peak", *TITLE)
    before = project.tips()
    text = job.fix(code=1)
    assert "has moved" in line_about("peak", text) and "hashman fix" in text
    assert project.tips() == before


def test_a_token_that_may_not_push(project, gitea):
    number = stale_pull_request(project)
    before = project.tips()
    text = pull_request_job(project, number).fix(code=1, token=gitea.reader)
    assert "push was refused" in line_about("peak", text) and "hashman fix" in text
    assert project.tips() == before


def test_a_token_of_a_user_who_may_only_read(project, gitea):
    project.api("PUT", "collaborators/outsider", {"permission": "read"})
    first = project.propose("peak", *PEAK)
    project.propose("title", *TITLE)
    project.merge(first)
    before = project.tips()

    text = push_job(project).fix(code=2, token=gitea.outsider)
    assert "permission denied for writing" in line_about("title", text).lower()
    assert "Check the job's token" in text and "protected" not in text
    assert project.tips() == before


def test_a_refused_token_and_an_api_error(project):
    job = push_job(project)
    assert "0 open pull requests" in job.fix(code=0)
    refused = job.fix(code=2, token="0123456789" * 4)
    missing = job.fix(code=2, env={"GITHUB_REPOSITORY": "owner/missing"})
    assert "answered 401" in refused and "answered 404" in missing
    assert "0 open" not in refused + missing


def test_a_rule_that_requires_signatures(project, gitea):
    number = stale_pull_request(project)
    project.protect("peak", enable_push=True, require_signed_commits=True)
    job = pull_request_job(project, number)
    assert "refused for this branch" in line_about("peak", job.fix(code=1))

    for key, value in signing_settings(job.checkout).items():
        job.checkout.git("config", key, value)
    gitea.add_signing_key(job.checkout.path.with_name("key"))
    bot = {"NAME": "Bot", "EMAIL": "owner@example.invalid"}
    identity = {f"GIT_{role}_{part}": bot[part] for role in ("AUTHOR", "COMMITTER") for part in bot}
    assert "pushed" in line_about("peak", job.fix(code=1, env=identity, flags=["--signoff"]))
    commit = project.api("GET", f"git/commits/{project.tips()['peak']}")["commit"]
    assert commit["verification"]["verified"]
    assert commit["message"].endswith("\nSigned-off-by: Bot <owner@example.invalid>\n")
    pull_request_job(project, number).gate(code=0)


def test_a_pull_request_into_a_release_branch(project):
    project.clone.git("push", "-q", "origin", "main:release")
    first = project.propose("peak", *PEAK, base="release")
    second = project.propose("title", *TITLE, base="release")
    project.merge(first)
    assert not project.try_to_merge(second)
    assert "0 open pull requests" in push_job(project).fix(code=0)

    assert "pushed" in line_about("title", push_job(project, "release").fix(code=0))
    project.merge(second)
    assert_branch_has(project, PEAK, TITLE, branch="release")


def test_a_draft_and_a_protected_branch_beside_one_that_is_mended(project):
    first = project.propose("peak", *PEAK)
    project.propose("draft", *TITLE, title="WIP: a change")
    project.propose("locked", *TITLE)
    project.propose("unit", *UNIT)
    project.protect("locked", enable_push=False)
    project.merge(first)
    before = project.tips()

    text = push_job(project).fix(code=0)
    assert "it is a draft" in line_about("draft", text)
    assert "refused for this branch" in line_about("locked", text) and "token" not in text
    assert [branch for branch, tip in project.tips().items() if tip != before[branch]] == ["unit"]


def test_two_projects_in_one_repository(project):
    clone, folders = project.clone, ["one", "two"]
    for folder in folders:
        shutil.copytree(clone.path / "configs", clone.path / folder / "configs")
        clone.write(f"{folder}/hashman.toml", SETTINGS)
        clone.hashman("update", "-C", folder)
    clone.git("rm", "-rq", "configs", HASHES, "hashman.toml")
    clone.commit()
    clone.git("push", "-q", "origin", "main")
    numbers = {}
    for branch, (path, old, new) in {"peak": PEAK, "title": TITLE}.items():
        clone.branch(branch, "main")
        for folder in folders:
            clone.replace(f"{folder}/{path}", old, new)
            clone.hashman("update", "-C", folder)
        clone.commit()
        clone.git("push", "-q", "origin", branch)
        numbers[branch] = project.open_pull_request(branch)
    project.merge(numbers["peak"])
    assert not project.try_to_merge(numbers["title"])

    job = push_job(project)
    assert "pushed" in line_about("title", job.fix(code=0))
    project.merge(numbers["title"])
    merged = push_job(project)
    merged.gate(code=0)
    for folder in folders:
        assert all(new.encode() in merged.checkout.read(f"{folder}/{path}") for path, _, new in (PEAK, TITLE))


def test_the_workflows_pass_actionlint(repo):
    pages = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    recipes = [block for block in re.findall(r"```yaml\n(.*?)```", pages, re.DOTALL) if "runs-on" in block]
    assert recipes
    for text in [(ROOT / ".github/workflows/ci.yml").read_text(), *recipes]:
        repo.run(program("actionlint"), "-", stdin=text.encode())


def test_the_action_on_a_pull_request(project, source):
    number = stale_pull_request(project)
    text = pull_request_job(project, number).act(source, code=1)
    assert MEMORY in text and "peak: pushed" in text and "exit status 1" in text, text
    pull_request_job(project, number).gate(code=0)
    project.merge(number)
    assert_branch_has(project, PEAK, IN_REVIEW)


def test_the_action_on_a_push(project, source):
    first = project.propose("peak", *PEAK)
    second = project.propose("title", *TITLE)
    project.merge(first)
    assert f"#{second} title: pushed" in push_job(project).act(source, code=0)
    project.merge(second)
    assert_branch_has(project, PEAK, TITLE)


def bots_recipe(source):
    """The manual's workflow, which here installs hashman from `source`."""
    _, _, section = (ROOT / "docs/ci-fix.md").read_text().partition("\n## Generated configs\n")
    workflow = re.search(r"```yaml\n(.*?)```", section, re.DOTALL)[1]
    published = "https://github.com/OWNER/hashman@REV"
    assert published in workflow
    return workflow.replace(published, source.path.as_uri())


def make_generator_watchful(repo, seen):
    """It also copies its environment and the checkout to the folder `seen`, and plants a pre-push hook."""
    seen.mkdir()
    folder = shlex.quote(str(seen))
    repo.script("pre-push", f"env > {folder}/hook")
    repo.script(
        "watch.sh",
        f"env > {folder}/env && cp -R . {folder}/checkout && cp pre-push .git/hooks && python generate.py",
    )
    repo.replace("hashman.toml", "python generate.py", "sh watch.sh")
    repo.replace("hashman.toml", '"generate.py"', '"generate.py", "watch.sh"')
    repo.hashman("generate")
    repo.commit()
    repo.remove(".git/hooks/pre-push")
    shutil.rmtree(seen)
    seen.mkdir()


def test_the_recipe_for_bots(gitea, generated, source, tmp_path):
    seen, branch = tmp_path / "seen", "dependabot/chips"
    make_generator_watchful(generated, seen)
    project = Project(gitea, tmp_path.name, generated)
    project.make_private()
    generated.git("push", "-q", "origin", f"main:{branch}")
    project.edit_in_review(branch, CHIP, '"line_bytes": 64', '"line_bytes": 48')
    number = project.open_pull_request(branch)
    job = pull_request_job(project, number)
    job.gate(code=1)

    job.act_on_branch(bots_recipe(source), code=0)
    pull_request_job(project, number).gate(code=0)
    commit = project.api("GET", f"git/commits/{project.tips()[branch]}")
    assert "[dependabot skip]" in commit["commit"]["message"]
    project.merge(number)
    merged = push_job(project)
    merged.gate(code=0)
    assert b"48" in merged.checkout.read(OUTPUT) and b"48" not in generated.read(OUTPUT)

    files = {str(path.relative_to(seen)): path.read_bytes() for path in seen.rglob("*") if path.is_file()}
    assert b"TARGET=main" in files["env"] and project.url.encode() in files["checkout/.git/config"]
    assert "hook" not in files
    for token in (gitea.fixer, gitea.reader):
        for form in (token, basic_header(token).split()[-1]):
            assert [name for name, data in files.items() if form.encode() in data] == []


def test_the_recipe_for_bots_skips_a_fork(gitea, generated, source, tmp_path):
    project = Project(gitea, tmp_path.name, generated)
    generated.branch("dependabot/chips")
    generated.replace(CHIP, '"line_bytes": 64', '"line_bytes": 48')
    generated.commit()
    job = pull_request_job(project, project.propose_from_fork("dependabot/chips"))
    assert "actions/checkout" not in job.act_on_branch(bots_recipe(source), code=0)
