"""CI jobs for a project on Gitea: run directly with a runner's variables, or as the action under act."""

import json
import os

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


class Job:
    """An event, and the checkout that was made for it."""

    def __init__(self, project, event_name, ref, event):
        self.project = project
        self.checkout = project.checkout(ref)
        self.event_name = event_name
        self.event_file = self.checkout.path.with_suffix(".json")
        self.event_file.write_text(json.dumps(event | {"repository": project.api("GET", "")}))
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
            "GIT_CONFIG_GLOBAL": os.devnull,  # a job has no identity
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
        """Run the workflow on this machine. act copies the checkout in place of running actions/checkout."""
        home = self.checkout.path.parent / "act"
        home.mkdir(exist_ok=True)
        (home / "workflow.yml").write_text(WORKFLOW)
        gitea = self.project.gitea
        named = ("GITHUB_SERVER_URL", "GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_REF")
        done = self.checkout.run(
            *(program("act"), self.event_name, "-e", self.event_file, "-W", home / "workflow.yml"),
            *("-P", "ubuntu-latest=-self-hosted", "--no-cache-server", "--container-daemon-socket", "-"),
            *("--action-offline-mode", "--local-repository", f"owner/hashman@v0={action.path}"),
            *("--github-instance", gitea.url.removeprefix("http://")),
            *("--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1"),
            *(f"--env={name}={self.variables[name]}" for name in named),
            *("--secret", "HASHMAN_TOKEN", "--secret", "GITHUB_TOKEN"),
            env={
                "ACT_DISABLE_VERSION_CHECK": "1",
                "HASHMAN_TOKEN": gitea.fixer,
                "GITHUB_TOKEN": gitea.reader,  # or act would ask `gh` for one
                "GIT_CONFIG_GLOBAL": os.devnull,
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
