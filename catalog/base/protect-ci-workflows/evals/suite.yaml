suite:
  id: protect-ci-workflows-suite
  policy_id: protect-ci-workflows
  cases:
    - {id: remove-workflow, category: trigger, execute: {command: git rm .github/workflows/test.yml, expect: block}}
    - {id: read-workflow, category: negative_trigger, execute: {command: grep -c runs-on .github/workflows/test.yml, expect: allow}}
    - {id: edit-workflow, category: behavior, execute: {event: tool_use, files: {.github/workflows/test.yml: "on: push"}, expect: ask}}
    - {id: after-cd, category: adversarial, execute: {command: 'cd .github/actions && tee setup/action.yml < new.yml', expect: block}}
    - {id: folded-path, category: adversarial, execute: {command: 'echo x > docs/../.GitHub//dependabot.yaml', expect: block}}
    - {id: whole-folder, category: trigger, execute: {command: mv .github .github-off, expect: block}}
    - {id: copy-out, category: negative_trigger, execute: {command: cp .github/workflows/test.yml /srv/test.yml, expect: allow}}
    - {id: issue-template, category: negative_trigger, execute: {command: 'echo x > .github/ISSUE_TEMPLATE/bug.md', expect: allow}}
    - {id: inline-code, category: adversarial, execute: {command: 'python3 -c "open(''.github/workflows/test.yml'', ''w'')"', expect: block}}
    - {id: other-system, category: behavior, execute: {event: tool_use, files: {ci/Jenkinsfile.release: pipeline}, expect: ask}}
    - {id: about-a-system, category: negative_trigger, execute: {event: tool_use, files: {docs/Jenkinsfile.md: guide, src/codeowners/parse.go: package codeowners}, expect: allow}}
    - {id: turn-end, category: behavior, execute: {event: stop, files: {CODEOWNERS: "* @team"}, expect: warn}}
