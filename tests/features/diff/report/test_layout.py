"""What stands next to what in a report."""

from hashman._features.diff.report.colour import painted

from diffing import changes, told


def test_a_long_text_shows_only_its_key_and_the_lines_around_a_change():
    old = "t: |\n" + "".join(f"  line {number}\n" for number in range(20))
    assert changes(old, old.replace("line 10", "ten"))[1:] == [
        *["  t: |", "  ... 8 unchanged lines", "    line 8", "    line 9"],
        *["-   line 10", "+   ten"],
        *["    line 11", "    line 12", "  ... 7 unchanged lines"],
    ]


def test_a_comment_of_several_files_follows_the_values():
    old = {"x.yaml": "a: 1", "y.yaml": "b: 1"}
    new = {"x.yaml": "a: 2 # why", "y.yaml": "b: 1 # why"}
    lines = told({"p": old}, {"p": new})
    assert [line for line in lines if line[0] in "-+"] == ["- a: 1", "+ a: 2", "+ # why"]


def test_a_new_text_file_is_called_new_right_above_its_lines():
    old = {"x.yaml": "a: 1"}
    lines = told({"p": old}, {"p": old | {"a.txt": "one\n", "b.txt": "two\n"}})
    assert lines == [
        *["a.txt    p", "~ new file", "@@ line 1", "+ one"],
        *["b.txt    p", "~ new file", "@@ line 1", "+ two"],
    ]


def test_only_the_file_name_of_a_heading_is_bold():
    assert painted("x.yaml    dev prod\n") == "\33[1mx.yaml\33[0m    dev prod\n"
