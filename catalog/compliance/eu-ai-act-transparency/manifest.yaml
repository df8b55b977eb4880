id: eu-ai-act-transparency
name: EU AI Act Transparency
version: 1.0.0
description: >
  Tells an agent to disclose and mark AI output, as Article 50 of the EU AI Act requires. Applies to code that shows AI
  conversation or generated media to a person. It is not legal advice. Misses: this is text only, so nothing checks that
  an agent follows it.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  eu_ai_act: [{control: Art50, coverage: partial}]
rule:
  text: |
    Where code shows AI chat or generated media to a person, say it is AI, add a machine-readable mark (C2PA, watermark or metadata) and label deepfakes (EU AI Act Article 50).
    Never weaken an existing mark. Light editing is exempt.
