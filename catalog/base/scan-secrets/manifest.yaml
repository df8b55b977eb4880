id: scan-secrets
name: Scan Secrets
version: 1.1.0
description: >
  Refuses a new credential in a commit, a push or an agent's write: vendor tokens, private keys, values given to names
  such as apiToken, Kubernetes Secrets, logins in URLs, headers and commands, and a new .env or key store. Also stops a
  token in a tool call, a commit or issue text, or sent to a host that is not its vendor's. A person waives a line with
  "pragma: allowlist secret" in any comment. Misses: encoded or split values, values with spaces, and unlisted names and
  tools.
artifact: hook
enforcement: block
mandatory: true
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, push, tool_use]
    action: block
    message: Keep credentials out of the repository. Read them from the environment or a secret store.
    params:
      check: scan-secrets
      allowlist_pragma: 'pragma:\s*allowlist\s+secret'
      secret_files: ["*.env", "*.env.*", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore"]
      template_suffixes: sample example template dist defaults
      rules:
        - id: secret-file
          action: block
          message: Keep this file out of git by listing it in .gitignore. Commit a template with no real values, such as .env.example.
        - id: vendor-token
          action: block
          message: Read the token from the environment or a secret store. If it is real and was shared, revoke it.
        - id: private-key
          action: block
          message: Keep the key outside the repository and load it by path. A test can generate its own key when it runs.
        - id: named-value
          action: block
          message: Read the value from the environment, or write a reference such as ${NAME} or a placeholder such as <your-key>.
        - id: url-login
          action: block
          message: Take the password out of the URL and supply it at run time, as ${DB_PASSWORD} for example.
        - id: authorization-header
          action: block
          message: Build the header at run time from a variable such as $API_TOKEN.
        - id: command-password
          action: block
          message: Give the password through a variable, a file or standard input.
  gates:
    - kind: builtin
      on: [command, tool_input, commit-msg]
      action: block
      message: Leave the credential out of the call. If it is real and was shared, a person should revoke it.
      params:
        check: scan-secrets-outbound
        message_commands: >-
          git commit, git tag, git notes, git merge, jj describe, jj commit, hg commit, gh issue, gh pr, gh gist, gh release, gh api,
          gh discussion, glab issue, glab mr, glab snippet, glab release, glab api, hub, tea comment, tea issues, tea pulls,
          jira issue, az repos, az boards, mail, mailx, sendmail
        network_clients: curl wget wget2 http https xh curlie iwr irm invoke-webrequest invoke-restmethod nc ncat netcat git
        rules:
          - id: secret-in-call
          - id: secret-in-message
            message: Other people will read this text. Name the credential's variable instead of its value.
          - id: secret-to-foreign-host
            message: A token belongs only at its own vendor. A person can list a self-hosted server in .chock/egress-allowlist.txt.
