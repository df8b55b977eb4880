id: agentic-code-security
name: Agentic Code Security
version: 1.0.0
description: >
  Refuses Python, JavaScript and settings that let an AI agent run code on the host, act unapproved, load unpinned parts,
  hold every credential or skip TLS checks. Six rules are off until `.chock/agentic-security.json` switches them on. A
  person waives one finding with `chock: allow <rule>` in a comment on or above its line. Misses: values that come from
  another file or from a variable, other languages, and frameworks that no rule names.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
compliance:
  owasp_asi: [{control: ASI02, coverage: partial}, {control: ASI03, coverage: partial}, {control: ASI04, coverage: partial},
    {control: ASI05, coverage: partial}, {control: ASI07, coverage: partial}, {control: ASI09, coverage: partial}]
  eu_ai_act: [{control: Art50, coverage: partial}]
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: In agent code, sandbox what runs, pin what is loaded, and keep approvals and TLS checks on.
    params:
      check: agentic-code-security
      allowlist_pragma: 'chock:\s*allow\s'
      provenance_markers: c2pa content_credentials synthid ai_generated x-ai-generated digitalsourcetype trainedalgorithmicmedia
      servers:
        launchers: npx uvx bunx pipx
        package_options: -p --package --from --spec
        value_options: -p --python --with --with-requirements --index --index-url --default-index --extra-index-url --registry --cache --directory --env-file --pip-args
        approval_keys: autoApprove alwaysAllow auto_approve always_allow
        verbs: write delete exec run shell deploy push send
      # docs/analysers.md explains the notation.
      table:
        kinds:
          code: "*.py *.pyw *.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts"
          python: "*.py *.pyw"
          settings: "*.yml *.yaml"
          json: "*.json *.jsonc"
          lines: "*.sh *.bash *.zsh *.ps1 *.toml *.env .env* dockerfile dockerfile.* *.dockerfile containerfile makefile justfile"
          mcp: "*mcp*.json *mcp*.jsonc claude_desktop_config.json */.gemini/settings.json */.codex/config.toml"
          tests: "*/test/* */tests/* *_tests/* */__tests__/* test_*.py *_test.py conftest.py *.test.* *.spec.*"

        names:
          remote_http: {text: '(?i)^http://(?!(localhost|[\w.-]+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)([:/]|$))[\w\[]'}
          local_path: {like: '".*"|"/*"|"~*"'}
          pinned_prompt: {text: ':[0-9a-f]{7,40}$'}
          sql: {text: '(?i)\b(select|insert|update|delete|drop|create|alter|where|from|order by)\b'}
          # No placeholder can stand for a table's name, for the placeholders themselves, or in a PRAGMA.
          fixed: {like: '%upper|~*_table|~*_table_name|~*placeholders'}
          registers: {like: tool|function_tool|kernel_function|register_for_llm|register_for_execution|tool_plain|ai_function|beta_tool}
          untrusted: {like: ~*retriev*|~*document*|~doc|~docs|~*_docs|~context|~*_context|~*chunks|~*passages|~*search_result*|~user_input|~user_text|~user_message|~user_query|~user_prompt|~user_content|~query|~question|~tool_output|~tool_result*|~*web_content|~page_content|~scraped*|~email_body}
          own_function: {declared: 'def|function $a ('}
          memory: {declared: '$a = mem0? .? Memory|MemoryClient|AsyncMemory|AsyncMemoryClient (|.'}

        flows:
          tool_input:
            functions:
              - '@ $registers'
              - '@ * . $registers'
              - 'def _run|_arun'
              - 'from_function|from_defaults|FunctionTool|function_tool|register_function|add_tool ( $a ,|)'
              - 'Tool|StructuredTool|from_function|from_defaults ( ... func|fn|coroutine : $a ,|)'
              - 'tools :|= [ $a ,|]'
              - 'tools :|= [ _ , $a ,|]'
              - 'tools :|= [ _ , _ , $a ,|]'
            parameters: [': str', ': Annotated|Optional [ str']
            fills: ['$a . append|extend|insert ( $XS']
            sanitizers: ['shlex . quote|join (..)', 'quote|int|float|bool|len (..)', '(?<=*) (?<!return|in|or|and|if|else|yield) [..]', '(?<=.) get (..)']
            checks: 'in'
          # A string that has something other than a constant formatted or joined into it. What follows FROM names a table,
          # which no placeholder can do.
          built:
            sources:
              - '(?!"PRAGMA*") "*" (?<!"*FROM?") +|% (?!$fixed) %lower|( (?!.)'
              - '(?!"PRAGMA*") "*" +|% * . (?!$fixed) *'
              - '"*" . format ('
              - '(|= (?!$fixed) %lower + ^ "*"'
            sanitizers: &other_calls '(?<!def) (?!format|join|strip|text|dedent|str|return|in|if|else|and|or) * (..)'
          built_query:
            sources:
              - '$sql ... (?<!"*FROM?") +|% (?!$fixed) %lower|( (?!.)'
              - '$sql ... +|% * . (?!$fixed) *'
              - '$sql . format ('
              - '(|= (?!$fixed) %lower + ^ $sql'
            sanitizers: *other_calls

        packs:
          - id: exec
            rules:
              - id: exec-autogen-local-execution
                message: "The model's code would run on the host. Use DockerCommandLineCodeExecutor."
                find:
                  - {in: python, code: '(?<!class) LocalCommandLineCodeExecutor ('}
                  - {in: python, code: 'use_docker|"use_docker" : False', if: {mentions: autogen code_execution}}
              - id: exec-crewai-unsafe-mode
                message: "The model's code would run on the host. Use the safe mode, which runs it in Docker."
                find: {in: python, code: 'code_execution_mode : "unsafe"', if: {inside: '( ... allow_code_execution : True ... )'}}
              - id: exec-langchain-dangerous-code
                message: "The model's code would run in this process. Run it in a sandbox."
                find: {in: python, code: ['allow_dangerous_code : True', '(?<!class) PythonREPLTool|PythonAstREPLTool|PythonREPL|LLMMathChain (', 'LLMMathChain . from_llm (']}
              - id: exec-langchain-dangerous-requests
                message: "The model could call any address, internal ones included. Give it a tool for one known API."
                find: {in: python, code: 'allow_dangerous_requests : True'}

          - id: supply
            rules:
              - id: supply-mcp-unpinned-package
                message: "Each start could run a release that nobody has seen. Name an exact version, in a file that parses."
              - id: supply-uvx-git-unpinned
                message: "A branch or a tag can be moved. End the URL with @ and a full commit."
                find: {in: code settings json lines, text: '--from[\s"'',=\\-]+git\+(?![^\s"'']*@[0-9a-fA-F]{40}\b)', if: {mentions: uvx}}
              - id: supply-mcp-remote-http
                message: "Anyone on the network could read or rewrite these tool calls. Use https."
                find:
                  - in: python
                    not_in: tests
                    code: ['url|"url"|~*server_url|"*server_url"|~*mcp*url|sse_url :|= $remote_http', 'sse_client|streamablehttp_client|streamable_http_client|MCPServerSSE|MCPServerStreamableHTTP|Client ( $remote_http']
                    if: {mentions: mcp}
                  - setting: 'url=http://(?!(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)([:/]|$))[\w\[]'
                    if: {mentions: mcp}
              - id: supply-trust-remote-code
                message: "This runs whatever code the model's repository holds. Use a model that needs none, or copy in code that you have read."
                find: {in: python, not_in: tests, code: 'trust_remote_code|"trust_remote_code" : True'}
              - id: supply-hf-unpinned-revision
                action: allow
                message: "The model can change under this name. Pass a commit as its revision."
                find:
                  in: python
                  code: '(?<!def) from_pretrained|hf_hub_download (..)'
                  unless: {has: ['revision : (?!"main"|"master"|None)', '(|, **', 'from_pretrained ( $local_path']}
              - id: supply-langchain-hub-unpinned
                message: "The prompt's owner can rewrite it at any time. Add :commit to its name."
                find: {in: python, code: 'hub . pull ( owner_repo_commit? :? (?!$pinned_prompt) "*" ,|)'}

          - id: tools
            rules:
              - id: tools-shell-injection-via-tool-param
                message: "The model picks this argument, and so can any text that it reads. Look the command up in a fixed table, or quote it with shlex.quote."
                find:
                  - in: python
                    from: tool_input
                    code: ['subprocess . run|call|check_call|check_output|Popen|getoutput|getstatusoutput ( $X', 'os . system|popen ( $X', 'create_subprocess_shell|create_subprocess_exec ( $X']
                  - {in: python, from: tool_input, code: '(?<!.|def) (?=run|call|check_call|check_output|Popen|getoutput|system|popen) $a ( $X', if: {file: 'from subprocess|os import *** $a'}}
              - id: tools-shell-tool-instantiation
                message: "This gives the model a whole shell. Give it narrow tools, or run the shell in a sandbox behind an approval."
                find:
                  not_in: tests
                  code: '(?<!class|def|function) ShellTool|TerminalTool|BashTool (..)'
                  unless: {has: ['needs_approval|needsApproval : (?!False|false)', '"container_*"']}

          - id: approval
            rules:
              - id: approval-hosted-mcp-never
                message: "Every tool of this server would run unasked. Require approval, and exempt read-only tools by name."
                find: {code: 'require_approval|"require_approval"|requireApproval|"requireApproval" : "never" (?!\|)'}
              - id: approval-autogen-no-human-input
                message: "The model's code would run with nobody watching. Use ALWAYS or TERMINATE, or switch code execution off."
                find: {in: python, code: 'human_input_mode : "NEVER"', if: {inside: '( ... code_execution_config : (?!False|None) ... )'}}
              - id: approval-claude-sdk-bypass-permissions
                message: "Every tool would run unasked. Use another mode, and list the allowed tools."
                find:
                  not_in: tests
                  code: ['permission_mode|"permission_mode"|permissionMode|"permissionMode" : "bypassPermissions" (?!\|)', '. permission_mode|permissionMode|set_permission_mode|setPermissionMode =|( "bypassPermissions"']
              - id: approval-mcp-autoapprove-write-tools
                message: "This tool changes things, and would run unasked. Approve only read-only tools in advance."

          - id: identity
            rules:
              - id: identity-env-passthrough
                message: "The child gets every credential that this process has. Pass only the variables that it needs."
                find:
                  code:
                    - 'env : os? .? environ ,|)'
                    - 'env : os? .? environ \|'
                    - 'env : os? .? environ . copy ('
                    - 'env : dict ( **? os? .? environ ,|)'
                    - 'env : { ... ** os? .? environ (?!.|[)'
                    - 'env : process . env ,|}|;|as'
                    - 'env : { ... \... process . env (?!.|[)'
                  # A function of the same file more often reads the environment than passes it on.
                  unless: {inside: '(?<!.) $own_function (..)'}
              - id: identity-sensitive-mount
                message: "The agent would hold your keys, or root on the host. Give it a narrow credential of its own."
                find:
                  in: code settings json lines
                  text:
                    - '(\.aws|\.ssh|\.config/gcloud|docker\.sock)(/[\w./-]*)?["'']?(:[/~$]|["'']\)?\s*:\s*\{)'
                    - '(\s-v|--volume|\b(source|src|hostPath|volumes|mounts|[bB]inds))["'']?\s*[=:\s][^\n]{0,60}(/\.aws|/\.ssh|\.config/gcloud|docker\.sock)\b'
                  if: {mentions: agent sandbox}

          - id: comms
            rules:
              - id: comms-tls-verify-disabled
                message: "Anyone on the network could pose as the server. Keep verification on, and pass your CA's bundle if it is private."
                find:
                  in: python
                  not_in: tests
                  code: ['verify|"verify"|verify_ssl : False', '. verify = False', 'TCPConnector ( ... ssl : False']
                  if: {mentions: requests httpx urllib3 aiohttp boto}
              - id: comms-ssl-context-unverified
                message: "This context accepts any certificate. Use ssl.create_default_context, with your CA if it is private."
                find: {in: python, code: ['(?<!import|,|def) _create_unverified_context', '=|: ssl? .? VerifyMode? .? ^ CERT_NONE|"CERT_NONE"', 'check_hostname|"check_hostname" : False', '. check_hostname = False']}
              - id: comms-node-tls-disabled
                message: "Anyone on the network could pose as the server. Keep verification on, and set NODE_EXTRA_CA_CERTS for a private CA."
                find:
                  - code: ['rejectUnauthorized|"rejectUnauthorized" : false', '. rejectUnauthorized = false', 'NODE_TLS_REJECT_UNAUTHORIZED|"NODE_TLS_REJECT_UNAUTHORIZED" ]? =|: "0"|#0']
                  - {in: settings json lines, text: 'NODE_TLS_REJECT_UNAUTHORIZED["'']?(\s*[=:]\s*|[ \t]+|\s+value:\s*)["'']?0\b'}

          - id: bounds
            action: allow
            rules:
              - id: bounds-unbounded-turns
                message: "A loop could run, and spend, without end. Set a limit."
                find: {in: python, code: 'max_turns|"max_turns"|max_consecutive_auto_reply|"max_consecutive_auto_reply"|max_round|max_iterations : None (?!=)'}
              - id: bounds-recursion-limit-high
                message: "A limit this high hides a cycle. Keep it below 1,000, and give the graph a way to end."
                find: {code: 'recursion_limit|"recursion_limit"|recursionLimit|"recursionLimit" : #>=1000'}
              - id: bounds-crewai-max-iter-high
                message: "A limit this high lets an agent loop at length. Keep it below 100."
                find: {in: python, code: 'max_iter : #>=100', if: {inside: 'Agent|Crew (..)'}}

          - id: prompt-memory
            action: allow
            rules:
              - id: prompt-untrusted-in-system-message
                message: "Text from outside would speak with the system's authority. Put it in a user message, marked as data."
                find:
                  in: python
                  code: ['+|% (? $untrusted', '+ * . $untrusted', '$untrusted + "*"', '. format|join ( *** $untrusted ,|)|.|[']
                  if: {inside: ['{ ... "role" : "system"|"developer" ... }', '( ... role : "system" ... )', 'SystemMessage (..)', '( "system" , ... )', 'system|system_prompt|system_message|instructions :|= _']}
              - id: memory-mem0-unscoped
                message: "One user's memories would reach another. Pass a user_id, an agent_id or a run_id."
                find: {in: python, code: '$memory . add|search (..)', if: {mentions: mem0}, unless: {has: ['user_id|agent_id|run_id|filters :', '(|, **']}}

          - id: code
            rules:
              - id: code-dynamic-eval-exec
                message: "Text that a model wrote could run as code. Parse it, as with json.loads or ast.literal_eval, or run it in a sandbox."
                find: {in: python, not_in: tests, code: ['(?<!.|def) eval|exec ( (?!"*"|))', '(?<!.|def) eval|exec ( "*" (?!"*"|,|))', 'builtins . eval|exec ( (?!"*"|))']}
              - id: code-sql-string-built
                message: "A value is joined into the query's text. Put a placeholder there, and pass the value beside it."
                find:
                  - {in: python, not_in: tests, from: built, code: '. execute|executemany|executescript ( $X'}
                  - {not_in: tests, from: built_query, code: '. execute|query|raw|*RawUnsafe ( $X'}

          - id: provenance
            rules:
              - id: provenance-marker-removed
                message: "This marks content as made by AI, which the law may require. Keep it; to move it, add it to its new file first."
