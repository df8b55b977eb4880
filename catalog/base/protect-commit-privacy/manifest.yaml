id: protect-commit-privacy
name: Protect Commit Privacy
version: 1.0.0
description: >
  Refuses a commit message or pull request description that retells the conversation behind the change, links to an agent
  session or points at internal documents. It judges an agent's git and gh commands, and everyone's message in a
  commit-msg hook. Misses: other wording, pull request titles and comments, and text that a program generates.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: In commits and pull requests, say what changed and why. Leave out who asked, what was said and links to sessions.
hook:
  gate:
    kind: builtin
    on: [command, commit-msg]
    action: block
    message: History is public and lasting. Describe the change and its reason, not the conversation that led to it.
    params:
      check: protect-commit-privacy
      phrases: [claude.ai/code/session, user asked, user asks, user requested, user said, user wants, "the user's",
        per the conversation, per our conversation, this conversation, in this session, session summary, chat transcript,
        maintainer decision, maintainer asked, as agreed with, docs/internal/]
      rules:
        - id: conversation
