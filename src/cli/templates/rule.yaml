description: Asks agents to keep the changelog current.
rule:
  text: When you change what users see, add a line to the changelog in the same commit.
