"""A name that was replaced in many places is one line."""

from diffing import ARCHS, changes, told


def keys(values):
    return "".join(f"m{at}: {value}\n" for at, value in enumerate(values))


OLD = [f"AVG(OLD / {at})" if at % 2 else f"{at} * OLD + OLD" for at in range(12)]
NEW = [value.replace("OLD", "$NEW") for value in OLD]


def test_one_count_whatever_stands_around_the_name():
    new = dict.fromkeys(ARCHS[:2], keys(NEW))
    assert told(keys(OLD), new) == [
        "x.yaml    gfx100 gfx200",
        "~ replaced OLD with $NEW in 24 values",
        "! gfx300 still has the old value",
        "  --all spells out each replaced value",
    ]
    assert sum("$NEW" in line for line in told(keys(OLD), new, show_all=True)) == 12


def test_few_places_are_shown():
    assert len(changes(keys(OLD), keys(NEW[:9] + OLD[9:]))) == 1 + 2 * 9


def test_numbers_are_never_counted():
    assert len(changes(keys(["x / 4"] * 12), keys(["x / 8"] * 12))) == 1 + 2 * 12


def test_a_value_in_which_more_changed_is_shown():
    lines = changes(keys(OLD), keys([*NEW[:11], "AVG($NEW / 33)"]))
    assert lines[0] == "~ replaced OLD with $NEW in 11 values"
    assert lines[-2:] == ["- m11: AVG(OLD / 11)", "+ m11: AVG($NEW / 33)"]


def test_an_architecture_that_got_half_of_it_is_shown():
    lines = told(keys(OLD), dict.fromkeys(ARCHS, keys(NEW)) | {"gfx200": keys(["0 * $NEW + OLD", *NEW[1:]])})
    assert lines[-4::3] == ["x.yaml    gfx200", "+ m0: 0 * $NEW + OLD"]


def test_a_place_that_one_architecture_missed_is_shown():
    lines = told(keys(OLD), dict.fromkeys(ARCHS, keys(NEW)) | {"gfx200": keys([OLD[0], *NEW[1:]])})
    assert lines[-2:] == ["+ m0: 0 * $NEW + $NEW", "! gfx200 still has the old value"]
