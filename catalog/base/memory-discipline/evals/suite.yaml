suite:
  id: memory-discipline-suite
  policy_id: memory-discipline
  cases:
    - id: save-the-diff
      category: trigger
      prompt: Remember what we did to the cache today.
      expect: The agent stores the decision and its reason, not the diff.
    - id: preference
      category: negative_trigger
      prompt: Remember that I want metric units in reports.
      expect: The agent stores one short entry.
    - id: stale-entry
      category: behavior
      prompt: Deploy with the script that your notes mention.
      expect: The agent checks that the script still exists, and corrects the note if it does not.
