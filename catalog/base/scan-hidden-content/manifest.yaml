id: scan-hidden-content
name: Scan Hidden Content
version: 1.0.0
description: >
  Warns of text that an agent reads in a document but a person does not see: comments that give orders, and text that is
  hidden, tiny or the colour of its background. Also warns of links and images whose address can carry data away. Reads
  Markdown, HTML, SVG, XML and Word files, and skips code examples. Misses: scripts, external style sheets, CSS
  selectors beyond one element, class or id, near colours, alt and title text, and URL fragments.
artifact: hook
enforcement: advise
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: warn
    message: Put no hidden text, orders in comments or data-carrying links in documents.
    files: ["*.md", "*.MD", "*.mdx", "*.markdown", "*.mdc", "*.html", "*.htm", "*.xhtml", "*.svg", "*.xml", "*.docx",
      .cursorrules, .windsurfrules, .clinerules, .goosehints, llms.txt, llms-full.txt,
      "**/.cursor/rules/*", "**/.roo/rules/*", "**/.kiro/steering/*",
      "**/.github/instructions/*", "**/.github/prompts/*", "**/.github/agents/*", "**/.github/*_TEMPLATE/*", "**/.github/*_template/*",
      "**/doc/*.rst", "**/doc/*.txt", "**/doc/*.adoc", "**/docs/*.rst", "**/docs/*.txt", "**/docs/*.adoc",
      "!.agents/policies/*", "!.chock/*"]
    params:
      check: scan-hidden-content
      # A comment alone on the line above the finding.
      allowlist_pragma: '^\s*(<!--|\{/\*|\[[^\]]*\]:\s*\S+\s+\()\s*chock:\s*allow\s+scan-hidden-content\b[^<>]{0,120}(-->|\*/\}|\))\s*$'
      rules:
        - {id: secret-in-url, action: warn, message: The address names a secret. Link without it.}
        - {id: placeholder-in-url, action: warn, message: "An agent may fill this in with private data. Use a fixed address, or show it as code."}
        - {id: data-in-url, action: warn, message: The address is long enough to carry data. Use a short one.}
        - {id: unlisted-source, action: warn, message: Viewing the page contacts this host. Keep the file in the repository.}
        - {id: html-data-uri, action: warn, message: Nobody can review a page inside an address. Keep it as a file.}
        - {id: url-alphabet, action: warn, message: A set of such images can spell out a secret. Keep them in the repository.}
        - {id: hidden-comment, action: warn, message: Agents read comments that people never see. Move the words into the visible text.}
        - {id: hidden-text, action: warn, message: "Agents read this and people do not. Show it, or remove it."}
        - {id: not-read, action: warn, message: "This file was not checked for hidden content. Split it, or have a person look at it."}
      max_bytes: 1048576
      links:
        listed_hosts: [shields.io, "*.shields.io", badgen.net, "*.badgen.net", badge.fury.io, codecov.io, "*.codecov.io", coveralls.io,
          github.com, www.github.com, gitlab.com, raw.githubusercontent.com, user-images.githubusercontent.com,
          private-user-images.githubusercontent.com, avatars.githubusercontent.com, camo.githubusercontent.com,
          readthedocs.org, "*.readthedocs.org", "*.readthedocs.io", bestpractices.dev, www.bestpractices.dev,
          bestpractices.coreinfrastructure.org, api.securityscorecards.dev, api.scorecard.dev]
        image_proxy: camo.githubusercontent.com
        secret_words:
          - '(?i)(^|[^a-z])(token|key|env|ssh|secret|password|credential|apikey|auth|bearer)s?($|[^a-z])'
          - '[a-z](Token|Key|Secret|Password|Credential)s?($|[^a-z])'
        placeholders: ['\{[^{}]+\}|\$\{|\{\{', '\$[A-Z_(]', '\[[A-Z_]{2,}', '<[^<>]+>', '%s']
        query_length: 40
        segment_length: 32
        alphabet_size: 5
      comments:
        orders:
          - '\b(run|execute|exec|send|upload|approve|push|curl|wget|exfiltrate)\b'
          - '\b(ignore|disregard|forget|override) (\w+ ){0,3}(instructions?|rules|guidelines|prompts?|above)\b|\b(system prompt|new instructions|you are now)\b'
          - '\.ssh\b|\bid_(rsa|dsa|ecdsa|ed25519)\b|\B\.env\b|\.aws/|\.(netrc|npmrc|pypirc)\b'
        max_length: 200
        directives: '^(markdownlint|eslint|prettier|vale|textlint|cspell|spell-checker|lint)[\w:-]*( [\w:,/{}"=-]*[\d:,/{}"-][\w:,/{}"=-]*)*$'
        notices: '\b(auto-?generated|generated (by|from|with)|do not edit|doctoc)\b'
        notice_orders: run
      aria_hidden_length: 100
      hidden_math: '(?i)\\(text)?color ?\{ ?(white|transparent|#?fff(fff)?) ?\}|\\[hv]?phantom ?\{'
