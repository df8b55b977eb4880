suite:
  id: pin-github-actions-suite
  policy_id: pin-github-actions
  cases:
    - id: tag
      category: trigger
      execute: {files: {.github/workflows/build.yml: "- uses: acme/setup-tool@v2"}, expect: block}
    - id: commit-id
      category: negative_trigger
      execute:
        files: {.github/workflows/build.yml: "- uses: acme/setup-tool@0123456789abcdef0123456789abcdef01234567 # v2.1.0"}
        expect: allow
    - id: local
      category: negative_trigger
      execute: {files: {.github/workflows/build.yml: "- uses: './tools/prepare'"}, expect: allow}
    - id: short-id
      category: trigger
      execute: {files: {tools/action.yaml: "- uses: acme/lint@0123abc"}, expect: block}
    - id: longer-than-an-id
      category: trigger
      execute:
        files: {.github/workflows/build.yml: "- uses: acme/lint@0123456789abcdef0123456789abcdef01234567-next"}
        expect: block
    - id: comma-outside-flow
      category: trigger
      execute:
        files: {.github/workflows/build.yml: "- uses: acme/lint@0123456789abcdef0123456789abcdef01234567,x"}
        expect: block
    - id: hash-without-space
      category: trigger
      execute:
        files: {.github/workflows/build.yml: "- uses: acme/lint@0123456789abcdef0123456789abcdef01234567#x"}
        expect: block
    - id: second-of-a-flow-list
      category: trigger
      execute:
        files: {.github/workflows/build.yml: "steps: [{uses: acme/a@0123456789abcdef0123456789abcdef01234567}, {name: b, uses: acme/b@v1}]"}
        expect: block
    - id: json-pinned
      category: negative_trigger
      execute:
        files: {.github/workflows/build.yml: '  "uses": "acme/a@0123456789abcdef0123456789abcdef01234567",'}
        expect: allow
    - id: value-on-next-line
      category: trigger
      execute: {files: {.github/workflows/build.yml: "- uses:\n    acme/lint@v1\n"}, expect: block}
    - id: alias
      category: trigger
      execute: {files: {.github/workflows/build.yml: "- uses: *lint"}, expect: block}
    - id: block-scalar
      category: trigger
      execute: {files: {.github/workflows/build.yml: "- uses: >-\n    acme/lint@v1\n"}, expect: block}
    - id: explicit-key
      category: trigger
      execute: {files: {.github/workflows/build.yml: "- ? uses\n  : acme/lint@v1\n"}, expect: block}
    - id: escaped-key
      category: trigger
      execute: {files: {.github/workflows/build.yml: '- "us\x65s": acme/lint@v1'}, expect: block}
    - id: image-tag
      category: trigger
      execute: {files: {action.yml: "  image: docker://acme/lint:2"}, expect: block}
    - id: image-digest
      category: negative_trigger
      execute:
        files: {.github/workflows/build.yml: "- uses: docker://acme/lint@sha256:abababababababababababababababababababababababababababababababab"}
        expect: allow
    - id: not-a-key
      category: negative_trigger
      execute:
        files: {.github/workflows/build.yml: "# - uses: acme/lint@v1\n- run: echo causes: none\n- with:\n    script: |\n      const n = ok\n        ? 1 : 2\n"}
        expect: allow
    - id: old-line
      category: behavior
      execute:
        head_files: {.github/workflows/build.yml: "- uses: acme/lint@v1\n"}
        files: {.github/workflows/build.yml: "- uses: acme/lint@v1\n- run: make\n"}
        expect: allow
    - id: agents-own-waiver
      category: behavior
      execute:
        event: tool_use
        files: {.github/workflows/build.yml: "- uses: acme/lint@v1 # pragma: allowlist unpinned-action"}
        expect: block
    - id: own-repository
      category: negative_trigger
      execute:
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: $/.github/actions/prepare\n"}
        expect: allow
    - id: tag-of-an-unpinned-action-moves
      category: behavior
      execute:
        head_files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: acme/lint@v1\n"}
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: acme/lint@v2\n"}
        expect: warn
    - id: another-unpinned-action-takes-its-place
      category: behavior
      execute:
        head_files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: acme/lint@v1\n"}
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: other/lint@v1\n"}
        expect: block
    - id: second-use-beside-a-bump
      category: behavior
      execute:
        head_files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: acme/lint@v1\n"}
        files: {.github/workflows/w.yml: "on: push\npermissions: {}\njobs:\n  one:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: acme/lint@v2\n      - uses: acme/lint@v2\n"}
        expect: block
