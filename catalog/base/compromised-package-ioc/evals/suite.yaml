suite:
  id: compromised-package-ioc-suite
  policy_id: compromised-package-ioc
  cases:
    - id: bad-release
      category: trigger
      execute:
        expect: block
        files:
          package.json: '{"dependencies": {"chalk": "5.6.1"}}'
    - id: clean-release
      category: negative_trigger
      execute:
        expect: allow
        files:
          package.json: '{"dependencies": {"chalk": "5.6.2", "debug": "^4.4.0"}}'
    - id: any-version
      category: trigger
      execute:
        expect: block
        files:
          package.json: '{"devDependencies": {"postmark-mcp": "^1"}}'
    - id: resolution
      category: trigger
      execute:
        expect: block
        files:
          package.json: '{"resolutions": {"**/@ctrl/tinycolor": "=v4.1.2"}}'
    - id: yarn-lock
      category: trigger
      execute:
        expect: block
        files:
          web/yarn.lock: "keyv@^6:\n  version \"6.0.0\"\n"
    - id: poetry
      category: trigger
      execute:
        expect: block
        files:
          pyproject.toml: "[tool.poetry.dependencies]\nTelnyx = \"4.87.1\"\n"
    - id: cargo-floor
      category: trigger
      execute:
        expect: block
        files:
          Cargo.toml: "[dependencies]\nv = {package = \"append_only_vec\", version = \"^0.1.9\"}\n"
    - id: go-replace
      category: trigger
      execute:
        expect: block
        files:
          go.mod: "replace db.example/bolt => github.com/boltdb-go/bolt v1.3.1\n"
    - id: gem
      category: trigger
      execute:
        expect: block
        files:
          Gemfile: "gem 'fastlane-plugin-telegram-proxy'\n"
    - id: composer
      category: trigger
      execute:
        expect: block
        files:
          composer.lock: '{"packages": [{"name": "intercom/intercom-php", "version": "v5.0.2"}]}'
    - id: moved-tag
      category: trigger
      execute:
        expect: block
        files:
          action.yml: "runs:\n  steps:\n    - {uses: reviewdog/action-setup@v1}\n"
    - id: reviewed-commit
      category: negative_trigger
      execute:
        expect: allow
        files:
          action.yml: "runs:\n  steps:\n    - uses: reviewdog/action-setup@1111111111111111111111111111111111111111\n"
    - id: dropped-file
      category: trigger
      execute:
        expect: block
        event: tool_use
        files:
          lib/bun_environment.js: "0\n"
    - id: broken-manifest
      category: trigger
      execute:
        expect: block
        files:
          Cargo.toml: "[dependencies\n"
    - id: already-there
      category: behavior
      execute:
        expect: allow
        head_files:
          requirements.txt: "telnyx==4.87.2\n"
        files:
          requirements.txt: "flask\ntelnyx==4.87.2\n"
