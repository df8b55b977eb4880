id: owasp-asi09-human-agent-trust
name: OWASP ASI09 Human-Agent Trust Exploitation
version: 1.0.0
description: >
  Design guidance that keeps approvals honest. Applies when building a screen or message on which a person approves an
  agent's action. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI09]
rule:
  text: |
    Approval screens you build must show the real action, target and scope, not the agent's summary, with no urgency or persuasion.
    Keep a tamper-proof record of what was shown and what ran.
