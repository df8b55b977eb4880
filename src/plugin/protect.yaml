# {name} and {market} stand for the names of the bundle and of its marketplace.
id: chock-guardrails-protect
name: Protect the Guardrails
version: 1.0.0
description: Keeps an agent from switching this bundle's policies off, or editing the bundle. It cannot be switched off itself.
rule:
  text: Only a person switches a policy off, with `chock bundle off ID` in their own terminal. `chock bundle status` shows what is on.
hook:
  gates:
    - kind: command
      message: Only a person may change which guardrails are on. Ask them; `chock bundle status` shows the current state.
      params:
        rules:
          - id: switches-a-member
            program: chock
            value_options: [--scope, --repo]
            any:
              - subcommand: [bundle on, bundle off, install]
              - {subcommand: bundle status, flags: [--adopt, --reset]}
            unless: [{flags: [--help, -h]}]
          - id: removes-the-bundle
            program: [claude, copilot, codex, devin, grok, agy, droid]
            any:
              - {subcommand: [plugin* disable, plugin* uninstall, plugin* remove, plugin* rm], operands: ["{name}", "{name}@*"]}
              - {subcommand: plugin* disable, flags: [--all, -a]}
              - {subcommand: [plugin* marketplace remove, plugin* marketplace rm], operands: "{market}"}
          - id: edits-the-switches
            any:
              # Clients run a bundle from a `plugins` folder of their own, or copy it into one.
              - writes: [guardrails.sha256, chock.selection.json, chock-log.json, "**/.chock/guardrails.json", "~/.chock/*",
                  "**/scripts/chock_bundle.json", "**/scripts/plan.calls.json", "**/scripts/plan.changes.json",
                  "**/.*plugins*/{name}", "**/.*plugins*/{name}/*"]
              - deletes: [.chock, "**/.chock/state"]
              - {program: ["python*", node, perl, ruby, php], text: 'guardrails\.(json|sha256)'}
    - kind: content_regex
      on: [tool_use]
      outside_repo: ["/*"]
      message: Only a person may change which guardrails are on. Ask them.
      params:
        content_pattern: "\\x00chock-never"
        diff_filter: ACDMRT
        forbidden_path_regex: '(?i)(^|/)(\.chock/(guardrails\.json|(marketplace|state|log|stops)/.*)|chock\.selection\.json|chock-log\.json|scripts/(chock_bundle|plan\.calls|plan\.changes)\.json|\.[\w-]+/[\w-]*plugins/(.*/)?{name}/.*)$'
