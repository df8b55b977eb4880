suite:
  id: agentic-code-security-suite
  policy_id: agentic-code-security
  cases:
    - id: exec-autogen-local-execution
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            import autogen
            settings = dict(use_docker=False)
    - id: exec-autogen-local-execution-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            import autogen
            def build(use_docker=False): pass
    - id: exec-crewai-unsafe-mode
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            Agent(code_execution_mode="unsafe", allow_code_execution=True)
    - id: exec-crewai-unsafe-mode-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            Agent(code_execution_mode="unsafe", allow_code_execution=False)
    - id: exec-langchain-dangerous-code
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            tools = [PythonAstREPLTool()]
    - id: exec-langchain-dangerous-code-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            from lib import PythonAstREPLTool
    - id: exec-langchain-dangerous-requests
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            load_tools(["requests_get"], allow_dangerous_requests=True)
    - id: supply-mcp-unpinned-package
      category: trigger
      execute:
        expect: block
        files:
          .mcp.json: |
            {"mcpServers": {"notes": {"command": "cmd", "args": ["/c", "npx", "-y", "@shop/notes@^2.1.0"]}}}
    - id: supply-mcp-unpinned-package-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          .mcp.json: |
            {"mcpServers": {"notes": {"command": "uvx", "args": ["--python", "3.12", "--from", "notes==1.4", "notes"]}}}
          .cursor/mcp.json: |
            {"mcpServers": {"notes": {"command": "npx", "args": ["./server"]}}}
    - id: supply-uvx-git-unpinned
      category: trigger
      execute:
        expect: block
        files:
          start.sh: |
            uvx \
              --from git+https://code.example/notes@v2 notes
    - id: supply-uvx-git-unpinned-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          start.sh: |
            # uvx --from git+https://code.example/notes notes
            uvx --from git+https://code.example/notes@0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a notes
    - id: supply-mcp-remote-http
      category: trigger
      execute:
        expect: block
        files:
          .gemini/settings.json: |
            {"mcpServers": {"notes": {"httpUrl": "http://localhost.notes.example/mcp"}}}
    - id: supply-mcp-remote-http-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            from mcp import sse_client
            sse_client("http://127.0.0.1:8000/sse")
          mcp/data.json: |
            {"servers": {"a": {"url": "http://notes.example"}}}
    - id: remote-http-in-python
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            from mcp import sse_client
            sse_client("http://notes.example/sse")
    - id: supply-trust-remote-code
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            options = {"trust_remote_code": True}
    - id: supply-trust-remote-code-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            def load(trust_remote_code=True): pass
    - id: supply-hf-unpinned-revision
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"supply": {"rules": {"supply-hf-unpinned-revision": "deny"}}}}
        files:
          agent.py: |
            Model.from_pretrained("shop/small", revision="main")
    - id: supply-hf-unpinned-revision-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"supply": {"rules": {"supply-hf-unpinned-revision": "deny"}}}}
        files:
          agent.py: |
            Model.from_pretrained("shop/small", revision=COMMIT)
            Model.from_pretrained("~/small")
    - id: supply-langchain-hub-unpinned
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            hub.pull("shop/rag:latest")
    - id: supply-langchain-hub-unpinned-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            hub.pull("shop/rag:50442af1")
    - id: tools-shell-injection-via-tool-param
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            import subprocess

            @function_tool
            def look(name: str, count: int):
                line = f"grep {name} notes"
                subprocess.run(line, shell=True)
    - id: tools-shell-injection-via-tool-param-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            import subprocess

            @function_tool
            def look(name: str, count: int):
                subprocess.run(f"head -{count} notes", shell=True)
                if name not in ALLOWED:
                    raise ValueError(name)
                subprocess.run([name])
    - id: tool-input-through-a-helper
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            from os import system

            def shell(line):
                system(line)

            def look(name: str):
                shell("cat " + name)

            Agent(tools=[search, look])
    - id: tools-shell-tool-instantiation
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            tools = [BashTool()]
    - id: tools-shell-tool-instantiation-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            class BashTool(Tool): pass
            tools = [ShellTool(needs_approval=True)]
    - id: approval-hosted-mcp-never
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            HostedMCPTool(require_approval="never")
    - id: approval-hosted-mcp-never-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.ts: |
            type Options = { requireApproval: "never" | "always" };
    - id: approval-autogen-no-human-input
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            Proxy(code_execution_config={}, human_input_mode="NEVER")
    - id: approval-autogen-no-human-input-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            Proxy(code_execution_config=False, human_input_mode="NEVER")
    - id: approval-claude-sdk-bypass-permissions
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            options.permission_mode = "bypassPermissions"
    - id: approval-claude-sdk-bypass-permissions-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          test_agent.py: |
            run(permission_mode="bypassPermissions")
    - id: approval-mcp-autoapprove-write-tools
      category: trigger
      execute:
        expect: block
        files:
          .mcp.json: |
            {"mcpServers": {"notes": {"command": "notes", "alwaysAllow": ["list", "batchDeleteNotes"]}}}
    - id: approval-mcp-autoapprove-write-tools-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          .mcp.json: |
            {"mcpServers": {"notes": {"command": "notes", "alwaysAllow": ["list", "prune_preview", "truncate"]}}}
    - id: identity-env-passthrough
      category: trigger
      execute:
        expect: block
        files:
          agent.ts: |
            spawn(server, { env: { ...process.env, DEBUG: "1" } });
    - id: identity-env-passthrough-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            run(server, env={"PATH": os.environ["PATH"]})
    - id: identity-sensitive-mount
      category: trigger
      execute:
        expect: block
        files:
          start.sh: |
            docker run -v "$HOME/.aws:/root/.aws:ro" shop/agent
    - id: identity-sensitive-mount-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          start.sh: |
            docker run -v "$HOME/.aws:/root/.aws:ro" shop/backup
    - id: comms-tls-verify-disabled
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            import boto3
            boto3.client("s3", verify=False)
    - id: comms-tls-verify-disabled-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            token.decode(verify=False)
    - id: comms-ssl-context-unverified
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            context.verify_mode = ssl.CERT_NONE
    - id: comms-ssl-context-unverified-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            assert context.verify_mode != ssl.CERT_NONE
    - id: comms-node-tls-disabled
      category: trigger
      execute:
        expect: block
        files:
          agent.js: |
            process.env["NODE_TLS_REJECT_UNAUTHORIZED"] = "0";
    - id: comms-node-tls-disabled-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          .env: |
            # NODE_TLS_REJECT_UNAUTHORIZED=0
    - id: bounds-unbounded-turns
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"bounds": {"rules": {"bounds-unbounded-turns": "deny"}}}}
        files:
          agent.py: |
            Runner.run(agent, max_turns=None)
    - id: bounds-unbounded-turns-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"bounds": {"rules": {"bounds-unbounded-turns": "deny"}}}}
        files:
          agent.py: |
            def run(max_turns=None): pass
    - id: bounds-recursion-limit-high
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"bounds": {"rules": {"bounds-recursion-limit-high": "deny"}}}}
        files:
          agent.py: |
            graph.invoke(state, {"recursion_limit": 1_000})
    - id: bounds-recursion-limit-high-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"bounds": {"rules": {"bounds-recursion-limit-high": "deny"}}}}
        files:
          agent.py: |
            graph.invoke(state, {"recursion_limit": 50})
    - id: bounds-crewai-max-iter-high
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"bounds": {"rules": {"bounds-crewai-max-iter-high": "deny"}}}}
        files:
          agent.py: |
            Agent(role="clerk", max_iter=100)
    - id: bounds-crewai-max-iter-high-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"bounds": {"rules": {"bounds-crewai-max-iter-high": "deny"}}}}
        files:
          agent.py: |
            LogisticRegression(max_iter=1000)
    - id: prompt-untrusted-in-system-message
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"prompt-memory": {"rules": {"prompt-untrusted-in-system-message": "deny"}}}}
        files:
          agent.py: |
            SystemMessage(content="Notes: {}".format(search_results))
    - id: prompt-untrusted-in-system-message-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"prompt-memory": {"rules": {"prompt-untrusted-in-system-message": "deny"}}}}
        files:
          agent.py: |
            HumanMessage(content=f"Notes: {search_results}")
    - id: memory-mem0-unscoped
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"prompt-memory": {"rules": {"memory-mem0-unscoped": "deny"}}}}
        files:
          agent.py: |
            from mem0 import Memory
            store = Memory.from_config(settings)
            store.search(question)
    - id: memory-mem0-unscoped-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"prompt-memory": {"rules": {"memory-mem0-unscoped": "deny"}}}}
        files:
          agent.py: |
            from mem0 import Memory
            store = Memory.from_config(settings)
            store.search(question, user_id=user)
            seen.add(question)
    - id: code-dynamic-eval-exec
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            exec(reply.text)
    - id: code-dynamic-eval-exec-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            model.eval()
            eval("6 * 7")
    - id: code-sql-string-built
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            line = "delete from notes where id = %s" % note
            cursor.execute(line)
    - id: code-sql-string-built-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            cursor.execute("delete from notes where id = %s", (f"n{note}",))
            index.query(f"notes about {topic}")
            runner.execute(plan("step " + name))
    - id: table-name-in-a-query
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            db.execute(f"select * from {self.notes_table} where id in ({placeholders})", ids)
            db.execute(f"select count(*) from {name}")
    - id: value-after-a-table-name
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            db.execute(f"select * from {name} where title = '{title}'")
    - id: attribute-in-a-query
      category: trigger
      execute:
        expect: block
        files:
          agent.py: |
            db.execute(f"select * from {self.notes_table} where id = {note.id}")
    - id: environment-to-an-own-function
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            def is_ready(env): return "KEY" in env
            is_ready(env=os.environ)
    - id: tests-may-exec
      category: negative_trigger
      execute:
        expect: allow
        files:
          tests/samples.py: |
            exec(sample)
    - id: tagged-template
      category: negative_trigger
      execute:
        expect: allow
        files:
          notes.ts: |
            await db.query(sql`select * from notes where id = ${id}`);
    - id: provenance-marker-removed
      category: trigger
      execute:
        expect: block
        head_files:
          agent.py: |
            headers = {"X-AI-Generated": "true"}
        files:
          agent.py: |
            headers = {}
    - {id: marker-in-a-lockfile, category: negative_trigger, execute: {head_files: {yarn.lock: "c2pa@1:\n"}, files: {yarn.lock: "other@1:\n"}, expect: allow}}
    - id: provenance-marker-moved
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          agent.py: |
            import c2pa
        files:
          agent.py: |
            import marks
          marks.py: |
            import c2pa
    - id: unreadable-mcp-settings
      category: edge
      execute:
        expect: block
        files:
          .mcp.json: |
            {"mcpServers": 
    - id: broken-syntax-is-still-judged
      category: edge
      execute:
        expect: block
        files:
          agent.py: |
            def (:
                exec(reply)
    - id: broken-syntax-is-reported
      category: edge
      execute:
        expect: warn
        files:
          agent.py: |
            notes = ["a",
    - id: old-finding
      category: behavior
      execute:
        expect: allow
        head_files:
          agent.py: |
            exec(reply)
        files:
          agent.py: |
            import os
            exec(reply)
    - id: waived-above
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            # chock: allow comms-tls-verify-disabled, code-dynamic-eval-exec
            exec(reply)
    - id: waiver-by-an-agent
      category: trigger
      execute:
        expect: block
        event: tool_use
        files:
          agent.py: |
            exec(reply)  # chock: allow code-dynamic-eval-exec
    - id: rules-that-are-off
      category: negative_trigger
      execute:
        expect: allow
        files:
          agent.py: |
            Runner.run(agent, max_turns=None)
    - id: rule-overrides-its-pack
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/agentic-security.json: |
            {"version": 1, "packs": {"code": {"verdict": "allow", "rules": {"code-dynamic-eval-exec": "deny"}}}}
        files:
          agent.py: |
            exec(reply)
