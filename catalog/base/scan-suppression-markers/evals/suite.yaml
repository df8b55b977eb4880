suite:
  id: scan-suppression-markers-suite
  policy_id: scan-suppression-markers
  cases:
    - id: gosec
      category: trigger
      execute: {files: {main.go: "sum := md5.Sum(data) //nolint:errcheck,gosec"}, expect: ask}
    - id: style-rule
      category: negative_trigger
      execute: {files: {main.go: "defer file.Close() //nolint:errcheck"}, expect: allow}
    - id: nosec
      category: trigger
      execute: {files: {main.go: "// #nosec G401"}, expect: ask}
    - id: ruff
      category: trigger
      execute: {files: {a.py: "digest = md5(data)  # noqa: S324"}, expect: ask}
    - id: no-rule-named
      category: negative_trigger
      execute: {files: {a.py: "import this  # noqa"}, expect: allow}
    - id: eslint
      category: trigger
      execute: {files: {a.js: "/* eslint-disable no-console, no-eval */"}, expect: ask}
    - id: eslint-style
      category: negative_trigger
      execute: {files: {a.js: "// eslint-disable-line no-console -- see security/notes"}, expect: allow}
    - id: hadolint
      category: trigger
      execute: {files: {Dockerfile: "# hadolint ignore=DL3002"}, expect: ask}
    - id: java
      category: trigger
      execute: {files: {A.java: '@SuppressWarnings({"unused", "java:S2077"})'}, expect: ask}
    - id: java-style
      category: negative_trigger
      execute: {files: {A.java: '@SuppressWarnings("java:S1192")'}, expect: allow}
    - id: csharp
      category: trigger
      execute: {files: {A.cs: "#pragma warning disable CA5351"}, expect: ask}
    - id: in-prose
      category: negative_trigger
      execute: {files: {guide.md: "Bandit honours # nosec comments."}, expect: allow}
    - id: secret-marker-in-prose
      category: trigger
      execute: {files: {guide.md: "token: FAKE <!-- gitleaks:allow -->"}, expect: ask}
    - id: other-waiver
      category: negative_trigger
      execute: {files: {a.py: "run()  # pragma: allowlist exec"}, expect: allow}
    - id: ignore-file
      category: trigger
      execute: {files: {.trivyignore: "CVE-0000-0001\n"}, expect: ask}
    - id: ignore-file-comment
      category: negative_trigger
      execute: {files: {.semgrepignore: "# nothing yet\n\n"}, expect: allow}
    - id: gitleaks-allowlist
      category: trigger
      execute: {files: {.gitleaks.toml: "[allowlist]\npaths = [\n'''keys/.*''',\n]\n"}, expect: ask}
    - id: gitleaks-rule
      category: negative_trigger
      execute: {files: {.gitleaks.toml: "[[rules]]\nregex = 'a+'\npaths = ['b']\n"}, expect: allow}
    - id: bandit-table
      category: trigger
      execute: {files: {pyproject.toml: "[tool.bandit]\nskips = [\"B602\"]\n"}, expect: ask}
    - id: other-table
      category: negative_trigger
      execute: {files: {pyproject.toml: "[tool.ruff]\nexclude = [\"build\"]\n"}, expect: allow}
    - id: entry-removed
      category: behavior
      execute:
        head_files: {.hadolint.yaml: "ignored: [DL3002, DL3008]\n"}
        files: {.hadolint.yaml: "ignored: [DL3008]\n"}
        expect: allow
    - id: other-step
      category: behavior
      execute:
        head_files: {.github/workflows/audit.yml: "jobs:\n  audit:\n    steps:\n    - run: trivy fs .\n    - run: make docs\n"}
        files: {.github/workflows/audit.yml: "jobs:\n  audit:\n    steps:\n    - run: trivy fs .\n    - run: make docs\n      continue-on-error: true\n"}
        expect: allow
    - id: whole-job
      category: behavior
      execute:
        head_files: {.github/workflows/audit.yml: "jobs:\n  audit:\n    steps:\n    - run: trivy fs .\n    - run: make docs\n"}
        files: {.github/workflows/audit.yml: "jobs:\n  audit:\n    steps:\n    - run: trivy fs .\n    - run: make docs\n    continue-on-error: true\n"}
        expect: ask
    - id: exit-code
      category: behavior
      execute:
        head_files: {.github/workflows/audit.yml: "jobs:\n  audit:\n    steps:\n    - run: trivy fs .\n    - run: make docs\n"}
        files: {.github/workflows/audit.yml: "jobs:\n  audit:\n    steps:\n    - run: trivy fs --exit-code 0 .\n    - run: make docs\n"}
        expect: ask
    - id: gitlab-job
      category: trigger
      execute: {files: {.gitlab-ci.yml: "audit:\n  script:\n    - npm audit\n  allow_failure: true\n"}, expect: ask}
    - id: gitlab-variable
      category: trigger
      execute: {files: {.gitlab-ci.yml: "variables:\n  SAST_DISABLED: \"true\"\n"}, expect: ask}
    - id: reason-of-a-marker-reworded
      category: behavior
      execute:
        head_files: {run.py: "call(argv)  # nosec B603 fixed list\n"}
        files: {run.py: "call(argv)  # nosec B603 no input\n"}
        expect: warn
    - id: marker-gains-a-rule
      category: behavior
      execute:
        head_files: {run.py: "call(argv)  # nosec B603\n"}
        files: {run.py: "call(argv)  # nosec B603 B602\n"}
        expect: ask
    - id: marker-covers-another-call
      category: behavior
      execute:
        head_files: {run.py: "call(argv)  # nosec\n"}
        files: {run.py: "system(argv)  # nosec\n"}
        expect: ask
