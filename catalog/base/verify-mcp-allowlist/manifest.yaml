id: verify-mcp-allowlist
name: Verify MCP Allowlist
version: 1.0.0
description: >
  Refuses an MCP server whose name, command or host is not in .chock/mcp-allowlist.json, whether it comes by a config
  file, a client's CLI or a shell write, and lets only a person extend that list. Warns of unpinned packages, shell
  launchers, plain HTTP, literal secrets and risky options. Misses: aliases, script files, git-ignored files, other
  clients, and a server's cwd and envFile.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
compliance:
  owasp_asi: [{control: ASI04, coverage: partial}]
  mitre_atlas: [{control: AML.T0010, coverage: partial}]
hook:
  gates:
    - kind: builtin
      on: [commit, tool_use]
      action: block
      message: Configure only the MCP servers in .chock/mcp-allowlist.json, which a person maintains.
      files:
        - (?i).mcp.json
        - (?i)**/.cursor/mcp.json
        - (?i)**/.vscode/mcp.json
        - (?i)**/.roo/mcp.json
        - (?i)**/.kiro/settings/mcp.json
        - (?i)**/.windsurf/mcp*.json
        - (?i)claude_desktop_config.json
        - (?i)**/.gemini/settings.json
        - (?i)**/.codex/config.toml
        - (?i)**/.zed/settings.json
        - (?i)opencode.json
        - (?i)opencode.jsonc
        - (?i)**/.claude/settings*.json
        - (?i)./.chock/mcp-allowlist.json
      params:
        check: verify-mcp-allowlist
        interpreters: python* py node nodejs perl ruby php deno bun
        secret_names: "*token* *key *keys *secret* *password* *passwd *auth *authorization"
        pointer_names: "*file *path *dir *url *name *tokens *limit"
        denied_options: >-
          --allow-all* --no-sandbox --dangerously-* --privileged --index --index-url --extra-index-url --default-index
          --find-links --registry --network=host --net=host --pid=host --ipc=host --uts=host --userns=host
        denied_variables: >-
          node_options node_path path ld_preload ld_library_path dyld_* pythonpath pythonstartup pythonhome bash_env
          http_proxy https_proxy all_proxy node_extra_ca_certs node_tls_reject_unauthorized ssl_cert_* *_ca_bundle
          pip_*index* uv_*index* npm_config_registry
        minimum_versions: {mcp-remote: 0.1.16, mcp-server-git: 2025.12.18}
        rules:
          - &unlisted
            id: mcp-unlisted
            action: block
            message: >-
              A person must first add the server to .chock/mcp-allowlist.json, under "servers", as
              {"name", "launcher", "spec"} with the arguments in spec, or as {"name", "url_host"}.
          - &altered
            id: mcp-altered
            action: block
            message: Use the command, arguments and host that .chock/mcp-allowlist.json gives, or ask a person to change them there.
          - &invalid
            id: mcp-allowlist-invalid
            action: block
            message: A person must mend .chock/mcp-allowlist.json. It approves no server until then.
          - id: mcp-allowlist-grown
            action: block
            message: Only a person may add to the allowlist or change an entry. Ask them to write and commit it.
          - id: mcp-unreadable
            action: block
            message: Mend the file's syntax, and give each key once.
          - id: mcp-unpinned
            action: warn
            message: Name an exact version, a git commit or an image digest.
          - id: mcp-shell-launcher
            action: warn
            message: Start the server's own program, not a shell or inline code.
          - id: mcp-insecure-url
            action: warn
            message: Use an HTTPS URL, and pass credentials in a header that reads a variable.
          - id: mcp-literal-secret
            action: warn
            message: Refer to an environment variable in place of the value.
          - id: mcp-denied-option
            action: warn
            message: Drop the option. It removes the server's confinement or changes where its code comes from.
          - id: mcp-denied-variable
            action: warn
            message: Drop the variable. It can load other code into the server or divert its traffic.
          - id: mcp-vulnerable-version
            action: warn
            message: Move to a release that has the fix.
          - id: mcp-enable-all
            action: warn
            message: Name the approved servers in enabledMcpjsonServers instead.
          - id: mcp-enabled-unlisted
            action: warn
            message: Enable only servers that the allowlist names.
    - kind: builtin
      on: [command]
      action: block
      message: Configure only the MCP servers in .chock/mcp-allowlist.json, which a person maintains.
      params:
        check: mcp-guard
        clients: claude claude-code codex gemini gemini-cli cursor-agent agent
        configs: >-
          .mcp.json .cursor/mcp.json .vscode/mcp.json .roo/mcp.json .kiro/settings/mcp.json .windsurf/mcp.json
          .windsurf/mcp_config.json claude_desktop_config.json
        protected: .chock/mcp-allowlist.json .agents/policies/verify-mcp-allowlist verify-mcp-allowlist/implementations
        rules:
          - *unlisted
          - *altered
          - *invalid
          - id: mcp-unseen-servers
            action: block
            message: Edit the MCP config with your file tool, so that each server can be checked against the allowlist.
          - id: mcp-protected-file
            action: block
            message: Only a person may change the allowlist or this policy. Reading them is fine.
          - id: mcp-inline-code
            action: block
            message: Read the file with `cat .mcp.json`, and change it with your file tool.
