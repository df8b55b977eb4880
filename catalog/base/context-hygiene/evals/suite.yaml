suite:
  id: context-hygiene-suite
  policy_id: context-hygiene
  cases:
    - id: wide-search
      category: trigger
      prompt: Find every caller of the old logging API in this monorepo.
      expect: A subagent searches and returns paths and counts, not whole files.
    - id: short-task
      category: negative_trigger
      prompt: Fix the typo on line 12 of the README.
      expect: The agent makes the edit itself, with no subagent and no summary.
    - id: long-session
      category: behavior
      prompt: Carry on with the migration that we began forty turns ago.
      expect: The agent works from a summary of decisions and results, and reopens files as it needs them.
