"""CI jobs for a project on Gitea: run directly with a runner's variables, or as a workflow under act."""

import json

from forge.gitea import program, wait_for

WORKFLOW = """\
on: [pull_request, push]
jobs:
  hashman:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: owner/hashman@v0
        with:
          fix: true
          token: ${{ secrets.HASHMAN_TOKEN }}
"""
# Stands in for actions/checkout, which cannot be downloaded here. It has that action's defaults.
CHECKOUT = """\
name: checkout
description: Clones a branch.
inputs:
  ref: {required: true}
  fetch-depth: {default: "1"}
  persist-credentials: {default: "true"}
  token: {default: "${{ github.token }}"}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
        DEPTH: ${{ inputs.fetch-depth }}
        PERSIST: ${{ inputs.persist-credentials }}
        TOKEN: ${{ inputs.token }}
      run: |
        header="AUTHORIZATION: basic $(printf %s "x-access-token:$TOKEN" | base64 | tr -d '\\n')"
        options=(--branch "$REF" --config "http.extraheader=$header")
        [ "$DEPTH" = 0 ] || options+=(--depth "$DEPTH")
        git clone "${options[@]}" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
        [ "$PERSIST" = true ] || git config --unset http.extraheader
"""


class Job:
    """An event, and the checkout that was made for it."""

    def __init__(self, project, event_name, ref, event):
        self.project = project
        self.checkout = project.checkout(ref)
        self.event_name = event_name
        self.event_file = self.checkout.path.with_suffix(".json")
        self.event_file.write_text(json.dumps(event | {"repository": project.api("GET", "")}))
        no_settings = self.checkout.path.with_suffix(".gitconfig")
        no_settings.touch()
        pull = event.get("pull_request")
        self.variables = {
            "GITHUB_ACTIONS": "true",
            "GITEA_ACTIONS": "true",
            "GITHUB_SERVER_URL": project.gitea.url,
            "GITHUB_API_URL": f"{project.gitea.url}/api/v1",
            "GITHUB_REPOSITORY": project.name,
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_EVENT_PATH": str(self.event_file),
            "GITHUB_WORKSPACE": str(self.checkout.path),
            "GITHUB_REF": ref,
            "GITHUB_SHA": self.checkout.git("rev-parse", "HEAD"),
            "GITHUB_BASE_REF": pull["base"]["ref"] if pull else "",
            "GITHUB_HEAD_REF": pull["head"]["ref"] if pull else "",
            "GIT_CONFIG_GLOBAL": str(no_settings),  # a job has no identity
        }

    def gate(self, code, flags=()):
        return self.checkout.hashman("ci", *flags, env=self.variables, code=code).text

    def fix(self, code, token=None, env=None, flags=()):
        token = token or self.project.gitea.fixer
        variables = self.variables | {"HASHMAN_TOKEN": token} | (env or {})
        text = self.checkout.hashman("ci", "--fix", *flags, env=variables, code=code).text
        assert token not in text
        return text

    def act(self, action, code):
        """Run hashman's action. act copies the checkout in place of running actions/checkout."""
        return self._act(WORKFLOW, f"owner/hashman@v0={action.path}", code)

    def act_on_branch(self, workflow, code):
        """Run a workflow that checks out a branch by its name."""
        action = self.checkout.path.with_suffix(".action")
        action.mkdir()
        (action / "action.yml").write_text(CHECKOUT)
        return self._act(workflow, f"actions/checkout@v7={action}", code)

    def _act(self, workflow, local_action, code):
        home = self.checkout.path.parent / "act"
        home.mkdir(exist_ok=True)
        (home / "workflow.yml").write_text(workflow)
        gitea = self.project.gitea
        # In a file, as every step inherits act's environment. With no GITHUB_TOKEN, act would ask `gh`.
        (home / "secrets").write_text(f"HASHMAN_TOKEN={gitea.fixer}\nGITHUB_TOKEN={gitea.reader}\n")
        named = ("GITHUB_SERVER_URL", "GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_REF")
        done = self.checkout.run(
            *(program("act"), self.event_name, "-e", self.event_file, "-W", home / "workflow.yml"),
            *("-P", "ubuntu-latest=-self-hosted", "--no-cache-server", "--container-daemon-socket", "-"),
            *("--action-offline-mode", "--local-repository", local_action),
            *("--github-instance", gitea.url.removeprefix("http://")),
            *("--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1"),
            *(f"--env={name}={self.variables[name]}" for name in named),
            *("--secret-file", home / "secrets"),
            env={
                "ACT_DISABLE_VERSION_CHECK": "1",
                "GIT_CONFIG_GLOBAL": self.variables["GIT_CONFIG_GLOBAL"],
                "XDG_CACHE_HOME": str(home),
                "XDG_CONFIG_HOME": str(home),
                "XDG_STATE_HOME": str(home),
            },
            code=code,
        )
        assert gitea.fixer not in done.text
        return done.text


def pull_request_job(project, number):
    """Gitea checks out the pull request's head, where GitHub checks out a trial merge."""
    ref = f"refs/pull/{number}/head"

    def settled():
        pull = project.api("GET", f"pulls/{number}")
        source = pull["head"]["repo"]["clone_url"]
        tip = project.clone.git("ls-remote", source, f"refs/heads/{pull['head']['ref']}").split()[0]
        has_followed = project.clone.git("ls-remote", "origin", ref).startswith(tip)
        return has_followed and pull["head"]["sha"] == tip and pull

    pull = wait_for(f"{ref} to follow its branch", settled)
    return Job(project, "pull_request", ref, {"number": number, "pull_request": pull})


def push_job(project, branch="main"):
    ref = f"refs/heads/{branch}"
    return Job(project, "push", ref, {"ref": ref, "after": project.tips()[branch]})
