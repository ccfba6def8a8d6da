"""The rule of inheritance, on files in memory."""

import json

import pytest
from verdict.in_memory import as_commit, as_pull_request, edited, findings, project, recorded, without

from support import COMPUTE, HASHES, OTHER

YML = "configs/gfx200/a.yml"
WITH_YML = 'files = ["*.yaml", "*.yml"]\n'

each_gate = pytest.mark.parametrize("gate", [as_commit, as_pull_request])


@each_gate
def test_an_edit_passes_only_if_it_is_recorded(gate):
    base = project()
    assert gate(recorded(base, COMPUTE), base).ok
    outcome = gate(edited(base, COMPUTE), base)
    assert not outcome.ok and findings(outcome) == {COMPUTE: "modified"}


@pytest.mark.parametrize(
    ("base", "kind"),
    [
        (edited(project(), OTHER), "modified"),
        (without(project(), OTHER), "removed"),
        (project() | {"configs/gfx300/new.yaml": "a: 1\n"}, "added"),
    ],
    ids=["modified", "removed", "added"],
)
def test_each_kind_of_drift_is_inherited(base, kind):
    files = recorded(base, COMPUTE)
    assert list(findings(as_pull_request(files)).values()) == [kind]
    outcome = as_pull_request(files, base)
    assert outcome.ok and list(findings(outcome).values()) == ["inherited"]


@each_gate
def test_another_edit_of_a_stale_file_is_not_inherited(gate):
    base = edited(project(), COMPUTE)
    assert findings(gate(edited(base, COMPUTE), base)) == {COMPUTE: "modified"}


@each_gate
def test_another_wrong_entry_for_a_stale_file_is_not_inherited(gate):
    base = edited(project(), COMPUTE)
    files = base | {HASHES: recorded(project(), COMPUTE, "# another\n")[HASHES]}
    assert findings(gate(files, base)) == {COMPUTE: "modified"}


@each_gate
def test_a_merge_inherits_from_each_parent(gate):
    ours, theirs = edited(project(), COMPUTE), edited(project(), OTHER)
    merge = edited(ours, OTHER)
    assert gate(merge, ours, theirs).ok
    assert not gate(merge, ours).ok
    assert not gate(merge, theirs).ok


def test_a_base_that_cannot_be_checked_gives_nothing():
    files = edited(project(), OTHER)
    outcome = as_pull_request(files, files | {HASHES: "broken"})
    assert findings(outcome) == {OTHER: "modified"}
    (warning,) = outcome.result.warnings
    assert warning.kind == "no-base" and "cannot be checked" in warning.message


@each_gate
def test_the_base_is_checked_with_its_own_settings(gate):
    base = project() | {YML: "a: 1\n"}
    assert findings(gate(edited(base, "hashman.toml", WITH_YML), base)) == {YML: "added"}


@each_gate
def test_a_copy_inherits_nothing_from_its_original(gate):
    base = edited(project(), OTHER)
    files = base | edited(project("b"), f"b/{OTHER}")
    assert findings(gate(files, base, start="b")) == {f"b/{OTHER}": "modified"}


@each_gate
def test_narrower_settings_warn_even_after_regenerating(gate):
    files = project(more_settings='archs = "gfx[23]*"\n')
    hashes = json.loads(files[HASHES])
    del hashes["archs"]["gfx100"]
    result = gate(files | {HASHES: json.dumps(hashes)}, project()).result
    assert result.ok and [(each.kind, each.arch) for each in result.warnings] == [("uncovered", "gfx100")]
