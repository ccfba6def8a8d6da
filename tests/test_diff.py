import json
import resource
import shutil
import textwrap

import pytest
from markdown_it import MarkdownIt
from support import COMPUTE, DELTA, MEMORY, OTHER, SETTINGS

ARCHS = ["gfx100", "gfx200", "gfx300"]


def diff(repo, *args, **options):
    return repo.hashman("diff", *args, **options).out


def body(repo, *args):
    """The lines of a diff, without its title and warnings."""
    return [line for line in diff(repo, *args).splitlines()[1:] if line and not line.startswith("warning")]


def changes(repo, old, new):
    """The short form for one file, without headings and line numbers."""
    repo.write(OTHER, textwrap.dedent(old))
    repo.commit()
    repo.write(OTHER, textwrap.dedent(new))
    return [line.split("    (line ")[0].strip() for line in body(repo)[1:]]


def test_one_edit_is_shown_once_and_names_who_was_left_out(repo):
    for arch in ARCHS[1:]:
        repo.replace(f"configs/{arch}/compute.yaml", "peak: 100", "peak: $max")
    assert body(repo) == [
        "compute.yaml    gfx200 gfx300",
        "  panel > tables > table 11 > metrics > Busy    (line 12)",
        "    peak: 100 -> $max",
        "    still has the old value: gfx100",
    ]
    repo.git("checkout", COMPUTE)
    assert "still has" not in diff(repo)  # they outnumber it


def test_a_removal_names_only_siblings_with_an_equal_subtree(repo):
    text = repo.read(COMPUTE).decode()
    repo.write(COMPUTE, text[: text.index("        Active")] + text[text.index("        Instructions") :])
    assert body(repo)[2:] == ["    removed Active lanes", "    still has the old value: gfx300"]


def test_a_substitution_at_ten_paths_is_one_line(repo):
    def write(paths, word):
        for arch in ARCHS[:2] if word == "NEW" else ARCHS:
            lines = [f"m{at}: AVG({word if at < paths else 'OLD'} / {at})\n" for at in range(12)]
            repo.write(f"configs/{arch}/many.yaml", "".join(lines))

    write(0, "OLD")
    repo.commit()
    write(10, "NEW")
    assert body(repo) == [
        "replaced OLD -> NEW    20 places, at 10 key paths in many.yaml of gfx100 gfx200; "
        "still has the old value: gfx300"
    ]
    assert diff(repo, "--all").count("AVG(NEW") == 20
    repo.replace("configs/gfx100/many.yaml", "NEW / 3", "NEW / 33")
    assert "    m3: AVG(OLD / 3) -> AVG(NEW / 33)" in body(repo)
    write(9, "NEW")
    assert "replaced" not in diff(repo)


LONG = (
    "one two three four five six seven eight nine ten eleven {} twelve thirteen fourteen fifteen sixteen end"
)
CASES = {
    "long value": (
        f"a: {LONG.format('old')}",
        f"a: {LONG.format('new')}",
        ["(top level)", "a: ... eight nine ten eleven [old -> new] twelve thirteen ..."],
    ),
    "rename": ("a: {x: 1}\nb: 2", "c: {x: 1}\nb: 2", ["(top level)", "renamed a -> c"]),
    "rename and edit": (
        "a: {x: 1, y: 2, z: 3}",
        "b: {x: 1, y: 2, z: 4}",
        ["(top level)", "renamed a -> b", "b", "z: 3 -> 4"],
    ),
    "no unique rename": ("a: {x: 1}\nb: {x: 1}", "c: {x: 1}", ["(top level)", "removed a, b", "added c"]),
    "emptied": ("m:\n  a: {x: 1}\n  b: {x: 2}", "m:", ["m (line 2): removed a, b"]),
    "order": ("l: [a, b, c]", "l: [b, c, a]", ["l", "moved a: now after item 2"]),
    "key order": ("a: 1\nb: 2", "b: 2\na: 1", ["(top level)", "moved a: now after b"]),
    "insertion": ("l: [a, b, a, c]", "l: [x, a, b, a, c]", ["l", "added x"]),
    "position": ("l: [{a: 1, b: 2}]", "l: [{a: 3, b: 4}]", ["l > item 1", "a: 1 -> 3", "b: 2 -> 4"]),
    "duplicate came": ("a: 1", "a: 1\na: 1", ["(top level)", "added a: 1    (a duplicate key)"]),
    "duplicate went": ("a: 1\na: 2", "a: 2", ["(top level)", "removed a: 1    (a duplicate key)"]),
    "duplicate within": (
        "a: 1",
        "a: 1\nb: {c: 1, c: 2}",
        ["(top level)", "added b", "b", "added c: 2    (a duplicate key)"],
    ),
    "equal once loaded": (
        "a: on\nb: 0100\nc: 1.10\nd: 64",
        "a: true\nb: 64\nc: 1.1\nd: '64'",
        ["(top level)", "a: on -> true", "b: 0100 -> 64", "c: 1.10 -> 1.1", 'd: 64 -> "64"'],
    ),
    "tags": (
        "a: !Ref x\nb: !A [1]",
        "a: !Sub x\nb: !B [1]",
        ["(top level)", "a: !Ref x -> !Sub x", "b: (tag !A) -> (tag !B)"],
    ),
    "alias": ("a: &x 1\nb: *x", "a: &x 2\nb: *x", ["(top level)", "a, b: 1 -> 2"]),
    "moved and edited": (
        "a: {m: {x: 1, y: 2}, k: 0}\nb: {k: 0}",
        "a: {k: 0}\nb: {k: 0, m: {x: 1, y: 3}}",
        ["b", "moved m here from a", "b > m", "y: 2 -> 3"],
    ),
    "the same edit": (
        "a: AVG(x / 4)\nb: MIN(x / 4)",
        "a: AVG(x / 8)\nb: MIN(x / 8)",
        ["(top level)", "a: AVG(x / 4) -> AVG(x / 8)    the same edit in b"],
    ),
    "renamed value": ("a: true", "b: true", ["(top level)", "renamed a -> b (still true)"]),
    "script": (
        "run: |\n  one\n  two\n  three\n  four\n  five\n",
        "run: |\n  one\n  two\n  three\n    four\n  five\n",
        ["(top level)", "run: in the lines of its text", "2   two", "3   three", "- four", "4 +   four"],
    ),
    "items with one key": (
        "- uses: actions/checkout@v3",
        "- uses: actions/cache@v4\n- uses: actions/checkout@v4",
        [
            "(top level)",
            "added uses #1: actions/cache@v4",
            "uses #2: actions/checkout@v3 -> actions/checkout@v4",
        ],
    ),
    "a name that says little": (
        "- a",
        "- a\n- {uses: upload, with: {name: dist}}",
        ["(top level)", "added with dist {uses: upload, with: {name: dist}}"],
    ),
    "workflow": (
        """
        steps:
          - uses: actions/checkout@v3
          - name: Test
            run: make test
          - run: make docs
        """,
        """
        steps:
          - uses: actions/checkout@v4
          - name: Lint
            run: make lint
          - name: Test
            run: make check
          - run: make docs
            shell: bash
        """,
        [
            "steps",
            "uses: actions/checkout@v3 -> actions/checkout@v4",
            "added Lint",
            "steps > Test",
            "run: make test -> make check",
            "steps > item 4",
            "added shell: bash",
        ],
    ),
    "manifests": (
        "kind: Deployment\nmetadata: {name: web}\nspec: {containers: [{name: app, image: 'app:1'}]}",
        "kind: Service\nmetadata: {name: web}\nspec: {port: 80}\n---\n"
        "kind: Deployment\nmetadata: {name: web}\nspec: {containers: [{name: app, image: 'app:2'}]}",
        [
            "(top level)",
            "added document Service web",
            "document Deployment web > spec > containers > app",
            "image: app:1 -> app:2",
        ],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_reads_well(repo, name):
    old, new, expected = CASES[name]
    assert changes(repo, old, new) == expected


def test_whole_files(repo):
    repo.write(COMPUTE, b"\xef\xbb\xbf# New comment\r\n" + repo.read(COMPUTE).replace(b"\n", b"\r\n"))
    repo.git("mv", MEMORY, "configs/gfx200/traffic.yaml")
    repo.replace("configs/gfx200/traffic.yaml", "title: Memory", "title: Traffic")
    repo.remove(OTHER)
    repo.write("configs/gfx300/new.yaml", "a: 1\n")
    assert body(repo) == [
        "compute.yaml    gfx200    only comments, formatting or line endings differ",
        "new.yaml    gfx300    added",
        "summary.yaml    gfx300    removed",
        "traffic.yaml    gfx200    renamed from memory.yaml",
        "traffic.yaml    gfx200",
        "  panel    (line 3)",
        "    title: Memory -> Traffic",
    ]


def test_whole_architectures(repo):
    shutil.copytree(repo.path / "configs/gfx300", repo.path / "configs/gfx400")
    repo.replace("configs/gfx400/compute.yaml", "peak: 64", "peak: 128")
    repo.git("mv", "configs/gfx200", "configs/gfx201")
    repo.remove("configs/gfx100")
    text = diff(repo)
    assert "gfx400: new architecture, shown against its closest sibling, gfx300: 1 file differs" in text
    assert "peak: 64 -> 128" in text and "gfx201: architecture renamed from gfx200" in text
    assert "gfx100: architecture removed, 4 files" in text


def test_between(repo):
    text = diff(repo, "--between", "gfx100", "gfx300")
    assert "peak: 32 -> 64" in text and "added Matrix operations" in text and "summary.yaml" not in text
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
    assert "64 -> 66" in diff(clone) and "upstream" not in diff(clone)
    assert "64 -> 65" in diff(clone, "origin/main", "HEAD") == diff(clone, "origin/main...HEAD")
    assert "No config has changed" in diff(repo)


def test_a_base_from_before_the_hashes_file(repo):
    repo.git("rm", ".config_hashes.json")
    repo.commit()
    repo.git("revert", "HEAD")
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    assert "64 -> 65" in diff(repo, "HEAD~1")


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
        "large": ("#" * (9 << 20), "larger than 8 MiB"),
    }
    for name in bad:
        repo.write(f"configs/gfx200/{name}.yaml", "a: 1\n")
    repo.commit()
    for name, (content, _) in bad.items():
        repo.write(f"configs/gfx200/{name}.yaml", content)
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    text = diff(repo, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)))
    lines = {line.split(".")[0]: line for line in text.splitlines() if "not comparable" in line}
    assert all(cause in lines[name] for name, (_, cause) in bad.items()) and "64 -> 65" in text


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


def test_delta_stale_is_not_raised_by_a_common_rename_or_a_broken_file(repo):
    for arch in ARCHS:
        repo.git("mv", f"configs/{arch}/memory.yaml", f"configs/{arch}/traffic.yaml")
    repo.write(OTHER, "a: [")
    assert "warning" not in diff(repo)


def test_files_that_only_the_settings_drop(repo):
    repo.write("hashman.toml", SETTINGS + 'archs = "gfx[23]*"')
    warning = "configs/gfx100/compute.yaml still exists, but the settings no longer cover it"
    assert warning in diff(repo) and warning in repo.hashman("check", code=1).out
