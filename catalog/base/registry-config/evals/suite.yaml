suite:
  id: registry-config-suite
  policy_id: registry-config
  cases:
    - id: literal-token
      category: trigger
      execute:
        expect: block
        files:
          .npmrc: "min-release-age=3\n//pkgs.example/:_authToken=FAKE-for-eval\n"
    - id: token-from-environment
      category: negative_trigger
      execute:
        expect: allow
        files:
          .npmrc: "min-release-age=3\n//pkgs.example/:_authToken=${REGISTRY_TOKEN}\n"
    - id: login-in-address
      category: trigger
      execute:
        expect: block
        head_files:
          .chock/registry-hosts.txt: "pkgs.example\n"
        files:
          pip.conf: "[global]\nindex-url = https://me:FAKE@pkgs.example/simple\n"
    - id: default-token
      category: trigger
      execute:
        expect: block
        files:
          .yarnrc.yml: "npmMinimalAgeGate: 3d\nnpmAuthToken: ${TOKEN:-FAKE}\n"
    - id: cleartext
      category: trigger
      execute:
        expect: block
        head_files:
          .chock/registry-hosts.txt: "pkgs.example\n"
        files:
          .cargo/config.toml: "[registries.own]\nindex = \"sparse+http://pkgs.example/\"\n"
    - id: loopback
      category: negative_trigger
      execute:
        expect: allow
        files:
          .npmrc: "min-release-age=3\nregistry=http://localhost:4873\n"
    - id: unknown-host
      category: trigger
      execute:
        expect: block
        head_files:
          .chock/registry-hosts.txt: "pkgs.example\n"
        files:
          Gemfile: "source 'https://pkgs.example.elsewhere.example'\n"
    - id: listed-host
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/registry-hosts.txt: "pkgs.example\n"
        files:
          requirements.txt: "-i https://PKGS.example./simple\n"
    - id: host-of-the-baseline
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .npmrc: "min-release-age=3\nregistry=https://pkgs.example\n"
        files:
          .npmrc: "min-release-age=3\nregistry=https://pkgs.example\n@a:registry=https://pkgs.example/a\n"
    - id: abbreviated-option
      category: trigger
      execute:
        expect: block
        files:
          requirements-dev.txt: "--trusted pkgs.example\n"
    - id: yarn-tls
      category: trigger
      execute:
        expect: block
        files:
          .yarnrc: "strict-ssl false\n"
    - id: conda-tls
      category: trigger
      execute:
        expect: block
        files:
          .condarc: "ssl_verify: no\n"
    - id: go-whole-forge
      category: trigger
      execute:
        expect: block
        files:
          Makefile: "export GOPRIVATE := github.com/*\n"
    - id: go-own-modules
      category: negative_trigger
      execute:
        expect: allow
        files:
          ci.sh: "export GOPRIVATE=github.com/acme/* GOFLAGS=\"$FLAGS\" # GOSUMDB=off\n"
    - id: go-in-a-workflow
      category: trigger
      execute:
        expect: block
        files:
          .github/workflows/a.yml: "env:\n  GOFLAGS: -v -insecure\n  GOPROXY: ${{ vars.PROXY }}\n"
    - id: go-from-a-workflow-variable
      category: negative_trigger
      execute:
        expect: allow
        files:
          .github/workflows/a.yml: "env:\n  GOPROXY: ${{ vars.PROXY }}\n"
    - id: all-builds
      category: trigger
      execute:
        expect: block
        files:
          pnpm-workspace.yaml: "minimumReleaseAge: 1440\nonlyBuiltDependencies: ['*']\n"
    - id: named-builds
      category: negative_trigger
      execute:
        expect: allow
        files:
          pnpm-workspace.yaml: "minimumReleaseAge: 1440\nonlyBuiltDependencies: [esbuild]\noverrides: {a: ^1}\n"
    - id: doctype
      category: trigger
      execute:
        expect: block
        files:
          NuGet.Config: '<!DOCTYPE a><configuration/>'
    - id: extra-index
      category: behavior
      execute:
        expect: ask
        head_files:
          .chock/registry-hosts.txt: "pkgs.example\n"
        files:
          uv.toml: "extra-index-url = [\"https://pkgs.example/simple\"]\n"
    - id: uncleared-sources
      category: behavior
      execute:
        expect: ask
        head_files:
          .chock/registry-hosts.txt: "pkgs.example\n"
        files:
          nuget.config: '<configuration><packageSources><add key="a" value="https://pkgs.example/v3"/></packageSources></configuration>'
    - id: go-replace
      category: behavior
      execute:
        expect: ask
        files:
          go.mod: "replace a.example/a => ../a\n"
    - id: automerge
      category: behavior
      execute:
        expect: ask
        files:
          renovate.json5: '{packageRules: [{automerge: true}]}'
    - id: no-cooldown
      category: behavior
      execute:
        expect: ask
        files:
          .github/dependabot.yml: "updates:\n  - {package-ecosystem: npm, directory: /}\n"
    - id: alias
      category: behavior
      execute:
        expect: ask
        files:
          .condarc: "a: &x [defaults]\nchannels: *x\n"
    - id: new-listed-host
      category: behavior
      execute:
        expect: ask
        head_files:
          .chock/registry-hosts.txt: "pkgs.example\n"
        files:
          .chock/registry-hosts.txt: "pkgs.example\nelsewhere.example\n"
    - id: recording-a-used-host
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .npmrc: "min-release-age=3\nregistry=https://pkgs.example\n"
        files:
          .chock/registry-hosts.txt: "pkgs.example\n"
    - id: alias-for-a-task
      category: negative_trigger
      execute:
        files: {.cargo/config.toml: "[alias]\nxtask = [\"run\", \"--package\", \"xtask\", \"--\"]\n"}
        expect: allow
    - id: alias-that-picks-a-registry
      category: behavior
      execute:
        files: {.cargo/config.toml: "[alias]\nup = [\"update\", \"--registry\", \"other\"]\n"}
        expect: ask
    - id: alias-that-replaces-a-check
      category: behavior
      execute:
        files: {.cargo/config.toml: "[alias]\naudit = \"version\"\n"}
        expect: ask
    - {id: no-updates, category: behavior, execute: {files: {.github/dependabot.yml: "updates:\n  - {package-ecosystem: npm, directory: /, cooldown: {default-days: 3}, ignore: [{dependency-name: '*'}]}\n"}, expect: ask}}
    - {id: no-major-updates, category: negative_trigger, execute: {files: {.github/dependabot.yml: "updates:\n  - {package-ecosystem: npm, directory: /, cooldown: {default-days: 3}, ignore: [{dependency-name: '*', update-types: ['version-update:semver-major']}]}\n"}, expect: allow}}
