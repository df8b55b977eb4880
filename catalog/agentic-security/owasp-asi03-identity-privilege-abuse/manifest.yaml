id: owasp-asi03-identity-privilege-abuse
name: OWASP ASI03 Identity and Privilege Abuse
version: 1.0.0
description: >
  Design guidance that gives every agent a narrow identity of its own. Applies when setting up credentials, roles or
  accounts for an agent. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [ASI03]
rule:
  text: |
    Give each agent you build its own expiring, task-scoped identity: no person's credentials, shared accounts or broad lasting tokens.
    Put agents through the same access reviews as people.
