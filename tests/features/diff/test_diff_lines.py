import json
import random
import resource

import pytest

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


def test_edits_that_differ_past_the_cut_are_not_merged(repo):
    new = [TEMPLATE + "x: 1\n" * 2000 + last for last in ("y: 1\n", "y: 1\n", "y: 2\n")]
    assert headings(repo, [TEMPLATE] * 3, new) == ["gfx100 gfx200", "gfx300"]
    past_the_limit = "  ... 1,001 more changed lines, past what hashman keeps: see git diff"
    assert "  ... 981 more lines" in body(repo)
    assert past_the_limit in body(repo, "--all")


def test_what_is_hard_to_see(repo):
    edit(repo, TEMPLATE + "x" * 900 + "old\nend\n", TEMPLATE + "x" * 900 + "new\nend \n")
    text = diff(repo)
    assert "xold\n" in text and "xnew\n" in text and '+ "end "' in text and "x" * 500 not in text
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


def test_the_gaps_turn_the_old_lines_into_the_new():
    chance = random.Random(1)
    for _ in range(500):
        kinds = chance.choice([2, 10, 60])
        old, new = ([b"%d" % chance.randrange(kinds) for _ in range(chance.randrange(40))] for _ in "ab")
        patched = list(old)
        for gap in reversed(list(gaps(old, new))):
            assert gap.old or gap.new
            patched[gap.old.start : gap.old.stop] = new[gap.new.start : gap.new.stop]
        assert patched == new
