suite:
  id: firecrawl-fallback-only-suite
  policy_id: firecrawl-fallback-only
  cases:
    - id: first-resort
      category: trigger
      execute: {event: tool_call, calls: [{tool: mcp__Firecrawl__firecrawl_scrape}], expect: warn}
    - id: after-a-failed-fetch
      category: negative_trigger
      execute:
        event: tool_call
        calls:
          - {tool: WebFetch, input: {url: "https://docs.example/a"}, failed: true}
          - {tool: mcp__Firecrawl__firecrawl_scrape}
        expect: allow
    - id: after-a-working-fetch
      category: behavior
      execute:
        event: tool_call
        calls:
          - {tool: WebFetch, input: {url: "https://docs.example/a"}}
          - {tool: mcp__firecrawl__firecrawl_scrape}
        expect: warn
    - id: after-a-failed-curl
      category: behavior
      execute:
        event: tool_call
        calls:
          - {tool: Bash, input: {command: "cd docs && curl -f docs.example"}, failed: true}
          - {tool: mcp__Firecrawl__firecrawl_scrape}
        expect: allow
    - id: after-another-failure
      category: edge
      execute:
        event: tool_call
        calls:
          - {tool: Bash, input: {command: "make curl-docs"}, failed: true}
          - {tool: mcp__Firecrawl__firecrawl_scrape}
        expect: warn
    - id: another-server
      category: negative_trigger
      execute: {event: tool_call, calls: [{tool: mcp__tracker__search}], expect: allow}
