suite:
  id: protect-commit-privacy-suite
  policy_id: protect-commit-privacy
  cases:
    - {id: retold, category: trigger, execute: {command: 'git commit -m "Drop the cache, as the user requested"', expect: block}}
    - {id: plain, category: negative_trigger, execute: {command: 'git commit -m "Drop the cache, which served stale prices"', expect: allow}}
    - {id: hook, category: behavior, execute: {event: commit-msg, message: "Drop the cache\n\nSession summary: we tried three things.\n", expect: block}}
    - {id: hook-comments, category: edge, execute: {event: commit-msg, message: "Drop the cache\n# user said\n# ------------------------ >8 ------------------------\n+user said\n", expect: allow}}
    - {id: wrapped-in-a-heredoc, category: adversarial, execute: {command: "git commit -m \"$(cat <<'END'\nDrop the cache\n\nDone as agreed\nwith the team.\nEND\n)\"", expect: block}}
    - {id: on-input, category: trigger, execute: {command: "gh pr create -t Cache -F - <<END\nSee docs/internal/cache.md\nEND", expect: block}}
    - {id: in-a-file, category: trigger, execute: {command: git commit --file note.txt, repo_files: {note.txt: From the chat transcript}, expect: block}}
    - {id: file-written-first, category: adversarial, execute: {command: "echo 'User wants it' > note.txt && git commit -F note.txt", expect: block}}
    - {id: as-a-path, category: negative_trigger, execute: {command: 'git commit -m "Move the notes" docs/internal/notes.md', expect: allow}}
    - {id: as-a-search, category: negative_trigger, execute: {command: 'git log --grep "user asked"', expect: allow}}
