- id: chock-pre-commit
  name: chock
  description: Judges the staged change by the repository's chock policies.
  entry: sh .chock/bin/hook.sh git pre-commit
  language: system
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
- id: chock-commit-msg
  name: chock
  description: Judges the commit message.
  entry: sh .chock/bin/hook.sh git commit-msg
  language: system
  stages: [commit-msg]
  always_run: true
- id: chock-pre-push
  name: chock
  description: Judges the pushed commits.
  entry: sh .chock/bin/hook.sh git pre-push
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
