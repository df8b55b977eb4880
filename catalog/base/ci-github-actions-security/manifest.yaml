id: ci-github-actions-security
name: Scan GitHub Actions Workflows
version: 1.0.0
description: >
  Parses workflows, composite actions and Dependabot settings, and refuses new template injection, fork code run with
  secrets, broad tokens, leaked secrets and cached releases. Asks about dangerous triggers, stored keys, weakened
  checks, floating images and write scopes that all jobs share. Warns of checkouts that keep their token.
  Misses: text passed through GITHUB_ENV, an action in its caller's context, custom runner labels, unlisted actions, and
  pins (see pin-github-actions).
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Give workflows the least permissions, and keep outsiders' text and code away from scripts and secrets.
    files: ["(?i)**/.github/workflows/*.yml", "(?i)**/.github/workflows/*.yaml", (?i)action.yml, (?i)action.yaml,
      "(?i)**/.github/dependabot.yml", "(?i)**/.github/dependabot.yaml"]
    params:
      check: ci-github-actions-security
      # A person waives one finding with a comment that names its rule, on its line, its step or the line above.
      allowlist_pragma: 'chock: allow\s'
      dangerous_triggers: pull_request_target workflow_run issue_comment
      risky_triggers: issues discussion discussion_comment
      pull_request_triggers: pull_request pull_request_target pull_request_review pull_request_review_comment
      safe_event_fields: >-
        *.number *.id *.sha *.before *.after *.action *.merged *.draft *.state *.url *.login *.full_name *.private *.fork
        *.size *.additions *.deletions *.changed_files *.author_association *.type *.visibility *.forced *.created
        *.deleted *.run_number *.run_attempt *.conclusion *.status *.event *_sha *_at *_url *_id *_count event.ref
        *.base.ref *.repository.default_branch *.repository.name *.repo.name *.owner.name *.user.name
      base_contexts: >-
        github.sha github.ref github.ref_name github.base_ref github.repository github.event.pull_request.base.sha
        github.event.pull_request.base.ref github.event.repository.default_branch
      agent_actions: >-
        anthropics/claude-code-action* anthropics/claude-code-base-action google-github-actions/run-gemini-cli
        openai/codex-action actions/ai-inference
      cache_actions: >-
        actions/cache actions/cache/restore */cache */rust-cache */sccache-action */ccache-action
        ramsey/composer-install gradle/actions/setup-gradle gradle/gradle-build-action */magic-nix-cache-action */cache-apt-pkgs-action
      cache_inputs:
        pyo3/maturin-action: sccache
        ruby/setup-ruby: bundler-cache
        pdm-project/setup-pdm: cache
        subosito/flutter-action: cache
        graalvm/setup-graalvm: cache
        prefix-dev/setup-pixi: cache
        mamba-org/setup-micromamba: cache-environment cache-downloads
        bazel-contrib/setup-bazel: bazelisk-cache disk-cache external-cache repository-cache
      default_caches:
        actions/setup-go: cache
        astral-sh/setup-uv: enable-cache
        actions-rust-lang/setup-rust-toolchain: cache
        jdx/mise-action: cache
        mlugg/setup-zig: use-cache
      no_cache_inputs: lookup-only ignore-cache cache-disabled no-cache
      script_inputs:
        actions/github-script: script
        azure/cli: inlinescript
        azure/powershell: inlinescript
        amadevus/pwsh-script: script
        addnab/docker-run-action: run options
        appleboy/ssh-action: script
        garygrossgarten/github-action-ssh: command
        mikefarah/yq: cmd
        nick-fields/retry: command on_retry_command new_command_on_retry
        nick-invision/retry: command on_retry_command
        wandalen/wretry.action: command
        jannekem/run-python-script-action: script
        cardinalby/js-eval-action: expression
        devcontainers/ci: runcmd
        reactivecircus/android-emulator-runner: script
        uraimo/run-on-arch-action: run install setup
        cross-platform-actions/action: run
        vmactions/freebsd-vm: run prepare
        cloudflare/wrangler-action: command precommands postcommands
        coactions/setup-xvfb: run
      ref_contexts: github.ref github.ref_name github.base_ref
      bot_ids: 49699333 27856297 29139614 41898282
      launchers: python* py pipx uv uvx poetry pdm hatch bundle bunx npx yarn pnpm dotnet mono
      token_inputs:
        pypa/gh-action-pypi-publish: password
        rubygems/configure-rubygems-credentials: api-token
        js-devtools/npm-publish: token
        katyo/publish-crates: registry-token
      caching_setup_actions: actions/setup-node actions/setup-python actions/setup-java actions/setup-dotnet
      publishing_actions: >-
        pypa/gh-action-pypi-publish softprops/action-gh-release ncipollo/release-action goreleaser/goreleaser-action
        js-devtools/npm-publish rubygems/release-gem
      merging_actions: "*automerge* *auto-merge* *auto-approve*"
      publishing_commands: >-
        twine:upload npm:publish pnpm:publish yarn:publish bun:publish cargo:publish gem:push uv:publish poetry:publish
        hatch:publish pdm:publish flit:publish maturin:publish maturin:upload nuget:push
      publishing_tokens: >-
        twine_password node_auth_token npm_token cargo_registry_token gem_host_api_key uv_publish_token poetry_pypi_token_pypi
        yarn_npm_auth_token npm_config_token maturin_pypi_token hatch_index_auth pdm_publish_password flit_password nuget_api_key
      cloud_key_inputs:
        aws-actions/configure-aws-credentials: aws-secret-access-key aws-access-key-id
        google-github-actions/auth: credentials_json
        azure/login: creds
      check_words: >-
        scan scanner scanning audit lint linter linting test tests security sast codeql semgrep trivy snyk gitleaks
        trufflehog bandit grype checkov zizmor actionlint shellcheck clippy eslint pylint ruff flake8 pytest jest vitest
        nextest gosec govulncheck chock
      rules:
        - id: gha-unreadable
          action: block
          message: Mend the YAML so that the workflow can be checked.
        - id: gha-template-injection
          action: block
          message: Put the value in the step's env, and read it in the script as a quoted variable.
        - id: gha-github-env-injection
          action: block
          message: Under this trigger, pass values between steps through GITHUB_OUTPUT.
        - id: gha-insecure-commands
          action: block
          message: Use the environment files in place of the retired set-env and add-path commands.
        - id: gha-dangerous-trigger
          action: ask
          message: This trigger gives an outsider's event the repository's secrets. Prefer pull_request.
        - id: gha-prt-head-checkout
          action: block
          message: Build a pull request's code under pull_request, where it gets no secrets.
        - id: gha-workflow-run-artifact
          action: block
          message: Download another run's artifact into the runner's temp folder, and treat it as data.
        - id: gha-self-hosted-pr
          action: block
          message: Run pull requests on GitHub-hosted runners, and register runners outside workflows.
        - id: gha-bot-conditions
          action: block
          message: An outsider can make a bot the actor. Test where the branch comes from, or require a review.
        - id: gha-excessive-permissions
          action: block
          message: 'Set permissions at the top of the workflow, such as "contents: read", and widen them only for the job that needs it.'
        - id: gha-agent-step-untrusted
          action: block
          message: Run the agent only for trusted people, with a condition on author_association.
        - id: gha-secrets-inherit
          action: block
          message: Pass the called workflow the secrets that it needs, by name.
        - id: gha-overprovisioned-secrets
          action: block
          message: Name each secret, so that the runner is sent only those.
        - id: gha-secret-echo
          action: block
          message: Hand the secret over in the step's env, and leave debug logging off.
        - id: gha-artipacked
          action: ask
          message: 'Set "persist-credentials: false" on the checkout, or upload only the build output.'
        - id: gha-checkout-token-pat
          action: ask
          message: 'Set "persist-credentials: false", so that later steps cannot read the token.'
        - id: gha-container-credentials
          action: block
          message: Take the password from a secret.
        - id: gha-trusted-publishing
          action: ask
          message: Publish with the job's OIDC identity in place of a stored token.
        - id: gha-static-cloud-keys
          action: ask
          message: Sign in to the cloud with the job's OIDC identity in place of a stored key.
        - id: gha-cache-poisoning
          action: block
          message: Build releases without a cache, which other runs can write to.
        - id: gha-dependabot-weaken
          action: block
          message: Leave external code execution denied, and ignore only named dependencies or versions.
        - id: gha-dependabot-cooldown
          action: ask
          message: Add a cooldown of a few days, so that a bad release is withdrawn before it is proposed.
        - id: gha-unsound-condition
          action: ask
          message: Write the whole condition as one expression, and give contains() a list made with fromJSON().
        - id: gha-security-step-weakened
          action: ask
          message: Let the check fail the job, and fix what it reports.
        - id: gha-obfuscation
          action: ask
          message: Write action names and constants plainly, and use bash or pwsh as the shell.
        - id: gha-auto-merge-bot
          action: ask
          message: Merge or approve automatically only after testing the update-type.
        - id: gha-persisted-credentials
          action: warn
          message: 'Set "persist-credentials: false" on the checkout, unless a later step pushes.'
        - id: gha-unpinned-image
          action: ask
          message: Name the image by version, and better still by digest.
        - id: gha-broad-permissions
          action: ask
          message: Keep the workflow's own permissions to the scopes that it reads, and give a write scope to the job that needs it.
        - id: gha-unredacted-secret
          action: ask
          message: The parts of a parsed secret are not hidden in the log. Store each value as a secret of its own.
