id: owasp-asi01-agent-goal-hijack
name: OWASP ASI01 Agent Goal Hijack
version: 1.0.0
description: >
  Design guidance that keeps retrieved content from redirecting an agent. Applies when building an agent's prompts,
  retrieval or confirmation steps. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI01]
  mitre_atlas: [{control: AML.T0051, coverage: partial}]
rule:
  text: |
    In agents you build, keep operator instructions apart from retrieved content, which must never widen the goal, tools or recipients.
    Have a person confirm each sensitive action exactly as it will run.
