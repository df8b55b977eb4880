# Generated from the manifests by `UPDATE_DOCS=1 cargo test generated_pages`.
catalog: chock
policies:
- id: agent-devenv-autoexec
  path: base/agent-devenv-autoexec
  version: 1.0.0
  artifact: hook
  enforcement: advise
  mandatory: false
  label: warns
- id: agent-discipline
  path: base/agent-discipline
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: agent-permissions-scan
  path: base/agent-permissions-scan
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: agentic-code-security
  path: agentic-security/agentic-code-security
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: ask-credential-switching
  path: base/ask-credential-switching
  version: 1.0.0
  artifact: rule
  enforcement: verify
  mandatory: false
  label: asks
- id: ask-production-changes
  path: base/ask-production-changes
  version: 1.0.0
  artifact: rule
  enforcement: verify
  mandatory: false
  label: asks
- id: block-curl-pipe-sh
  path: base/block-curl-pipe-sh
  version: 1.1.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: block-destructive-commands
  path: base/block-destructive-commands
  version: 1.1.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: block-fetch-exec-in-files
  path: base/block-fetch-exec-in-files
  version: 1.0.0
  artifact: hook
  enforcement: advise
  mandatory: false
  label: warns
- id: block-hook-bypass-in-files
  path: base/block-hook-bypass-in-files
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: block-invisible-unicode
  path: base/block-invisible-unicode
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: block-no-verify
  path: base/block-no-verify
  version: 1.0.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: block-persistence-shapes
  path: base/block-persistence-shapes
  version: 1.1.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: block-secret-store-reads
  path: base/block-secret-store-reads
  version: 1.1.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: block-test-skips
  path: base/block-test-skips
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: block-unapproved-egress
  path: base/block-unapproved-egress
  version: 1.1.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: block-unguarded-agent-spawn
  path: base/block-unguarded-agent-spawn
  version: 1.0.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: block-unpinned-agent-components
  path: agentic-security/block-unpinned-agent-components
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: block-unsafe-code-execution
  path: agentic-security/block-unsafe-code-execution
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: block-wildcard-agent-permissions
  path: base/block-wildcard-agent-permissions
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: block-wildcard-iam
  path: agentic-security/block-wildcard-iam
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: chock-mise
  path: base/chock-mise
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: ci-github-actions-security
  path: base/ci-github-actions-security
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: code-safety
  path: base/code-safety
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: compromised-package-ioc
  path: base/compromised-package-ioc
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: context-hygiene
  path: base/context-hygiene
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: dockerfile-compose-security
  path: base/dockerfile-compose-security
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: eu-ai-act-high-risk-triage
  path: compliance/eu-ai-act-high-risk-triage
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: warns
- id: eu-ai-act-prohibited-practices
  path: compliance/eu-ai-act-prohibited-practices
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: eu-ai-act-transparency
  path: compliance/eu-ai-act-transparency
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: firecrawl-fallback-only
  path: base/firecrawl-fallback-only
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: warns
- id: git-safety
  path: base/git-safety
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: guard-deletion
  path: base/guard-deletion
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: guard-memory-writes
  path: base/guard-memory-writes
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: hardening-flags
  path: base/hardening-flags
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: iam-policy-scan
  path: agentic-security/iam-policy-scan
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: injection-defense
  path: base/injection-defense
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: java-security
  path: base/java-security
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: limit-diff-size
  path: base/limit-diff-size
  version: 1.0.0
  artifact: hook
  enforcement: verify
  mandatory: false
  label: asks
- id: lockfile-integrity
  path: base/lockfile-integrity
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: memory-discipline
  path: base/memory-discipline
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: no-a11y-regression
  path: base/no-a11y-regression
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: opaque-blob-guard
  path: base/opaque-blob-guard
  version: 1.0.0
  artifact: hook
  enforcement: advise
  mandatory: false
  label: warns
- id: owasp-asi01-agent-goal-hijack
  path: agentic-security/owasp-asi01-agent-goal-hijack
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: owasp-asi02-tool-misuse
  path: agentic-security/owasp-asi02-tool-misuse
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: owasp-asi03-identity-privilege-abuse
  path: agentic-security/owasp-asi03-identity-privilege-abuse
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: owasp-asi04-agentic-supply-chain
  path: agentic-security/owasp-asi04-agentic-supply-chain
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: owasp-asi05-unexpected-code-execution
  path: agentic-security/owasp-asi05-unexpected-code-execution
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: owasp-asi06-memory-context-poisoning
  path: agentic-security/owasp-asi06-memory-context-poisoning
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: owasp-asi07-insecure-inter-agent-communication
  path: agentic-security/owasp-asi07-insecure-inter-agent-communication
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: owasp-asi08-cascading-failures
  path: agentic-security/owasp-asi08-cascading-failures
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: owasp-asi09-human-agent-trust
  path: agentic-security/owasp-asi09-human-agent-trust
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: owasp-asi10-rogue-agents
  path: agentic-security/owasp-asi10-rogue-agents
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: package-lifecycle-scripts
  path: base/package-lifecycle-scripts
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: pin-github-actions
  path: base/pin-github-actions
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: protect-agent-config
  path: base/protect-agent-config
  version: 1.1.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: protect-ci-workflows
  path: base/protect-ci-workflows
  version: 1.0.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: protect-commit-privacy
  path: base/protect-commit-privacy
  version: 1.0.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: protect-main-branch
  path: base/protect-main-branch
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: true
  label: blocks
- id: protect-test-integrity
  path: base/protect-test-integrity
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: protect-work
  path: base/protect-work
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: asks
- id: redact-secrets
  path: base/redact-secrets
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: refname-filename-metachar
  path: base/refname-filename-metachar
  version: 1.0.0
  artifact: rule
  enforcement: block
  mandatory: false
  label: blocks
- id: registry-config
  path: base/registry-config
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: review-like-a-red-team
  path: base/review-like-a-red-team
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: advisory
- id: scan-hidden-content
  path: base/scan-hidden-content
  version: 1.0.0
  artifact: hook
  enforcement: advise
  mandatory: false
  label: warns
- id: scan-instruction-files
  path: base/scan-instruction-files
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: scan-secret-files
  path: base/scan-secret-files
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: scan-secrets
  path: base/scan-secrets
  version: 1.1.0
  artifact: hook
  enforcement: block
  mandatory: true
  label: blocks
- id: scan-secrets-entropy
  path: base/scan-secrets-entropy
  version: 1.0.0
  artifact: hook
  enforcement: verify
  mandatory: false
  label: asks
- id: scan-secrets-prompt
  path: base/scan-secrets-prompt
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: scan-suppression-markers
  path: base/scan-suppression-markers
  version: 1.0.0
  artifact: hook
  enforcement: verify
  mandatory: false
  label: asks
- id: token-efficiency
  path: base/token-efficiency
  version: 1.0.0
  artifact: rule
  enforcement: advise
  mandatory: false
  label: warns
- id: verify-dependency-exists
  path: base/verify-dependency-exists
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
- id: verify-mcp-allowlist
  path: base/verify-mcp-allowlist
  version: 1.0.0
  artifact: hook
  enforcement: block
  mandatory: false
  label: blocks
