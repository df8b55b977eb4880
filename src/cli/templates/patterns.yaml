description: Refuses a breakpoint left in Python code.
hook:
  gate:
    kind: patterns
    on: [commit, tool_use]
    message: Remove the breakpoint before you commit.
    params:
      rules:
        - id: breakpoint
          paths: "*.py"
          pattern: '^\s*breakpoint\(\)'
          unless: '# keep'
