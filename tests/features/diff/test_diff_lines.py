import json
import random
import resource

import pytest

from hashman._features.diff.lines import _readable_gaps
from hashman._features.diff.trees.align import gaps

from diffing import ARCHS, body, diff
from support import OTHER

TEMPLATE = "{{- if .on }}\nweb:\n  replicas: 1\n{{- end }}\ndb:\n  replicas: 1\n"


def edit(repo, old, new):
    repo.write(OTHER, old)
    repo.commit()
    repo.write(OTHER, new)


def changed_lines(repo):
    (file,) = json.loads(diff(repo, "--format", "json"))["files"]
    return file["changed_lines"]


def test_a_template_in_every_report(repo):
    repo.write(OTHER, TEMPLATE)
    repo.hashman("update", "--no-validate")
    edit(repo, TEMPLATE, "\ufeff" + TEMPLATE.replace("1", "2", 1).replace("\n", "\r\n"))
    expected = ["@@ web    line 3", "-   replicas: 1", "+   replicas: 2"]
    assert body(repo)[2:] == body(repo, "--all")[2:] == expected
    assert "\n".join(expected) in diff(repo, "--format", "markdown")
    assert repo.hashman("explain").out.splitlines()[-3:] == expected
    assert changed_lines(repo) == {
        "lines": [
            {"kind": "removed", "line": 3, "text": "  replicas: 1"},
            {"kind": "added", "line": 3, "text": "  replicas: 2"},
        ],
        "omitted": 0,
    }


def rule(name):
    return f"  {{{{- if .{name} }}}}\n  - group: {name}\n    verbs: [get]\n  {{{{- end }}}}\n"


@pytest.mark.parametrize(
    ("above", "block", "below", "place"),
    [
        ("rules:\n" + rule("a"), rule("b"), "  {{- end }}\n" + "more: 1\n" * 5, "@@ rules    line 7"),
        ("{{ a }}\n\n", "@cache\ndef b(): ...\n\n", "@cache\ndef c(): ...\n", "@@ line 4"),
    ],
)
def test_a_block_does_not_take_the_lines_of_its_neighbour(repo, above, block, below, place):
    # The edits at both ends keep the block from being found by the equal start or end alone.
    without, with_block = f"{{{{ 1\n{above}{below}1\n", f"{{{{ 2\n{above}{block}{below}2\n"
    for sign, old, new in (("+", without, with_block), ("-", with_block, without)):
        edit(repo, old, new)
        assert body(repo)[5:-3] == [place, *(f"{sign} {line}" for line in block.splitlines())]


def test_a_key_of_an_earlier_template_is_not_named_as_the_place(repo):
    old = '{{- define "a" }}\nweb:\n  port: 1\n{{- end }}\n{{- define "b" }}\n    {{ .x }}\n{{- end }}\n'
    edit(repo, old, old.replace(".x", ".y"))
    assert body(repo)[2:] == ["@@ line 6", "-     {{ .x }}", "+     {{ .y }}"]


def headings(repo, old, new):
    for arch, text in zip(ARCHS, old, strict=True):
        repo.write(f"configs/{arch}/t.yaml", text)
    repo.commit()
    for arch, text in zip(ARCHS, new, strict=True):
        repo.write(f"configs/{arch}/t.yaml", text)
    return [line.split("    ")[1] for line in body(repo) if line.startswith("t.yaml")]


def test_only_the_same_edit_in_the_same_place_is_shown_once(repo):
    old = [TEMPLATE, "# moves every line\n" + TEMPLATE, TEMPLATE]
    new = [old[0].replace("1", "2", 1), old[1].replace("1", "2", 1), TEMPLATE[:-2] + "2\n"]
    assert headings(repo, old, new) == ["gfx100 gfx200", "gfx300"]


def test_long_edits_are_shown_whole_and_not_merged(repo):
    new = [TEMPLATE + "x: 1\n" * 2000 + last for last in ("y: 1\n", "y: 1\n", "y: 2\n")]
    assert headings(repo, [TEMPLATE] * 3, new) == ["gfx100 gfx200", "gfx300"]
    assert [line for line in body(repo) if line[0] == "+"] == [
        *["+ x: 1"] * 2000,
        "+ y: 1",
        *["+ x: 1"] * 2000,
        "+ y: 2",
    ]


def test_what_is_hard_to_see(repo):
    long = "x" * 900
    edit(repo, f"{TEMPLATE}{long}old\nsame\nend\n", f"{TEMPLATE}{long}new\nsame\nend \n")
    assert body(repo)[2:] == [
        *["@@ line 7", f"- {long}old", f"+ {long}new"],
        *["@@ line 9", "- end", "+ end ", "~ only white space differs"],
    ]
    edit(repo, TEMPLATE, TEMPLATE.replace("\n", "\r\n"))
    assert body(repo)[1].endswith("only line endings or a byte order mark differ")


def test_a_binary_file_is_one_line(repo):
    edit(repo, b"\0a\n", b"\0b\n")
    assert len(body(repo)) == 2 and changed_lines(repo) is None


@pytest.mark.slow
def test_a_large_file(repo):
    old = "".join(f"key{number}: some value\n" for number in range(500_000))
    edit(repo, old, old.replace("key7:", "new: 1\nkey7:").replace("key499990: some", "key499990: other"))
    text = diff(repo, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)))
    assert [line for line in text.splitlines() if line.startswith(("-", "+"))] == [
        "+ new: 1",
        "- key499990: some value",
        "+ key499990: other value",
    ]
    repo.write(OTHER, "\n" * (9 << 20))
    assert body(repo)[1].endswith("lines are compared up to 32 MiB and 1,000,000 lines")


def test_edits_among_repeated_lines():
    new = [b"x"] * 5000
    new[3] = new[4000] = b"y"
    assert [gap.new for gap in gaps([b"x"] * 5000, new)] == [range(3, 4), range(4000, 4001)]


@pytest.mark.parametrize("find_gaps", [gaps, _readable_gaps])
def test_the_gaps_turn_the_old_lines_into_the_new(find_gaps):
    chance = random.Random(1)
    lines = [b"", b"end", b"  end", *(b" " * (number % 3) + b"%d" % number for number in range(60))]
    for _ in range(500):
        kinds = lines[: chance.choice([2, 3, 10, 60])]
        old, new = (chance.choices(kinds, k=chance.randrange(40)) for _ in "ab")
        patched = list(old)
        for gap in reversed(list(find_gaps(old, new))):
            assert gap.old or gap.new
            patched[gap.old.start : gap.old.stop] = new[gap.new.start : gap.new.stop]
        assert patched == new


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("size.h", "#pragma once\n#define SIZE 13\n"),
        ("size.py", "import os\nSIZE = 13\n"),
        ("size.go", "func size() int {\n\treturn 13\n}\n"),
        ("size.txt", "a: 1\nsize:   13\n"),
        ("size.json", '{"a": 1,\n "size": 13,}\n'),
    ],
)
@pytest.mark.matrix
def test_other_files_are_compared_by_their_lines(empty, name, text):
    empty.write("hashman.toml", 'paths = "gen/**"\n')
    empty.write(f"gen/{name}", text)
    empty.commit()
    empty.replace(f"gen/{name}", "13", "26")
    line = text.splitlines()[1]
    assert body(empty)[2:] == [f"- {line}", f"+ {line.replace('13', '26')}"]
