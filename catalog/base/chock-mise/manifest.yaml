id: chock-mise
name: Follow the Owner's Style
version: 1.0.0
description: >
  Tells an agent to follow its owner's recorded style and habits, below the user's instruction and the project's
  standards. Applies where such a profile exists. Misses: this is text only, so nothing checks that an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
rule:
  text: |
    Follow the owner's style profile if there is one. The user's instruction comes first, then project standards, then the profile.
    Record only what the owner taught you. Never infer or store identity, employer secrets or credentials.
