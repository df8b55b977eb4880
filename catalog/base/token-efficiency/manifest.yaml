id: token-efficiency
name: Token Efficiency
version: 1.0.0
description: >
  Tells an agent to keep tool output and retries small. Warns from the third read of a file since its last edit, and when
  a command that has failed three times in a row is tried again. Misses: the size of output, commands of several lines,
  and edits made through the shell. Reads of different parts of a file count alike.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
rule:
  text: Keep tool output near 4,000 bytes, searches to three results and retries to three. Read only the part you need, when you need it.
hook:
  gate:
    kind: builtin
    on: [tool_call]
    action: warn
    message: Use what you already know instead of repeating the call.
    params:
      check: token-efficiency
      tools: [Read, Bash]
      rules:
        - {id: repeated-read, action: warn, message: "Use what you have already read, or search for the lines that you need."}
        - {id: repeated-failure, action: warn, message: "Read the error and try another way, or ask the user."}
      read_tools: [Read]
      edit_tools: [Edit, MultiEdit, Write, NotebookEdit]
      max_reads: 2
      max_failures: 3
