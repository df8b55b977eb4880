id: agent-devenv-autoexec
name: Flag Settings That Run Code
version: 1.0.0
description: >
  Warns when a change adds a setting that makes an agent, editor, dev container, task runner or git run code by itself:
  hooks, credential helpers, tasks on opening a folder, program paths, filters, odd submodules and escaping links.
  Raising the gate's action applies each rule's own. Misses: settings that are programs, such as Gradle or JavaScript
  configs, a script edited without its settings file, and unlisted files.
artifact: hook
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
compliance:
  owasp_asi: [{control: ASI05, coverage: partial}]
  mitre_atlas: [{control: AML.T0081, coverage: partial}]
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: warn
    message: Have a person review any setting that makes a tool run code by itself.
    # No `files`: a link, or a script that a hook runs, may have any name.
    params:
      check: agent-devenv-autoexec
      allowlist_pragma: 'chock: allow\s'
      kinds:
        agent_settings: ["**/.claude/settings*.json", "**/.claude/hooks*.json", "**/.cursor/hooks.json", "**/.cursor/environment.json",
          "**/.codex/hooks.json", "**/.codex/config.toml", "**/.windsurf/*.json", "**/.devin/*.json", "**/.github/hooks/*.json",
          "**/.grok/*.json", "**/.kiro/*.json", "**/.kiro/hooks/*.hook", "**/.gemini/settings.json", .mcp.json, mcp.json,
          opencode.json, opencode.jsonc, .aider.conf.y*ml]
        agent_env: "**/.gemini/.env"
        agent_prompt: ["**/.claude/commands/*.md", "**/.claude/agents/*.md", "**/.claude/skills/*.md"]
        vscode: ["**/.vscode/settings.json", "**/.vscode/tasks.json", "**/.vscode/launch.json", "**/.vscode/extensions.json", "*.code-workspace"]
        jetbrains: ["**/.idea/*.xml", "*.run.xml"]
        devcontainer: [devcontainer.json, .devcontainer.json]
        envrc: .envrc
        mise: [mise.toml, .mise.toml, mise.*.toml, .mise.*.toml, "**/mise/config.toml", "**/.mise/config.toml"]
        tool_versions: .tool-versions
        justfile: [justfile, .justfile, "*.just"]
        taskfile: taskfile*.y*ml
        ruby: [vagrantfile, brewfile]
        cloud_workspace: [.gitpod.y*ml, .replit]
        makefile: [makefile, gnumakefile, "*.mk"]
        procfile: procfile*
        hook_script: ["**/.husky/*", "**/.githooks/*", "!**/.husky/_/*", "!.gitignore", "!*.md"]
        lefthook: ["*lefthook*.y*ml", "*lefthook*.toml", "*lefthook*.json", "!**/.github/*"]
        pre_commit: .pre-commit-config.y*ml
        package: package.json
        gitconfig: ["*.gitconfig", "**/.git/config"]
        gitattributes: .gitattributes
        gitmodules: .gitmodules
        workflow: "**/.github/workflows/*.y*ml"
        shell_script: ["*.sh", "*.bash", "*.zsh"]
      agent_folders: .claude .cursor .codex .gemini .windsurf .devin .grok .kiro .continue .roo .opencode
      command_keys: >-
        apikeyhelper awsauthrefresh awscredentialexport gcpauthrefresh otelheadershelper headershelper notify
        discoverycommand callcommand tooldiscoverycommand toolcallcommand
      redirecting_variables: >-
        *_base_url *_endpoint *_api_key *_auth_token *_command *_helper http_proxy https_proxy all_proxy *_ca_bundle
        *_ca_certs ssl_cert_* node_tls_reject_unauthorized path node_options bash_env ld_preload ld_library_path dyld_*
        docker_host
      unsafe_options:
        claude claude-code: --dangerously-* --permission-mode=bypasspermissions
        codex: --dangerously-* --yolo --full-auto -a=never --ask-for-approval=never -s=danger-full-access --sandbox=danger-full-access
        gemini gemini-cli: --yolo -y --approval-mode=yolo
        cursor-agent: --force -f --yolo
        aider aider-chat: --yes-always --yes
        copilot: --allow-all-tools --allow-all --yolo
        amp cline goose opencode kiro-cli: --dangerously-* --yolo --trust-all-tools --auto-approve*
      fetchers: curl wget wget2 aria2c nc ncat scp ssh ftp iwr irm invoke-webrequest invoke-restmethod source_url fetchurl
      interpreters: python* node perl ruby php deno bun tsx pwsh powershell iex invoke-expression eval source .
      program_settings: "*path *executable* *command *binary *interpreter *.runtime *.tsdk *.home *.alternatetools.*"
      not_program_settings: >-
        *config*path *includepath *outputpath *rootpath *stubpath *ignorepath *classpath *browse.path *schema* *dictionar*
        launch.*
      wide_container_options: >-
        --privileged --network=host --net=host --pid=host --ipc=host --uts=host --userns=host --cap-add=all
        --cap-add=*sys_admin --cap-add=*net_admin --cap-add=*sys_ptrace --cap-add=*sys_module --security-opt=*unconfined
        --security-opt=label?disable
      git_program_keys: >-
        core.fsmonitor core.sshcommand core.pager pager.* *.editor core.hookspath core.askpass core.gitproxy *.helper *.cmd
        *command *.program filter.clean filter.smudge filter.process diff.textconv diff.external merge.driver
        interactive.difffilter remote.uploadpack remote.receivepack uploadpack.packobjectshook init.templatedir
      git_redirecting_keys: include.path includeif.path url.insteadof url.pushinsteadof http.extraheader safe.directory
      known_git_drivers: >-
        merge=text merge=binary merge=union merge=ours diff=ada diff=bash diff=bibtex diff=cpp diff=csharp diff=css diff=dts
        diff=elixir diff=fortran diff=fountain diff=golang diff=html diff=ini diff=java diff=kotlin diff=markdown diff=matlab
        diff=objc diff=pascal diff=perl diff=php diff=python diff=r diff=ruby diff=rust diff=scheme diff=tex
      known_hook_folders: .husky .husky/_ .githooks .git/hooks
      max_command_characters: 8192
      rules:
        - {id: dev-claude-hooks, action: block, message: The agent runs this on every teammate's machine. Keep personal hooks in user-level settings.}
        - {id: dev-claude-env-override, action: block, message: This can divert the agent's traffic or load code into it. Set it in your own shell.}
        - {id: dev-mcp-autoapprove, action: block, message: Leave approvals and hooks on in shared settings.}
        - {id: dev-cross-reference, action: block, message: "Review the file together with the setting, and commit it in a folder of its own."}
        - {id: dev-agent-spawn, action: block, message: Start the agent with its permission checks on.}
        - {id: dev-vscode-folderopen, action: block, message: "Let people start the task themselves, with its output shown."}
        - {id: dev-vscode-autoapprove, action: block, message: Keep automatic approval in user settings.}
        - {id: dev-vscode-trust-off, action: block, message: Leave workspace trust and its prompts on.}
        - {id: dev-exec-path-settings, action: block, message: The editor runs this program unasked. Name one that is installed outside the repository.}
        - {id: dev-vscode-extension-recs, action: ask, message: Check the extension's publisher before recommending it.}
        - {id: dev-devcontainer-init, action: block, message: "Keep the container apart from the host, pin features by digest, and do setup in the image."}
        - {id: dev-shell-toolchain, action: block, message: Move the command to a task that people start themselves.}
        - {id: dev-hook-launchers, action: block, message: "Keep hooks local and short, and pin hook repositories to a commit over HTTPS."}
        - {id: dev-gitconfig-exec, action: block, message: Keep git settings that run programs or redirect remotes in your own config.}
        - {id: dev-gitattributes-filter, action: block, message: Use LFS or a driver that is built into git.}
        - {id: dev-gitmodules-untrusted, action: block, message: Give the submodule an HTTPS or SSH URL and a plain path inside the repository.}
        - {id: dev-symlink-escape, action: block, message: Commit the file itself in place of the link.}
        - {id: dev-unparseable, action: block, message: "Write the file as one plain document, with no YAML aliases or repeated keys."}
