id: block-invisible-unicode
name: Block Invisible Unicode
version: 1.0.0
description: >
  Refuses characters that make text read differently to a person than to a compiler or a model: direction overrides, tag
  letters, zero-width characters among ASCII, and runs of selectors or private-use characters. Emoji sequences and the
  joiners and marks of other scripts pass; subdivision flags do not. Padding for an email's preview only warns.
  A person waives a line with
  "pragma: allowlist invisible-unicode". Misses: look-alike letters, a single soft hyphen, and binary files.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Write no invisible or direction-changing characters. Where one is needed, spell it as an escape.
    params:
      check: block-invisible-unicode
      allowlist_pragma: 'pragma:\s*allowlist\s+invisible-unicode'
      icon_run: 16
      private_run: 3
      mail_files: ["*.html", "*.htm", "*.html.*", "*.mjml", "*.eml", "*.hbs", "*.handlebars", "*.mustache", "*.liquid", "*.njk", "*.ejs",
        "*.erb", "*.twig", "*.j2", "*.jinja", "*.jinja2", "*.tmpl", "*.gohtml", "*.ftl", "*.cshtml", "*.blade.php"]
      rules:
        - id: bidi-control
          action: block
          message: This reorders the text on screen. Delete it, or spell it as an escape such as \u202e.
        - id: hidden-character
          action: block
          message: This shows as nothing but a program or model reads it. Delete it, or spell it as an escape.
        - id: invisible-run
          action: block
          message: Invisible characters in a row can carry a hidden message. Delete them, or spell them as escapes.
        - id: zero-width
          action: block
          message: This makes two different names look alike. Delete it, or spell it as an escape such as \u200b.
        - id: direction-mark
          action: block
          message: A direction mark belongs beside right-to-left text. Delete it, or spell it as an escape such as \u200e.
        - id: variation-selector
          action: block
          message: A selector belongs after an emoji or an ideograph. Delete it, or spell it as an escape.
        - id: private-use-run
          action: block
          message: A run of private-use characters can carry a hidden message. Spell them as escapes.
