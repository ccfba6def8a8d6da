import re

from diffing import diff
from support import COMPUTE, HASHMAN, on_terminal


def test_lines_have_colour_and_changed_words_stand_out(repo):
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    shown = on_terminal(repo, HASHMAN, "diff").decode().replace("\r\n", "\n")
    assert "\33[31m- peak: \33[7m64\33[27m\33[0m\n\33[32m+ peak: \33[7m65\33[27m\33[0m\n" in shown
    assert re.sub("\33\\[\\d+m", "", shown) == diff(repo)
    assert b"\33" not in on_terminal(repo, HASHMAN, "diff", NO_COLOR="1")
