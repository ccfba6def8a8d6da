import json
import os
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support import COMPUTE, OTHER

NASTY = [
    "line\n::error::break.yaml",
    "a::b%0A,c ##[error] ##vso[x].yaml",
    "<b>&amp;`tick``|pipe\\|.yaml",
    "esc\x1b[31m\r\t\x07.yaml",
    "-'single' \"double\" $(touch hacked) *?[x].yaml",
    os.fsdecode(b"caf\xe9.yaml"),
    "größe \u202e.yaml",
]


@pytest.fixture
def mixed(repo):
    """OTHER is inherited, and COMPUTE is not."""
    repo.append(OTHER)
    repo.commit()
    repo.append(COMPUTE)
    return repo


def check(repo, form, **options):
    return repo.hashman("check", "--base", "HEAD", "--format", form, code=1, **options)


def test_github(mixed, tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("earlier\n")
    out = check(mixed, "github", env={"GITHUB_STEP_SUMMARY": str(summary)}, cwd="configs").out
    assert re.findall(r"^::(\w+) file=([^,]+),", out, re.MULTILINE) == [("error", COMPUTE), ("notice", OTHER)]
    assert summary.read_text().startswith("earlier\n")
    assert f"| `gfx300` | `{OTHER}` | modified, inherited |" in summary.read_text()


def test_a_summary_stays_under_githubs_limit(repo, tmp_path):
    for number in range(5000):
        repo.write(f"configs/gfx200/{number:0240}.yaml", "")
    summary = tmp_path / "summary.md"
    check(repo, "github", env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert summary.stat().st_size < 1 << 20 and "more lines do not fit" in summary.read_text()


def test_gitlab(mixed):
    issues = json.loads(check(mixed, "gitlab").out)
    assert [(each["severity"], each["location"]) for each in issues] == [
        ("major", {"path": COMPUTE, "lines": {"begin": 1}}),
        ("info", {"path": OTHER, "lines": {"begin": 1}}),
    ]
    assert len({each["fingerprint"] for each in issues}) == 2
    assert all(each["description"] and each["check_name"] for each in issues)


def test_junit(mixed):
    suite = ElementTree.fromstring(check(mixed, "junit").out)[0]
    assert [(case.get("name"), case[0].tag) for case in suite] == [(COMPUTE, "failure"), (OTHER, "skipped")]
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    mixed.hashman("update")
    assert len(ElementTree.fromstring(mixed.hashman("check", "--format", "junit").out)[0]) == 1


def test_names_stay_text_in_every_format(mixed, tmp_path):
    paths = [f"configs/gfx200/{name}" for name in NASTY]
    for path in paths:
        mixed.write(path, "a: 1\n")
    mixed.git("add", "-A")
    assert set(mixed.findings("--base", "HEAD")) == {COMPUTE, OTHER, *paths}
    summary = tmp_path / "summary.md"
    for form in ("text", "json", "github", "gitlab", "junit"):
        text = check(mixed, form, env={"GITHUB_STEP_SUMMARY": str(summary)}).text
        assert text.replace("\n", "").isprintable() and "##[" not in text and "##vso[" not in text
        commands = [line for line in text.splitlines() if line.lstrip().startswith("::")]
        assert len(commands) == (len(paths) + 2 if form == "github" else 0)
        assert all(
            re.match(r"::(error|notice) file=[^,:]+,line=1,title=hashman::", each) for each in commands
        )
    assert len(ElementTree.fromstring(check(mixed, "junit").out)[0]) == len(paths) + 2
    html = MarkdownIt("commonmark").enable("table").render(summary.read_text())
    assert "<b>" not in html
    assert (
        len(re.findall("<td><code>configs/[^<]*yaml</code></td>\n<td>(?:added|modified)", html))
        == len(paths) + 2
    )


@pytest.mark.parametrize(
    "locale", [{}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}], ids=len
)
def test_names_stay_text_in_pasted_advice(mixed, locale):
    for name in NASTY:
        mixed.write(f"configs/gfx200/{name}", "a: 1\n")
    mixed.git("add", "-A")
    mixed.hook()
    mixed.paste(mixed.git("commit", "-am", "change", code=1, env=locale), anywhere=True)
    mixed.git("commit", "-am", "change", env=locale)
    assert mixed.findings("--rev", "HEAD", env=locale) == {OTHER: "modified"}
