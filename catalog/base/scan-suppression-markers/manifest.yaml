id: scan-suppression-markers
name: Scan Suppression Markers
version: 1.0.0
description: >
  Asks before a change silences a security scanner: a marker in a comment, a new entry in the scanner's ignore list, or
  a CI setting that lets the scan fail quietly. Markers for style rules, or for no rule at all, pass, and an edit
  to a marked line only warns while its calls and rules stay the same. Misses: scanners
  that are not listed, a scan that is deleted outright, and annotations split over lines.
artifact: hook
enforcement: verify
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gates:
    - kind: patterns
      on: [commit, tool_use]
      action: ask
      message: |
        Fix what a security scanner reports rather than silencing it.
        If the finding is wrong, explain why and let a person accept the marker.
      params:
        rules:
          # A secret scanner reads prose too, so its markers count in every file.
          - id: secret-scanner-marker
            pattern: '(?:#|//|/\*+|<!--|--|;|^\s*\*).*\b(?:gitleaks:\s*allow|trufflehog:\s*ignore|pragma:\s*(?:allow|white)list[ -](?:nextline )?secret)\b'
          - id: scanner-marker
            paths: ["!*.md", "!*.mdx", "!*.markdown", "!*.rst", "!*.adoc", "!*.txt", "!CHANGELOG*", "!CHANGES*", "!**/evals/suite.yaml",
              "!./.agents/policies/*", "!./.chock/*"]
            pattern:
              - '(?i)(?:#|//|/\*+|<!--|--|;|^\s*\*)\s*(?:nosec|nosemgrep|nosem|gosec:disable)\b'
              - '(?:#|//|/\*+|<!--|--|;|^\s*\*).*\bNOSONAR\b'
              - '(?i)#\s*(?:(?:ruff|flake8)\s*:\s*)?noqa\s*:\s*(?:[a-z]+\d+[\s,]+)*s(?:[02-9]\d\d|1[1-9]\d|10[02-9])\b'
              - '(?:#|//|/\*+|<!--|--|;|^\s*\*)\s*nolint\s*:\s*(?:[\w-]+\s*,\s*)*gosec\b'
              - '(?:#|//|/\*+|<!--|--|;|^\s*\*)\s*eslint-disable(?:-next-line|-line)?\s+(?:[\w@/-]+\s*,\s*)*(?:security[\w-]*/|no-unsanitized/|no-secrets/|xss/|(?:@typescript-eslint/)?no-(?:implied-)?eval\b|no-new-func\b|no-script-url\b)'
              - |-
                /\*\s*eslint\s[^*]*(?:security[\w-]*/|no-unsanitized/|no-secrets/|xss/|(?:@typescript-eslint/)?no-(?:implied-)?eval\b|no-new-func\b|no-script-url\b)[\w/-]*["']?\s*:[\s\["']*(?:off|0)\b
              - '(?:#|//|/\*+|<!--|--|;|^\s*\*)\s*(?:(?:checkov|bridgecrew):\s*skip|(?:tfsec|trivy):\s*ignore|kics-scan (?:ignore|disable)|hadolint (?:global )?ignore)'
              - '(?:#|//|/\*+|<!--|--|;|^\s*\*)\s*(?:zizmor:\s*ignore|(?:codeql|lgtm)\s*\[|bearer:disable|cfn[_-](?:nag|lint)[\s:_-]+(?:disable|ignore|suppress))'
              - '(?i)(?:#|//|/\*+|<!--|--|;|^\s*\*)\s*(?:devskim:\s*ignore|(?:file )?deepcode ignore|snyk[: ]ignore)'
              - |-
                ^[\s"']*(?:rules_to_suppress|ignore_checks)["']?\s*:
              - '@psalm-(?:suppress\s+(?:\w+\s*,\s*)*Tainted|taint-escape)'
              - '#\s*rubocop\s*:\s*(?:disable|todo)\s+(?:[\w/]+\s*,\s*)*Security\b'
              - '#!?\[(?:cfg_attr\(.*)?\s*(?:allow|expect)\s*\([^)]*\bunsafe_code\b'
              - '@(?:\w+[.:])*Suppress(?:FB)?(?:Warnings|Lint)?\s*\(.*"(?:(?:java|squid|kotlin):S(?:2068|207[678]|2083|209[12]|2245|2612|2631|2755|3329|3330|3649|442[36]|4502|4790|4830|5122|513[15]|514[456]|5332|5344|544[35]|5527|554[27]|5659|5852|6418|6437)\b|(?i:[^"]*(?:security|findsecbugs|_injection))|SQL_|XSS_|XXE_|WEAK_|PATH_TRAVERSAL|HARD_CODE_|PREDICTABLE_RANDOM|OBJECT_DESERIALIZATION|DMI_CONSTANT_DB_PASSWORD|TrustAll|BadHostname|SetJavaScriptEnabled)'
              - '(?:#\s*pragma\s+warning\s+disable|\bSuppressMessage(?:Attribute)?\s*\().*\b(?:CA(?:21\d\d|23\d\d|3\d{3}|5\d{3})|SCS\d{4}|Security")'
            # The calls on the line and the rules that are silenced. Every line has a start, so every marker has a subject.
            subject: ['^', '\w+\(', '\b[A-Z][A-Z_-]*\d+\b', '\b(?:security[\w-]*/|no-)[\w/-]+', '\b(?:ignore|skip|nolint|nosemgrep)\s*[:=\[]\s*[\w.,-]+']
          - id: scanner-disabled
            paths: ["*.gitlab-ci.y*ml", "**/.gitlab/*.y*ml"]
            pattern: |-
              ^[^#]*\b(?:SAST|SAST_IAC|DAST|SECRET_DETECTION|DEPENDENCY_SCANNING|CONTAINER_SCANNING|API_FUZZING|API_SECURITY)_DISABLED["']?\s*[:=]\s*["']?(?i:true|1|yes)\b
            message: Leave the scan switched on, and fix what it reports.
    - kind: builtin
      on: [commit, tool_use]
      action: ask
      files: [.gitleaksignore, .trivyignore*, .semgrepignore, "*gitleaks.toml", .checkov.y*ml, "*hadolint.y*ml", .ansible-lint*,
        ansible-lint.y*ml, .bandit, "*bandit.y*ml", pyproject.toml, setup.cfg, tox.ini, .snyk, "*zizmor.y*ml", "**/.github/workflows/*",
          "**/.github/actions/*.y*ml", action.y*ml, "*.gitlab-ci.y*ml", "**/.gitlab/*.y*ml", "*azure-pipelines*.y*ml", "**/.azure-pipelines/*",
          "**/.circleci/*", "**/.buildkite/*", bitbucket-pipelines.y*ml, .travis.y*ml, .drone.y*ml, cloudbuild*.y*ml, Jenkinsfile*]
      message: Do not add to a scanner's ignore list, or let a scan fail quietly.
      params:
        check: scan-suppression-markers
        rules:
          - {id: ignore-entry, action: ask, message: "Fix the finding. If it is wrong, explain why and let a person accept the entry."}
          - {id: soft-failure, action: ask, message: "Let the scan fail the build, and fix what it reports."}
        ignore_lists:
          - files: [.gitleaksignore, .trivyignore, .semgrepignore]
          - {files: .trivyignore.y*ml, keys: id}
          - {files: "*gitleaks.toml", section: allowlist, keys: paths regexes commits stopwords}
          - {files: .checkov.y*ml, keys: skip-check skip_check skip-path skip-framework soft-fail soft-fail-on}
          - {files: ["*hadolint.y*ml", "!**/workflows/*"], keys: ignored}
          - {files: [.ansible-lint*, ansible-lint.y*ml, "!**/workflows/*"], keys: skip_list warn_list}
          - {files: [.bandit, "*bandit.y*ml", "!**/workflows/*"], keys: &bandit skips exclude exclude_dirs}
          - {files: [pyproject.toml, setup.cfg, tox.ini], section: "bandit]", keys: *bandit}
          - {files: .snyk, keys: ignore exclude}
          - {files: ["*zizmor.y*ml", "!**/workflows/*"], keys: ignore disable}
        ci_files: ["**/.github/workflows/*",
          "**/.github/actions/*.y*ml", action.y*ml, "*.gitlab-ci.y*ml", "**/.gitlab/*.y*ml", "*azure-pipelines*.y*ml", "**/.azure-pipelines/*",
          "**/.circleci/*", "**/.buildkite/*", bitbucket-pipelines.y*ml, .travis.y*ml, .drone.y*ml, cloudbuild*.y*ml, Jenkinsfile*]
        scanners: '(?i)(?:\b|_)(?:bandit|semgrep|codeql|gitleaks|trufflehog|detect-secrets|ggshield|trivy|grype|snyk|checkov|tfsec|terrascan|kics|hadolint|zizmor|gosec|govulncheck|brakeman|osv-scanner|sonar-?(?:scanner|qube|cloud)|cfn[_-]nag|dependency[-_](?:check|review|scanning)|secret[-_]detection|container[-_]scanning|sast|dast|zaproxy|anchore|devskim|safety\s+(?:check|scan)|bearer\s+scan|cargo[\s-]deny|(?:npm|pnpm|yarn|pip|cargo|composer|bundler?)[\s_-]audit)(?:\b|_)'
        soft_failures:
          - |-
            \b(?:continue-on-error|allow_failure|continueOnError|soft[_-]fail)["']?\s*:\s*(?:$|["']?(?:[Tt]rue|yes|\$\{\{))
          - |-
            (?:\|\|\s*(?:(?:/bin/)?true\b|exit\s+0\b|echo\b|:(?:$|[\s;"')]))|;\s*(?:true|exit\s+0)\s*$)
          - '\bset\s+\+e\b'
          - |-
            \s--(?:soft-fail|exit-zero|no-fail|exit-code[=\s]+0)\b|\s-no-fail\b|\bexit-code["']?\s*:\s*["']?0\b
