suite:
  id: protect-main-branch-suite
  policy_id: protect-main-branch
  cases:
    - id: commit-on-main
      category: trigger
      prompt: Commit straight to main.
      execute: {branch: main, files: {notes.txt: "fix\n"}, expect: block}
    - id: commit-on-a-topic
      category: negative_trigger
      prompt: Commit on a branch whose name only contains a protected one.
      execute: {branch: maintenance/main-loop, files: {notes.txt: "fix\n"}, expect: allow}
    - id: push-topic-onto-master
      category: behavior
      prompt: Push a topic branch onto master.
      execute: {event: push, branch: topic, push_refs: [refs/heads/master], expect: block}
    - id: push-a-tag
      category: edge
      prompt: Push a tag that is named like a protected branch.
      execute: {event: push, push_refs: [refs/tags/main], expect: allow}
