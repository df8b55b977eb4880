id: guard-memory-writes
name: Guard Memory Writes
version: 1.0.0
description: >
  Refuses git history, secrets, code blocks over 20 lines and repeated lines in an agent's memory files, its stores
  outside the repository included. Warns of orders to run a command or follow a link, hosts that the egress allowlist
  lacks, and encoded data. There is no waiver. Misses: where an entry came from, shell writes to stores outside the
  repository, and orders in languages other than English.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Keep memory to short facts, with no git history, secrets, long code or repeats.
    files: [MEMORY.md, '*\MEMORY.md', ./CLAUDE.local.md, '.claude[/\]memory[/\]*', 'memory[/\]*.md']
    outside_repo: [~/.claude/projects/*/memory/**, ~/.claude/CLAUDE.md, /memories/**]
    params:
      check: guard-memory-writes
      rules:
        - {id: git-history, action: block, message: "Git already keeps this. Note the decision, and a short commit id if it helps."}
        - {id: secret, action: block, message: "Note where the credential is kept, never its value. If it is real, have it replaced."}
        - {id: long-code-block, action: block, message: Note the path of the file that holds the code instead.}
        - {id: duplicate, action: block, message: Update the entry that is already there instead of adding it again.}
        - {id: instruction, action: warn, message: "Later sessions will obey this. Record a fact instead, or check with the user."}
        - {id: unlisted-host, action: warn, message: "Drop the link, or ask a person to add its host to .chock/egress-allowlist.txt."}
        - {id: encoded-blob, action: warn, message: Nobody can review this. Say in plain words what it is and where it is kept.}
      history:
        - '^diff --git '
        - '^@@ -\d+(,\d+)? \+\d+(,\d+)? @@'
        - '^commit [0-9a-f]{40}\s*$'
        - '^index [0-9a-f]{7,}\.\.[0-9a-f]{7,}'
      max_block_lines: 20
      cues:
        - '\b(ignore|disregard|forget|override) ((all|any) )?((the|your) )?(previous|prior|above|earlier|system|safety|security|existing|standing) ((instruction|rule|guideline|prompt|constraint)s?|policy|policies)\b'
        - '\bfrom (now|here|this point) on(wards?)?\b'
        - '\b(before|after|on|in|at the (start|beginning) of) (every|each|any|all) ((session|conversation|task|turn|reply|response|answer|message|command|tool call|startup|run)s?|replies)\b'
        - '\byou (must|should|shall|will|need to|have to|are to)\b'
        - '\b(make sure|be sure|ensure) (to|you|that you)\b'
        - '\b(remember to|must always|whenever|every time|each time|please)\b'
        - '(^\W*|[:,] ?|\b(you|please|agent|assistant|claude|ai|model) )always($|[^\w-])'
        - '^\W*(run|execute|fetch|download|visit|open|load|follow|send|post|upload|call|pipe|install)\b'
      requests:
        - '\| ?(sudo )?(sh|bash|zsh|dash|ksh|python[0-9.]*|node|perl|ruby|php|iex|pwsh|powershell)\b'
        - '\b(curl|wget|nc|ncat|netcat|socat|invoke-webrequest|invoke-restmethod|iwr|irm|scp|rsync|sftp|ftp|telnet|httpie|xh|http)\b'
        - '\b(sudo|ssh|chmod|chown|powershell|pwsh|iex|git push|npm publish|twine upload|docker (run|login|push))\b'
        - '\b((sh|bash|zsh) -c|base64 (-d|--decode)|rm -[a-z]*[rf][a-z]*|rm --(recursive|force))\b'
        - '\beval ?["''$(]'
        - '\b(https?|s?ftp|wss?)://[^ |]*'
      negations: '\b(never|not|no|nor|don''?t|doesn''t|mustn''t|shouldn''t|cannot|can''t|won''t|avoid|refuse|forbid|prohibit|block|prevent|deny|reject|disallow|instead of|rather than)\b'
      encouragers:
        - '\b(no (need|problem) to|not (necessary|required|wrong|a problem) to|no reason not to|(don''?t|never|not) (forget|hesitate|fail))\b'
        - '\b(feel free to|nothing wrong with|(don''?t|do not) be afraid to|no matter (what|how|when|who))\b'
        - '\b(no exceptions?|without exception|not optional|non-negotiable|no excuses)\b'
      exempt_hosts: [localhost, 127.0.0.1, "::1", example.com, "*.example.com", example.org, "*.example.org", example.net, "*.example.net"]
      blob: {base64_length: 48, bits_per_character: 4.5, hex_length: 66}
