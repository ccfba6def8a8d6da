"""The quick reader of a hook's arguments must agree with click, or leave them to it."""

import itertools

import click

from hashman._features.hooks import cli
from hashman._features.hooks.start import plain_flags
from hashman._features.options import SharedOptions

WORDS = ["-C", "-Cx", "-C=x", "--configs", "--configs=a=b", "--hashes", "--hashes=", "--archs", "--archs=g*"]
WORDS += ["x", "", "--", "-h", "--conf", "file"]


def as_click_reads(arguments):
    try:
        context = cli.check.make_context("check", list(arguments), help_option_names=[])
    except click.UsageError:
        return None
    return context.ensure_object(SharedOptions).flags


def test_it_reads_what_click_reads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    read = 0
    for arguments in itertools.chain(*(itertools.product(WORDS, repeat=length) for length in range(4))):
        if (flags := plain_flags(list(arguments))) is not None:
            assert flags.replace(no_git=False) == as_click_reads(arguments), arguments
            read += 1
    assert read > 300


def test_a_mistake_gets_the_usual_message(repo):
    assert "No such option" in repo.refused("hook", "check", "--config", "x")
    assert "requires an argument" in repo.refused("hook", "update", "-C")
