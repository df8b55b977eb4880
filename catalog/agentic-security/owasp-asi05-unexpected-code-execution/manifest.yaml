id: owasp-asi05-unexpected-code-execution
name: OWASP ASI05 Unexpected Code Execution
version: 1.0.0
description: >
  Design guidance that contains the code an agent generates. Applies when model output can reach an interpreter, a shell
  or a deserializer. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI05]
rule:
  text: |
    In agents you build, run generated code only in a least-privilege container with no network by default, few files and a timeout.
    Keep untrusted strings out of shells, eval and deserializers. Use parameterised APIs.
