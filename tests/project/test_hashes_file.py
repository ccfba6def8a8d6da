import json

import pytest

from support import COMPUTE, HASHES, SETTINGS, md5


def test_regenerating_gives_the_replaced_scripts_bytes(repo):
    repo.write("configs/gfx200/größe.yaml", "a: 1\n")
    repo.remove(HASHES)
    repo.commit()
    archs = {
        arch.name: {
            "files": {path.name: md5(path.read_bytes()) for path in arch.glob("*.yaml")},
            "delta_hash": next((md5(path.read_bytes()) for path in arch.glob("config_delta/*")), None),
        }
        for arch in (repo.path / "configs").iterdir()
    }
    repo.hashman("update", "--configs", "configs", "--hashes", HASHES)
    assert repo.read(HASHES).decode() == json.dumps({"archs": archs}, indent=2, sort_keys=True) + "\n"


def test_ending_and_unknown_keys_are_kept(repo):
    data = repo.recorded()
    data["note"] = {"owner": "Jürgen", "ratio": "RATIO"}
    data["archs"]["gfx200"]["frozen"] = [True, None]
    text = json.dumps(data, indent=2, sort_keys=True).replace('"RATIO"', "0.10000000000000000001")
    repo.write(HASHES, text)
    old = md5(repo.read(COMPUTE))
    repo.append(COMPUTE)
    repo.hashman("update")
    assert repo.read(HASHES).decode() == text.replace(old, md5(repo.read(COMPUTE)))


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace("  ", "\t"),
    "one line": lambda text: json.dumps(json.loads(text)),
    "reversed": lambda text: json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(pairs[::-1]))),
    "upper case": lambda text: '"'.join(
        each.upper() if len(each) == 32 else each for each in text.split('"')
    ),
}


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.matrix
def test_reads_the_same_however_it_was_saved(repo, how):
    repo.append(COMPUTE)
    clean = repo.report()
    repo.write(HASHES, SAVED[how](repo.read(HASHES).decode()))
    assert repo.report() == clean


def entry(name, digest="0" * 32):
    return json.dumps({"archs": {"gfx200": {"files": {name: digest}}}})


BROKEN = {
    "is empty": "",
    "is cut short at line 2": '{"archs":\n {"gfx200": {"fil',
    "is not valid JSON at line 1": '{"archs": {},}',
    "is not a hashes file": '{"name": "left-pad"}',
    "the top level must be an object": "[]",
    '"gfx200" must be an object': '{"archs": {"gfx200": []}}',
    'has the key "gfx200" twice': '{"archs": {"gfx200": {"files": {}}, "gfx200": {"files": {}}}}',
    'malformed digest for "a.yaml"': entry("a.yaml", "xyz"),
    'malformed digest for "b.yaml"': entry("b.yaml", int("1" * 32)),
    '"../a.yaml"': entry("../a.yaml"),
    '"/a.yaml"': entry("/a.yaml"),
    "nested more than": "[" * 200_000,
    "is not UTF-8": b'{"archs": {"\xe4": 1}}',
    '"algorithm" other than': '{"algorithm": "crc32", "archs": {}}',
}


@pytest.mark.parametrize("cause", BROKEN)
@pytest.mark.matrix
def test_a_broken_file_is_refused_until_forced(repo, cause):
    good = repo.read(HASHES)
    repo.write(HASHES, BROKEN[cause])
    for command in ("check", "update", "list"):
        message = repo.refused(command)
        assert cause in message and "hashman update --force" in message
    repo.hashman("update", "--force")
    assert repo.read(HASHES) == good


def test_an_oversized_file_is_refused(repo):
    with open(repo.path / HASHES, "ab") as file:
        file.truncate(65 << 20)
    assert "larger than 64 MiB" in repo.hashman("check", code=2).err


def test_a_missing_file(repo):
    repo.write("hashman.toml", SETTINGS)
    repo.remove(HASHES)
    assert "is missing" in repo.refused("check")


def conflict(repo, ours, theirs):
    repo.replace(HASHES, '{\n  "archs"', f'{{\n<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> side\n  "archs"')


def test_a_conflicted_file_is_rebuilt_with_its_algorithm_and_unknown_keys(repo):
    repo.hashman("update", "--algorithm", "sha256")
    repo.replace(HASHES, '"algorithm"', '"owner": "team",\n"algorithm"')
    digest = repo.recorded()["archs"]["gfx200"]["delta_hash"]
    line = f'      "delta_hash": "{digest}",\n'
    repo.replace(HASHES, line, f"<<<<<<< HEAD\n{line.replace(digest, '0' * 64)}=======\n{line}>>>>>>> side\n")
    assert "conflict markers at line 14" in repo.refused("check")
    assert "only be rebuilt whole" in repo.refused("update", "gfx200")
    repo.hashman("update")
    repo.hashman("check")
    assert (repo.recorded()["algorithm"], repo.recorded()["owner"]) == ("sha256", "team")


def test_a_conflict_in_unknown_keys_is_left_to_people(repo):
    conflict(repo, '"owner": "a",\n', '"owner": "b",\n')
    assert "not hashman's: owner" in repo.refused("update")


def test_sha256_and_back(repo):
    original = repo.read(HASHES)
    repo.hashman("update", "--algorithm", "sha256")
    assert repo.read(HASHES).startswith(b'{\n  "algorithm": "sha256",\n')
    repo.run("sha256sum", "-c", "--strict", stdin=repo.hashman("list").out.encode())
    clean = repo.read(COMPUTE)
    repo.append(COMPUTE)
    assert repo.findings() == {COMPUTE: "modified"}
    assert COMPUTE in repo.refused("update", "--algorithm", "md5")
    repo.write(COMPUTE, clean)
    repo.hashman("update", "--algorithm", "md5")
    assert repo.read(HASHES) == original


def test_md5_works_under_fips(repo, tmp_path):
    config = tmp_path / "openssl.cnf"
    config.write_text(
        "openssl_conf = init\n[init]\nalg_section = algs\n[algs]\ndefault_properties = fips=yes\n"
    )
    env = {"OPENSSL_CONF": str(config)}
    probe = "import hashlib\ntry: hashlib.md5()\nexcept ValueError: exit(1)"
    if not repo.run("python", "-c", probe, code=None, env=env).code:
        pytest.skip("this OpenSSL cannot be put in FIPS mode")
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    assert repo.findings(env=env) == {COMPUTE: "modified"}
    assert "- peak: 64\n+ peak: 65" in repo.hashman("explain", env=env).out


def test_a_conflict_within_the_merge_base(repo):
    inner = '||||||| base\n<<<<<<<<< one\n"a": 1\n||||||||| older\n=========\n"a": 2\n>>>>>>>>> two\n'
    conflict(repo, f'"owner": "team",\n{inner}', '"owner": "team",\n')
    repo.hashman("update")
    assert repo.recorded()["owner"] == "team"


def test_force_keeps_what_the_last_commit_knew(repo):
    repo.hashman("update", "--algorithm", "sha256")
    repo.commit()
    repo.write(HASHES, "{")
    repo.git("add", HASHES)
    repo.hook()
    repo.run("sh", "-c", repo.git("commit", "-m", "change", code=1).partition("write it anew: ")[2])
    assert repo.report("--staged")["ok"] and repo.recorded()["algorithm"] == "sha256"


@pytest.mark.parametrize("value", ["\x00a\x00\x01", "\x001\x00\x01"], ids=ascii)
def test_control_characters_in_an_unknown_key_are_kept(repo, value):
    repo.write(HASHES, json.dumps(repo.recorded() | {"note": value}, indent=2))
    repo.append(COMPUTE)
    repo.hashman("update")
    assert repo.recorded()["note"] == value
    repo.hashman("check")


@pytest.mark.parametrize(
    "conflict",
    [
        "<<<<<<< Conflict 1 of 1\n%%%%%%% Changes from base to side #1\n-{line}+{line}"
        "+++++++ Contents of side #2\n{line}>>>>>>> Conflict 1 of 1 ends\n",
        "<<<<<<< Conflict 1 of 1\n+++++++ Contents of side #1\n{line}------- Contents of base\n{line}"
        "+++++++ Contents of side #2\n{line}>>>>>>> Conflict 1 of 1 ends\n",
        "{line}=======\n{line}>>>>>>> half removed by hand\n}}",
    ],
    ids=["jj diff", "jj snapshot", "by hand"],
)
def test_the_advice_works_for_other_conflict_markers(repo, conflict):
    line = next(each for each in repo.read(HASHES).decode().splitlines(keepends=True) if "compute" in each)
    repo.write(HASHES, repo.read(HASHES).decode().replace(line, conflict.format(line=line), 1))
    said = repo.refused("check")
    assert "conflict markers" in said
    repo.run("sh", "-c", said.partition("write it anew: ")[2])
    repo.hashman("check")
