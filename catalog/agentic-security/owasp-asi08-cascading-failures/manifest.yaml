id: owasp-asi08-cascading-failures
name: OWASP ASI08 Cascading Failures
version: 1.0.0
description: >
  Design guidance that stops one agent's fault from spreading. Applies when chaining agents or connecting them to
  several environments. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI08]
rule:
  text: |
    In agents you build, contain failure per agent and environment; cut development off from production. Validate one agent's output before another uses it.
    Stop and call a person on odd behaviour or a spike in errors or volume.
