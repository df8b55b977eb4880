id: scan-secret-files
name: Scan Secret Files
version: 1.0.0
description: >
  Refuses whole files that hold credentials, by name or by shape under any name: private keys, key stores, Terraform state,
  browser stores, filled-in .env files, kubeconfigs, and the logins of cloud and package tools. Asks instead for encrypted
  keys, stores with no key, notebook outputs, and anything in tests, examples, docs or lockfiles. Public keys and
  certificates pass. Misses: other binary stores that were renamed, and encoded values.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, push, tool_use]
    action: block
    message: Keep key stores and credential files outside the repository.
    params:
      check: scan-secret-files
      stores: ["*.p12", "*.pfx", "*.jks", "*.keystore", "*.jceks", "*.p8", "*.ppk", id_rsa, id_dsa, id_ecdsa, id_ecdsa_sk,
        id_ed25519, id_ed25519_sk, "*.tfstate", "*.tfstate.*", Cookies, Login Data, cookies.sqlite, key3.db, key4.db, signons.sqlite]
      settings: ["*.env", .envrc, ".env.*", ".env_*", ".env-*", "*.tfvars", "*.tfvars.json", secrets.yml, secrets.yaml,
        "appsettings.production.*"]
      template_suffixes: sample example template dist defaults
      ask_in_files: ["*.md", "*.mdx", "*.rst", "*.adoc", "*.lock", "*.lockfile", "*.lock.json", "*-lock.json", "*-lock.yaml",
        npm-shrinkwrap.json, go.sum]
      ask_in_folders: >-
        test tests testdata test-data testing spec specs __tests__ __mocks__ mocks fixture fixtures example examples samples
        doc docs documentation evals
      notebook_outputs: {min_length: 16, max_length: 150, min_bits: 3.5, min_hex_bits: 3.0}
      rules:
        - id: secret-store
          action: block
          message: Keep this file outside the repository, or list it in .gitignore.
        - id: private-key
          action: block
          message: Keep the key outside the repository and load it by path. A test can generate its own key when it runs.
        - id: credential
          action: block
          message: List this file in .gitignore, or replace the value with a reference such as ${NAME}. Revoke it if it was shared.
        - id: unreadable
          action: block
          message: The file does not parse, so it may hide a login. Fix its syntax, or keep it outside the repository.
        - id: encrypted-key
          action: ask
          message: Anyone with the repository can try passphrases on this key. Prefer to keep it in a secret store.
        - id: keyless-store
          action: ask
          message: No key shows in this store. If it holds only certificates, a PEM file lets reviewers see that.
        - id: notebook-output
          action: ask
          message: Clear the notebook's outputs before saving it.
