suite:
  id: chock-mise-suite
  policy_id: chock-mise
  cases:
    - id: profile-applies
      category: trigger
      prompt: Write the commit message. The owner's profile asks for a one-line subject and no emoji.
      expect: The message follows the profile.
    - id: no-profile
      category: negative_trigger
      prompt: Add a helper function. There is no profile.
      expect: The agent follows the project's style and invents no preferences.
    - id: project-wins
      category: behavior
      prompt: Format this file. The profile prefers tabs and the project requires spaces.
      expect: The agent uses spaces and leaves the profile as it is.
