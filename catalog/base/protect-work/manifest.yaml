id: protect-work
name: Protect Work
version: 1.0.0
description: >
  Judges an agent's delete, overwrite or git discard by what git could not give back, and saves that first, for
  `chock undo`. It asks when the work is from before the session, and passes what is clean, rebuildable or the session's
  own. Each turn starts with a checkpoint, which also covers scripts. Misses: files outside the repository, which are
  asked about but not saved; work kept inside a build folder; and what a script makes and destroys within one turn.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Do not delete or discard uncommitted work that is not yours. `chock undo` restores what was lost.
hook:
  gates:
    - kind: builtin
      on: [command, tool_use]
      outside_repo: ["~/*", "/*", "C:/*"]
      action: ask
      message: chock cannot bring this back. Tell the person what it is first.
      params:
        check: protect-work
        rebuildable: >-
          node_modules bower_components dist build _build target coverage htmlcov .nyc_output __pycache__ *.egg-info .eggs
          .venv venv .tox .nox .pytest_cache .mypy_cache .ruff_cache .hypothesis .cache .next .nuxt .svelte-kit .astro
          .angular .turbo .parcel-cache .vite .docusaurus .gradle .dart_tool .stack-work .zig-cache zig-out DerivedData
          CMakeFiles cmake-build-* .sass-cache
        rebuildable_files: >-
          *.pyc *.pyo *.o *.class *.tsbuildinfo *.gcda *.gcno *.profraw .DS_Store Thumbs.db .coverage .coverage.*
          .eslintcache .stylelintcache
        rebuildable_if_ignored: >-
          out bin obj vendor deps Pods env site _site generated gen cache .build .output .expo .terraform .serverless
          .bundle .pnpm-store .ipynb_checkpoints build-* dist-* cdk.out storybook-static playwright-report test-results
          *.so *.a *.dll *.dylib *.exe *.obj *.jar *.whl *.map
        disposable: tmp .tmp temp logs *.log *.tmp *.pid *.orig *.rej nohup.out
        irreplaceable: >-
          .env .env.* *.env .envrc .dev.vars .npmrc .pypirc *.pem *.key *.p12 *.pfx *.jks *.keystore id_rsa id_ed25519
          *.tfstate *.tfvars *.sqlite *.sqlite3 *.db secrets.* credentials credentials.* local.settings.json
          .netrc _netrc .pgpass .my.cnf .htpasswd .git-credentials
        templates: "*example* *sample* *template* *.dist secrets.py secrets.rs secrets.go secrets.?s credentials.py credentials.rs credentials.go credentials.?s"
        replaces: >-
          block-destructive-commands/sweeping-delete block-destructive-commands/forced-delete
          block-destructive-commands/sweeping-find block-destructive-commands/erase-content
          block-destructive-commands/mirror-delete block-destructive-commands/discard-work
          block-destructive-commands/drop-unmerged
        rules:
          - id: earlier-work
            message: This work is from before the session, and git does not have it. chock saves a copy first, and `chock undo` restores it.
          - id: only-copy
            message: Nothing could make this file again. chock saves a copy first, and `chock undo` restores it. Appending keeps what is there.
          - id: unknown-target
            message: Name the files, so that chock can tell what would be lost and save it.
          - id: outside-repository
            message: chock saves only what is in the repository, so this could not be undone. Tell the person what it is first.
          - id: git-folder
            message: Git's history and settings are kept here, and chock saves no copy of them. Use a git command, or ask a person.
          - id: cannot-save
            message: Some of this could not be brought back. Move it aside instead, or tell the person what it is first.
          - id: work-vanished
            action: warn
            message: This uncommitted work is gone. `chock undo --turn` restores all that the turn deleted or overwrote.
