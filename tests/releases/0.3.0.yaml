# What version 0.3.0 added to 0.2.0. Never edit this file: a later release adds its own.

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
