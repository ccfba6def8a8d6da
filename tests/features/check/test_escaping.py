"""File names stay text in every format."""

import os
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from support import COMPUTE, OTHER, failing_report

NASTY = [
    "line\n::error::break.yaml",
    "a::b%0A,c ##[error] ##vso[x].yaml",
    "<b>&amp;`tick``|pipe\\|.yaml",
    "esc\x1b[31m\r\t\x07.yaml",
    "-'single' \"double\" $(touch hacked) *?[x].yaml",
    os.fsdecode(b"caf\xe9.yaml"),
    "größe \u202e.yaml",
]


def test_names_stay_text_in_every_format(mixed, tmp_path):
    paths = [f"configs/gfx200/{name}" for name in NASTY]
    for path in paths:
        mixed.write(path, "a: 1\n")
    mixed.git("add", "-A")
    assert set(mixed.findings("--base", "HEAD")) == {COMPUTE, OTHER, *paths}
    summary = tmp_path / "summary.md"
    for form in ("text", "json", "github", "gitlab", "junit"):
        text = failing_report(mixed, form, env={"GITHUB_STEP_SUMMARY": str(summary)}).text
        assert text.replace("\n", "").isprintable() and "##[" not in text and "##vso[" not in text
        commands = [line for line in text.splitlines() if line.lstrip().startswith("::")]
        assert len(commands) == (len(paths) + 2 if form == "github" else 0)
        assert all(
            re.match(r"::(error|notice) file=[^,:]+,line=1,title=hashman::", each) for each in commands
        )
    assert len(ElementTree.fromstring(failing_report(mixed, "junit").out)[0]) == len(paths) + 2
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
