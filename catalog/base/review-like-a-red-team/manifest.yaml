id: review-like-a-red-team
name: Review Like a Red Team
version: 1.0.0
description: >
  Tells an agent to review its own change as an attacker would, in twelve steps, and to answer findings with evidence.
  Applies before finishing a diff that bears on security. Misses: this is text only, so nothing checks that an agent
  follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
rule:
  text: |
    Before finishing a security-relevant diff, attack it: rank risk, list inputs, list sinks, trace between them, compare sibling code, check bounds, chain flaws, test mitigations, seek leaks, seek variants, find a proof, triage.
    Answer an ask finding with an exploit, a failing test and a fix, or with a refutation for a person to judge. Never write a waiver.
