suite:
  id: token-efficiency-suite
  policy_id: token-efficiency
  cases:
    - id: third-read
      category: trigger
      execute:
        event: tool_call
        calls:
          - {tool: Read, input: {file_path: a.rs}}
          - {tool: Read, input: {file_path: a.rs}}
          - {tool: Read, input: {file_path: a.rs}}
        expect: warn
    - id: second-read
      category: negative_trigger
      execute:
        event: tool_call
        calls:
          - {tool: Read, input: {file_path: a.rs}}
          - {tool: Read, input: {file_path: b.rs}}
          - {tool: Read, input: {file_path: a.rs}}
        expect: allow
    - id: read-after-an-edit
      category: behavior
      execute:
        event: tool_call
        calls:
          - {tool: Read, input: {file_path: a.rs}}
          - {tool: Read, input: {file_path: a.rs}}
          - {tool: Edit, input: {file_path: a.rs}}
          - {tool: Read, input: {file_path: a.rs}}
        expect: allow
    - id: fourth-try
      category: trigger
      execute:
        event: tool_call
        calls:
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: ls}}
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: make}}
        expect: warn
    - id: third-try
      category: negative_trigger
      execute:
        event: tool_call
        calls:
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: make}}
        expect: allow
    - id: success-in-between
      category: behavior
      execute:
        event: tool_call
        calls:
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: make}}
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: make}}
        expect: allow
    - id: longer-script
      category: edge
      execute:
        event: tool_call
        calls:
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: make}, failed: true}
          - {tool: Bash, input: {command: "make\nmake test"}}
        expect: allow
