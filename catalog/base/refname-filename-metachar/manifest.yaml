id: refname-filename-metachar
name: Refname Filename Metachar
version: 1.0.0
description: >
  Refuses a new branch, tag or file whose name a script could take for code or an option: shell syntax, control or
  direction characters, a leading dash, a trailing space or dot, or a ref that looks like a commit id. It judges an
  agent's commands and writes, added and renamed paths in a commit, and pushed refs. Listing and deleting pass. Misses:
  names that a program or an unknown variable supplies, until they are committed or pushed.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
rule:
  text: Name branches, tags and files with letters, digits, dots, dashes and underscores, and never start one with a dash.
hook:
  gate:
    kind: builtin
    on: [command, commit, tool_use, push]
    action: block
    message: Choose a name of letters, digits, dots, dashes and underscores.
    params:
      check: refname-filename-metachar
      creators: >-
        touch mkdir md tee dd cp mv install ln rsync scp new-item ni copy-item copy cpi move-item move mi rename-item ren rni
        set-content add-content out-file tee-object
      max_inner_scripts: 64
      rules:
        - id: ref-name
          message: CI scripts often use a ref's name unquoted. Choose a plain one, as in `git switch -c fix/short-name`.
        - id: file-name
          message: Scripts often use a file's name unquoted. Choose one of letters, digits, dots, dashes and underscores.
        - id: too-many-scripts
          message: Split the line into simpler commands.
