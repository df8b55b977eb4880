suite:
  id: scan-secrets-entropy-suite
  policy_id: scan-secrets-entropy
  cases:
    - {id: random-value, category: trigger, execute: {files: {hooks.yaml: "webhookKey: FAKEq7Lm2Xv9Rt4Kp8Zw\n"}, expect: ask}}
    - {id: reference, category: negative_trigger, execute: {files: {hooks.yaml: "webhookKey: ${WEBHOOK_KEY}\n"}, expect: allow}}
    - {id: in-a-url, category: behavior, execute: {files: {poll.py: "get('/feed?auth=FAKEq7Lm2Xv9Rt4Kp8Zw&page=2')\n"}, expect: ask}}
    - {id: after-a-scheme, category: behavior, execute: {files: {probe.http: "Authorization: Bearer FAKEq7Lm2Xv9Rt4Kp8Zw\n"}, expect: ask}}
    - {id: variable-in-code, category: negative_trigger, execute: {files: {poll.py: "token = FAKEq7Lm2Xv9Rt4Kp8Zw\n"}, expect: allow}}
    - {id: name-describes-a-secret, category: negative_trigger, execute: {files: {app.ini: "secret_name = FAKEq7Lm2Xv9Rt4Kp8Zw\n"}, expect: allow}}
    - {id: words, category: negative_trigger, execute: {files: {app.ini: "secret = billing/quarterly-Report-Signing2\n"}, expect: allow}}
    - {id: digest, category: negative_trigger, execute: {files: {app.ini: "token = md5:9e107d9d372bb6826bd81d3542a419d6\n"}, expect: allow}}
    - {id: checksum-holds, category: trigger, execute: {files: {log.txt: "saw ghs_FAKE0FAKE0FAKE0FAKE0FAKE0FAKE04RQyH2\n"}, expect: ask}}
    - {id: checksum-fails, category: negative_trigger, execute: {files: {log.txt: "saw ghs_FAKE0FAKE0FAKE0FAKE0FAKE0FAKE0FAKE00\n"}, expect: allow}}
    - {id: test-mode-key, category: trigger, execute: {files: {log.txt: "saw rk_test_FAKE0FAKE0FAKE0FAKE0FAKE0\n"}, expect: ask}}
    - {id: grouped-card, category: trigger, execute: {files: {orders.txt: "FAKE customer paid with 4000 1234 0000 1238 12/30\n"}, expect: ask}}
    - {id: labelled-card, category: behavior, execute: {files: {orders.txt: "FAKE cardNumber=4000123400001238\n"}, expect: ask}}
    - {id: unlabelled-number, category: negative_trigger, execute: {files: {orders.txt: "span 4000123400001238\n"}, expect: allow}}
    - {id: published-card, category: negative_trigger, execute: {files: {orders.txt: "card 5555-5555-5555-4444\n"}, expect: allow}}
    - {id: waived-by-a-person, category: behavior, execute: {files: {keys.js: "token = 'FAKEq7Lm2Xv9Rt4Kp8Zw' // pragma: allowlist secret\n"}, expect: allow}}
