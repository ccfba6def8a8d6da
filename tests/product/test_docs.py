import inspect
import re
import sys

import click
import pytest
import yaml

import hashman
from hashman._features.check.legacy import legacy
from hashman._project.settings import KEYS

from support import COMPUTE, ROOT, Repo, commands, needs_git, with_local_hooks

PAGES = {
    path: path.read_text()
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
}


def page(name):
    return PAGES[ROOT / name]


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def examples(text):
    """The commands of a console block, each with a pattern for its output. `...` stands for any text."""
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, output = example.partition("\n")
        yield command, ".*".join(map(re.escape, re.split(r"\.\.\.\n?", output)))


def test_the_readmes_examples(generated):
    found = list(examples("".join(blocks("README.md", "console"))))
    assert len(found) == 5
    for command, output in found:
        assert re.fullmatch(output, generated.run("sh", "-c", command, code=None).text), command


@pytest.mark.parametrize("hooks", ["of this install", pytest.param("cloned", marks=pytest.mark.install)])
def test_the_tutorial(tmp_path, source, hooks):
    (tmp_path / "start").mkdir()
    reader = Repo(tmp_path / "start")
    steps = re.findall(r"```(\w+)\n(.*?)```", page("docs/tutorial.md"), re.DOTALL)
    for language, text in steps:
        if language == "sh":
            reader = Repo(reader.run("sh", "-ec", f"{text}pwd").out.splitlines()[-1])
        elif language == "yaml" and hooks == "cloned":
            snippet = text.replace("/path/to/hashman", str(source.path))
            reader.write(
                ".pre-commit-config.yaml", snippet.replace("COMMIT", source.git("rev-parse", "HEAD"))
            )
        elif language == "yaml":
            reader.write(".pre-commit-config.yaml", with_local_hooks(text))
        else:
            for command, output in examples(text):
                done = reader.run("sh", "-c", command, code=None)
                assert re.fullmatch(output, done.text, re.DOTALL), done.text
    assert steps[-1][1].startswith("$ hashman ci") and done.code == 0


@needs_git(2, 38)
def test_the_demo(empty):
    out = empty.run("sh", "-c", "sh scripts/demo.sh 2>&1", cwd=ROOT).out
    story = ["This file is generated", "Updated", "gfx100 still has the old value", "CONFLICT", "Merged main"]
    assert re.search(".*".join([*story, "is up to date"]), out, re.DOTALL)


def test_the_python_example(repo):
    repo.append(COMPUTE)
    assert COMPUTE in repo.run(sys.executable, "-c", blocks("docs/python-api.md", "python")[0]).out


def test_the_readmes_settings(generated):
    generated.git("rm", "hashes.json")
    generated.write("hashman.toml", blocks("README.md", "toml")[0])
    assert "12 files recorded" in generated.hashman("generate").out


def test_the_settings_for_a_generated_rocprofiler_compute(empty):
    """With a stand-in for split_config.py, which writes a file of each kind that the real one does."""
    configs = "src/rocprof_compute_soc/analysis_configs/gfx908"
    written = [
        f"{configs}/0000_top_stats.yaml",
        "src/rocprof_compute_soc/profile_configs/sets/gfx908_sets.yaml",
        "docs/data/metrics_description.yaml",
        "tools/autogen_hash.yaml",
    ]
    for path in [*written, f"{configs}/config_delta/gfx950_diff.yaml"]:
        empty.write(path, "a: 1\n")
    empty.hashman("--compute-all", "src/rocprof_compute_soc/analysis_configs")
    empty.write("tools/unified_config.yaml", "a: 2\n")
    empty.write("tools/unified_sets.yaml", "a: 2\n")
    script = f"import shutil\nfor path in {written}: shutil.copy('tools/unified_config.yaml', path)\n"
    empty.write("tools/split_config.py", script)
    empty.commit()
    empty.write("hashman.toml", blocks("docs/rocprofiler-compute.md", "toml")[0])
    empty.hashman("generate", "--stage")
    assert empty.git("diff", "--name-only") == ""
    assert [project["files"] for project in empty.report("--staged")["projects"]] == [5, 6]
    assert b'"0000_top_stats.yaml"' in empty.read("src/utils/.config_hashes.json")
    empty.hashman("generate", "--check")
    empty.hashman("--detect-changes", configs.rpartition("/")[0], "src/utils/.config_hashes.json")
    empty.run("sh", "-c", "hashman list --project configs | md5sum -c")


def test_the_settings_example(empty):
    empty.write("hashman.toml", blocks("docs/settings.md", "toml")[0])
    empty.write("boards/arm/net/wlan.yml", "a: 1\n")
    assert "1 file recorded" in empty.hashman("update").out


def test_the_explain_example(repo):
    repo.replace(COMPUTE, "peak: 64", "peak: 128")
    repo.commit("Raise the peak")
    (example,) = blocks("docs/reviewing.md", "text")
    assert repo.hashman("explain").out.splitlines()[1:] == example.splitlines()[1:]


def test_every_command_and_flag_is_in_the_reference():
    reference = "".join(PAGES.values())
    for words, command in [*commands(), ((), legacy)]:
        assert " ".join(["hashman", *words]) in page("docs/commands.md")
        for option in command.params:
            if isinstance(option, click.Option):
                assert all(re.search(rf"{flag}(?![\w-])", reference) for flag in option.opts), option.opts


def test_every_setting_hook_input_and_python_name_is_in_the_reference():
    assert all(f"| `{key}` |" in page("docs/settings.md") for key in KEYS)
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert all(f"| `{hook['id']}` | `{hook['entry']}` |" in page("docs/hooks.md") for hook in hooks)
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    assert all(f"`{name}`" in page("docs/ci.md") for name in inputs)
    for name in hashman.__all__:
        value = getattr(hashman, name)
        parts = (
            inspect.signature(value).parameters
            if inspect.isfunction(value)
            else inspect.get_annotations(value)
        )
        assert all(word in page("docs/python-api.md") for word in [name, *parts])


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links(path):
    assert path.name == "README.md" or f"({path.relative_to(ROOT)})" in page("README.md")
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[path]):
        headings = re.findall("^#+ (.*)", (path.parent / (target or path.name)).read_text(), re.MULTILINE)
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
        ]


def test_the_diff_example(repo):
    repo.git("rm", "-r", "configs/gfx100/config_delta", "configs/gfx200/config_delta")
    repo.commit(update=True)
    clone = repo.clone("clone")
    for arch in ("gfx200", "gfx300"):
        clone.replace(f"configs/{arch}/compute.yaml", "peak: 100", "peak: 95")
    clone.replace("configs/gfx100/memory.yaml", "title: Memory", "heading: Memory")
    assert [clone.hashman("diff").out] == blocks("docs/reviewing.md", "diff")
