import json
import re
import resource
import shutil

import pytest
from markdown_it import MarkdownIt

from diffing import ARCHS, body, diff
from support import CHIP, COMPUTE, DELTA, HASHES, MEMORY, OTHER, SETTINGS


def test_whole_files(repo):
    repo.write(COMPUTE, b"\xef\xbb\xbf# New comment\r\n" + repo.read(COMPUTE).replace(b"\n", b"\r\n"))
    repo.git("mv", MEMORY, "configs/gfx200/traffic.yaml")
    repo.replace("configs/gfx200/traffic.yaml", "title: Memory", "title: Traffic")
    repo.remove(OTHER)
    repo.write("configs/gfx300/new.yaml", "a: 1\n")
    assert body(repo) == [
        *["compute.yaml    gfx200", "@@ (comments)    line 1", "+ # New comment"],
        *["new.yaml    gfx300", "~ new file", "+ a: 1"],
        *["summary.yaml    gfx300", "~ removed the file"],
        *["traffic.yaml    gfx200", "~ renamed from memory.yaml"],
        *["@@ panel    line 3", "- title: Memory", "+ title: Traffic"],
    ]


def test_whole_architectures(repo):
    shutil.copytree(repo.path / "configs/gfx300", repo.path / "configs/gfx400")
    repo.replace("configs/gfx400/compute.yaml", "peak: 64", "peak: 128")
    repo.git("mv", "configs/gfx200", "configs/gfx201")
    repo.remove("configs/gfx100")
    text = diff(repo)
    assert text.startswith("1 architecture renamed, 1 architecture added, 1 architecture removed")
    assert "gfx400: new architecture, shown against its closest sibling, gfx300: 1 file differs" in text
    assert "- peak: 64\n+ peak: 128" in text and "gfx201: architecture renamed from gfx200" in text
    assert "gfx100: architecture removed, 4 files" in text


def test_between(repo):
    text = diff(repo, "--between", "gfx100", "gfx300")
    assert "- peak: 32\n+ peak: 64" in text and "+ Matrix operations:" in text and "summary.yaml" not in text
    assert "Did you mean gfx300?" in repo.refused("diff", "--between", "gfx100", "gfx3000")
    repo.remove(".git")
    assert diff(repo, "--between", "gfx100", "gfx300") == text


def test_the_base_is_the_merge_base_with_the_default_branch(repo):
    clone = repo.clone("clone")
    repo.replace(OTHER, "kernel", "upstream")
    repo.commit()
    clone.git("fetch")
    clone.replace(COMPUTE, "peak: 64", "peak: 65")
    clone.commit()
    clone.replace(COMPUTE, "peak: 65", "peak: 66")
    assert "- peak: 64\n+ peak: 66" in diff(clone) and "upstream" not in diff(clone)
    assert "- peak: 64\n+ peak: 65" in diff(clone, "origin/main", "HEAD") == diff(clone, "origin/main...HEAD")
    assert diff(clone).startswith("1 file changed in 1 architecture, since origin/main\n")
    assert diff(repo) == "No covered file has changed, since HEAD\n"


def test_a_base_from_before_the_hashes_file(repo):
    repo.git("rm", ".config_hashes.json")
    repo.commit()
    repo.git("revert", "HEAD")
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    assert "- peak: 64\n+ peak: 65" in diff(repo, "HEAD~1")


def test_json(repo):
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    (file,) = json.loads(diff(repo, "--format", "json"))["files"]
    assert (file["arch"], file["path"], file["status"]) == ("gfx200", COMPUTE, "modified")
    assert file["changes"] == [
        {
            "kind": "changed",
            "path": ["panel", "tables", "table 11", "metrics", "Active lanes", "peak"],
            "line": 16,
            "old": "64",
            "new": "65",
            "after": None,
            "from": None,
            "duplicate": False,
            "left_out": ["gfx300"],
            "not_added": [],
            "leaves_null": False,
        }
    ]


def test_delta_stale(repo):
    def stale():
        warnings = json.loads(diff(repo, "--format", "json"))["warnings"]
        return [each["arch"] for each in warnings if each["kind"] == "delta-stale"]

    for arch in ARCHS:
        repo.replace(f"configs/{arch}/compute.yaml", "peak: 100", "peak: 99")
    repo.replace("configs/gfx100/compute.yaml", "peak: 32", "peak: 16")  # the delta overrides this anyway
    assert stale() == []
    repo.replace(OTHER, "kernel", "name")
    repo.hashman("update")
    repo.append(DELTA, "# A comment is not a change.\n")
    assert stale() == ["gfx100", "gfx200"]
    repo.append(DELTA, "- Summary\n")
    assert stale() == ["gfx200"]
    assert "warning: configs/gfx200/config_delta/gfx300_diff.yaml is unchanged" in diff(repo)


@pytest.mark.slow
def test_files_that_cannot_be_compared(repo):
    bomb = "a0: &a0 [x, x]\n" + "".join(
        f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
    )
    bad = {
        "aliases": (bomb, "aliases that expand"),
        "deep": ("[" * 100_000 + "]" * 100_000, "nested more than 100"),
        "deep-block": ("- " * 100_000, "nested more than 100"),
        "deep-alias": (
            "- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(200)),
            "nested more than",
        ),
        "loop": ("&a [*a]", "contains itself"),
        "binary": (bytes(range(256)), "binary"),
        "broken": ("a: [", "does not parse"),
        "large": ("#" * (33 << 20), "32 MiB"),
    }
    for name in bad:
        repo.write(f"configs/gfx200/{name}.yaml", "a: 1\n")
    repo.commit()
    for name, (content, _) in bad.items():
        repo.write(f"configs/gfx200/{name}.yaml", content)
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    text = diff(repo, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)))
    lines = dict(
        re.findall(r"(?m)^(\S+)\.yaml +gfx200\n~ (?:its content is not shown:|compared by lines,) (.*)", text)
    )
    for name, (_, cause) in bad.items():
        assert cause in lines[name], name
    assert "- peak: 64\n+ peak: 65" in text


def test_content_stays_text(repo):
    repo.write(OTHER, "'::_1': 0\nb: 0\n")
    repo.commit()
    repo.write(OTHER, '\'::_1\': "\\e[2J\\n::error::x ##[error]"\nb: "\\n```\\n</pre><img src=x> @team"\n')
    for flags in ([], ["--all"], ["--format", "markdown"]):
        text = diff(repo, *flags)
        assert text.replace("\n", "").isprintable() and "##[" not in text
        assert not any(line.lstrip().startswith("::") for line in text.splitlines())
    blocks = MarkdownIt().parse(text)
    assert {each.type for each in blocks[3:]} == {"fence"} and "<img src=x> @team" in blocks[3].content
    assert blocks[3].info == "diff"


def test_delta_stale_is_not_raised_by_a_common_rename_or_a_broken_file(repo):
    for arch in ARCHS:
        repo.git("mv", f"configs/{arch}/memory.yaml", f"configs/{arch}/traffic.yaml")
    repo.write(OTHER, "a: [")
    assert "warning" not in diff(repo)


def test_files_that_only_the_settings_drop(repo):
    repo.write("hashman.toml", SETTINGS + 'archs = "gfx[23]*"')
    warning = "configs/gfx100/compute.yaml still exists, but the settings no longer cover it"
    assert warning in diff(repo) and warning in repo.hashman("check", code=1).out


@pytest.mark.parametrize("mistake", ['colour = "red"\n', "files = [\n"], ids=["unknown key", "not TOML"])
@pytest.mark.parametrize("commits", [[], ["main"], ["main", "repair"]], ids=str)
def test_a_branch_that_repairs_the_settings(repo, mistake, commits):
    repo.write("hashman.toml", SETTINGS + mistake)
    repo.commit()
    clone = repo.clone("clone")
    clone.branch("repair")
    clone.write("hashman.toml", SETTINGS)
    clone.replace(COMPUTE, "peak: 64", "peak: 128")
    clone.commit()
    out = diff(clone, *commits)
    assert "- peak: 64\n+ peak: 128" in out and "new architecture" not in out


def test_a_change_to_an_uncovered_file_is_named(repo):
    repo.write("configs/gfx200/inventory.ini", "a\n")
    repo.commit()
    assert body(repo) == []
    repo.append("configs/gfx200/inventory.ini")
    repo.append("README.md")
    assert body(repo) == ["Also changed, but not covered, so not shown: 1 file: configs/gfx200/inventory.ini"]


def test_no_hashes_file_is_needed(repo):
    repo.remove(HASHES)
    repo.commit()
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    flags = ["--configs", "configs", "--archs", "*"]
    assert "- peak: 64\n+ peak: 65" in diff(repo, *flags)
    repo.commit()
    assert "- peak: 64\n+ peak: 65" in diff(repo, *flags, "HEAD~", "HEAD")
    repo.write("hashman.toml", 'configs = "configs"\n')
    assert "- peak: 64\n+ peak: 65" in diff(repo, "HEAD~")


def test_yaml_outside_the_covered_folders_is_counted(repo):
    repo.write("deploy/values.yml", "a: 1\n")
    repo.commit()
    repo.write("deploy/values.yml", "a: 2\n")
    expected = ["Also changed, but not covered, so not shown: 1 file: deploy/values.yml"]
    assert body(repo) == expected
    repo.commit()
    assert body(repo, "HEAD~", "HEAD") == expected


def test_an_input_in_json_is_compared_by_structure(generated):
    generated.replace(CHIP, '"line_bytes": 64', '"line_bytes": 128')
    assert diff(generated).startswith("1 input changed")
    assert body(generated) == [
        f"{CHIP}    inputs",
        "@@ top level    line 3",
        "- line_bytes: 64",
        "+ line_bytes: 128",
    ]


def test_a_new_file_is_shown_whole(repo):
    lines = [*(f"key{at}: {at}" for at in range(45)), "privileged: true"]
    repo.write("configs/gfx200/new.yaml", "\n".join(lines))
    assert body(repo) == ["new.yaml    gfx200", "~ new file", *(f"+ {line}" for line in lines)]


def test_a_removed_file_is_named_and_all_shows_it(repo):
    lines = repo.read(OTHER).decode().splitlines()
    repo.remove(OTHER)
    assert not any(line.startswith("- ") for line in body(repo))
    assert f"- {lines[-1].strip()}" in [" ".join(line.split()) for line in body(repo, "--all")]


def test_a_link_to_a_changed_config_is_called_one(repo):
    repo.link("configs/gfx300/alias.yaml", "summary.yaml")
    repo.commit()
    repo.replace(OTHER, "kernel", "name")
    assert f"alias.yaml    gfx300\n~ it is a link to {OTHER}\n" in diff(repo)


def test_flags_alone_cover_yml_files(empty):
    empty.write("envs/prod/app.yml", "replicas: 1\n")
    empty.commit()
    empty.write("envs/prod/app.yml", "replicas: 2\n")
    assert body(empty, "--configs", "envs", "--archs", "*")[-2:] == ["- replicas: 1", "+ replicas: 2"]
