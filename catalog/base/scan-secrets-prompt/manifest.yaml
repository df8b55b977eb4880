id: scan-secrets-prompt
name: Scan Prompts for Secrets
version: 1.0.0
description: >
  Stops a prompt that holds a vendor's token, a private key, or a login in a URL or an Authorization header, before it
  reaches the model. The prompt is never shown or logged. Placeholders, masked keys and logins at localhost pass.
  Misses: passwords and keys that have no known shape, attachments, and clients that have no prompt hook.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
compliance:
  mitre_atlas: [{control: AML.T0055, coverage: partial}]
hook:
  gate:
    kind: builtin
    on: [prompt_submit]
    action: block
    message: Take the credential out and name the variable or file that holds it instead. If it is real and was shared, rotate it.
    params:
      check: scan-secrets-prompt
