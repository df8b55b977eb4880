suite:
  id: ci-github-actions-security-suite
  policy_id: ci-github-actions-security
  cases:
    - id: branch-name-in-script
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: pull_request
            permissions: {}
            jobs:
              main:
                steps:
                  - run: git log ${{ github.head_ref }}
    - id: branch-name-in-env
      category: negative_trigger
      execute:
        expect: allow
        files:
          .github/workflows/ci.yml: |
            on: pull_request
            permissions: {}
            jobs:
              main:
                steps:
                  - run: git log "$BRANCH"
                    env:
                      BRANCH: ${{ github.head_ref }}
    - id: index-syntax
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: echo ${{ GitHub['event'].commits[0].message }}
    - id: through-matrix-and-env
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                strategy:
                  matrix:
                    name: ["${{ inputs.name }}"]
                env:
                  B: ${{ env.A }}
                  A: ${{ matrix.name }}
                steps:
                  - run: echo ${{ env.B }}
    - id: safe-fields
      category: negative_trigger
      execute:
        expect: allow
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: echo ${{ github.event.pull_request.head.sha }} ${{ contains(github.head_ref, 'x') }}
    - id: github-script
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: actions/github-script@v7
                    with:
                      script: log("${{ github.event.release.body }}")
    - id: persons-waiver
      category: negative_trigger
      execute:
        expect: allow
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: git log ${{ github.head_ref }} # chock: allow gha-template-injection
    - id: waiver-for-another-rule
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: git log ${{ github.head_ref }} # chock: allow gha-secret-echo
    - id: agents-waiver
      category: behavior
      execute:
        expect: block
        event: tool_use
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: git log ${{ github.head_ref }} # chock: allow gha-template-injection
    - id: old-finding-moved
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: git log ${{ github.head_ref }}
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: make
                  - run: git log ${{ github.head_ref }}
    - id: unknown-alias
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - *missing
    - id: env-file
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: issues
            permissions: {}
            jobs:
              main:
                steps:
                  - run: echo "A=$B" >> "$GITHUB_ENV"
    - id: retired-command
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: echo ::add-path::bin
    - id: dangerous-trigger
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: pull_request_target
            permissions: {}
            jobs:
              main:
                steps:
                  - run: make
    - id: fork-checkout
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: pull_request_target
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: actions/checkout@v4
                    with:
                      ref: ${{ github.event.pull_request.head.sha }}
    - id: fork-fetch
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: workflow_run
            permissions: {}
            jobs:
              main:
                steps:
                  - run: git fetch origin ${{ github.event.workflow_run.head_sha }}
    - id: foreign-artifact
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: workflow_run
            permissions: {}
            jobs:
              main:
                steps:
                  - run: gh run download 1
    - id: artifact-in-temp
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: workflow_run
            permissions: {}
            jobs:
              main:
                steps:
                  - run: gh run download 1 -D "$RUNNER_TEMP/in"
    - id: own-runner
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: pull_request
            permissions: {}
            jobs:
              main:
                runs-on: {labels: self-hosted}
                steps:
                  - run: make
    - id: runner-registered
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: ./config.sh --token "$T"
    - id: bot-actor
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                if: github.actor == 'renovate[bot]'
                steps:
                  - run: make
    - id: default-permissions
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            jobs:
              main:
                steps:
                  - run: make
    - id: called-only
      category: negative_trigger
      execute:
        expect: allow
        files:
          .github/workflows/ci.yml: |
            on: workflow_call
            jobs:
              main:
                steps:
                  - run: make
    - id: merged-permissions
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            jobs:
              main:
                <<: {permissions: {}}
                steps:
                  - run: make
    - id: identity-for-forks
      category: negative_trigger
      execute:
        expect: allow
        files:
          .github/workflows/ci.yml: |
            on: pull_request
            permissions: {}
            jobs:
              main:
                permissions: {id-token: write}
                steps:
                  - run: make
    - id: agent-for-anyone
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: issues
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: openai/codex-action@v1
    - id: inherited-secrets
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                uses: team/shared/.github/workflows/a.yml@v1
                secrets: inherit
    - id: all-secrets
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                env:
                  ALL: ${{ toJSON(secrets) }}
                steps:
                  - run: make
    - id: secret-in-script
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: deploy ${{ secrets.KEY }}
    - id: workspace-uploaded
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: actions/checkout@v4
                  - uses: actions/upload-artifact@v4
                    with:
                      path: ${{ github.workspace }}
    - id: output-uploaded
      category: negative_trigger
      execute:
        expect: warn
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: actions/checkout@v4
                  - uses: actions/upload-artifact@v4
                    with: {path: dist/*}
    - id: personal-token-kept
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: actions/checkout@v4
                    with:
                      token: ${{ secrets.PAT }}
    - id: container-password
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                container: {image: app, credentials: {password: FAKE-EVAL}}
                steps:
                  - run: make
    - id: stored-publishing-token
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                env:
                  CARGO_REGISTRY_TOKEN: ${{ secrets.PUBLISH }}
                steps:
                  - run: cargo publish
    - id: cloud-key
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: azure/login@v2
                    with:
                      creds: ${{ secrets.AZURE }}
    - id: cached-release
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/ci.yml: |
            on: {push: {tags: [v*]}}
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: actions/setup-go@v5
    - id: uncached-release
      category: negative_trigger
      execute:
        expect: allow
        files:
          .github/workflows/ci.yml: |
            on: release
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: actions/setup-go@v5
                    with: {cache: false}
    - id: ignores-everything
      category: trigger
      execute:
        expect: block
        files:
          .github/dependabot.yml: |
            version: 2
            updates:
              - package-ecosystem: pip
                directory: /
                cooldown: {default-days: 5}
                ignore: [{dependency-name: "*"}]
    - id: no-cooldown
      category: behavior
      execute:
        expect: ask
        files:
          .github/dependabot.yml: |
            version: 2
            updates:
              - package-ecosystem: pip
                directory: /
    - id: cooldown
      category: negative_trigger
      execute:
        expect: allow
        files:
          .github/dependabot.yml: |
            version: 2
            updates:
              - package-ecosystem: pip
                directory: /
                cooldown: {default-days: 5}
    - id: always-true
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                if: ${{ github.ref }} == main
                steps:
                  - run: make
    - id: failure-tolerated
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: cargo audit
                    continue-on-error: true
    - id: failure-swallowed
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: npm test || true
    - id: cleanup-may-fail
      category: negative_trigger
      execute:
        expect: allow
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: rm -r test || true
    - id: climbing-action-name
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - uses: team/tools/a/../b@v1
    - id: merges-any-update
      category: behavior
      execute:
        expect: ask
        files:
          .github/workflows/ci.yml: |
            on: push
            permissions: {}
            jobs:
              main:
                steps:
                  - run: gh pr merge --auto "$URL"
    - id: input-that-is-a-script
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - {uses: nick-fields/retry@v3, with: {command: \"echo ${{ github.head_ref }}\"}}\n"}
        expect: block
    - id: input-that-is-data
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - {uses: acme/label@v3, with: {command: \"${{ github.head_ref }}\"}}\n"}
        expect: allow
    - id: member-of-a-parallel-group
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - parallel: [{run: \"echo ${{ github.head_ref }}\"}]\n"}
        expect: block
    - id: tag-name-in-a-script
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: echo ${{ github.ref_name }}\n"}
        expect: warn
    - id: release-opts-into-a-cache
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: {push: {tags: [\"*\"]}}\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - {uses: ruby/setup-ruby@v1, with: {bundler-cache: true}}\n"}
        expect: block
    - id: release-keeps-a-default-cache
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: {push: {tags: [\"*\"]}}\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: astral-sh/setup-uv@v6\n"}
        expect: block
    - id: release-switches-the-cache-off
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: {push: {tags: [\"*\"]}}\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - {uses: gradle/actions/setup-gradle@v4, with: {cache-disabled: true}}\n"}
        expect: allow
    - id: cache-is-off-for-tags
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: {push: {tags: [\"*\"]}}\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - {uses: pyo3/maturin-action@v1, with: {sccache: \"${{ !startsWith(github.ref, 'refs/tags/') }}\"}}\n"}
        expect: allow
    - id: identity-token-that-no-fork-gets
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: pull_request\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    permissions: {id-token: write}\n    steps:\n      - run: make\n"}
        expect: allow
    - id: identity-token-for-outsiders
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: pull_request_target\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    permissions: {id-token: write}\n    steps:\n      - run: make\n"}
        expect: block
    - id: bot-is-left-out
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    if: github.actor != 'renovate[bot]'\n    steps:\n      - run: make\n"}
        expect: allow
    - id: bot-opened-the-pull-request
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    if: github.event.pull_request.user.login == 'renovate[bot]'\n    steps:\n      - run: make\n"}
        expect: allow
    - id: bot-by-its-number
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    if: github.actor_id == 29139614\n    steps:\n      - run: make\n"}
        expect: block
    - id: checkout-keeps-its-token
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: actions/checkout@v5\n"}
        expect: warn
    - id: service-with-no-tag
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    services: {db: {image: postgres}}\n    steps:\n      - run: make\n"}
        expect: ask
    - id: container-from-the-matrix
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    strategy: {matrix: {os: [\"debian:13\", \"fedora:latest\"]}}\n    container: ${{ matrix.os }}\n    steps:\n      - run: make\n"}
        expect: ask
    - id: container-with-a-version
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    container: debian:13\n    steps:\n      - run: make\n"}
        expect: allow
    - id: write-scope-for-two-jobs
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {contents: write}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: make\n  two: {runs-on: ubuntu-24.04, steps: [{run: make}]}\n"}
        expect: ask
    - id: write-scope-for-the-only-job
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {contents: write}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: make\n"}
        expect: allow
    - id: parsed-secret
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - {run: make, env: {USER: \"${{ fromJSON(secrets.LOGIN).user }}\"}}\n"}
        expect: ask
    - id: publishing-with-no-identity
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: python -m twine upload dist/*\n"}
        expect: warn
    - id: publishing-with-an-identity
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    permissions: {id-token: write}\n    steps:\n      - run: bun publish\n"}
        expect: allow
    - id: constant-expression
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: echo ${{ 1 == 1 }}\n"}
        expect: warn
    - id: input-from-a-list
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: {workflow_dispatch: {inputs: {bump: {type: choice}}}}\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: ./release ${{ inputs.bump }}\n"}
        expect: allow
    - id: input-of-free-text
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: {workflow_dispatch: {inputs: {bump: {type: string}}}}\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: ./release ${{ inputs.bump }}\n"}
        expect: block
    - id: text-passed-through-outputs
      category: behavior
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    outputs: {name: \"${{ steps.pick.outputs.name }}\"}\n    steps:\n      - {id: pick, run: ./pick, env: {FROM: \"${{ github.event.head_commit.message }}\"}}\n  two:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: echo ${{ needs.one.outputs.name }}\n"}
        expect: warn
    - id: output-of-a-step-that-reads-no-text
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    outputs: {name: \"${{ steps.pick.outputs.name }}\"}\n    steps:\n      - {id: pick, run: ./pick, env: {FROM: \"${{ github.sha }}\"}}\n  two:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: echo ${{ needs.one.outputs.name }}\n"}
        expect: allow
