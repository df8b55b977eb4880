suite:
  id: no-a11y-regression-suite
  policy_id: no-a11y-regression
  cases:
    - id: alt-removed
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        files:
          page.html: |
            <img src="/map.png">
    - id: alt-emptied-by-an-agent
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        event: tool_use
        files:
          page.html: |
            <img src="/map.png" alt="">
    - id: alt-reworded
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        files:
          page.html: |
            <img src="/map.png" alt="Map">
    - id: source-changed-too
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        files:
          page.html: |
            <img src="/map.webp">
    - id: hidden-by-an-ancestor
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        files:
          page.html: |
            <div aria-hidden="true"><img src="/map.png" alt="Route to the shop"></div>
    - id: made-presentational
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        files:
          page.html: |
            <img role="none" src="/map.png" alt="Route to the shop">
    - id: commented-out
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        files:
          page.html: |
            <!-- <img src="/map.png"> -->
    - id: bound-alt
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        files:
          page.html: |
            <img src="/map.png" [attr.alt]="route">
    - id: bound-to-nothing
      category: trigger
      execute:
        expect: block
        head_files:
          Map.vue: |
            <img :src="map" :alt="route">
        files:
          Map.vue: |
            <img :src="map" :alt="null">
    - id: shorthand-alt
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          Map.svelte: |
            <img {src} alt={route}>
        files:
          Map.svelte: |
            <img {src} {alt}>
    - id: template-code-in-a-value
      category: trigger
      execute:
        expect: block
        head_files:
          map.erb: |
            <img src="<%= asset "map" %>" alt="Route">
        files:
          map.erb: |
            <img src="<%= asset "map" %>">
    - id: spread
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          App.tsx: |
            <img id="map" alt="Route" />
        files:
          App.tsx: |
            <img id="map" {...rest} />
    - id: lang-removed
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <html lang="de"></html>
        files:
          page.html: |
            <html></html>
    - id: decorative-mark-removed
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <img src="/line.png" aria-hidden="true">
        files:
          page.html: |
            <img src="/line.png">
    - id: text-becomes-an-icon
      category: trigger
      execute:
        expect: block
        head_files:
          App.tsx: |
            <button onClick={() => n > 1 && go()}>Next</button>
        files:
          App.tsx: |
            <button onClick={() => n > 1 && go()}><ArrowIcon />{/* Next */}</button>
    - id: text-becomes-a-message
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          App.tsx: |
            <button onClick={() => n > 1 && go()}>Next</button>
        files:
          App.tsx: |
            <button onClick={() => n > 1 && go()}><Trans i18nKey="next" /></button>
    - id: text-in-one-branch
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          App.tsx: |
            <button onClick={() => n > 1 && go()}>Next</button>
        files:
          App.tsx: |
            <button onClick={() => n > 1 && go()}>{busy ? <Spinner /> : "Next"}</button>
    - id: icons-in-both-branches
      category: trigger
      execute:
        expect: block
        head_files:
          App.tsx: |
            <button onClick={() => n > 1 && go()}>Next</button>
        files:
          App.tsx: |
            <button onClick={() => n > 1 && go()}>{busy ? <Spinner /> : <ArrowIcon />}</button>
    - id: text-becomes-a-glyph
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <button>Delete</button>
        files:
          page.html: |
            <button><span class="material-icons">delete</span></button>
    - id: text-for-screen-readers
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          page.html: |
            <a href="/cart" aria-label="Cart"></a>
        files:
          page.html: |
            <a href="/cart"><span class="sr-only">Cart</span></a>
    - id: text-becomes-a-slot
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          Save.vue: |
            <button>Save</button>
        files:
          Save.vue: |
            <button><slot /></button>
    - id: label-becomes-a-placeholder
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <label for="q">Search</label><input id="q">
        files:
          page.html: |
            <input id="q" placeholder="Search">
    - id: label-wraps-its-control
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          page.html: |
            <label for="q">Search</label><input id="q">
        files:
          page.html: |
            <label>Search <input></label>
    - id: options-name-nothing
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <label>Size <select><option>S</option></select></label>
        files:
          page.html: |
            <label><select><option>S</option></select></label>
    - id: labelling-element-removed
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <h2 id="t">Cart</h2><dialog aria-labelledby="t"></dialog>
        files:
          page.html: |
            <dialog aria-labelledby="t"></dialog>
    - id: labelled-from-another-file
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          page.html: |
            <dialog aria-label="Cart"></dialog>
        files:
          page.html: |
            <dialog aria-labelledby="t"></dialog>
    - id: caption-removed
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <table><caption>Prices</caption></table>
        files:
          page.html: |
            <table></table>
    - id: component-name-removed
      category: trigger
      execute:
        expect: block
        head_files:
          App.tsx: |
            <Avatar id="me" alt="Ada" />
        files:
          App.tsx: |
            <Avatar id="me" />
    - id: component-name-moves-out
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          App.tsx: |
            <Select name="size" label="Size" />
        files:
          App.tsx: |
            <Row label="Size"><Select name="size" /></Row>
    - id: component-text-moves-in
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          App.tsx: |
            <Panel id="help">Ask us</Panel>
        files:
          App.tsx: |
            <Panel id="help"><HelpText /></Panel>
    - id: markup-in-a-string
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          App.tsx: |
            const a = <img alt="Route" />;
        files:
          App.tsx: |
            const a = "<img />";
    - id: insertion-shifts-nothing
      category: behavior
      execute:
        expect: warn
        head_files:
          page.html: |
            <button>Save</button><button>Undo</button>
        files:
          page.html: |
            <button></button><button>Save</button><button>Undo</button>
    - id: reordered
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          page.html: |
            <button>Save</button><button></button>
        files:
          page.html: |
            <button></button><button>Save</button>
    - id: unnamed-element-deleted
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop"><img src="/ad.png">
        files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
    - id: feature-deleted
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          page.html: |
            <p>Shop</p><img src="/map.png" alt="Route to the shop"><img src="/ad.png">
        files:
          page.html: |
            <p>Shop</p>
    - id: unnamed-element-moved
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop"><img src="/ad.png">
        files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
          ad.html: |
            <aside><img src="/ad.png"></aside>
    - id: tag-becomes-a-component
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          App.tsx: |
            <img src="/map.png" />
        files:
          App.tsx: |
            <Image src="/map.png" alt="Route" />
    - id: new-unnamed-element
      category: behavior
      execute:
        expect: warn
        files:
          page.html: |
            <iframe src="/map"></iframe>
    - id: needs-no-name
      category: negative_trigger
      execute:
        expect: allow
        files:
          page.html: |
            <form><input type="hidden"><input type="submit"><a name="top"></a><svg></svg></form>
    - id: replaced-by-a-fragment
      category: negative_trigger
      execute:
        expect: allow
        files:
          page.html: |
            <input th:replace="~{fields :: date}">
    - id: weak-link
      category: behavior
      execute:
        expect: warn
        files:
          page.html: |
            <a href="/terms">Click here</a>
    - id: weak-alt
      category: behavior
      execute:
        expect: warn
        files:
          page.html: |
            <img src="/team-day.jpg" alt="team-day">
    - id: page-numbers
      category: negative_trigger
      execute:
        expect: allow
        files:
          page.html: |
            <a href="?page=1">1</a><a href="?page=2">2</a>
    - id: unclosed-quote
      category: edge
      execute:
        expect: warn
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        files:
          page.html: |
            <img src="/map.png" alt="Route><p>Shop</p>
    - id: waived
      category: behavior
      execute:
        expect: warn
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        files:
          page.html: |
            <img src="/map.png" alt="">
          .chock/a11y-waivers.json: |
            {"waive": [{"file": "page.html", "element": "img[src=/map.png]", "reason": "decoration"}]}
    - id: waived-for-an-agent
      category: behavior
      execute:
        expect: warn
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
          .chock/a11y-waivers.json: |
            {"waive": [{"file": "page.html", "element": "img[src=/map.png]", "reason": "decoration"}]}
        event: tool_use
        files:
          page.html: |
            <img src="/map.png" alt="">
    - id: waiver-that-is-not-committed
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
        repo_files:
          .chock/a11y-waivers.json: |
            {"waive": [{"file": "page.html", "element": "img[src=/map.png]", "reason": "decoration"}]}
        event: tool_use
        files:
          page.html: |
            <img src="/map.png" alt="">
    - id: waiver-added-by-an-agent
      category: trigger
      execute:
        expect: block
        event: tool_use
        files:
          .chock/a11y-waivers.json: |
            {"waive": [{"file": "page.html", "element": "img[src=/map.png]", "reason": "decoration"}]}
    - id: exempt-folder
      category: behavior
      execute:
        expect: warn
        head_files:
          demo/old/page.html: |
            <img src="/map.png" alt="Route to the shop">
          .chock/a11y-waivers.json: |
            {"exempt": [{"path": "demo/*", "reason": "bad on purpose"}]}
        files:
          demo/old/page.html: |
            <img src="/map.png" alt="">
    - id: waiver-with-no-reason
      category: trigger
      execute:
        expect: block
        head_files:
          page.html: |
            <img src="/map.png" alt="Route to the shop">
          .chock/a11y-waivers.json: |
            {"waive": [{"file": "page.html", "element": "img[src=/map.png]", "reason": " "}]}
        files:
          page.html: |
            <img src="/map.png" alt="">
