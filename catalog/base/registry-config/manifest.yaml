id: registry-config
name: Package Registry Settings
version: 1.0.0
description: >
  Refuses package manager settings that hold a credential, use an unknown or unencrypted registry, turn off verification
  or let install scripts loose. Asks about extra indexes, redirects and a missing release cooldown. A host is known when
  the file already used it or .chock/registry-hosts.txt lists it; `chock add` fills that list. Misses: command-line options,
  environment variables other than Go's, user-level files, and CA and proxy settings.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [{control: ASI04, coverage: partial}]
  owasp_cicd: [{control: CICD-SEC-3, coverage: partial}]
  cwe: [{control: CWE-494, coverage: partial}, {control: CWE-319, coverage: partial}, {control: CWE-798, coverage: partial}]
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Fetch packages over HTTPS from known registries, with verification on and credentials in the environment.
    params:
      check: registry-config
      rules:
        - {id: reg-npmrc-token, action: block, message: "Refer to a variable, as in ${REGISTRY_TOKEN}, and have a person revoke this credential."}
        - {id: reg-http-registry, action: block, message: Use the registry's HTTPS address.}
        - {id: reg-registry-host, action: block, message: Write the plain address of a registry that the project uses.}
        - {id: reg-tls-off, action: block, message: "Keep verification on. Install the missing CA, or exempt only your own module paths."}
        - {id: reg-script-allow-weaken, action: block, message: Allow scripts only for the named packages that need them.}
        - {id: reg-unreadable, action: block, message: "Fix the file's syntax, and remove any DOCTYPE, so that it can be checked."}
        - {id: reg-confusion, action: ask, message: "Another registry could answer for a private name. Use one, or tie each package to its own."}
        - {id: reg-overrides-redirect, action: ask, message: This swaps a package or a tool for other code. Prefer a published release.}
        - {id: reg-vcs-weaken, action: ask, message: "Keep updates coming, and let a person review them."}
        - {id: reg-cooldown-absent, action: ask, message: "Set a minimum release age of a few days, so that a malicious release can be withdrawn before you install it."}
        - {id: reg-indirect, action: ask, message: "Write each setting once and in full, so that it can be checked."}
        - {id: reg-hosts-changed, action: ask, message: A person decides which registries are trusted. Check each new host.}
      allowlist_file: .chock/registry-hosts.txt
      # Keys are dotted, in lower case, with - for _. Each list holds `key` or `key=value` globs; a leading ! excepts.
      managers:
        - files: .npmrc
          syntax: npmrc
          registries: registry *:registry disturl *-mirror *-mirror:*
          credentials: "*-authtoken *-auth *-password"
          cooldown: "min*-release-age"
          refused:
            reg-tls-off: strict-ssl=false verify-store-integrity=false
            reg-script-allow-weaken: >-
              ignore-scripts=false script-shell unsafe-perm=true dangerously-allow-all-builds=true only-built-dependencies=[*]
              strict-dep-builds=false block-exotic-subdeps=false trust-policy=false
            reg-overrides-redirect: pnpmfile global-pnpmfile
        - files: .yarnrc
          syntax: yarnrc
          registries: registry *:registry
          credentials: "*-authtoken *-auth *-password"
          refused:
            reg-tls-off: strict-ssl=false
            reg-script-allow-weaken: ignore-scripts=false script-shell unsafe-perm=true
            reg-overrides-redirect: yarn-path
        - files: [.yarnrc.yml, .yarnrc.yaml]
          syntax: yaml
          registries: "*npmregistryserver *npmpublishregistry *npmauditregistry"
          credentials: "*npmauthtoken *npmauthident"
          cooldown: npmminimalagegate
          refused:
            reg-tls-off: enablestrictssl=false unsafehttpwhitelist checksumbehavior=ignore !*=localhost !*=127.0.0.1
            reg-script-allow-weaken: enablescripts=true
            reg-overrides-redirect: yarnpath plugins plugins.path
        - files: ["**/.yarn/releases/*", "**/.yarn/plugins/*", .pnpmfile.cjs, .pnpmfile.mjs]
          syntax: program
          refused: {reg-overrides-redirect: code}
        - files: [pnpm-workspace.yaml, pnpm-workspace.yml]
          syntax: yaml
          registries: registry registries.* *:registry
          addresses: overrides.*
          credentials: "*:-authtoken *:-auth *:-password"
          cooldown: minimumreleaseage
          refused:
            reg-tls-off: strictssl=false verifystoreintegrity=false
            reg-script-allow-weaken: >-
              dangerouslyallowallbuilds=true onlybuiltdependencies=[*] allowbuilds.[*]=true strictdepbuilds=false
              blockexoticsubdeps=false trustpolicy=false ignorescripts=false scriptshell unsafeperm=true
            reg-overrides-redirect: pnpmfile globalpnpmfile overrides.*=*:* overrides.*=*/* !*=catalog:* !*=workspace:* !*=$*
        - files: [bunfig.toml, .bunfig.toml]
          syntax: toml
          registries: install.registry install.registry.url install.scopes.*
          credentials: install.*.token install.*.password
          cooldown: install.minimumreleaseage
          refused: {reg-script-allow-weaken: install.ignorescripts=false}
        - files: [pip.conf, pip.ini, .pypirc]
          syntax: ini
          registries: "*index-url *.index *.find-links *.repository"
          credentials: "*.password"
          refused: {reg-tls-off: "*.trusted-host", reg-confusion: "*.extra-index-url"}
        - files: ["*requirements*.txt", "*requirements*.in", "*constraints*.txt", "**/requirements/*.txt", "**/requirements/*.in"]
          syntax: requirements
          registries: "*index-url pypi-url find-links"
          addresses: requirement
          refused: {reg-tls-off: trusted-host, reg-confusion: extra-index-url}
        - files: [uv.toml, pyproject.toml]
          syntax: toml
          registries: >-
            index-url extra-index-url find-links publish-url pip.*index-url pip.find-links index.url index.publish-url
            tool.uv.*index-url tool.uv.*find-links tool.uv.*publish-url tool.uv.index.url tool.*.source.url
          addresses: tool.uv.sources.* tool.poetry.*dependencies.*
          credentials: tool.*.source.password
          refused:
            reg-tls-off: "*allow-insecure-host trusted-host tool.uv.*trusted-host tool.*.source.verify-ssl=false"
            reg-confusion: "*extra-index-url *index-strategy=unsafe* tool.poetry.source.priority=s* tool.poetry.source.secondary=true"
        - files: Pipfile
          syntax: toml
          registries: source.url
          addresses: "*packages.*"
          only_one: source.url
          refused: {reg-tls-off: source.verify-ssl=false}
        - files: [.condarc, condarc, environment.yml, environment.yaml]
          syntax: yaml
          registries: "*channels *channels.* channel-alias *index-url pypi-url find-links"
          addresses: requirement
          credentials: anaconda-token
          refused: {reg-tls-off: ssl-verify=false verify-ssl=false trusted-host, reg-confusion: extra-index-url}
        - files: [go.mod, go.work]
          syntax: go-mod
          refused: {reg-overrides-redirect: replace}
        - files: ["Dockerfile*", "Containerfile*", "*.dockerfile", "*compose*.yml", "*compose*.yaml", Makefile, GNUmakefile, "*.mk", "*.sh",
            "*.bash", "*.zsh", "*.env", ".env*", "**/.github/*.yml", "**/.github/*.yaml", action.yml, action.yaml, "*.gitlab-ci.yml",
            "**/.circleci/*", "**/.buildkite/*", "*-pipelines.yml", .travis.yml, .drone.yml, cloudbuild.yaml, Jenkinsfile]
          syntax: go-env
          registries: goproxy
          refused:
            reg-tls-off: >-
              goinsecure gosumdb=false gonosumcheck=true goflags=-insecure goflags=-insecure=true
              goprivate=*[*?]* goprivate=github.com goprivate=gitlab.com goprivate=bitbucket.org
              gonosumdb=*[*?]* gonosumdb=github.com gonosumdb=gitlab.com gonosumdb=bitbucket.org
            reg-overrides-redirect: goproxy=direct goflags=-mod=mod
        - files: ["**/.cargo/config", "**/.cargo/config.toml"]
          syntax: toml
          registries: registry.index registries.*.index source.*.registry
          addresses: source.*.git patch.*.git
          credentials: registry.token registries.*.token
          refused:
            reg-tls-off: http.check-revoke=false
            # An alias counts when it sets where code comes from, or takes the name of a check.
            reg-overrides-redirect: >-
              source.*.replace-with patch.* paths build.rustc build.*-wrapper target.*.runner env.* alias.*=*--config*
              alias.*=*--index* alias.*=*--registry* alias.*=*--git* alias.*=*://* alias.*=install* alias.audit alias.deny alias.vet
              alias.clippy alias.fmt alias.miri alias.nextest
        - files: [deny.toml, .deny.toml]
          syntax: toml
          registries: sources.allow-registry
          addresses: sources.allow-git advisories.db-urls
          refused: {reg-confusion: sources.unknown-*=allow}
        - files: [nuget.config, "*.csproj", "*.fsproj", "*.vbproj", "*.props", "*.targets"]
          syntax: xml
          registries: "*.packagesources.add.* *.restoresources *.restoreadditionalprojectsources"
          credentials: "*.add.cleartextpassword *.add.password *.apikeys.add.*"
          refused:
            reg-tls-off: allowinsecureconnections=true disabletlscertificatevalidation=true
            reg-confusion: "*.restoreadditionalprojectsources"
        - files: settings.xml
          syntax: xml
          registries: "*.mirror.url *repository.url"
          credentials: "*.server.password *.server.passphrase *.proxy.password"
        - files: [Gemfile, gems.rb]
          syntax: script
          registries: source scoped-source
          addresses: git
          only_one: source
        - files: [Podfile, mix.exs]
          syntax: script
          registries: source scoped-source
          addresses: git podspec http repo url
        - {files: Package.swift, syntax: swift, addresses: url}
        - files: composer.json
          syntax: json
          registries: repositories*.url !repositories*.dist.url !repositories*.source.url
          addresses: repositories*.url
          credentials: config.*-oauth.* config.gitlab-token.* config.bearer.* config.http-basic.*.password !*.username
          refused:
            reg-tls-off: config.secure-http=false config.disable-tls=true repositories*.ssl.verify-peer*=false
            reg-confusion: config.allow-plugins=true config.allow-plugins.[*]=true config.allow-plugins.[*]/[*]=true
        - files: [dependabot.yml, dependabot.yaml]
          syntax: dependabot
          registries: registries.*.url
          credentials: registries.*.token registries.*.password registries.*.key registries.*.auth-key
          refused:
            reg-script-allow-weaken: updates.insecure-external-code-execution=allow
            reg-vcs-weaken: updates.ignore.dependency-name=[*]
        - files: [renovate.json, renovate.json5, .renovaterc, .renovaterc.json, .renovaterc.json5]
          syntax: json5
          registries: "*registryurls"
          credentials: "*token *password !*encrypted.*"
          refused:
            reg-script-allow-weaken: "*postupgradetasks.commands *ignorescripts=false allowscripts=true"
            reg-vcs-weaken: "*automerge=true extends=*:automerge* !extends=*disabled"
