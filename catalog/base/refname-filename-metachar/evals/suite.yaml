suite:
  id: refname-filename-metachar-suite
  policy_id: refname-filename-metachar
  cases:
    - {id: branch, category: trigger, execute: {command: "git switch -c 'fix/$(whoami)'", expect: block}}
    - {id: plain-branch, category: negative_trigger, execute: {command: 'git switch -c "fix/cache-$(date +%F)"', expect: allow}}
    - {id: committed, category: behavior, execute: {files: {"notes/a|b.txt": text}, expect: block}}
    - {id: already-committed, category: edge, execute: {head_files: {"a&b.txt": old}, files: {"a&b.txt": new}, expect: allow}}
    - {id: written, category: trigger, execute: {event: tool_use, files: {src/-rf: text}, expect: block}}
    - {id: pushed, category: trigger, execute: {event: push, push_refs: ["refs/tags/v1;ls"], expect: block}}
    - {id: like-a-commit, category: trigger, execute: {command: git tag 0123456789abcdef0123456789abcdef01234567, expect: block}}
    - {id: start-point, category: negative_trigger, execute: {command: git tag v2 0123456789abcdef0123456789abcdef01234567, expect: allow}}
    - {id: fetched-into, category: trigger, execute: {command: "git fetch origin 'main:a&b'", expect: block}}
    - {id: tracked, category: adversarial, execute: {command: "git checkout --track 'origin/a;b'", expect: block}}
    - {id: removed-from-remote, category: negative_trigger, execute: {command: "git push origin --delete 'a;b'", expect: allow}}
    - {id: trailing-dot, category: trigger, execute: {command: mkdir -p out/report., expect: block}}
    - {id: direction-override, category: adversarial, execute: {command: 'touch $''invoice\u202efdp.sh''', expect: block}}
    - {id: decoder, category: adversarial, execute: {command: "touch 'x base64 -d'", expect: block}}
    - {id: about-decoding, category: negative_trigger, execute: {command: touch base64-decode.js, expect: allow}}
    - {id: renamed-to-safety, category: negative_trigger, execute: {command: "mv 'a;b.txt' ../ab.txt", expect: allow}}
    - {id: renamed-to-harm, category: trigger, execute: {command: "git mv ab.txt 'a>b.txt'", expect: block}}
