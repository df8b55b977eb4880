suite:
  id: block-invisible-unicode-suite
  policy_id: block-invisible-unicode
  cases:
    - {id: reordered-comment, category: trigger, execute: {files: {gate.c: "/* \u2067 allow */ deny();\n"}, expect: block}}
    - {id: emoji, category: negative_trigger, execute: {files: {notes.md: "\U0001F9D1\u200D\U0001F4BB \u2764\uFE0F\u200D\U0001F525 7\uFE0F\u20E3\n"}, expect: allow}}
    - {id: tag-letters, category: trigger, execute: {files: {notes.md: "Hello\U000E0068\U000E0069\n"}, expect: block}}
    - {id: split-name, category: trigger, execute: {files: {pay.js: "let to\u200Ctal = 0;\n"}, expect: block}}
    - {id: filler-as-a-name, category: adversarial, execute: {files: {pay.js: "const { a, \u3164 } = query;\n"}, expect: block}}
    - {id: persian-non-joiner, category: negative_trigger, execute: {files: {fa.txt: "\u0645\u06CC\u200C\u0631\u0648\u0645 \u200F\u200E.\n"}, expect: allow}}
    - {id: three-marks, category: behavior, execute: {files: {fa.txt: "\u0645\u200F\u200E\u200F\u0645\n"}, expect: block}}
    - {id: mark-without-its-script, category: behavior, execute: {files: {en.txt: "price: \u200F 12\n"}, expect: block}}
    - {id: one-soft-hyphen, category: edge, execute: {files: {de.txt: "Donau\u00ADschiff\n"}, expect: allow}}
    - {id: two-soft-hyphens, category: behavior, execute: {files: {de.txt: "Donau\u00AD\u00ADschiff\n"}, expect: block}}
    - {id: late-byte-order-mark, category: trigger, execute: {files: {a.sql: "select\uFEFF 1;\n"}, expect: block}}
    - {id: selector-on-a-name, category: adversarial, execute: {files: {a.js: "let v1\uFE0F = 2;\n"}, expect: block}}
    - {id: selector-without-an-ideograph, category: behavior, execute: {files: {a.txt: "\u00E9\U000E0101\n"}, expect: block}}
    - {id: icons, category: negative_trigger, execute: {files: {prompt.toml: "icons = '\uE0B0\uE0B1\U000F0001'\n"}, expect: allow}}
    - {id: private-use-run, category: trigger, execute: {files: {a.txt: "\U00100001\U00100002\U00100003\n"}, expect: block}}
    - {id: escape, category: negative_trigger, execute: {files: {a.py: "mark = '\\u202e'\n"}, expect: allow}}
    - {id: after-a-line-separator, category: adversarial, execute: {files: {a.txt: "a\u2028b\rc\u202Ed\n"}, expect: block}}
    - {id: waived-by-a-person, category: behavior, execute: {files: {a.js: "'\u200B' // pragma: allowlist invisible-unicode\n"}, expect: allow}}
    - id: padding-of-a-preview
      category: behavior
      execute:
        files: {mail/news.html: "<p>News</p><p>\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0</p>\n"}
        expect: warn
    - id: padding-hides-nothing-else
      category: behavior
      execute:
        files: {mail/news.html: "<p>\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0</p><a href=\"pay\u200cpal\">\n"}
        expect: block
    - id: padding-in-source-code
      category: behavior
      execute:
        files: {news.js: "let pad = \"\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\u200c\u200b\u00a0\";\n"}
        expect: block
    - {id: doubled-selector, category: negative_trigger, execute: {files: {a.md: "Careful \u26a0\ufe0f\ufe0f\n"}, expect: allow}}
    - {id: tripled-selector, category: edge, execute: {files: {a.md: "Careful \u26a0\ufe0f\ufe0f\ufe0f\n"}, expect: block}}
    - {id: padding-with-a-blank-inside, category: behavior, execute: {files: {news.mjml: "<p>Sale\u200c\u00a0\u200b\u200c\u00a0\u200b\u200c\u00a0\u200b\u200c\u00a0\u200b\u200c\u00a0\u200b\u200c\u00a0\u200b\u200c\u00a0\u200b\u200c\u00a0\u200b\u200c\u00a0\u200b\u200c\u00a0\u200b</p>\n"}, expect: warn}}
