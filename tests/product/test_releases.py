"""What the user docs showed of each release still works, except for the breaks in the changelog.

tests/releases/ has one file for each release. A key of its `breaks` is the name of a script, a command
of `exit_codes`, or a place such as `commands > hashman diff > --all` or `json > files.status`.
"""

import json
import re
import shlex

import pytest
import yaml

import hashman

import surface
from support import CHIP, COMPUTE, HASHES, HASHMAN, ROOT, needs_git

pytestmark = pytest.mark.no_settings

RELEASES = {
    path.stem: yaml.safe_load(path.read_text()) for path in sorted(ROOT.glob("tests/releases/*.yaml"))
}


def listed(section):
    return [item for release in RELEASES.values() for item in release.get(section, [])]


def mapped(section):
    return [item for release in RELEASES.values() for item in release.get(section, {}).items()]


BREAKS = dict(mapped("breaks"))


def unexcused(places):
    return [place for place in places if " > ".join(place) not in BREAKS]


def lost(offered, now, place=()):
    """The parts of an earlier offer that are gone or have changed. Additions do not count."""
    if isinstance(offered, dict):
        for key, value in offered.items():
            if key in now:
                yield from lost(value, now[key], (*place, key))
            else:
                yield (*place, key)
    elif isinstance(offered, list):
        yield from ((*place, item) for item in offered if item not in now)
    elif offered != now:
        yield place


@pytest.mark.parametrize("version", RELEASES)
def test_commands_hooks_action_inputs_and_signatures(version):
    assert unexcused(lost(RELEASES[version]["offers"], surface.current())) == []


def test_the_newest_release_is_this_version():
    newest = max(RELEASES, key=lambda version: [int(part) for part in version.split(".")])
    assert f'\nversion = "{newest}"\n' in (ROOT / "pyproject.toml").read_text()


@pytest.mark.parametrize("version", RELEASES)
def test_each_break_has_its_upgrade_step_in_the_changelog(version):
    section = (ROOT / "CHANGELOG.md").read_text().partition(f"\n## {version}\n")[2].partition("\n## ")[0]
    assert [step for step in RELEASES[version].get("breaks", {}).values() if step not in section] == []


def test_only_names_that_the_user_docs_show_are_held():
    pages = [page for page in ROOT.glob("docs/*.md") if page.name != "contributing.md"]
    shown = set(re.findall(r"[\w-]+", "".join(page.read_text() for page in [*pages, ROOT / "CHANGELOG.md"])))
    names = {key.rpartition(".")[2] for _, keys in mapped("json_keys") for key in keys}
    for release in RELEASES.values():
        offers = release["offers"]
        names.update(*offers["commands"].values(), offers.get("hooks", {}), offers.get("action", {}))
        for name, parts in offers.get("python", {}).items():
            names.update([name], *parts.values())
    assert names - shown == set()


def test_a_loss_is_noticed():
    offered = {"flags": {"--gone": 0, "--changed": 1, "--kept": 1}, "choices": ["a", "b"]}
    now = {"flags": {"--changed": 2, "--kept": 1, "--new": 0}, "choices": ["a", "c"]}
    assert list(lost(offered, now)) == [("flags", "--gone"), ("flags", "--changed"), ("choices", "b")]


def test_a_new_python_parameter_is_optional():
    for offer in surface.python_api().values():
        assert all("empty" not in each["default"] for each in offer.get("parameters", {}).values())


def test_the_error_class(repo):
    with pytest.raises(hashman.HashmanError) as raised:
        hashman.check(repo.path, rev="nowhere")
    assert "nowhere" in raised.value.cause and raised.value.remedy


@pytest.mark.parametrize(
    ("command", "codes"), [each for each in mapped("exit_codes") if each[0] not in BREAKS]
)
@pytest.mark.matrix
def test_exit_codes(repo, command, codes):
    repo.run(*shlex.split(command), code=codes["clean"])
    repo.append(COMPUTE)
    repo.run(*shlex.split(command), code=codes["stale"])


@pytest.mark.parametrize("name", dict(mapped("generated_scripts")))
@pytest.mark.matrix
def test_scripts_in_a_generated_project(generated, name):
    script = dict(mapped("generated_scripts"))[name]
    still_works = generated.run("sh", "-c", script["run"], code=None).code == script["exit"]
    assert still_works == (name not in BREAKS)


def key_paths(value, start=""):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, start)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield start + key
            yield from key_paths(item, f"{start}{key}.")


@pytest.mark.parametrize(("command", "keys"), mapped("json_keys"))
def test_json_keys(repo, command, keys):
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    repo.write("configs/gfx300/memory.yaml", "{{- if template }}\n")
    repo.write("configs/gfx400/new.yaml", "a: 1\n")
    repo.write("configs/gfx400/overlooked.yml", "a: 1\n")
    report = json.loads(repo.run(*shlex.split(command), code=None).out)
    assert report["version"] == 1
    assert unexcused(("json", key) for key in set(keys) - set(key_paths(report))) == []


@pytest.mark.parametrize("file", ["hashman.toml", "pyproject.toml"])
@pytest.mark.parametrize("settings", listed("settings"), ids=len)
def test_settings(repo, settings, file):
    if file == "pyproject.toml":
        (repo.path / "hashman.toml").unlink(missing_ok=True)
        settings = "[tool.hashman]\n" + settings.replace("[project.", "[tool.hashman.project.")
    repo.write(file, settings)
    repo.hashman("update")
    assert "11 files match" in repo.hashman("check").out


@pytest.mark.parametrize("settings", listed("generated_settings"), ids=len)
def test_settings_of_a_generated_project(generated, settings):
    generated.write("hashman.toml", settings)
    generated.hashman("update", "--force")
    generated.hashman("check")
    generated.append(CHIP, "\n")
    (finding,) = generated.report()["findings"]
    assert (finding["arch"], finding["role"], finding["path"]) == ("_inputs", "input", CHIP)


@needs_git(2, 38)
@pytest.mark.parametrize("line", listed("driver_lines"), ids=len)
@pytest.mark.matrix
def test_an_installed_driver_still_merges_and_uninstalls(repo, line):
    repo.git("config", "merge.hashman.driver", line.replace("HASHMAN", shlex.quote(HASHMAN)))
    repo.write(".git/info/attributes", f"/{HASHES} merge=hashman\n")
    for branch, old in (("side", "peak: 64"), ("topic", "title: Compute")):
        repo.branch(branch, "main")
        repo.replace(COMPUTE, old, old + "0")
        repo.commit(update=True)
    repo.git("merge", "side")
    repo.hashman("check", "--rev", "HEAD")
    assert "no longer has" in repo.hashman("merge-driver", "--uninstall").out
