# What the user docs show of version 0.1.0 (commit c9e5dc9).
# A later release adds its own file, and lists there what it breaks.

offers:
  commands:
    hashman:
      --version: {values: 0}
    hashman check:
      --tracked: {values: 0}
      --staged: {values: 0}
      --no-git: {values: 0}
      --rev: {values: 1}
      --base: {values: 1}
      --format:
        values: 1
        choices: [text, json, github, gitlab, junit]
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman update:
      --tracked: {values: 0}
      --staged: {values: 0}
      --no-git: {values: 0}
      --dry-run: {values: 0}
      --force: {values: 0}
      --no-validate: {values: 0}
      --algorithm:
        values: 1
        choices: [md5, sha256]
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman explain:
      --tracked: {values: 0}
      --staged: {values: 0}
      --no-git: {values: 0}
      --rev: {values: 1}
      --all: {values: 0}
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman diff:
      --between: {values: 2}
      --all: {values: 0}
      --format:
        values: 1
        choices: [text, markdown, json]
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman list:
      --tracked: {values: 0}
      --staged: {values: 0}
      --no-git: {values: 0}
      --rev: {values: 1}
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman init:
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman merge-driver:
      --install: {values: 0}
      --uninstall: {values: 0}
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman hook check:
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman hook update:
      --no-validate: {values: 0}
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman hook push:
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman (old flags):
      --compute-all: {values: 0}
      --update: {values: 1}
      --detect-changes: {values: 0}
  hooks:
    hashman-check:
      entry: hashman hook check
      stages: [pre-commit, pre-merge-commit]
    hashman-update:
      entry: hashman hook update
      stages: [pre-commit]
    hashman-push:
      entry: hashman hook push
      stages: [pre-push]
  action: {directory: ., configs: '', hashes: '', archs: '', base: '', diff-summary: 'false'}
  python:
    CheckResult:
      attributes: [ok, findings, warnings, hashes, files, added_archs, removed_archs]
    Finding:
      attributes: [kind, role, arch, path, recorded, actual, inherited]
    HashmanError:
      attributes: []
    Notice:
      attributes: [kind, arch, path, message]
    UpdateResult:
      attributes: [changed, changes, warnings, hashes, files, added_archs, removed_archs]
    check:
      parameters:
        directory: {default: '''.''', position: 0}
        source: {default: '''worktree'''}
        rev: {default: None}
        base: {default: None}
        configs: {default: None}
        hashes: {default: None}
        archs: {default: ()}
    update:
      parameters:
        directory: {default: '''.''', position: 0}
        names: {default: ()}
        source: {default: '''worktree'''}
        dry_run: {default: 'False'}
        force: {default: 'False'}
        validate: {default: 'True'}
        algorithm: {default: None}
        configs: {default: None}
        hashes: {default: None}
        archs: {default: ()}

# Each command runs in the fixtures' repository. In the stale one, a config has an edit that is not recorded.
exit_codes:
  hashman --version: {clean: 0, stale: 0}
  hashman check: {clean: 0, stale: 1}
  hashman check --rev nowhere: {clean: 2, stale: 2}
  hashman check --no-such-flag: {clean: 2, stale: 2}
  hashman update gfx200 configs/gfx300: {clean: 0, stale: 0}
  hashman explain gfx200 configs/gfx300: {clean: 0, stale: 0}
  hashman diff HEAD HEAD: {clean: 0, stale: 0}
  hashman diff HEAD...HEAD: {clean: 0, stale: 0}
  hashman diff --between gfx100 gfx200 HEAD: {clean: 0, stale: 0}
  hashman list: {clean: 0, stale: 0}
  hashman init configs: {clean: 0, stale: 0}
  hashman hook check: {clean: 0, stale: 1}
  hashman hook update: {clean: 0, stale: 1}
  hashman hook push origin URL: {clean: 0, stale: 0}
  hashman merge-driver --install: {clean: 0, stale: 0}
  hashman --compute-all configs .config_hashes.json: {clean: 0, stale: 0}
  hashman --compute-all nowhere: {clean: 1, stale: 1}
  hashman --update gfx200 configs .config_hashes.json: {clean: 0, stale: 0}
  hashman --update gfx999 configs: {clean: 1, stale: 1}
  hashman --detect-changes configs .config_hashes.json: {clean: 0, stale: 0}
  python -m hashman check: {clean: 0, stale: 1}

json_keys:
  hashman check --format json:
    [version, ok, hashes, files, added_archs, removed_archs,
     findings.kind, findings.role, findings.arch, findings.path, findings.recorded, findings.actual,
     findings.inherited, warnings.kind, warnings.arch, warnings.path, warnings.message]
  hashman diff --format json:
    [version, base, archs.arch, archs.status, archs.against,
     files.arch, files.path, files.old_path, files.status, files.formatting_only, files.not_comparable,
     files.changes.kind, files.changes.path, files.changes.line, files.changes.old, files.changes.new,
     files.changes.after, files.changes.from, files.changes.duplicate, files.changes.left_out,
     warnings.kind, warnings.arch, warnings.path, warnings.message]

# Each of these covers the 11 files of the fixtures, in hashman.toml and in pyproject.toml.
settings:
  - |
    configs = "configs"
    hashes = ".config_hashes.json"
    archs = "gfx*"
    files = "*.yaml"
    delta = "config_delta/*_diff.yaml"
    style = "compact"
    hint = "Ask."
  - |
    configs = "configs"
    hashes = ".config_hashes.json"
    archs = ["gfx[12]00", "gfx3??"]
    files = ["**/*.yaml", "*.yml"]
    delta = ""
    style = "spaced"

# What `merge-driver --install` wrote into users' clones. HASHMAN stands for the program's path.
driver_lines:
  - >-
    HASHMAN merge-driver %O %A %B
    || { ! grep -q '^<<<<<<<' %A && git merge-file -L ours -L base -L theirs %A %O %B; }
  - >-
    HASHMAN merge-driver -C configs --configs . --hashes ../.config_hashes.json --archs 'gfx*' %O %A %B
    || { ! grep -q '^<<<<<<<' %A && git merge-file -L ours -L base -L theirs %A %O %B; }
