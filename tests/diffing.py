"""Reports of `diff`: from the command, and as a pure function of YAML texts."""

import json
import textwrap

from hashman._features.diff.diff import Diff
from hashman._features.diff.files import compare_pairs, pair_up
from hashman._features.diff.report.hunks import Report
from hashman._features.diff.report.json import as_json
from hashman._features.diff.siblings import mark_passed_by
from hashman._features.diff.versions import Trees, Version

ARCHS = ["gfx100", "gfx200", "gfx300"]


def diff(repo, *args, **options):
    return repo.hashman("diff", *args, **options).out


def body(repo, *args):
    """The lines of a diff, without its title and warnings."""
    return [line for line in diff(repo, *args).splitlines()[1:] if line and not line.startswith("warning")]


def _files(arch, texts):
    """`texts` are by file name. One text stands for x.yaml, and None for no file."""
    if not isinstance(texts, dict):
        texts = {} if texts is None else {"x.yaml": texts}
    return {
        name: Version(arch, name, f"{arch}/{name}", text, lambda _, text=text: text.encode())
        for name, text in texts.items()
    }


def _compare(old, new):
    """`old` is by architecture, or else what each of ARCHS has. `new` holds those that were edited."""
    old = old if isinstance(old, dict) else dict.fromkeys(ARCHS, old)
    before, after = ({arch: _files(arch, texts) for arch, texts in side.items()} for side in (old, old | new))
    trees = Trees()
    files = compare_pairs([pair for arch in old for pair in pair_up(before[arch], after[arch], trees)], trees)
    mark_passed_by(files, after, trees)
    return Diff(None, sorted(old), edits=files)


def told(old, new, show_all=False):
    result = _compare(old, new)
    return [line for line in Report(result.all_archs, show_all).lines(result.edits) if line]


def json_files(old, new):
    return json.loads(as_json(_compare(old, new)))["files"]


def changes(old, new, show_all=False):
    """The report for a file with no siblings, without its heading and line numbers."""
    lines = told({"a": textwrap.dedent(old)}, {"a": textwrap.dedent(new)}, show_all)
    return [line.split("    line ")[0] if line.startswith("@@") else line for line in lines[1:]]


def json_changes(old, new):
    (file,) = json_files({"a": old}, {"a": new})
    return file["changes"]
