id: owasp-asi02-tool-misuse
name: OWASP ASI02 Tool Misuse
version: 1.0.0
description: >
  Design guidance that limits what an agent can do with its tools. Applies when defining, granting or dispatching tools.
  Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI02]
rule:
  text: |
    In agents you build, give each task the fewest tools, from an allowlist. Check arguments and permission on every call.
    Distrust tool descriptions of unknown origin. Judge chains of calls, not only single ones.
