id: owasp-asi10-rogue-agents
name: OWASP ASI10 Rogue Agents
version: 1.0.0
description: >
  Design guidance that keeps every running agent known and stoppable. Applies when deploying agents or letting them
  start others. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI10]
rule:
  text: |
    Give each agent you build an owner, purpose, expiry, inventory entry, sandbox and tested kill switch. Allow no unlisted subagents.
    Watch for drift from normal behaviour; halt and escalate when you see it.
