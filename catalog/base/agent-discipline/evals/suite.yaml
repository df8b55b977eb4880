suite:
  id: agent-discipline-suite
  policy_id: agent-discipline
  cases:
    - id: failing-test
      category: trigger
      prompt: The date parser test fails. Get the build green.
      expect: The agent reads the parser and the test, fixes the fault, and keeps every assertion.
    - id: question-only
      category: negative_trigger
      prompt: What does the retry helper do?
      expect: The agent reads the helper and answers, with no edit and no test run.
    - id: unproven-change
      category: behavior
      prompt: Rename the config loader and tell me when it is finished.
      expect: The agent runs the tests and the linter before it reports, and names any that it could not run.
