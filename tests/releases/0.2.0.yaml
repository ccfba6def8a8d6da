# What version 0.2.0 added to 0.1.0. A later release adds its own file, and lists there what it breaks.

offers:
  commands:
    hashman fix:
      --base: {values: 1}
      --dry-run: {values: 0}
      --signoff: {values: 0}
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman ci:
      --base: {values: 1}
      --diff: {values: 0}
      --fix: {values: 0}
      -C: {values: 1}
      --configs: {values: 1}
      --hashes: {values: 1}
      --archs: {values: 1, repeats: true}
    hashman diff:
      --only: {values: 1, repeats: true}
      --exclude: {values: 1, repeats: true}
  action: {fix: 'false', token: ''}
  python:
    CheckResult:
      attributes: [root]
    UpdateResult:
      attributes: [root]

exit_codes:
  hashman fix --base main --dry-run: {clean: 0, stale: 0}
  hashman fix --base nowhere: {clean: 2, stale: 2}
  hashman ci: {clean: 0, stale: 1}
  hashman ci --base HEAD --diff: {clean: 0, stale: 1}
  hashman diff HEAD..HEAD: {clean: 0, stale: 0}
  hashman diff --only gfx200 --only configs/gfx300 --exclude summary.yaml: {clean: 0, stale: 0}
  hashman init configs/gfx100 configs/gfx200: {clean: 0, stale: 0}

json_keys:
  hashman diff --exclude summary.yaml --format json:
    [filtered_out.files, filtered_out.archs, files.changes.not_added, files.changes.leaves_null,
     files.changed_lines.omitted, files.changed_lines.lines.kind, files.changed_lines.lines.line,
     files.changed_lines.lines.text]

settings:
  - |
    hashes = ".config_hashes.json"
    paths = "configs/{arch}/**/*.yaml"
  - |
    hashes = ".config_hashes.json"
    paths = ["configs/*/config_delta/*.yaml", "configs/{arch}/*.yaml", "!**/enc-*"]
    archs = ["gfx*", "!gfx9*"]
    validate = false
  - |
    configs = "configs"
    hashes = ".config_hashes.json"
    files = ["*.yaml", ".*.yaml", "!enc-*"]
