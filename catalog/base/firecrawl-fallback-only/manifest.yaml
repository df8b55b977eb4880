id: firecrawl-fallback-only
name: Firecrawl as a Fallback Only
version: 1.0.0
description: >
  Tells an agent to try its own fetch tools before Firecrawl, and warns of a Firecrawl call when no ordinary fetch has
  failed earlier in the session. Misses: whether the failed fetch was of the same page. A fetch that succeeds with an
  empty or script-only page does not count as failed.
artifact: rule
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
rule:
  text: Fetch pages with your own tools first. Use Firecrawl only when that fails, is blocked or the page needs scripts, and say why.
hook:
  gate:
    kind: builtin
    on: [tool_call]
    action: warn
    message: Try an ordinary fetch before Firecrawl.
    params:
      check: firecrawl-fallback-only
      tools: ["mcp__*[Ff]irecrawl__*"]
      rules:
        - {id: no-failed-fetch, action: warn, message: "Try WebFetch or WebSearch first, or tell the user why this page needs Firecrawl."}
      native_tools: [WebFetch, WebSearch]
      native_programs: [curl, wget]
