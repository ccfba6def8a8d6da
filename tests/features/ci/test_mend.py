"""`ci --fix` against a bare repository. tests/forge/on_gitea.py has the same on a real forge."""

import json

import pytest
from forge.small_server import Answer, pages_of, pull_document, serving

from hashman._features.ci.forge import Token

from support import COMPUTE, HASHES, MEMORY, SETTINGS, Repo, needs_git, needs_ssh_keygen, signing_settings

pytestmark = needs_git(2, 38)
TOKEN = Token("s3cret-token")
PEAK = (COMPUTE, "peak: 64", "peak: 128")
TITLE = (COMPUTE, "title: Compute", "title: Compute units")


class Hosted:
    """An author's clone, and its bare origin."""

    def __init__(self, author):
        self.author = author
        self.folder = author.path.parent
        (self.folder / "job.gitconfig").touch()
        self.bare = author.clone("owner/project", "--bare")
        author.git("remote", "add", "origin", self.bare.path.as_uri())

    def push(self, branch, edit, update=False):
        self.author.git("checkout", "-q", "-B", branch, "main")
        self.author.replace(*edit)
        commit = self.author.commit(update=update)
        self.author.git("push", "-q", "origin", branch)
        return commit

    def tip(self, branch):
        return self.bare.git("for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}")

    def checkout(self, branch, *options):
        path = self.folder / "job"
        self.author.git("clone", "-q", "--depth=1", *options, "-b", branch, self.bare.path.as_uri(), path)
        return Repo(path)

    def variables(self, event_name, **event):
        (self.folder / "event.json").write_text(
            json.dumps(event | {"repository": {"default_branch": "main"}})
        )
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_EVENT_PATH": str(self.folder / "event.json"),
            "GITHUB_SERVER_URL": self.folder.as_uri(),
            "GITHUB_REPOSITORY": "owner/project",
            "GITHUB_REF": "refs/heads/main",
            "GIT_CONFIG_GLOBAL": str(self.folder / "job.gitconfig"),  # a job has no identity
            "HASHMAN_TOKEN": TOKEN.secret,
        }

    def pull_request(self, branch, **more):
        return self.variables("pull_request", pull_request=pull_document(1, branch, self.tip(branch), **more))

    def after_push(self, pulls, code, branch="main", event="push"):
        with serving(pages_of(pulls)) as api:
            variables = {"GITHUB_API_URL": api.url, "GITHUB_REF": f"refs/heads/{branch}"}
            return fix(self.checkout(branch), self.variables(event) | variables, code)


@pytest.fixture
def hosted(repo):
    return Hosted(repo)


def fix(job, variables, code, flags=()):
    text = job.hashman("ci", "--fix", *flags, env=variables, code=code).text
    assert TOKEN.secret not in text and TOKEN.basic_credentials not in text
    return text


@pytest.mark.parametrize("branch", ["topic", "a$(b);'{c}'/##vso"])
def test_it_pushes_one_commit_and_leaves_the_checkout_alone(hosted, branch):
    stale = hosted.push(branch, PEAK)
    job = hosted.checkout(branch)
    for hook in ("pre-push", "pre-commit", "commit-msg", "post-checkout", "reference-transaction"):
        job.script(f".git/hooks/{hook}", "touch hook-ran")
    before = job.files()
    assert f"{branch}: pushed" in fix(job, hosted.pull_request(branch), code=1)
    commit = hosted.bare.git("show", "--name-only", "--format=%P %an", hosted.tip(branch))
    assert commit.split() == [stale, "hashman", HASHES]
    hosted.bare.hashman("check", "--rev", branch)
    assert job.files() == before and job.git("rev-parse", "HEAD") == stale
    for content, _ in job.files(with_git=True).values():
        assert TOKEN.secret.encode() not in content and TOKEN.basic_credentials.encode() not in content


@pytest.mark.parametrize(
    "variables",
    [
        {"GITLAB_CI": "1", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
        | {"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "topic"},
        {"TF_BUILD": "1", "BUILD_REASON": "PullRequest", "SYSTEM_PULLREQUEST_TARGETBRANCH": "main"}
        | {"SYSTEM_PULLREQUEST_SOURCEBRANCH": "refs/heads/topic"},
        {"JENKINS_HOME": "jenkins", "CHANGE_TARGET": "main", "CHANGE_BRANCH": "topic"},
    ],
)
@pytest.mark.matrix
def test_other_services_with_the_jobs_own_credentials(hosted, variables):
    hosted.push("topic", PEAK)
    assert "topic: pushed" in fix(hosted.checkout("topic"), variables | {"HASHMAN_TOKEN": ""}, code=1)
    hosted.bare.hashman("check", "--rev", "topic")


@pytest.mark.parametrize(("change", "said"), [(["main"], "has moved"), (["-d"], "is gone")])
def test_a_branch_that_was_rewound_or_deleted_stays_so(hosted, change, said):
    hosted.push("topic", PEAK)
    job, variables = hosted.checkout("topic"), hosted.pull_request("topic")
    hosted.bare.git("update-ref", "refs/heads/topic", *change)
    before = hosted.tip("topic")
    assert said in fix(job, variables, code=1)
    assert hosted.tip("topic") == before


def test_a_commit_that_arrives_during_the_push_is_kept(hosted):
    hosted.push("topic", PEAK)
    late = hosted.push("late", TITLE)
    hosted.bare.script("hooks/update", f"git update-ref refs/heads/topic {late}")
    assert "has moved" in fix(hosted.checkout("topic"), hosted.pull_request("topic"), code=1)
    assert hosted.tip("topic") == late


def test_the_default_branch_is_never_pushed_to(hosted):
    hosted.bare.git("branch", "release", "main")
    stale = hosted.push("main", PEAK)
    text = fix(hosted.checkout("main"), hosted.pull_request("main", target="release"), code=1)
    assert "it is the default branch" in text and hosted.tip("main") == stale


def test_the_token_replaces_the_checkouts_and_follows_no_redirect(hosted):
    hosted.push("topic", PEAK)
    job = hosted.checkout("topic")
    with (
        serving(lambda request: Answer(404, "")) as other,
        serving(lambda request: Answer(302, "", {"Location": other.url + request.path})) as server,
    ):
        job.git("config", f"http.{server.url}/.extraheader", "AUTHORIZATION: basic am9iOmpvYg==")
        text = fix(job, hosted.pull_request("topic") | {"GITHUB_SERVER_URL": server.url}, code=1)
    assert "302" in text and "hashman fix --base origin/main" in text
    assert {request.authorization for request in server.requests} == {f"Basic {TOKEN.basic_credentials}"}
    assert other.requests == []


def test_one_that_fails_stops_no_other(hosted):
    heads = {
        "broken": hosted.push("broken", (HASHES, "archs", '"')),
        "protected": hosted.push("protected", TITLE, update=True),
        "stale": hosted.push("stale", (MEMORY, "title: Memory", "title: Traffic")),
        "moved": "1" * 40,
        "topic": hosted.push("topic", TITLE, update=True),
        "draft": hosted.push("draft", TITLE, update=True),
    }
    moved = hosted.push("moved", TITLE, update=True)
    hosted.push("main", PEAK, update=True)
    hosted.bare.script("hooks/update", 'test "$1" != refs/heads/protected')
    pulls = [pull_document(number, *head) for number, head in enumerate(heads.items(), 1)]
    pulls[-1]["draft"] = True
    text = hosted.after_push([*pulls, pull_document(7, "backport", target="release")], code=0)
    assert "#1 broken: left untouched" in text
    assert "#2 protected: left untouched, because the push was refused for this branch" in text
    assert "token" not in text
    assert "#3 stale: left untouched, because it does not conflict" in text
    assert "#4 moved: left untouched, because its branch has moved" in text
    assert "#5 topic: pushed" in text
    assert "#6 draft: left untouched, because it is a draft" in text
    assert "backport" not in text
    assert all(hosted.tip(branch) == heads[branch] for branch in ("broken", "protected", "stale", "draft"))
    assert hosted.tip("moved") == moved
    hosted.bare.hashman("check", "--rev", "topic")


@pytest.mark.parametrize("distance", [0, 110])
@pytest.mark.matrix
def test_a_merge_base_near_or_far(hosted, distance):
    head = hosted.push("topic", TITLE, update=True)
    hosted.author.switch("main")
    hosted.author.run("sh", "-c", f"for n in $(seq {distance}); do git commit -q --allow-empty -m $n; done")
    main = hosted.push("main", PEAK, update=True)
    hosted.after_push([pull_document(1, "topic", head)], code=0)
    assert hosted.bare.git("rev-parse", "topic^@").split() == [head, main]
    hosted.bare.hashman("check", "--rev", "topic")


def test_a_partial_clone_at_githubs_trial_merge(hosted):
    head = hosted.push("topic", PEAK)
    main = hosted.push("main", ("README.md", "A project", "The project"))
    hosted.author.branch("trial")
    hosted.author.git("merge", "-q", "topic")
    hosted.author.git("push", "-q", "origin", "trial")
    hosted.bare.git("config", "uploadpack.allowFilter", "true")
    fix(hosted.checkout("trial", "--filter=blob:none"), hosted.pull_request("topic"), code=1)
    assert hosted.bare.git("rev-parse", "topic^@", "main").split() == [head, main]
    hosted.bare.hashman("check", "--rev", "topic")


def test_on_other_services_the_token_goes_to_origin_in_place_of_the_jobs_own(hosted):
    hosted.push("topic", PEAK)
    job = hosted.checkout("topic")
    variables = {"JENKINS_HOME": "jenkins", "CHANGE_TARGET": "main", "CHANGE_BRANCH": "topic"}
    with serving(lambda request: Answer(403, "")) as server:
        job.git("remote", "set-url", "origin", server.url.replace("//", "//job:password@") + "/project.git")
        assert "cannot be read" in fix(job, variables | {"HASHMAN_TOKEN": TOKEN.secret}, code=1)
    assert server.requests[-1].authorization == f"Basic {TOKEN.basic_credentials}"


@pytest.mark.parametrize("event", ["push", "workflow_dispatch"])
def test_a_run_on_another_branch_mends_the_pull_requests_into_it(hosted, event):
    head = hosted.push("topic", TITLE, update=True)
    release = hosted.push("release", PEAK, update=True)
    hosted.after_push([pull_document(1, "topic", head, target="release")], 0, "release", event)
    assert hosted.bare.git("rev-parse", "topic^@").split() == [head, release]
    hosted.bare.hashman("check", "--rev", "topic")


@pytest.mark.parametrize(("branch", "code"), [("main", 2), ("release", 0)])
@pytest.mark.parametrize("broken", ["GITHUB_API_URL", "GITHUB_SERVER_URL"])
def test_only_on_the_default_branch_does_a_failure_fail_the_run(hosted, branch, code, broken):
    job = hosted.checkout("main")
    with (
        serving(pages_of([pull_document(1, target=branch)])) as api,
        serving(lambda request: Answer(403, "")) as refusing,
    ):
        variables = {"GITHUB_REF": f"refs/heads/{branch}", "GITHUB_API_URL": api.url} | {broken: refusing.url}
        assert "403" in fix(job, hosted.variables("push") | variables, code)


def test_a_tag_has_nothing_to_mend(hosted):
    variables = hosted.variables("push") | {"GITHUB_REF": "refs/tags/main"}
    assert "Nothing to mend" in fix(hosted.checkout("main"), variables, code=0)


@pytest.mark.parametrize(("change", "said"), [("main", "has moved"), ("-d", "is gone")])
def test_a_branch_that_is_rewound_or_deleted_just_before_the_push(hosted, change, said):
    hosted.push("topic", PEAK)
    job = hosted.checkout("topic")
    hosted.bare.script("../late", f'git -C "$1" update-ref refs/heads/topic {change}\ngit receive-pack "$1"')
    job.git("config", "remote.origin.receivepack", hosted.bare.path.with_name("late"))
    assert said in fix(job, hosted.pull_request("topic") | {"HASHMAN_TOKEN": ""}, code=1)
    assert hosted.tip("topic") in ("", hosted.tip("main"))


@needs_ssh_keygen
def test_a_commit_for_a_repository_with_rules(hosted):
    hosted.author.write("hashman.toml", SETTINGS + 'message = "chore: update hashes"')
    hosted.author.commit()
    branch = "dependabot/peak"
    hosted.push(branch, PEAK)
    job = hosted.checkout(branch)
    for key, value in signing_settings(job, "hashman@hashman.invalid").items():
        job.git("config", key, value)
    fix(job, hosted.pull_request(branch), code=1, flags=["--signoff"])
    signature, subject, *body = job.git("log", "-1", "--format=%G?%n%B", hosted.tip(branch)).splitlines()
    assert (signature, subject) == ("G", "chore: update hashes")
    assert body[-3:] == ["[dependabot skip]", "", "Signed-off-by: hashman <hashman@hashman.invalid>"]


@needs_git(2, 54)
def test_no_hook_from_gits_settings_runs(hosted):
    hosted.push("topic", PEAK)
    job = hosted.checkout("topic")
    job.git("config", "hook.a.spy.command", "touch hook-ran; true")
    for event in ("pre-push", "reference-transaction"):
        job.git("config", "--add", "hook.a.spy.event", event)
    assert "topic: pushed" in fix(job, hosted.pull_request("topic"), code=1)
    assert not (job.path / "hook-ran").exists()
    job.git("fetch", "origin")
    assert (job.path / "hook-ran").exists()


def test_a_partial_clone_whose_access_is_set_for_its_git_folder_alone(hosted):
    """So actions/checkout stores its credentials. Here, the setting leads to the remote."""
    hosted.push("topic", TITLE, update=True)
    hosted.push("main", PEAK, update=True)
    hosted.bare.git("config", "uploadpack.allowFilter", "true")
    job = hosted.checkout("topic", "--filter=blob:none")
    job.write("../access", f'[url "{hosted.bare.path.as_uri()}"]\ninsteadOf = file:///private\n')
    job.git("config", f"includeIf.gitdir:{job.path}/.git.path", job.path.with_name("access"))
    job.git("remote", "set-url", "origin", "file:///private")
    assert "topic: pushed" in fix(job, hosted.pull_request("topic") | {"HASHMAN_TOKEN": ""}, code=0)
    hosted.bare.hashman("check", "--rev", "topic")
