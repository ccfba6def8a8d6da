# always_run, because a `files` filter would skip a commit that only deletes a config.
# The command is in `entry`, because a user's `args` replace the hook's.
- id: hashman-check
  name: hashman check
  description: Refuse a commit that makes the config hashes stale.
  entry: hashman hook check
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: hashman-update
  name: hashman update
  description: Record the configs that a commit changes, for you to stage.
  entry: hashman hook update
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: hashman-push
  name: hashman push
  description: Refuse a push that makes the config hashes stale.
  entry: hashman hook push
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
