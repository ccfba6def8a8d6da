import json

import pytest

from diffing import body, diff
from support import OTHER

CHART = """\
labels:
  helm.sh/chart: app-{0}
annotations:
  checksum/config/main: sum{0}
  checksums: kept{0}
resources:
  limits: {{cpu: {0}}}
containers:
  - name: resources
    image: app:{0}
""".format
NOISE = ["--ignore", "helm.sh/chart", "--ignore", "checksum/*", "--ignore", "resources"]


def edit(repo, old, new):
    repo.write(OTHER, old)
    repo.commit(update=True)
    repo.write(OTHER, new)


def added(text):
    return [line for line in text.splitlines() if line.startswith("+ ")]


@pytest.mark.parametrize(
    "command", [["diff"], ["explain"], ["diff", "--all"], ["diff", "--format", "markdown"]], ids=" ".join
)
@pytest.mark.matrix
def test_changes_at_and_below_a_key_are_left_out_and_counted(repo, command):
    edit(repo, CHART(1), CHART(2))
    text = repo.hashman(*command, *NOISE).out
    assert added(text) == ["+ checksums: kept2", "+ image: app:2"]  # the name of an item is no key
    assert "Left out by --ignore: 3 changes" in text


def test_json(repo):
    edit(repo, CHART(1), CHART(2))
    report = json.loads(diff(repo, "--format", "json", *NOISE))
    assert report["filtered_out"] == {"files": 0, "archs": 0, "changes": 3}
    assert [change["path"][-1] for change in report["files"][0]["changes"]] == ["checksums", "image"]


@pytest.mark.slow
def test_only_a_star_is_a_wildcard(repo):
    edit(repo, "a?: 1\nab: 1\n", "a?: 2\nab: 2\n")
    assert added(diff(repo, "--ignore", "a?", "--ignore", "[a]b")) == ["+ ab: 2"]


def test_a_file_with_only_ignored_changes_is_not_called_unchanged(repo):
    edit(repo, "sum: 1\n", "sum: 2\n")
    lines = diff(repo, "--ignore", "sum").splitlines()
    assert lines[0] == "Nothing that was selected has changed, since HEAD"
    assert lines[-1] == "Left out by --ignore: 1 change"
    repo.append(OTHER, "# why\n")
    assert "+ # why" in body(repo, "--ignore", "sum")


def test_a_rename_to_an_ignored_key_is_shown(repo):
    edit(repo, "limits: {cpu: 1}\n", "noise: {cpu: 1}\n")
    assert "~ renamed limits to noise" in body(repo, "--ignore", "noise")


def test_a_key_that_went_from_beside_an_ignored_one_is_shown(repo):
    edit(repo, "rules: [{sum: 1, deny: all}]\n", "rules: [{sum: 1}]\n")
    assert body(repo, "--ignore", "sum")[1:3] == ["@@ rules > item 1    line 1", "- deny: all"]
