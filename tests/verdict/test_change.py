"""Which projects a change is judged on, on files in memory. test_changed_project.py has the hooks' part."""

import pytest
from verdict.in_memory import (
    as_commit,
    as_pull_request,
    bare_project,
    edited,
    errors,
    findings,
    moved,
    project,
    without,
)

from support import COMPUTE, HASHES, OTHER

each_gate = pytest.mark.parametrize("gate", [as_commit, as_pull_request])
each_mistake = pytest.mark.parametrize("mistake", ["colour = 1\n", "archs = [\n"], ids=["key", "toml"])


@each_gate
@pytest.mark.parametrize("target", ["b/moved", "elsewhere"])
def test_moved_configs_that_lose_their_hashes_file(gate, target):
    base = bare_project("a") | bare_project("b") | {"b/README.md": ""}
    files = without(moved(base, "b/configs", target), f"b/{HASHES}")
    outcome = gate(edited(files, f"{target}/gfx200/compute.yaml"), base, start="b")
    assert f"no hashes file b/{HASHES}, but the project's configs are still there" in errors(outcome)[0]


@each_gate
@pytest.mark.parametrize("make", [project, bare_project])
def test_a_project_that_moves_keeps_its_inheritance(gate, make):
    base = edited(make("old"), f"old/{OTHER}")
    files = edited(moved(base, "old", "new"), f"new/{COMPUTE}")
    assert findings(gate(files, base)) == {f"new/{OTHER}": "inherited", f"new/{COMPUTE}": "modified"}


@each_gate
def test_a_project_is_followed_out_of_the_starting_folder(gate):
    base = bare_project("a") | bare_project("b")
    files = edited(moved(base, "b", "c"), f"c/{COMPUTE}")
    assert findings(gate(files, base, start="b")) == {f"c/{COMPUTE}": "modified"}


@each_gate
def test_a_newly_skipped_project_is_still_judged(gate):
    base = project() | project("b")
    skipping = edited(base, "hashman.toml", 'skip = "b"\n')
    files = edited(skipping, f"b/{COMPUTE}")
    assert findings(gate(files, base)) == {f"b/{COMPUTE}": "modified"}
    assert gate(files, skipping).ok


@each_gate
def test_retiring_one_of_several_projects_only_warns(gate):
    base = project("a") | project("b")
    outcome = gate(without(base, "b/hashman.toml", f"b/{HASHES}"), base)
    assert outcome.ok
    assert [(each.kind, each.path) for each in outcome.warnings] == [("uncovered", f"b/{HASHES}")]


@each_gate
def test_retiring_the_last_project_fails(gate):
    (error,) = errors(gate(without(project(), "hashman.toml", HASHES), project()))
    assert "configs are still there" in error


@each_gate
@each_mistake
def test_breaking_the_settings_fails(gate, mistake):
    (error,) = errors(gate(project(more_settings=mistake), project()))
    assert "hashman.toml" in error


@each_gate
@each_mistake
def test_settings_that_somebody_else_broke_fail_only_a_change_of_their_project(gate, mistake):
    base = project(more_settings=mistake)
    outcome = gate(base | {"README.md": ""}, base)
    assert outcome.ok and [each.kind for each in outcome.warnings] == ["not-checked"]
    (error,) = errors(gate(edited(base, COMPUTE), base))
    assert "hashman.toml" in error


@each_gate
def test_other_yaml_passes_only_if_broken_settings_still_say_where_the_configs_are(gate):
    readable, unreadable = project(more_settings="colour = 1\n"), project(more_settings="archs = [\n")
    assert gate(readable | {"mkdocs.yml": "a: 1\n"}, readable).ok
    assert not gate(unreadable | {"mkdocs.yml": "a: 1\n"}, unreadable).ok
