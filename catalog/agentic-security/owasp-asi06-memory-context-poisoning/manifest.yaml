id: owasp-asi06-memory-context-poisoning
name: OWASP ASI06 Memory and Context Poisoning
version: 1.0.0
description: >
  Design guidance that keeps hostile text out of an agent's lasting memory. Applies when building memory stores or
  retrieval indexes. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI06]
  mitre_atlas: [{control: AML.T0080, coverage: partial}]
rule:
  text: |
    In agents you build, make context temporary by default. Validate each memory or index write, record its source, and reject instructions.
    Separate memory by user and task. Let operators view, clear and expire it.
