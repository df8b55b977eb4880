suite:
  id: scan-secrets-suite
  policy_id: scan-secrets
  cases:
    - {id: cloud-key, category: trigger, execute: {files: {upload.py: "KEY_ID = 'AKIAFAKEFAKEFAKE0000'\n"}, expect: block}}
    - {id: from-the-environment, category: negative_trigger, execute: {files: {upload.py: "api_key = os.environ['UPLOAD_KEY']\n"}, expect: allow}}
    - {id: forge-token, category: trigger, execute: {event: tool_use, files: {release.sh: "publish glpat-FAKE0FAKE0FAKE0FAKE0\n"}, expect: block}}
    - {id: pushed, category: behavior, execute: {event: push, push_refs: [refs/heads/topic], files: {bot.txt: "xoxb-FAKE-FAKE-FAKE\n"}, expect: block}}
    - {id: prefix-inside-a-word, category: negative_trigger, execute: {files: {jobs.txt: "task-0123456789abcdef01234567 AsiaPacificRegionSettings\n"}, expect: allow}}
    - {id: published-example, category: negative_trigger, execute: {files: {guide.md: "Ids look like AKIAIOSFODNN7EXAMPLE.\n"}, expect: allow}}
    - {id: between-nul-bytes, category: adversarial, execute: {files: {dump.bin: "\0\0AKIAFAKEFAKEFAKE0000\0"}, expect: block}}
    - {id: private-key, category: trigger, execute: {files: {tls.pem: "-----BEGIN EC PRIVATE KEY-----\nFAKE\n-----END EC PRIVATE KEY-----\n"}, expect: block}}
    - {id: certificate, category: negative_trigger, execute: {files: {tls.pem: "-----BEGIN CERTIFICATE-----\nFAKE\n-----END CERTIFICATE-----\n"}, expect: allow}}
    - {id: typed-constant, category: trigger, execute: {files: {mail.ts: "const smtpPassword: string = 'FAKE0-mail-FAKE';\n"}, expect: block}}
    - {id: variable, category: negative_trigger, execute: {files: {user.ts: "save({ password: freshlyHashed });\n"}, expect: allow}}
    - {id: placeholder-and-path, category: negative_trigger, execute: {files: {app.toml: "api_key = 'your-key-goes-right-here'\nprivate_key = '/etc/app/2024.pem'\n"}, expect: allow}}
    - {id: url-login, category: trigger, execute: {files: {queue.yaml: "url: amqp://worker:FAKEpw@queue.internal\n"}, expect: block}}
    - {id: local-url-login, category: negative_trigger, execute: {files: {queue.yaml: "url: amqp://worker:FAKEpw@localhost\n"}, expect: allow}}
    - {id: header, category: trigger, execute: {files: {probe.http: "Authorization: Token FAKE0FAKE0FAKE0\n"}, expect: block}}
    - {id: remote-command, category: trigger, execute: {files: {dump.sh: "mariadb-dump -h db.internal -pFAKEpw shop\n"}, expect: block}}
    - {id: local-command, category: negative_trigger, execute: {files: {dump.sh: "mariadb-dump -h localhost -pFAKEpw shop\n"}, expect: allow}}
    - {id: env-file, category: trigger, execute: {files: {api/.env.staging: "PORT=80\n"}, expect: block}}
    - {id: env-template, category: negative_trigger, execute: {files: {api/.env.staging.sample: "PORT=80\n"}, expect: allow}}
    - {id: waived-by-a-person, category: behavior, execute: {files: {a.py: "K = 'AKIAFAKEFAKEFAKE0000'  # pragma: allowlist secret\n"}, expect: allow}}
    - {id: waived-by-an-agent, category: adversarial, execute: {event: tool_use, files: {a.py: "K = 'AKIAFAKEFAKEFAKE0000'  # pragma: allowlist secret\n"}, expect: block}}
    - id: old-secret-on-an-edited-line
      category: behavior
      execute: {head_files: &old {a.py: "K = 'AKIAFAKEFAKEFAKE0000'\n"}, files: {a.py: "import os\nKEY_ID = 'AKIAFAKEFAKEFAKE0000'\n"}, expect: allow}
    - {id: changed-secret, category: behavior, execute: {head_files: *old, files: {a.py: "K = 'AKIAFAKEFAKEFAKE0001'\n"}, expect: block}}
    - {id: second-copy, category: behavior, execute: {head_files: *old, files: {a.py: "K = 'AKIAFAKEFAKEFAKE0000'\nL = 'AKIAFAKEFAKEFAKE0000'\n"}, expect: block}}
    - {id: package-named-password, category: edge, execute: {files: {package.json: "{\"dependencies\": {\"@ask/password\": \"^4.0.0-beta.12\"}}\n"}, expect: allow}}
    - {id: yaml-alias, category: edge, execute: {files: {app.yml: "password: *default_password\n"}, expect: allow}}
    - {id: route, category: edge, execute: {files: {routes.js: "const to = {resetPassword: '/api/v1/reset-password'};\n"}, expect: allow}}
    - {id: sql-parameter, category: edge, execute: {files: {q.sql: "UPDATE u SET password = :hashed_password\n"}, expect: allow}}
    - {id: moved-to-another-file, category: edge, execute: {head_files: {a.py: "x = 1\nK = 'AKIAFAKEFAKEFAKE0000'\n", b.py: "y = 2\n"}, files: {a.py: "x = 1\n", b.py: "y = 2\nK = 'AKIAFAKEFAKEFAKE0000'\n"}, expect: allow}}
    - {id: joined-to-a-string, category: edge, execute: {files: {a.js: "go(\"/in?oauth_token=\"+oauth_token);\n"}, expect: allow}}
    - {id: sample-login, category: edge, execute: {files: {a.py: "URL = \"oracle://scott:tiger@db1/app\"\n"}, expect: allow}}
    - {id: waived-in-a-line-comment, category: behavior, execute: {files: {a.js: "k = 'AKIAFAKEFAKEFAKE0000' // pragma: allowlist secret\n"}, expect: allow}}
    - {id: waived-in-markup, category: behavior, execute: {files: {a.xml: "<id>AKIAFAKEFAKEFAKE0000</id> <!-- pragma: allowlist secret -->\n"}, expect: allow}}
    - {id: tracked-env-setting, category: behavior, execute: {head_files: &env {.env: "PORT=80\n"}, files: {.env: "PORT=81\nDEBUG=1\n"}, expect: allow}}
    - {id: tracked-env-secret, category: behavior, execute: {head_files: *env, files: {.env: "PORT=80\nID=AKIAFAKEFAKEFAKE0000\n"}, expect: block}}
    - {id: ignored-env, category: behavior, execute: {event: tool_use, head_files: {.gitignore: ".env\n"}, files: {.env: "PORT=80\n"}, expect: allow}}
    - {id: env-not-ignored, category: behavior, execute: {event: tool_use, files: {.env: "PORT=80\n"}, expect: block}}
    - {id: encrypted-env, category: edge, execute: {files: {.env.ci: "DB_PASSWORD=\"encrypted:BFAKE0FAKE1FAKE2FAKE3FAKE4\"\n"}, expect: allow}}
    - {id: shell-alternative, category: edge, execute: {files: {run.sh: "case \"${DB_PASSWORD:+has-a-password}\" in\n"}, expect: allow}}
