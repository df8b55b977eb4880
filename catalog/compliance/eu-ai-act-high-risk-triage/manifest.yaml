id: eu-ai-act-high-risk-triage
name: EU AI Act High-Risk Triage
version: 1.0.0
description: >
  Tells an agent to speak up when a change enters a domain that Annex III of the EU AI Act calls high-risk, and warns of
  added lines that name such a use, for example scoring borrowers or ranking job seekers. The repository's owner decides
  what follows. It is not legal advice. Misses: uses under other names, and whether any AI is involved.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  eu_ai_act:
    - {control: Art9, coverage: partial}
    - {control: Art10, coverage: partial}
    - {control: Art11, coverage: partial}
    - {control: Art12, coverage: partial}
    - {control: Art13, coverage: partial}
    - {control: Art14, coverage: partial}
    - {control: Art15, coverage: partial}
rule:
  text: |
    When AI work enters biometrics, critical infrastructure, education, employment, essential services, credit, insurance, policing, migration, justice or elections, name that EU AI Act Annex III domain.
    Ask who owns risk management, data governance, documentation, logging, oversight and robustness. The repository's owner decides.
hook:
  gate:
    kind: patterns
    on: [commit, tool_use]
    action: warn
    message: This may be a high-risk use under Annex III of the EU AI Act. Tell the owner, and ask who answers for Articles 9 to 15.
    params:
      rules:
        - id: credit
          pattern:
            - '(?i)(^|[^a-z0-9])credit[-_ ]?(scor|worth|risk)'
            - '(?i)(^|[^a-z0-9])loan[-_ ]?(approv|decision|underwrit)'
        - id: employment
          pattern:
            - '(?i)(^|[^a-z0-9])(resume|candidate|applicant)s?[-_ ]?(rank|scor|screen|filter)'
            - '(?i)(^|[^a-z0-9])(employee|worker)[-_ ]?(monitor|surveil|scor|rank)'
        - id: biometrics
          pattern:
            - '(?i)(^|[^a-z0-9])biometric[-_ ]?(identif|categor|recogni)'
            - '(?i)(^|[^a-z0-9])face[-_ ]?(recogni|identif|match)'
            - '(?i)(^|[^a-z0-9])emotion[-_ ]?recogni'
        - id: policing
          pattern: '(?i)(^|[^a-z0-9])(recidivis|predictive[-_ ]?polic)'
        - id: education
          pattern:
            - '(?i)(^|[^a-z0-9])proctor'
            - '(?i)(^|[^a-z0-9])(exam|admission)s?[-_ ]?(scor|rank|grad)'
        - id: migration
          pattern: '(?i)(^|[^a-z0-9])(visa|asylum|border)[-_ ]?(triage|screen|risk|scor)'
        - id: insurance
          pattern: '(?i)(^|[^a-z0-9])(insurance|premium)[-_ ]?(pric|underwrit|scor)'
        - id: essential-services
          pattern: '(?i)(^|[^a-z0-9])(benefit|welfare)s?[-_ ]?eligib'
