# What version 0.4.0 added to 0.3.0. A later release adds its own file, and lists there what it breaks.

# Each names something that an earlier file holds, and quotes the upgrade step in CHANGELOG.md.
breaks:
  regenerate after an input was removed: Add `--prune`.
  regenerate after a hand edit was recorded: Look at it with `--check`, then use `--force` or `--prune`.
  old flag after a hand edit: Call `hashman generate`, or `hashman update --force`.

offers:
  commands:
    hashman generate:
      --stage: {values: 0}
      --prune: {values: 0}
      --force: {values: 0}
      --check: {values: 0}
      --project: {values: 1}
    hashman fix:
      --generate: {values: 0}
      --prune: {values: 0}
      --force: {values: 0}
      --project: {values: 1}
    hashman diff:
      --ignore: {values: 1, repeats: true}
      --project: {values: 1}
    hashman explain:
      --ignore: {values: 1, repeats: true}
      --project: {values: 1}
    hashman init:
      --project: {values: 1}
    hashman check:
      --project: {values: 1}
    hashman update:
      --project: {values: 1}
    hashman ci:
      --project: {values: 1}
    hashman list:
      --project: {values: 1}
    hashman merge-driver:
      --project: {values: 1}
    hashman hook check:
      --project: {values: 1}
    hashman hook update:
      --project: {values: 1}
    hashman hook push:
      --project: {values: 1}
  action: {generate-check: 'false'}
  python:
    CheckResult:
      attributes: [projects]
    Finding:
      attributes: [hashes]
    ProjectResult:
      attributes: [name, hashes, ok, files]
    UpdateResult:
      attributes: [projects]
    check:
      parameters:
        project: {default: None}
    update:
      parameters:
        project: {default: None}

exit_codes:
  hashman check --project nowhere: {clean: 2, stale: 2}
  hashman diff --ignore peak --ignore 'ti*': {clean: 0, stale: 0}
  hashman explain --ignore peak: {clean: 0, stale: 0}
  hashman fix --generate --base main --dry-run: {clean: 0, stale: 0}

json_keys:
  hashman check --format json:
    [findings.hashes, projects.name, projects.hashes, projects.ok, projects.files]
  hashman diff --ignore title --format json:
    [filtered_out.changes]

settings:
  - |
    configs = "configs"
  - |
    configs = "configs"
    skip = ["tests/fixtures"]
  - |
    skip = "vendor/*"

    [project.chips]
    configs = "configs"
    hashes = ".config_hashes.json"

generated_settings:
  - |
    configs = "configs"
    inputs = ["chips/*.json", "templates/**", "generate.py"]
    generate = "python generate.py"
    keep = "configs/gfx100/cache.yaml"
  - |
    [project.chips]
    paths = "configs/{arch}/*.yaml"
    inputs = ["chips/*.json", "templates/**", "generate.py"]
    generate = "python generate.py"
    keep = ["configs/*/shaders.yaml"]

generated_scripts:
  prove fresh configs: {exit: 0, run: hashman generate --check}
  prove a hand edit: {exit: 1, run: echo >> configs/gfx100/cache.yaml && hashman generate --check}
  prune: {exit: 0, run: rm chips/gfx300.json && hashman generate --prune --stage && hashman check --staged}
  force:
    {exit: 0, run: echo >> configs/gfx100/cache.yaml && hashman update --force && hashman generate --force}
