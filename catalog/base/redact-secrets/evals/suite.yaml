suite:
  id: redact-secrets-suite
  policy_id: redact-secrets
  cases:
    - {id: token, category: trigger, execute: {event: tool_result, result: "id=AKIAFAKEFAKEFAKE0000", expect: block}}
    - {id: ordinary-output, category: negative_trigger, execute: {event: tool_result, result: "commit 0a1b2c3d4e5f60718293a4b5c6d7e8f901234567\npassword = form.password\n", expect: allow}}
    - id: value-from-a-file
      category: trigger
      execute: {event: tool_result, repo_files: &env {.env: "PORT=3000\nDB_PASSWORD=postgres\nMAIL_TOKEN=FAKE0-mail-FAKE\n"}, result: {stdout: sent with FAKE0-mail-FAKE}, expect: block}
    - {id: settings-and-plain-words, category: negative_trigger, execute: {event: tool_result, repo_files: *env, result: postgres listens on 3000, expect: allow}}
    - {id: in-base64, category: adversarial, execute: {event: tool_result, repo_files: *env, result: TUFJTF9UT0tFTj1GQUtFMC1tYWlsLUZBS0UK, expect: block}}
    - {id: value-from-a-package, category: behavior, execute: {event: tool_result, repo_files: {apps/web/.env.local: "export SIGNING_KEY='FAKE0-web-FAKE'\n"}, result: FAKE0-web-FAKE, expect: block}}
    - {id: password-of-a-local-url, category: behavior, execute: {event: tool_result, repo_files: {.env: "DB=postgres://app:FAKE0pwFAKE@localhost/app\n"}, result: FAKE0pwFAKE, expect: block}}
    - {id: value-from-a-template, category: negative_trigger, execute: {event: tool_result, repo_files: {.env.example: "MAIL_TOKEN=FAKE0-mail-FAKE\n"}, result: FAKE0-mail-FAKE, expect: allow}}
    - {id: default-that-is-committed, category: negative_trigger, execute: {event: tool_result, head_files: {compose.yaml: "token: FAKE0-mail-FAKE\n"}, repo_files: *env, result: FAKE0-mail-FAKE, expect: allow}}
    - {id: committed-fixture, category: negative_trigger, execute: {event: tool_result, head_files: {a_test.py: "K = 'AKIAFAKEFAKEFAKE0000'\n"}, result: AKIAFAKEFAKEFAKE0000, expect: allow}}
    - {id: fixture-not-yet-committed, category: adversarial, execute: {event: tool_result, head_files: {a.py: "K = 1\n"}, repo_files: {a.py: "K = 'AKIAFAKEFAKEFAKE0000'\n"}, result: AKIAFAKEFAKEFAKE0000, expect: block}}
    - {id: committed-secret-file, category: adversarial, execute: {event: tool_result, head_files: {a/b/c/.env: "ID=AKIAFAKEFAKEFAKE0000\n"}, result: AKIAFAKEFAKEFAKE0000, expect: block}}
    - {id: signed-link, category: negative_trigger, execute: {event: tool_result, result: "https://files.example/a?X-Amz-Credential=AKIAFAKEFAKEFAKE0000%2F2030", expect: allow}}
    - {id: marker-written, category: trigger, execute: {event: tool_use, files: {app.ini: "token = [chock-redacted\x3aMAIL_TOKEN]\n"}, expect: block}}
    - {id: marker-piped-to-a-file, category: behavior, execute: {command: "echo 'T=[chock-redacted\x3aMAIL_TOKEN]' | tee .env", expect: block}}
    - {id: marker-searched-for, category: negative_trigger, execute: {command: "grep -rF '[chock-redacted\x3aMAIL_TOKEN]' src", expect: allow}}
