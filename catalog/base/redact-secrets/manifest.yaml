id: redact-secrets
name: Redact Secrets in Results
version: 1.0.0
description: >
  Replaces secrets in a tool's result with a marker before the model sees it. It knows vendors' tokens, private keys,
  logins in URLs and headers, and the values in this repository's secret files and the agent's secret variables. What is
  committed in an ordinary file is left alone. Refuses a write that would put a marker in a file. Misses: clients that let
  no hook change a result, short passwords, values that are split or encoded other than in base64, and secret files deep
  in the tree.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [tool_result, tool_use, command]
    action: block
    message: A marker stands in for each secret. Refer to a secret by its variable's name, and leave its line as it is.
    outside_repo: ["/**"]
    params:
      check: redact-secrets
      known_values:
        files: >-
          .env .env.* *.env .envrc .envrc.* .dev.vars .dev.vars.* *.tfvars master.key secrets.toml secrets.yml secrets.yaml
          secrets.json local.settings.json .npmrc .pypirc
        templates: "*.example *.sample *.template *.dist *.defaults example.env sample.env"
      rules:
        - id: secret-shape
        - id: known-value
        - id: marker-in-write
          message: This marker stands in for a secret that you were not shown, and writing it would destroy the value. Edit only the lines that you mean to change.
