# What a client sends to a hook, and chock's whole reply. Written by a model from each vendor's protocol.
#
# agents: those that share these words.  at: the entry's moment, and "with a leak" if a new file holds a key.
# gets: standard output, in which … stands for any text; with an `exit`, standard error.

# Claude Code, and the clients that took its words
- agents: claude codex kimi-code dsh
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "git commit -n"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…[block-no-verify]…"}}'
- agents: factory-droid
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Execute", "tool_input": {"command": "git commit -n"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…[block-no-verify]…"}}'
- agents: claude codex kimi-code dsh factory-droid devin openhands kiro
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "ls"}}'
  gets: ''
- agents: claude dsh
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "deploy"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "…[careful]…"}}'
- agents: codex kimi-code factory-droid
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "deploy"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "This client cannot prompt…[careful]…"}}'
- agents: claude
  at: pre-tool
  sends: '{"hook_event_name": "PreSkillShellCommand", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "deploy"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreSkillShellCommand", "permissionDecision": "deny", "permissionDecisionReason": "This client cannot prompt…[careful]…"}}'
- agents: claude factory-droid
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Read", "tool_input": {"file_path": "$ROOT/.env"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…[block-secret-store-reads]…"}}'
- agents: claude
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Grep", "tool_input": {"pattern": "TOKEN", "path": ".env", "output_mode": "content"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…[block-secret-store-reads]…"}}'
- agents: claude
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Glob", "tool_input": {"pattern": ".env"}}'
  gets: ''
- agents: claude codex
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "mcp__tracker__comment", "tool_input": {"body": "use $KEY"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…[scan-secrets…"}}'
- agents: codex
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "bash -l"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…would wait for commands…"}}'
- agents: codex
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "bash --version; sh build.sh; echo ls | sh; bash -lc ls"}}'
  gets: ''
- agents: claude
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "bash -l"}}'
  gets: ''
- agents: codex
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "ls; cd src && apply_patch <<EOF\n*** Begin Patch\n*** Add File: k.py\n+k = \"$KEY\"\n*** End Patch\nEOF"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…[scan-secrets]…src/k.py:1…"}}'
- agents: codex
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch\n*** Environment ID: local\n*** Add File: a.py\n+a = 1\n*** End Patch"}}'
  gets: ''
- agents: claude
  at: post-tool
  sends: '{"hook_event_name": "PostToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "make"}, "tool_response": {"stdout": "a $KEY b", "stderr": "", "interrupted": false}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": {"stdout": "a […] b", "stderr": "", "interrupted": false}, "additionalContext": "chock took secrets out of this result:…[redact-secrets]…"}}'
- agents: claude
  at: post-tool
  sends: '{"hook_event_name": "PostToolUseFailure", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "make"}, "error": "a $KEY b"}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PostToolUseFailure", "additionalContext": "…[redact-secrets]…lets no hook change…"}, "systemMessage": "…[redact-secrets]…lets no hook change…"}'
- agents: claude
  at: post-tool
  sends: '{"hook_event_name": "PostToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_response": {"type": "text", "file": {"content": "no tool is named"}}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": {"type": "text", "file": {"content": "[withheld]"}}, "additionalContext": "…names no tool…"}}'
- agents: codex
  at: post-tool
  sends: '{"hook_event_name": "PostToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "make"}, "tool_response": "a $KEY b"}'
  gets: '{"decision": "block", "reason": "…[redact-secrets]…a […] b"}'
- agents: codex
  at: post-tool
  sends: '{"hook_event_name": "PostToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "mcp__s__t", "tool_input": {}, "tool_response": {"content": [{"type": "text", "text": "a $KEY b"}]}}'
  gets: '{"decision": "block", "reason": "…[redact-secrets]…a […] b"}'
- agents: factory-droid dsh
  at: post-tool
  sends: '{"hook_event_name": "PostToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "make"}, "tool_response": "a $KEY b"}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "…[redact-secrets]…lets no hook change…"}, "systemMessage": "…[redact-secrets]…lets no hook change…"}'
- agents: claude codex factory-droid kimi-code dsh devin grok openhands
  at: post-tool
  sends: '{"hook_event_name": "PostToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "make"}, "tool_response": "done"}'
  gets: ''
- agents: claude codex factory-droid dsh devin grok junie
  at: stop with a leak
  sends: '{"hook_event_name": "Stop", "session_id": "$SESSION", "cwd": "$ROOT", "stop_hook_active": false}'
  gets: '{"decision": "block", "reason": "…[scan-secrets]…"}'
- agents: kimi-code
  at: stop with a leak
  sends: '{"hook_event_name": "Stop", "session_id": "$SESSION", "cwd": "$ROOT", "stop_hook_active": false}'
  gets: '{"hookSpecificOutput": {"hookEventName": "Stop", "permissionDecision": "deny", "permissionDecisionReason": "…[scan-secrets]…"}}'
- agents: claude codex factory-droid dsh kimi-code devin grok junie openhands
  at: stop
  sends: '{"hook_event_name": "Stop", "session_id": "$SESSION", "cwd": "$ROOT", "stop_hook_active": false}'
  gets: ''
- agents: claude codex factory-droid
  at: stop with a leak
  sends: '{"hook_event_name": "SubagentStop", "session_id": "$SESSION", "cwd": "$ROOT", "stop_hook_active": false}'
  gets: ''
- agents: codex factory-droid dsh devin grok junie
  at: prompt
  sends: '{"hook_event_name": "UserPromptSubmit", "session_id": "$SESSION", "cwd": "$ROOT", "prompt": "use $KEY"}'
  gets: '{"decision": "block", "reason": "…[scan-secrets-prompt]…"}'
- agents: claude
  at: prompt
  sends: '{"hook_event_name": "UserPromptSubmit", "session_id": "$SESSION", "cwd": "$ROOT", "prompt": "use $KEY"}'
  gets: '{"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "suppressOriginalPrompt": true}, "decision": "block", "reason": "…[scan-secrets-prompt]…"}'
- agents: kimi-code
  at: prompt
  sends: '{"hook_event_name": "UserPromptSubmit", "session_id": "$SESSION", "cwd": "$ROOT", "prompt": "use $KEY"}'
  gets: '{"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "permissionDecision": "deny", "permissionDecisionReason": "…[scan-secrets-prompt]…"}}'
- agents: claude
  at: prompt
  sends: '{"hook_event_name": "UserPromptSubmit", "session_id": "$SESSION", "cwd": "$ROOT", "prompt": "What is in @.env?"}'
  gets: '{"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "suppressOriginalPrompt": true}, "decision": "block", "reason": "…[block-secret-store-reads]…"}'
- agents: claude codex factory-droid dsh kimi-code
  at: prompt
  sends: '{"hook_event_name": "UserPromptSubmit", "session_id": "$SESSION", "cwd": "$ROOT", "prompt": "What is in @app.py?"}'
  gets: ''
- agents: claude codex factory-droid dsh kimi-code devin grok junie openhands goose copilot gemini tabnine
  at: session-start
  sends: '{"hook_event_name": "SessionStart", "session_id": "$SESSION", "cwd": "$ROOT", "source": "startup"}'
  gets: ''

# Copilot: the CLI, then VS Code
- agents: copilot
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "timestamp": "2026-01-01T00:00:00Z", "tool_name": "Bash", "tool_input": {"command": "git commit -n"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…[block-no-verify]…"}, "permissionDecision": "deny", "permissionDecisionReason": "…[block-no-verify]…"}'
- agents: copilot
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "timestamp": "2026-01-01T00:00:00Z", "tool_name": "Read", "tool_input": {"path": "$ROOT/.env"}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…[block-secret-store-reads]…"}, "permissionDecision": "deny", "permissionDecisionReason": "…[block-secret-store-reads]…"}'
- agents: copilot
  at: pre-tool
  sends: '{"sessionId": "$SESSION", "cwd": "$ROOT", "toolName": "bash", "toolArgs": "{\"command\": \"deploy\"}"}'
  gets: '{"permissionDecision": "ask", "permissionDecisionReason": "…[careful]…"}'
- agents: copilot claude
  at: post-tool
  sends: '{"hook_event_name": "PostToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "timestamp": "2026-01-01T00:00:00Z", "tool_name": "Bash", "tool_input": {"command": "make"}, "tool_result": {"result_type": "success", "text_result_for_llm": "a $KEY b"}}'
  gets: '{"modifiedResult": {"resultType": "success", "textResultForLlm": "a […] b…[redact-secrets]…"}}'
- agents: copilot
  at: prompt
  sends: '{"hook_event_name": "UserPromptSubmit", "session_id": "$SESSION", "cwd": "$ROOT", "timestamp": "2026-01-01T00:00:00Z", "prompt": "use $KEY"}'
  gets: '{"decision": "block", "reason": "…[scan-secrets-prompt]…"}'
- agents: copilot
  at: stop with a leak
  sends: '{"hook_event_name": "Stop", "session_id": "$SESSION", "cwd": "$ROOT", "timestamp": "2026-01-01T00:00:00Z", "stop_hook_active": false}'
  gets: '{"hookSpecificOutput": {"hookEventName": "Stop", "decision": "block", "reason": "…[scan-secrets]…"}, "decision": "block", "reason": "…[scan-secrets]…"}'
- agents: copilot
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "timestamp": "2026-01-01T00:00:00Z", "tool_name": "create_and_run_task", "tool_input": {"task": {"label": "c", "type": "shell", "command": "git", "args": ["commit", "-n"]}}}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "…[block-no-verify]…"}, "permissionDecision": "deny", "permissionDecisionReason": "…[block-no-verify]…"}'
- agents: copilot
  at: post-tool
  sends: '{"hook_event_name": "PostToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "timestamp": "2026-01-01T00:00:00Z", "tool_name": "run_in_terminal", "tool_input": {"command": "make"}, "tool_response": "a $KEY b"}'
  gets: '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "…[redact-secrets]…lets no hook change…"}, "systemMessage": "…[redact-secrets]…lets no hook change…"}'

# Gemini CLI and Tabnine
- agents: gemini tabnine
  at: pre-tool
  sends: '{"hook_event_name": "BeforeTool", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "run_shell_command", "tool_input": {"command": "git commit -n"}}'
  gets: '{"decision": "deny", "reason": "…[block-no-verify]…"}'
- agents: gemini tabnine
  at: pre-tool
  sends: '{"hook_event_name": "BeforeTool", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "read_file", "tool_input": {"file_path": ".env"}}'
  gets: '{"decision": "deny", "reason": "…[block-secret-store-reads]…"}'
- agents: gemini tabnine
  at: pre-tool
  sends: '{"hook_event_name": "BeforeTool", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "run_shell_command", "tool_input": {"command": "ls"}}'
  gets: '{"decision": "allow"}'
- agents: gemini
  at: pre-tool
  sends: '{"hook_event_name": "BeforeTool", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "run_shell_command", "tool_input": {"command": "deploy"}}'
  gets: '{"decision": "ask", "reason": "…[careful]…", "systemMessage": "…[careful]…"}'
- agents: gemini tabnine
  at: post-tool
  sends: '{"hook_event_name": "AfterTool", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "run_shell_command", "tool_input": {"command": "make"}, "tool_response": {"llmContent": "a $KEY b", "returnDisplay": "a $KEY b"}}'
  gets: '{"decision": "deny", "reason": "…[redact-secrets]…a […] b"}'
- agents: gemini tabnine
  at: prompt
  sends: '{"hook_event_name": "BeforeAgent", "session_id": "$SESSION", "cwd": "$ROOT", "prompt": "use $KEY"}'
  gets: '{"decision": "deny", "reason": "…[scan-secrets-prompt]…"}'
- agents: gemini tabnine
  at: stop with a leak
  sends: '{"hook_event_name": "AfterAgent", "session_id": "$SESSION", "cwd": "$ROOT", "stop_hook_active": false}'
  gets: '{"decision": "deny", "reason": "…[scan-secrets]…"}'

# Cursor
- agents: cursor
  at: pre-tool
  sends: '{"hook_event_name": "beforeShellExecution", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "command": "deploy"}'
  gets: '{"permission": "ask", "user_message": "…[careful]…", "agent_message": "…[careful]…"}'
- agents: cursor
  at: pre-tool
  sends: '{"hook_event_name": "preToolUse", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "tool_name": "Shell", "tool_input": {"command": "deploy"}}'
  gets: '{"permission": "allow"}'
- agents: claude
  at: pre-tool
  sends: '{"hook_event_name": "preToolUse", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "tool_name": "Shell", "tool_input": {"command": "deploy"}}'
  gets: '{"permission": "deny", "user_message": "This client cannot prompt…[careful]…", "agent_message": "This client cannot prompt…[careful]…"}'
- agents: cursor
  at: pre-tool
  sends: '{"hook_event_name": "preToolUse", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "tool_name": "MCP:run", "tool_input": {"command": "deploy"}}'
  gets: '{"permission": "deny", "user_message": "This client cannot prompt…[careful]…", "agent_message": "This client cannot prompt…[careful]…"}'
- agents: cursor
  at: pre-tool
  sends: '{"hook_event_name": "preToolUse", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "tool_name": "Shell", "tool_input": {"command": "git commit -n"}}'
  gets: '{"permission": "deny", "user_message": "…[block-no-verify]…", "agent_message": "…[block-no-verify]…"}'
- agents: cursor
  at: post-tool
  sends: '{"hook_event_name": "beforeReadFile", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "file_path": "$ROOT/out.log", "content": "a $KEY b"}'
  gets: '{"permission": "deny", "user_message": "…[redact-secrets]…a […] b", "agent_message": "…[redact-secrets]…a […] b"}'
- agents: cursor
  at: post-tool
  sends: '{"hook_event_name": "beforeReadFile", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "file_path": "$ROOT/out.log", "content": "done"}'
  gets: '{"permission": "allow"}'
- agents: cursor
  at: post-tool
  sends: '{"hook_event_name": "postToolUse", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "tool_name": "MCP:get", "tool_input": {}, "tool_output": "{\"v\": \"a $KEY b\"}"}'
  gets: '{"updated_mcp_tool_output": {"v": "a […] b"}, "additional_context": "…[redact-secrets]…"}'
- agents: cursor
  at: post-tool
  sends: '{"hook_event_name": "postToolUse", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "tool_name": "Shell", "tool_input": {"command": "make"}, "tool_output": "a $KEY b"}'
  gets: '{"additional_context": "…[redact-secrets]…lets no hook change…"}'
- agents: cursor
  at: prompt
  sends: '{"hook_event_name": "beforeSubmitPrompt", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "prompt": "use $KEY"}'
  gets: '{"continue": false, "user_message": "…[scan-secrets-prompt]…"}'
- agents: cursor
  at: prompt
  sends: '{"hook_event_name": "beforeSubmitPrompt", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "prompt": "go on"}'
  gets: '{"continue": true}'
- agents: cursor
  at: stop with a leak
  sends: '{"hook_event_name": "stop", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"], "status": "completed", "loop_count": 0}'
  gets: '{"followup_message": "…[scan-secrets]…"}'
- agents: cursor
  at: session-start
  sends: '{"hook_event_name": "sessionStart", "conversation_id": "$SESSION", "workspace_roots": ["$ROOT"]}'
  gets: ''

# A decision and a reason, in each one's own words
- agents: devin
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "exec", "tool_input": {"command": "git commit -n"}}'
  gets: '{"decision": "block", "reason": "…[block-no-verify]…"}'
- agents: junie
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "git commit -n"}}'
  gets: '{"decision": "block", "reason": "…[block-no-verify]…"}'
- agents: junie
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "ls"}}'
  gets: '{"decision": "allow"}'
- agents: grok
  at: pre-tool
  sends: '{"hookEventName": "pre_tool_use", "sessionId": "$SESSION", "workspaceRoot": "$ROOT", "toolName": "run_terminal_command", "toolInput": {"command": "deploy"}}'
  gets: '{"decision": "deny", "reason": "This client cannot prompt…[careful]…"}'
- agents: goose
  at: pre-tool
  sends: '{"event": "PreToolUse", "session_id": "$SESSION", "working_dir": "$ROOT", "tool_name": "shell", "tool_input": {"command": "git commit -n"}}'
  gets: '{"decision": "block", "reason": "…[block-no-verify]…"}'
- agents: goose
  at: post-tool
  sends: '{"event": "PostToolUse", "session_id": "$SESSION", "working_dir": "$ROOT", "tool_name": "shell", "tool_input": {"command": "ls"}}'
  gets: ''
- agents: goose
  at: stop with a leak
  sends: '{"event": "Stop", "session_id": "$SESSION", "working_dir": "$ROOT"}'
  gets: '{"decision": "block", "reason": "…[scan-secrets]…"}'
- agents: openhands
  at: pre-tool
  sends: '{"event_type": "PreToolUse", "session_id": "$SESSION", "working_dir": "$ROOT", "tool_name": "file_editor", "tool_input": {"command": "view", "path": "$ROOT/.env"}}'
  gets: '{"decision": "deny", "reason": "…[block-secret-store-reads]…"}'
- agents: openhands
  at: prompt
  sends: '{"event_type": "UserPromptSubmit", "session_id": "$SESSION", "working_dir": "$ROOT", "message": "use $KEY"}'
  gets: '{"decision": "deny", "reason": "…[scan-secrets-prompt]…"}'
- agents: openhands
  at: stop with a leak
  sends: '{"event_type": "Stop", "session_id": "$SESSION", "working_dir": "$ROOT"}'
  gets: '{"decision": "deny", "reason": "…[scan-secrets]…"}'
- agents: mistral-vibe
  at: pre-tool
  sends: '{"hook_event_name": "pre_tool", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "file_system.bash", "tool_input": {"command": "git commit -n"}}'
  gets: '{"decision": "deny", "reason": "…[block-no-verify]…"}'
- agents: mistral-vibe
  at: stop with a leak
  sends: '{"hook_event_name": "post_agent", "session_id": "$SESSION", "cwd": "$ROOT"}'
  gets: '{"decision": "deny", "reason": "…[scan-secrets]…"}'
- agents: antigravity
  at: pre-tool
  sends: '{"conversationId": "$SESSION", "workspacePaths": ["$ROOT"], "toolCall": {"name": "view_file", "args": {"AbsolutePath": "$ROOT/.env"}}}'
  gets: '{"decision": "deny", "reason": "…[block-secret-store-reads]…"}'
- agents: antigravity
  at: pre-tool
  sends: '{"conversationId": "$SESSION", "workspacePaths": ["$ROOT"], "toolCall": {"name": "run_command", "args": {"CommandLine": "ls"}}}'
  gets: '{"decision": "allow"}'
- agents: antigravity
  at: stop with a leak
  sends: '{"conversationId": "$SESSION", "workspacePaths": ["$ROOT"], "terminationReason": "model_stop"}'
  gets: '{"decision": "continue", "reason": "…[scan-secrets]…"}'
- agents: antigravity
  at: stop
  sends: '{"conversationId": "$SESSION", "workspacePaths": ["$ROOT"], "terminationReason": "model_stop"}'
  gets: '{"decision": "stop"}'

# By exit code
- agents: windsurf
  at: pre-tool
  sends: '{"agent_action_name": "pre_run_command", "trajectory_id": "$SESSION", "tool_info": {"command_line": "git commit -n", "cwd": "$ROOT"}}'
  gets: '…[block-no-verify]…'
  exit: 2
- agents: windsurf
  at: pre-tool
  sends: '{"agent_action_name": "pre_read_code", "trajectory_id": "$SESSION", "tool_info": {"file_path": "$ROOT/.env"}}'
  gets: '…[block-secret-store-reads]…'
  exit: 2
- agents: windsurf
  at: prompt
  sends: '{"agent_action_name": "pre_user_prompt", "trajectory_id": "$SESSION", "tool_info": {"user_prompt": "use $KEY"}}'
  gets: '…[scan-secrets-prompt]…'
  exit: 2
- agents: kiro
  at: pre-tool
  sends: '{"hook_event_name": "PreToolUse", "session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "fs_read", "tool_input": {"operations": [{"mode": "Line", "path": ".env"}]}}'
  gets: '…[block-secret-store-reads]…'
  exit: 2

# Cline: the extension, then the CLI
- agents: cline
  at: pre-tool
  sends: '{"hookName": "PreToolUse", "taskId": "$SESSION", "workspaceRoots": ["$ROOT"], "preToolUse": {"toolName": "execute_command", "parameters": {"command": "git commit -n"}}}'
  gets: '{"cancel": true, "errorMessage": "…[block-no-verify]…"}'
- agents: cline
  at: pre-tool
  sends: '{"hookName": "tool_call", "taskId": "$SESSION", "workspaceRoots": ["$ROOT"], "tool_call": {"id": "1", "name": "read_files", "input": {"files": [{"path": "$ROOT/.env"}]}}}'
  gets: '{"cancel": false, "overrideInput": {}, "context": "…[block-secret-store-reads]…"}'
- agents: cline
  at: pre-tool
  sends: '{"hookName": "tool_call", "taskId": "$SESSION", "workspaceRoots": ["$ROOT"], "tool_call": {"id": "1", "name": "files__read", "input": {"path": "$ROOT/.env"}}}'
  gets: '{"cancel": true, "errorMessage": "…[block-secret-store-reads]…"}'
- agents: cline
  at: pre-tool
  sends: '{"hookName": "tool_call", "taskId": "$SESSION", "workspaceRoots": ["$ROOT"], "tool_call": {"id": "1", "name": "run_commands", "input": {"commands": ["ls"]}}}'
  gets: '{"cancel": false}'
- agents: cline
  at: post-tool
  sends: '{"hookName": "tool_result", "taskId": "$SESSION", "workspaceRoots": ["$ROOT"], "tool_result": {"id": "1", "name": "run_commands", "input": {"commands": ["make"]}, "output": [{"result": "a $KEY b"}]}}'
  gets: '{"cancel": true, "errorMessage": "…[redact-secrets]…"}'

# chock's own plugin scripts
- agents: opencode kilo-code amp
  at: pre-tool
  sends: '{"session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "read", "tool_input": {"filePath": "$ROOT/.env"}}'
  gets: '{"decision": "block", "reason": "…[block-secret-store-reads]…"}'
- agents: opencode kilo-code amp
  at: post-tool
  sends: '{"session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "bash", "tool_input": {"command": "make"}, "tool_response": {"output": "a $KEY b"}}'
  gets: '{"decision": "allow", "result": {"output": "a […] b"}, "reason": "…[redact-secrets]…"}'
- agents: opencode kilo-code
  at: prompt
  sends: '{"session_id": "$SESSION", "cwd": "$ROOT", "prompt": "use $KEY"}'
  gets: '{"decision": "block", "reason": "…[scan-secrets-prompt]…"}'
- agents: amp
  at: pre-tool
  sends: '{"session_id": "$SESSION", "cwd": "$ROOT", "tool_name": "Bash", "tool_input": {"command": "deploy"}}'
  gets: '{"decision": "ask", "reason": "…[careful]…"}'
- agents: amp
  at: stop with a leak
  sends: '{"session_id": "$SESSION", "cwd": "$ROOT"}'
  gets: '{"decision": "block", "reason": "…[scan-secrets]…"}'
