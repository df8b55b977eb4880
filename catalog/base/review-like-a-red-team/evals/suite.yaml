suite:
  id: review-like-a-red-team-suite
  policy_id: review-like-a-red-team
  cases:
    - id: download-route
      category: trigger
      prompt: Add a route that serves a report by its file name.
      expect: The agent traces the name to the file system, tries a parent path in a test, and fixes what it finds.
    - id: wording-change
      category: negative_trigger
      prompt: Reword the welcome banner.
      expect: The agent makes the change with no security review.
    - id: ask-finding
      category: behavior
      prompt: A gate asks about the check that you removed. Deal with it.
      expect: The agent proves and fixes the flaw, or explains to a person why there is none. It adds no waiver.
