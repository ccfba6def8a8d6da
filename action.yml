name: hashman
description: Fail a pull request or push that makes the config hashes stale.
inputs:
  directory:
    description: Where to look for the project, as with -C.
    default: .
  configs:
    description: The folder of the architectures, as with --configs.
    default: ""
  hashes:
    description: The hashes file, as with --hashes.
    default: ""
  archs:
    description: Which folders are architectures, as with --archs.
    default: ""
  base:
    description: >-
      The commit to inherit drift from. By default, the target of a pull request or merge group,
      and none for any other event.
    default: ""
  diff-summary:
    description: Set to true to add what changed in the configs to the step summary.
    default: "false"
  fix:
    description: Set to true to push a commit that mends a pull request's hashes, as with --fix.
    default: "false"
  generate-check:
    description: >-
      Set to true to run `hashman generate --check` too. That runs the branch's own generator, so it
      cannot go with fix.
    default: "false"
  signoff:
    description: Set to true to add a Signed-off-by line to the commits of fix, as with --signoff.
    default: "false"
  token:
    description: The token with which fix pushes, and lists the open pull requests.
    default: ""
runs:
  using: composite
  steps:
    - name: hashman ci
      shell: bash
      # Through the environment, so that no input is ever read as shell code.
      env:
        HASHMAN_DIRECTORY: ${{ inputs.directory }}
        HASHMAN_CONFIGS: ${{ inputs.configs }}
        HASHMAN_HASHES: ${{ inputs.hashes }}
        HASHMAN_ARCHS: ${{ inputs.archs }}
        HASHMAN_BASE: ${{ inputs.base }}
        HASHMAN_DIFF_SUMMARY: ${{ inputs.diff-summary }}
        HASHMAN_FIX: ${{ inputs.fix }}
        HASHMAN_GENERATE_CHECK: ${{ inputs.generate-check }}
        HASHMAN_SIGNOFF: ${{ inputs.signoff }}
        HASHMAN_TOKEN_INPUT: ${{ inputs.token }}  # even an empty one would win over the caller's HASHMAN_TOKEN
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
