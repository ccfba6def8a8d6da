"""The action and the recipes of docs/ci.md, run on clones shaped as each service makes them."""

import re

import pytest
import yaml

from ci_jobs import add_pull_requests, checkout, github, leave_own_job, recipe
from support import COMPUTE, OTHER, ROOT

GITHUB, GITLAB, AZURE, JENKINS = map(recipe, ["GitHub Actions", "GitLab CI", "Azure Pipelines", "Jenkins"])
ACTION = (ROOT / "action.yml").read_text()
PINS = (ROOT / "scripts/action-requirements.txt").read_text()


@pytest.mark.parametrize(
    ("schema", "text"),
    [
        ("github-workflows", GITHUB),
        ("gitlab-ci", GITLAB),
        ("azure-pipelines", AZURE),
        ("github-actions", ACTION),
        ("github-workflows", (ROOT / ".github/workflows/ci.yml").read_text()),
    ],
    ids=lambda value: value[:16],
)
@pytest.mark.matrix
def test_schema(empty, schema, text):
    empty.write("recipe.yml", text)
    flags = {"gitlab-ci": ["--data-transform", schema], "azure-pipelines": ["--regex-variant", "nonunicode"]}
    empty.run(
        "check-jsonschema", "--builtin-schema", f"vendor.{schema}", *flags.get(schema, []), "recipe.yml"
    )


@pytest.fixture
def forge(repo, monkeypatch):
    leave_own_job(monkeypatch)
    return add_pull_requests(repo)


@pytest.fixture(scope="session")
def runner_temp(tmp_path_factory):
    return tmp_path_factory.mktemp("runner")


@pytest.fixture
def action(forge, source, runner_temp, tmp_path):
    definition = yaml.safe_load(ACTION)
    (step,) = definition["runs"]["steps"]

    def run(event, ref, code, depth=2, sha=None, group_base="", **inputs):
        job = checkout(forge, ref, depth)
        values = {
            f"inputs.{name}": inputs.get(name, own["default"]) for name, own in definition["inputs"].items()
        }
        env = {name: values[text.strip("${ }")] for name, text in step["env"].items()}
        env |= github(job, event, forge.git("rev-parse", sha or ref), merge_group={"base_sha": group_base})
        env |= {"GITHUB_ACTION_PATH": str(source.path), "RUNNER_TEMP": str(runner_temp)}
        out = job.run("bash", "-eo", "pipefail", "-c", step["run"], code=code, env=env).out
        assert job.git("status", "--porcelain") == ""
        return out, job.read(".git/summary").decode() if code < 2 else ""

    return run


@pytest.mark.install
def test_action(action, forge, runner_temp):
    depth = yaml.safe_load(GITHUB)["jobs"]["hashman"]["steps"][0]["with"]["fetch-depth"]
    out, summary = action("pull_request", "good-merge", 0, depth, **{"diff-summary": "true"})
    assert f"::notice file={OTHER}," in out and "- peak: 64\n+ peak: 128" in summary
    out, summary = action("pull_request", "bad-merge", 1, depth)
    assert f"::error file={COMPUTE}," in out and f"::error file={OTHER}," not in out and "peak" not in summary
    action("push", "main", 1, depth)
    action("pull_request", "good-merge", 0, depth=1)
    action("push", "good", 2, directory="$(exit 0) nowhere")

    # The pull request's own head: its parent is no base.
    action("pull_request", "bad", 1, sha="bad-merge")
    forge.git("branch", "updated", "good-merge")
    action("pull_request", "updated", 0, depth=1, sha="bad-merge")

    base = forge.git("rev-parse", "main")
    forge.branch("queue", "good-merge")
    forge.commit()
    forge.commit()
    action("merge_group", "queue", 0, depth, group_base=base)
    action("merge_group", "bad-merge", 1, depth, group_base=base)

    (python,) = runner_temp.glob("*/bin/python")
    forge.run(python, "-m", "pip", "check")
    installed = set(forge.run(python, "-m", "pip", "freeze", "--exclude", "hashman").out.lower().split())
    assert installed and installed <= set(re.split("[;\n]", PINS.lower()))


def test_action_passes_its_inputs(empty):
    """To a stand-in for the installed program, which prints what it is given."""
    checksum, _ = empty.run("cksum", stdin=bytes(ROOT)).out.split()
    program = f"hashman-{checksum}/bin/hashman"
    empty.write(program, '#!/bin/sh\nprintf "%s\\n" "$@"\nprintf %s "$HASHMAN_TOKEN" >&2\n')
    (empty.path / program).chmod(0o755)
    definition = yaml.safe_load(ACTION)
    (step,) = definition["runs"]["steps"]

    def run(code=0, inherited=None, **inputs):
        values = {name: own["default"] for name, own in definition["inputs"].items()} | inputs
        env = {name: values[text.strip("${ }").removeprefix("inputs.")] for name, text in step["env"].items()}
        env |= {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(empty.path)}
        return empty.run("bash", "-c", step["run"], env=(inherited or {}) | env, code=code)

    assert run().out.split() == ["ci", "-C", "."]
    done = run(configs="c", hashes="h", archs="*", base="b", fix="True", signoff="true", token="secret")
    assert " ".join(done.out.split()) == "ci -C . --configs c --hashes h --archs * --base b --fix --signoff"
    assert done.err == "secret"
    assert run(inherited={"HASHMAN_TOKEN": "from the step"}).err == "from the step"
    done = run(hashes="h", token="secret", **{"generate-check": "true"})
    assert " ".join(done.out.split()) == "ci -C . --hashes h generate --check -C . --hashes h"
    assert done.err == "secret"  # once: the generator's run does not get it
    assert "Use two jobs" in run(code=2, fix="true", **{"generate-check": "true"}).out


def gitlab():
    job = yaml.safe_load(GITLAB)["hashman"]
    push = {"GITLAB_CI": "true"}
    request = push | {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
    return "\n".join(job["script"]), 20, request, push, job["artifacts"]["reports"]["codequality"]


def azure():
    fetch, step, publish = yaml.safe_load(AZURE)["steps"]
    push = {"TF_BUILD": "True", "BUILD_REASON": "IndividualCI"}
    request = push | {"BUILD_REASON": "PullRequest", "SYSTEM_PULLREQUEST_TARGETBRANCH": "main"}
    return step["bash"], fetch["fetchDepth"], request, push, publish["inputs"]["testResultsFiles"]


def jenkins():
    push = {"JENKINS_URL": "set"}
    report = re.search(r"junit '(.*?)'", JENKINS)[1]
    return JENKINS.split("'''")[1], 0, push | {"CHANGE_TARGET": "main"}, push, report


@pytest.mark.install
@pytest.mark.parametrize("service", [gitlab, azure, jenkins])
def test_recipe(forge, source, service, tmp_path_factory):
    script, depth, request, push, report = service()
    common = {"HASHMAN": f"git+{source.path.as_uri()}", "TMPDIR": str(tmp_path_factory.mktemp("venvs"))}
    cases = [("good-merge", request, 0, OTHER), ("bad-merge", request, 1, COMPUTE), ("main", push, 1, OTHER)]
    for ref, env, code, named in cases:
        job = checkout(forge, ref, depth)
        tip = {"SYSTEM_PULLREQUEST_SOURCECOMMITID": forge.git("rev-parse", ref.removesuffix("-merge"))}
        job.run("sh", "-ec", script, code=code, env=common | tip | env)
        assert named in job.read(report).decode()


@pytest.mark.parametrize(("target", "code"), [("main", 0), ("", 1)])
@pytest.mark.matrix
def test_the_line_for_other_services(forge, target, code):
    checkout(forge, "good-merge", 1).run(
        "sh", "-c", recipe("Other services"), env={"TARGET": target}, code=code
    )


def test_the_gitlab_recipe_keeps_jobs_without_rules_in_a_merge_requests_pipeline():
    assert {"if": '$CI_PIPELINE_SOURCE == "merge_request_event"'} in yaml.safe_load(GITLAB)["workflow"][
        "rules"
    ]
