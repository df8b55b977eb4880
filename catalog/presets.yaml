presets:
  - id: recommended
    title: Recommended
    summary: Secrets, skipped hooks, destructive commands and data leaving the machine. Rarely fires on ordinary work.
    members: [scan-secrets, scan-secret-files, scan-secrets-prompt, redact-secrets, guard-memory-writes, block-invisible-unicode, block-no-verify,
      protect-work, block-destructive-commands, block-curl-pipe-sh, block-unapproved-egress, block-secret-store-reads,
      protect-agent-config]
  - id: git-hygiene
    title: Git hygiene
    summary: Hooks run, main is protected, and commits stay small and plainly named.
    members: [block-no-verify, block-hook-bypass-in-files, protect-main-branch, protect-commit-privacy, limit-diff-size,
      refname-filename-metachar]
  - id: secrets
    title: Secrets
    summary: Credentials stay out of files, and stored ones out of the agent's reach.
    members: [scan-secrets, scan-secret-files, scan-secrets-entropy, scan-secrets-prompt, redact-secrets, block-secret-store-reads]
  - id: supply-chain
    title: Packages and supply chain
    summary: Registries, lockfiles, install scripts and known bad packages.
    members: [registry-config, lockfile-integrity, compromised-package-ioc, package-lifecycle-scripts,
      opaque-blob-guard]
  - id: ci-pipeline
    title: CI pipeline
    summary: Workflows are pinned, safe from injection, and changed only with approval.
    members: [pin-github-actions, ci-github-actions-security, protect-ci-workflows]
  - id: agent-config
    title: Agent configuration
    summary: Agents cannot widen their own permissions or start others without limits.
    members: [protect-agent-config, agent-permissions-scan, block-wildcard-agent-permissions,
      block-unguarded-agent-spawn, block-unpinned-agent-components, agent-devenv-autoexec]
  - id: prompt-injection
    title: Prompt injection and memory
    summary: Hidden or hostile instructions stay out of the files that agents read.
    members: [scan-instruction-files, block-invisible-unicode, guard-memory-writes, scan-hidden-content]
  - id: shell-containment
    title: Shell containment
    summary: No destructive commands, downloaded code, uploads or persistence.
    members: [block-curl-pipe-sh, block-destructive-commands, block-unapproved-egress, block-persistence-shapes,
      block-fetch-exec-in-files]
  - id: code-hardening
    title: Code hardening
    summary: Existing checks and hardening flags stay, and unsafe execution stays out.
    members: [hardening-flags, guard-deletion, scan-suppression-markers, block-unsafe-code-execution]
  - id: test-integrity
    title: Test integrity
    summary: Tests are not skipped, deleted or hollowed out.
    members: [block-test-skips, protect-test-integrity]
  - id: cloud-iac
    title: Cloud and containers
    summary: Least privilege in IAM policies, images and compose files.
    members: [block-wildcard-iam, iam-policy-scan, dockerfile-compose-security]
  - id: owasp-agentic-top10
    title: OWASP agentic top 10
    summary: Rule text for repositories that build agents.
    members: [owasp-asi01-agent-goal-hijack, owasp-asi02-tool-misuse, owasp-asi03-identity-privilege-abuse,
      owasp-asi04-agentic-supply-chain, owasp-asi05-unexpected-code-execution, owasp-asi06-memory-context-poisoning,
      owasp-asi07-insecure-inter-agent-communication, owasp-asi08-cascading-failures, owasp-asi09-human-agent-trust,
      owasp-asi10-rogue-agents]
  - id: eu-ai-act
    title: EU AI Act
    summary: Rule text and a warning for work that the Act regulates.
    members: [eu-ai-act-prohibited-practices, eu-ai-act-transparency, eu-ai-act-high-risk-triage]
  - id: safety-guidance
    title: Safety guidance
    summary: Rule text on safe habits with git, code and untrusted input.
    members: [git-safety, code-safety, injection-defense, review-like-a-red-team]
  - id: agent-craft
    title: Agent craft
    summary: Rule text and warnings on working carefully and cheaply.
    members: [agent-discipline, context-hygiene, memory-discipline, token-efficiency, firecrawl-fallback-only]
