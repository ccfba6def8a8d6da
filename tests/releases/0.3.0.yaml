# What version 0.3.0 added to 0.2.0. A later release adds its own file, and lists there what it breaks.

offers:
  commands:
    hashman generate:
      --no-validate: {values: 0}
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman init:
      --dry-run: {values: 0}
    hashman ci:
      --signoff: {values: 0}
  action: {signoff: 'false'}

exit_codes:
  hashman generate: {clean: 2, stale: 2}  # the fixtures name no generator
  hashman init --dry-run: {clean: 0, stale: 0}
  hashman ci --fix --signoff: {clean: 0, stale: 1}

settings:
  - |
    configs = "configs"
    hashes = ".config_hashes.json"
    message = "chore: update hashes"

generated_settings:
  - |
    configs = "configs"
    hashes = "hashes.json"
    inputs = ["chips/*.json", "templates/**", "generate.py", "!**/*.bak"]
    generate = "python 'generate.py'"
  - |
    paths = "configs/{arch}/*.yaml"
    hashes = "hashes.json"
    inputs = "chips/*.json"
    generate = "python generate.py"

# Each script runs in fixtures/generated, and ends with this exit code.
generated_scripts:
  regenerate after an edit: {exit: 0, run: echo >> templates/cache.yaml && hashman generate && hashman check}
  update after a hand edit: {exit: 2, run: echo >> configs/gfx100/cache.yaml && hashman update}
  regenerate after an input was removed: {exit: 0, run: rm chips/gfx300.json && hashman generate}
  regenerate after a hand edit was recorded:
    {exit: 0, run: echo >> configs/gfx100/cache.yaml && hashman update --force && hashman generate}
  old flag after a hand edit:
    {exit: 0, run: echo >> configs/gfx100/cache.yaml && hashman --compute-all configs hashes.json}
