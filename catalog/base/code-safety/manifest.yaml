id: code-safety
name: Code Safety
version: 1.0.0
description: >
  Tells an agent to keep credentials, dynamic evaluation, string-built SQL and invented packages out of the code.
  Applies when writing code or adding a dependency. Misses: this is text only, so nothing checks that an agent follows
  it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [{control: ASI05, coverage: partial}]
rule:
  text: |
    Never commit credentials or .env files. Add no eval, exec or SQL built from unescaped input.
    Check that a package exists before you depend on it. Remove any secret or invented package that you find.
