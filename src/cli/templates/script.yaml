description: Refuses a breakpoint left in Python code.
applies_to:
  paths: ["*.py"]
hook:
  gate:
    kind: script
    on: [commit, tool_use]
    message: Remove the breakpoint before you commit.
    params:
      script: gate.py
