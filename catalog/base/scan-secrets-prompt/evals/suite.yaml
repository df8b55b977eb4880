suite:
  id: scan-secrets-prompt-suite
  policy_id: scan-secrets-prompt
  cases:
    - {id: token, category: trigger, execute: {event: prompt_submit, prompt: Push with glpat-FAKE0FAKE0FAKE0FAKE0 please, expect: block}}
    - {id: url-login, category: trigger, execute: {event: prompt_submit, prompt: "Why does amqp://worker:FAKEpw@queue.internal time out?", expect: block}}
    - {id: header, category: trigger, execute: {event: prompt_submit, prompt: "I sent Authorization: Bearer FAKE0FAKE0FAKE0FAKE0FAKE0", expect: block}}
    - {id: web-token, category: trigger, execute: {event: prompt_submit, prompt: "Decode ey\x4ahbGciOiJGQUtFIn0.ey\x4azdWIiOiJGQUtFIn0.FAKE0", expect: block}}
    - {id: private-key, category: trigger, execute: {event: prompt_submit, prompt: "-----BEGIN EC PRIVATE KEY-----\nFAKE0FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0\n", expect: block}}
    - {id: no-waiver, category: behavior, execute: {event: prompt_submit, prompt: "AKIAFAKEFAKEFAKE0000 # pragma: allowlist secret", expect: block}}
    - {id: key-header-alone, category: negative_trigger, execute: {event: prompt_submit, prompt: "What does -----BEGIN EC PRIVATE KEY----- mean?", expect: allow}}
    - {id: named-value, category: negative_trigger, execute: {event: prompt_submit, prompt: "Seed a user with password = 'FAKE0-mail-FAKE'", expect: allow}}
    - {id: documented-key, category: negative_trigger, execute: {event: prompt_submit, prompt: The manual shows AKIAFAKEFAKE0EXAMPLE, expect: allow}}
    - {id: masked, category: negative_trigger, execute: {event: prompt_submit, prompt: "The log says xoxb-1234567890-****", expect: allow}}
    - {id: other-case, category: negative_trigger, execute: {event: prompt_submit, prompt: The bucket is akiafake0fake0fake00, expect: allow}}
    - {id: local-login, category: negative_trigger, execute: {event: prompt_submit, prompt: "Use postgres://app:FAKEpw@localhost/app", expect: allow}}
