id: owasp-asi07-insecure-inter-agent-communication
name: OWASP ASI07 Insecure Inter-Agent Communication
version: 1.0.0
description: >
  Design guidance that secures messages between agents. Applies when building delegation, discovery or messaging among
  them. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI07]
rule:
  text: |
    Agents you build must authenticate each other, sign messages and reject replays. List who may delegate to whom.
    Accept no peer from unverified discovery. Treat logs of their traffic as sensitive.
