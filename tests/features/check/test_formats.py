import json
import re
from xml.etree import ElementTree

import pytest

from support import COMPUTE, DELTA, OTHER, SOURCES, failing_report, md5


def test_github(mixed, tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("earlier\n")
    out = failing_report(mixed, "github", env={"GITHUB_STEP_SUMMARY": str(summary)}, cwd="configs").out
    assert re.findall(r"^::(\w+) file=([^,]+),", out, re.MULTILINE) == [("error", COMPUTE), ("notice", OTHER)]
    assert summary.read_text().startswith("earlier\n")
    assert f"| `gfx300` | `{OTHER}` | modified, inherited |" in summary.read_text()


@pytest.mark.slow
def test_a_summary_stays_under_githubs_limit(repo, tmp_path):
    for number in range(5000):
        repo.write(f"configs/gfx200/{number:0240}.yaml", "")
    summary = tmp_path / "summary.md"
    failing_report(repo, "github", env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert summary.stat().st_size < 1 << 20 and "more lines do not fit" in summary.read_text()


def test_gitlab(mixed):
    issues = json.loads(failing_report(mixed, "gitlab").out)
    assert [(each["severity"], each["location"]) for each in issues] == [
        ("major", {"path": COMPUTE, "lines": {"begin": 1}}),
        ("info", {"path": OTHER, "lines": {"begin": 1}}),
    ]
    assert len({each["fingerprint"] for each in issues}) == 2
    assert all(each["description"] and each["check_name"] for each in issues)


@pytest.mark.parametrize("source", SOURCES, ids=str)
def test_every_kind_of_finding(repo, source):
    old = {name: md5(repo.read(name)) for name in (COMPUTE, OTHER, DELTA)}
    repo.append(COMPUTE)
    repo.remove(OTHER)
    repo.remove(DELTA)
    repo.write("configs/gfx300/new.yaml", "a: 1\n")
    repo.commit()
    report = repo.report(*source)
    assert (report["version"], report["ok"], report["warnings"]) == (1, False, [])
    keys = ("kind", "role", "arch", "path", "recorded", "actual", "inherited")
    assert [tuple(each[key] for key in keys) for each in report["findings"]] == [
        ("removed", "delta", "gfx100", "configs/gfx100/config_delta/*_diff.yaml", old[DELTA], None, False),
        ("modified", "config", "gfx200", COMPUTE, old[COMPUTE], md5(repo.read(COMPUTE)), False),
        ("added", "config", "gfx300", "configs/gfx300/new.yaml", None, md5(b"a: 1\n"), False),
        ("removed", "config", "gfx300", OTHER, old[OTHER], None, False),
    ]


def test_junit(mixed):
    suite = ElementTree.fromstring(failing_report(mixed, "junit").out)[0]
    assert [(case.get("name"), case[0].tag) for case in suite] == [(COMPUTE, "failure"), (OTHER, "skipped")]
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    mixed.hashman("update")
    assert len(ElementTree.fromstring(mixed.hashman("check", "--format", "junit").out)[0]) == 1
