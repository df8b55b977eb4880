id: compromised-package-ioc
name: Known Compromised Packages
version: 1.0.0
description: >
  Refuses package releases, GitHub Actions and file names that known supply-chain attacks used, in manifests, lockfiles
  and workflows. It follows aliases, renames and overrides, and has no waiver. Misses: attacks after the table's date,
  version ranges, JVM and NuGet packages, and installs by URL.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Never add a release, action or file that a known supply-chain attack used.
    params:
      check: compromised-package-ioc
      rules:
        - {id: ioc-package, action: block, message: "This release carried malware. Use a clean one; if it was ever installed, have a person rotate that machine's credentials."}
        - {id: ioc-action, action: block, message: Attackers once moved this action's tags. Pin a full commit that a person has reviewed.}
        - {id: ioc-file, action: block, message: "Known malware drops a file of this name. Have a person find out where it came from; if it is yours, rename it."}
        - {id: ioc-unparseable, action: block, message: Fix the file's syntax so that its packages can be checked.}
      as_of: "2026-10-02"
      packages:
        npm:
          "@cacheable/memory": 2.2.1
          "@cacheable/net": 2.1.1
          "@cacheable/node-cache": 3.1.2
          "@cacheable/utils": 2.5.1
          "@coveops/abi": 2.0.1
          "@ctrl/tinycolor": 4.1.1 4.1.2
          "@duckdb/duckdb-wasm": 1.29.2
          "@duckdb/node-api": 1.3.3
          "@duckdb/node-bindings": 1.3.3
          "@nx/devkit": 20.9.0 21.5.0
          "@nx/enterprise-cloud": 3.2.0
          "@nx/eslint": 21.5.0
          "@nx/js": 20.9.0 21.5.0
          "@nx/key": 3.2.0 5.0.7
          "@nx/node": 20.9.0 21.5.0
          "@nx/workspace": 20.9.0 21.5.0
          ansi-regex: 6.2.1
          ansi-styles: 6.2.2
          axios: 0.30.4 1.14.1
          backslash: 0.2.1
          cache-manager: 7.2.10
          cacheable: 2.5.1
          cacheable-request: 13.0.20
          chalk: 5.6.1
          chalk-template: 1.1.1
          cline: 2.3.0
          color: 5.0.1
          color-convert: 3.1.1
          color-name: 2.0.1
          color-string: 2.1.1
          debug: 4.4.2
          duckdb: 1.3.3
          ecto: 5.0.1
          error-ex: 1.3.3
          file-entry-cache: 11.1.6
          flat-cache: 6.1.24
          has-ansi: 6.0.1
          is-arrayish: 0.3.3
          keyv: 6.0.0
          nx: 20.9.0 20.10.0 20.11.0 20.12.0 21.5.0 21.6.0 21.7.0 21.8.0
          plain-crypto-js: "*"
          postmark-mcp: "*"
          proto-tinker-wc: 0.1.87
          simple-swizzle: 0.2.3
          slice-ansi: 7.1.1
          strip-ansi: 7.1.1
          supports-color: 10.2.1
          supports-hyperlinks: 4.1.1
          wrap-ansi: 9.0.1
        python:
          litellm: 1.82.7 1.82.8
          telnyx: 4.87.1 4.87.2
          ultralytics: 8.3.41 8.3.42 8.3.45 8.3.46
        cargo:
          aovine: "*"
          append-only-vec: 0.1.9
          arone: "*"
          aronenao: "*"
          arrayref: 0.3.10
          internment: 0.8.7
          proc-macro-en: "*"
          proc-macro1: "*"
          tinymember: "*"
        go:
          github.com/boltdb-go/bolt: "*"
        ruby:
          fastlane-plugin-proxy_teleram: "*"
          fastlane-plugin-telegram-proxy: "*"
        composer:
          intercom/intercom-php: 5.0.2
      actions:
        aquasecurity/trivy-action: ""
        reviewdog/action-setup: ""
        tj-actions/changed-files: 0e58ed8671d6b60d0890c21b07f8835ace038e67
      workflows: ["**/.github/workflows/*.yml", "**/.github/workflows/*.yaml", action.yml, action.yaml]
      dropped_files: [setup_bun.js, bun_environment.js, Math_Symbol.js, litellm_init.pth, tmp.dpkg_14527.lock,
        "**/.claude/math_init.js", "**/.claude/setup.mjs", "**/.vscode/setup.mjs", "**/.github/workflows/shai-hulud-workflow.yml"]
