id: verify-dependency-exists
name: Verify That a Dependency Exists
version: 1.0.0
description: >
  Refuses a package that no committed manifest or lock names until it is listed in .chock/dependency-allowlist.txt, one name
  a line, which stops invented and mistyped names. Asks when a lockfile alone gains such a name, and only warns when that
  comes with an update. A committed npm or Python package of the same repository passes. It reads eleven
  ecosystems and never asks a registry. Misses: lists that a program computes, and a listed package's source and version.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Add only dependencies that .chock/dependency-allowlist.txt lists.
    params:
      check: verify-dependency-exists
      rules:
        - id: unlisted-dependency
          action: block
          message: Check the spelling. If the package is real and wanted, a person adds its name to .chock/dependency-allowlist.txt.
        - id: unlisted-locked-package
          action: ask
          message: No manifest asks for this. If it is a real indirect dependency, a person adds its name to .chock/dependency-allowlist.txt.
        - {id: unreadable-manifest, action: block, message: "Remove any DOCTYPE or ENTITY, and keep the manifest small enough to check."}
      allowlist_file: .chock/dependency-allowlist.txt
      max_manifest_bytes: 2097152
