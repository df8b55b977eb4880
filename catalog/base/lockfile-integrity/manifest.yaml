id: lockfile-integrity
name: Lockfile Integrity
version: 1.0.0
description: >
  Refuses lockfile entries that fetch from an unknown host, lack a hash or change the hash of a locked version, and asks
  when a lock and its manifest drift apart; an update that only raises versions passes. A host is known when a committed
  lock uses it or the committed
  .chock/registry-allowlist.txt lists it; `chock add` fills that list. Misses: a malicious release on the registry itself,
  bun.lockb, go.work.sum, hashed requirements, and in CI the rules that compare two versions.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [{control: ASI04, coverage: partial}]
  owasp_llm_2025: [{control: LLM03, coverage: partial}]
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Let the package manager write its lockfile, and commit it with the manifest.
    params:
      check: lockfile-integrity
      rules:
        - {id: lock-source-host, action: block, message: "Depend on a published release, fetched over plain HTTPS from a registry that the project uses."}
        - {id: lock-integrity-missing, action: block, message: Have the package manager write the entry again with its hash.}
        - {id: lock-integrity-changed, action: block, message: "A published version never changes. Restore the old hash, and have a person find out why it differs."}
        - {id: lock-git-unpinned, action: block, message: Lock the dependency to a full commit.}
        - {id: lock-unparseable, action: block, message: Have the package manager write the lock again so that it can be checked.}
        - {id: lock-allowlist-edited, action: block, message: Only a person may change which hosts are trusted. Ask them.}
        - {id: lock-integrity-weak, action: ask, message: SHA-1 and MD5 can be forged. Write the entry again with a current package manager.}
        - {id: lock-integrity-rekeyed, action: ask, message: The old and new hashes cannot be compared. Go on only if the package manager was upgraded on purpose.}
        - {id: lock-install-script, action: ask, message: This new indirect dependency runs a script when it is installed. Read that script first.}
        - {id: lock-nested-alias, action: ask, message: A dependency installs one package under another's name. Check that the real one is what you expect.}
        - {id: lock-entries-removed, action: ask, message: Keep the module's hashes unless the project has stopped using it.}
        - {id: lock-without-manifest, action: ask, message: No manifest changed with this lock. Go on only if the package manager did this at your request.}
        - {id: manifest-without-lock, action: ask, message: Update the lock with the package manager and commit both.}
        - {id: lock-deleted, action: ask, message: Without its lock every install picks versions anew. Keep it or replace it.}
        - {id: lock-ignored, action: ask, message: Keep the lock in git so that everyone installs the same versions.}
      allowlist_file: .chock/registry-allowlist.txt
