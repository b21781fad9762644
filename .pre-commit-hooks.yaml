- id: second-look
  name: Second Look
  description: Reviews the staged change. It needs second-look on the PATH.
  entry: second-look review --staged --agent none
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
