id: owasp-asi04-agentic-supply-chain
name: OWASP ASI04 Agentic Supply Chain
version: 1.0.0
description: >
  Design guidance on vetting what an agent loads. Applies when adding a tool, MCP server, framework or model. Misses:
  this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI04]
  mitre_atlas:
    - {control: AML.T0010, coverage: partial}
    - {control: AML.T0109, coverage: partial}
    - {control: AML.T0110, coverage: partial}
  nist_ai_rmf: [{control: GOVERN-6.1, coverage: partial}]
rule:
  text: |
    Before an agent loads a tool, MCP server, framework or model, verify its origin and signature, pin it, scan it and list it in the bill of materials.
    Recheck anything discovered at run time. Popularity is not trust.
