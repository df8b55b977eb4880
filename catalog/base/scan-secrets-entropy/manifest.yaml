id: scan-secrets-entropy
name: Review Values That Look Like Secrets
version: 1.0.0
description: >
  Asks about a random-looking value under a name such as secret, token or api key, a token whose checksum or form holds,
  and a payment card number. References, placeholders, UUIDs, digests, words and published test cards pass. A person waives
  a line with "pragma: allowlist secret". Misses: XML, values inside a call or a concatenation, binary files, and names
  that do not sound like a secret's.
artifact: hook
enforcement: verify
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: ask
    message: A person reviews any value that looks like a secret. Prefer a reference to the environment.
    params:
      check: scan-secrets-entropy
      allowlist_pragma: 'pragma:\s*allowlist\s+secret'
      values: {min_length: 16, max_length: 150, min_bits: 3.5, min_hex_bits: 3.0}
      test_cards: >-
        4111111111111111 4242424242424242 4012888888881881 4222222222222 4000056655665556 4000000000000002 4000000000009995
        4000000000000069 4000000000000127 4000000000000119 4000000000000341 4000000000003220 4000002500003155 4000002760003184
        4444333322221111 4917610000000000 5555555555554444 5105105105105100 5200828282828210 5454545454545454 5500000000000004
        2223003122003222 2223000048400011 378282246310005 371449635398431 378734493671000 340000000000009 6011111111111117
        6011000990139424 6011981111111113 30569309025904 38520000023237 3056930009020004 36227206271667 3530111333300000
        3566002020360505 6200000000000005
      rules:
        - id: random-value
          action: ask
          message: If this is a secret, read it from the environment. If it is made up, put a word such as "example" in it.
        - id: token-shape
          action: ask
          message: Read the token from the environment, even a test key, and revoke it if it was shared.
        - id: card-number
          action: ask
          message: Use a number that a payment provider publishes for tests, such as 4242 4242 4242 4242.
