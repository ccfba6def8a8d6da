"""Working in the project of the fixture `made`."""

import json
import re

DEV, PROD = "out/dev.yaml", "out/prod.yaml"


def use_script(repo, text):
    """Generate with a script from now on."""
    repo.write("src/gen.sh", text)
    set_command(repo, "sh src/gen.sh")


def set_command(repo, command):
    settings = repo.read("hashman.toml").decode()
    repo.write(
        "hashman.toml", re.sub("generate = .*", lambda _: f"generate = {json.dumps(command)}", settings)
    )


def add_pattern(repo, setting, *patterns):
    listed = "".join(f"{json.dumps(pattern)}, " for pattern in patterns)
    repo.replace("hashman.toml", f"{setting} = [", f"{setting} = [{listed}")


def refusal(repo, *args, code=2, **options):
    """What `generate` says. It must leave every file as it was, with its time."""
    before = repo.files()
    said = repo.hashman("generate", *args, code=code, **options).text
    assert repo.files() == before
    return said


def go_back(repo, said, **options):
    repo.run("sh", "-c", re.search(r"git .*restore .*", said)[0], **options)


def staged(repo):
    return set(repo.git("diff", "--cached", "--name-only", "--no-renames").splitlines())
