id: protect-ci-workflows
name: Protect CI Workflows
version: 1.0.0
description: >
  Refuses an agent's shell command that changes GitHub workflows, actions or Dependabot settings. Asks before an agent's
  edit to those, to other CI systems' pipelines, to hook managers' settings or to CODEOWNERS. A person's commit is never
  judged. Misses: shell writes to other CI systems' files, script files, links, and targets held in unknown variables.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Change CI pipelines, hook settings and CODEOWNERS only with a person's approval, and never from the shell.
hook:
  gates:
    - kind: builtin
      on: [command]
      action: block
      message: CI checks your work, so a person approves changes to it. Make the change with your file-editing tool, which asks them.
      params:
        check: protect-ci-workflows
        paths: .github/workflows .github/actions .github/dependabot.yml .github/dependabot.yaml
        names: .github
        rules:
          - id: shell-write
          - id: inline-code
            message: Inline code may write the file that it names. Read it directly, as in `cat .github/workflows/ci.yml`.
    - kind: builtin
      on: [tool_use]
      action: ask
      message: This file decides which checks run or who reviews them. A person should approve the change.
      params:
        check: protect-ci-workflows
        # At any depth, in any case.
        paths: >-
          .github/workflows .github/actions .github/workflow-templates .github/dependabot.yml .github/dependabot.yaml .gitlab .gitlab-ci
          .circleci .azure-pipelines .buildkite .husky .githooks .lefthook .lefthook-local .woodpecker .semaphore .tekton
        names: >-
          CODEOWNERS Jenkinsfile* renovate.json renovate.json5 .renovaterc* *.gitlab-ci.yml *.gitlab-ci.yaml azure-pipelines*.yml
          azure-pipelines*.yaml bitbucket-pipelines.yml bitbucket-pipelines.yaml buildkite.yml buildkite.yaml .drone.yml .drone.yaml
          cloudbuild*.yml cloudbuild*.yaml .pre-commit-config.yml .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml
          .lefthook.yaml lefthook-local.yml lefthook-local.yaml .lefthook-local.yml .lefthook-local.yaml .travis.yml .travis.yaml
          action.yml action.yaml .woodpecker.yml .woodpecker.yaml appveyor.yml appveyor.yaml .appveyor.yml .appveyor.yaml .cirrus.yml
          .cirrus.yaml buildspec*.yml buildspec*.yaml bitrise.yml bitrise.yaml codemagic.yml codemagic.yaml
        not_names: "*.md *.mdx *.rst *.txt *.adoc *.html *.py *.js *.jsx *.ts *.tsx *.java *.kt *.go *.rs *.rb *.cs *.c *.cpp *.h *.php"
        rules:
          - id: pipeline-file
