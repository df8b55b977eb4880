- id: chock-pre-commit
  name: chock
  description: Judges the staged change by the repository's chock policies.
  entry: chock hook git pre-commit
  language: rust
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
- id: chock-commit-msg
  name: chock
  description: Judges the commit message.
  entry: chock hook git commit-msg
  language: rust
  stages: [commit-msg]
  always_run: true
- id: chock-pre-push
  name: chock
  description: Judges the pushed commits.
  entry: chock hook git pre-push
  language: rust
  stages: [pre-push]
  always_run: true
  pass_filenames: false
