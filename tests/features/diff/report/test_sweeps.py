from diffing import ARCHS, body, diff, edit


def test_a_substitution_at_ten_paths_is_counted(repo):
    def write(paths, word):
        for arch in ARCHS[:2] if word == "NEW" else ARCHS:
            lines = [f"m{at}: AVG({word if at < paths else 'OLD'} / {at})\n" for at in range(12)]
            repo.write(f"configs/{arch}/many.yaml", "".join(lines))

    write(0, "OLD")
    repo.commit()
    write(10, "NEW")
    assert body(repo) == [
        "replaced OLD -> NEW    20 places, at 10 key paths in many.yaml of gfx100 gfx200; "
        "still has the old value: gfx300",
        "  as in m0: AVG(OLD / 0) -> AVG(NEW / 0)",
    ]
    assert diff(repo, "--all").count("AVG(NEW") == 20
    repo.replace("configs/gfx100/many.yaml", "NEW / 3", "NEW / 33")
    assert "    m3: AVG(OLD / 3) -> AVG(NEW / 33)" in body(repo)
    write(9, "NEW")
    assert "replaced" not in diff(repo)


def keys(values):
    return "".join(f"m{at}: {value}\n" for at, value in enumerate(values))


def test_other_surrounding_tokens_make_another_edit(repo):
    edit(repo, keys(["x / 4 + 4"] * 13), {"gfx100": keys(["x / 8 + 4"] * 12 + ["x / 4 + 8"])}, ["gfx100"])
    lines = body(repo)
    assert (
        lines[0].startswith("replaced 4 -> 8    12 places") and lines[-1] == "    m12: x / 4 + 4 -> x / 4 + 8"
    )


def test_an_architecture_that_got_half_of_an_edit_is_shown(repo):
    whole = ["x / 8 + 8"] * 12
    edit(repo, keys(["x / 4 + 4"] * 12), dict.fromkeys(ARCHS, keys(whole)))
    repo.write("configs/gfx200/many.yaml", keys(["x / 8 + 4", *whole[1:]]))
    assert body(repo)[-3:] == [
        "many.yaml    gfx200",
        "  (top level)    (line 1)",
        "    m0: x / 4 + 4 -> x / 8 + 4",
    ]


def test_the_keys_of_one_parent_are_one_place_and_few_parents_are_named(repo):
    def metrics(number, factor):
        return keys([f"{{avg: AVG(x * {factor} / n), min: MIN(x * {factor} / n)}}"] * number)

    edit(repo, metrics(9, 1), {"gfx100": metrics(9, 32)}, ["gfx100"])
    assert "replaced" not in diff(repo) and "In 9 places" in diff(repo)
    edit(repo, metrics(10, 1), {"gfx100": metrics(10, 32)}, ["gfx100"])
    assert body(repo) == [
        "replaced 1 -> 32 in avg, min    10 places, at 10 key paths in many.yaml of gfx100",
        "  as in avg: AVG(x * 1 / n) -> AVG(x * 32 / n), under m0, m1, m2, m3, m4, m5, m6, m7, m8, m9",
    ]


def test_additions_are_counted_only_with_their_like(repo):
    def metrics(peaks):
        return keys([f"{{v: 1, new: {{text: {'long ' * 30}, peak: {peak}}}}}" for peak in peaks])

    edit(repo, keys(["{v: 1}"] * 13), {"gfx100": metrics([64] * 12 + [6400])}, ["gfx100"])
    assert body(repo)[0].startswith("added new    12 places") and "  m12    (line 13)" in body(repo)
