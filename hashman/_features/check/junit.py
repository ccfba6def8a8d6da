"""JUnit XML, as Jenkins, Azure Pipelines and GitLab read it."""

from __future__ import annotations

from collections import Counter

from hashman._features.check.advice import Verdict, failing_findings
from hashman._features.check.findings import sentence
from hashman._util.text import plain


def check(verdict: Verdict) -> str:
    from xml.etree import ElementTree  # slow to import, and no other format needs it

    result = verdict.result
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="hashman")
    times_used: Counter[str] = Counter()
    for finding in result.findings:
        name = plain(finding.path)  # ElementTree would write control characters, which XML forbids
        times_used[name] += 1
        if times_used[name] > 1:  # readers drop tests of the same name
            name += f" ({times_used[name]})"
        case = ElementTree.SubElement(
            suite, "testcase", classname=plain(f"hashman.{finding.arch}"), name=name
        )
        message = plain(sentence(finding, verdict))
        outcome = ElementTree.SubElement(case, "skipped" if finding.inherited else "failure", message=message)
        outcome.text = message
    if result.ok:  # Jenkins fails a report that has no test
        ElementTree.SubElement(suite, "testcase", classname="hashman", name=plain(result.hashes))
    failures = len(failing_findings(result))
    counts = {
        "tests": len(suite),
        "failures": failures,
        "errors": 0,
        "skipped": len(result.findings) - failures,
    }
    suite.attrib |= {name: str(number) for name, number in counts.items()}
    ElementTree.indent(root)
    body: bytes = ElementTree.tostring(root, "us-ascii")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body.decode()}\n'
