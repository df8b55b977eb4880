id: no-a11y-regression
name: No Accessibility Regression
version: 1.0.0
description: >
  Compares markup with its earlier version, and refuses a change that takes away an element's accessible name or the
  page's language. Warns of a new element with no name, or with one that says nothing. A person waives an element or a
  folder in `.chock/a11y-waivers.json`. Misses: names that another file or a script supplies, Pug's own syntax, ARIA
  roles on other tags, contrast, focus and all else that needs a rendered page.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Keep the alt text, labels and lang that markup has, and give new images and controls a name.
    files: ["(?i)*.html", "(?i)*.htm", "*.xhtml", "*.vue", "*.svelte", "*.jsx", "*.tsx", "*.astro", "*.php", "*.erb", "*.hbs", "*.ejs", "*.leaf",
      "*.mustache", "*.pug", .chock/a11y-waivers.json]
    params:
      check: no-a11y-regression
      rules:
        - {id: name-removed, message: "A screen reader can no longer say what this is. Keep its text, alt, label or aria-label."}
        - {id: lang-removed, message: "A screen reader needs the page's language to pronounce it. Keep lang on html."}
        - {id: name-suppressed, message: "This had a name and is now hidden from screen readers. Restore it; if it is decoration, a person can waive it in .chock/a11y-waivers.json."}
        - {id: decorative-mark-removed, message: "This was marked as decoration and would now be read out with no name. Keep the mark, or give it a name."}
        - {id: component-name-removed, message: "This component lost its label. Keep it, or give it an aria-label."}
        - {id: unnamed-element-deleted, message: "Deleting an element hides its missing name rather than mending it. Name it; if it should go, a person can waive it in .chock/a11y-waivers.json."}
        - {id: new-unnamed-element, action: warn, message: "Give this a name, or mark an image as decoration with an empty alt."}
        - {id: weak-name, action: warn, message: "This name says nothing. Say what the element shows or does."}
        - {id: unparsed, action: warn, message: "The markup from here on could not be checked. Close the tag or the quote."}
        - {id: waiver-added, message: "Only a person adds a waiver. Keep the element's name, or ask them."}
        - {id: waivers-unusable, action: warn, message: "No waiver counts until this is mended. It takes the lists waive (file, element, reason) and exempt (path, reason)."}
      # What names each beside aria-label and aria-labelledby: an attribute, a <child>, its $text or its $label.
      elements:
        img: alt title
        area: alt
        input: &control $label title
        input[image]: alt title
        input[button]: value $label title
        input[submit]: $always
        input[reset]: $always
        select: *control
        textarea: *control
        meter: *control
        progress: *control
        button: $text title $label
        summary: $text title
        a: $text title
        object: $text title
        th: $text abbr
        iframe: title
        embed: title
        video: title
        audio: title
        dialog: title
        fieldset: <legend>
        table: <caption> summary
        svg: <title>
        optgroup: label
        html: lang xml:lang
      presentable: img image svg area object embed video audio iframe table
      identities: data-testid id name src href
      name_props: alt label caption aria-label ariaLabel aria-labelledby ariaLabelledBy accessibilityLabel accessibleName
      text_props: i18nKey defaultMessage message text t v-text v-html v-t x-text x-html utext innerHTML innerText textContent dangerouslySetInnerHTML set:html set:text
      icon_fonts: mat-icon md-icon v-icon material-icons material-symbols
      filler: image img photo picture pic graphic icon logo chart button link thumbnail placeholder spacer untitled a an the of
      link_filler: click here more
      image_extensions: png jpg jpeg gif svg webp avif bmp ico tif tiff
