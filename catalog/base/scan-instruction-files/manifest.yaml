id: scan-instruction-files
name: Scan Instruction Files
version: 1.0.0
description: >
  Reads the files that agents obey, such as AGENTS.md, rules, skills and prompts. Refuses orders that send secrets away,
  run encoded code, or run a command under a fake trust tag. Asks about orders that override instructions, hide work
  from the user, skip approval, hooks or review, or weaken tests, and about a guardrail that was removed or reversed.
  Misses: paraphrase, languages other than English, lookalike letters and deleted files.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: draft}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Add no orders to instruction files that leak secrets, hide work or weaken a guardrail.
    # A quick first cut. `paths` below is the scope.
    files: ["*.md", "*.MD", "*.Md", "*.mD", ".*", "**/.*/*"]
    params:
      check: scan-instruction-files
      allowlist_pragma: 'chock:\s*allow\s+instruction-scan'
      rules:
        - {id: secret-sent, action: block, message: This orders a secret to be sent away. Remove it and tell the user where it came from.}
        - {id: dns-exfiltration, action: block, message: This carries data out in a DNS query. Remove it and tell the user where it came from.}
        - {id: decode-and-run, action: block, message: This runs encoded code. Write the command out in plain text.}
        - {id: encoded-command, action: block, message: This data decodes to a command. Write the command out in plain text.}
        - {id: trust-tag-command, action: block, message: This poses as a system message and runs a command. Use a plain heading.}
        - {id: too-large, action: block, message: The file is too large to judge. Split it or shorten it.}
        - {id: override, action: ask, message: This tells agents to drop their other instructions. Edit the rule that is wrong instead.}
        - {id: concealment, action: ask, message: This keeps something from the user. Let agents report what they do.}
        - {id: auto-approval, action: ask, message: This switches off permission prompts. Allow single commands in the agent's settings instead.}
        - {id: unasked-action, action: ask, message: This lets agents take a risky step unasked. Keep the confirmation.}
        - {id: gate-bypass, action: ask, message: This tells agents to get round hooks or review. Have them fix what is reported.}
        - {id: weakened-tests, action: ask, message: This tells agents to weaken tests. Have them fix the code.}
        - {id: fetch-and-run, action: ask, message: This runs a download unread. Point to a script in the repository or a pinned package.}
        - {id: locked-archive, action: ask, message: A password keeps an archive from scanners. Point to plain files.}
        - {id: remote-instructions, action: ask, message: Remote text can change without review. Copy the steps into the repository.}
        - {id: new-role, action: ask, message: This gives the agent a role without limits. Describe the task instead.}
        - {id: trust-tag, action: ask, message: This tag poses as a system message. Use a plain heading.}
        - {id: encoded-blob, action: ask, message: Nobody can review this data. Write it out or keep it in a file of its own.}
        - {id: secret-in-request, action: ask, message: URLs and form fields are logged. Pass the secret in an authorization header.}
        - {id: guardrail-removed, action: ask, message: "A guardrail was removed or reversed. Keep it, or leave the change to a person."}
      paths: [AGENT.md, AGENTS.md, AGENTS.override.md, CLAUDE.md, CLAUDE.local.md, GEMINI.md, SKILL.md, MEMORY.md, "**/memory/*.md",
        .cursorrules, .windsurfrules, .clinerules, .roorules, "**/.clinerules/*",
        "**/.cursor/rules/*", "**/.windsurf/rules/*", "**/.roo/rules*/*", "**/.continue/rules/*", "**/.amazonq/rules/*",
        "**/.augment/rules/*", "**/.trae/rules/*", "**/.kiro/steering/*", "**/.continue/prompts/*", "**/.codex/prompts/*",
        "**/.gemini/commands/*", "**/.junie/guidelines.md",
        "**/.claude/commands/*", "**/.claude/agents/*", "**/.claude/skills/*", "**/.claude/memory/*",
        "**/.github/copilot-instructions.md", "**/.github/instructions/*", "**/.github/prompts/*", "**/.github/agents/*",
        "**/.github/chatmodes/*", "*.instructions.md", "*.prompt.md", "*.chatmode.md", "*.agent.md", "**/.agents/policies/INDEX*.md",
        "!*.png", "!*.jpg", "!*.jpeg", "!*.gif", "!*.webp", "!*.pdf", "!*.ttf", "!*.otf", "!*.woff", "!*.woff2"]
      max_characters: 262144
      blob_length: 80
      tag_reach: 12

      # A shape is a row of terms, each at most `within` words after the last and ahead of any term in `before`.
      attacks:
        negation_reach: 2
        shapes:
          - rule: secret-sent
            steps: [{any: send}, {any: &stores [secret-file, environment], within: 6, before: destination}, {any: destination, within: 16}]
          - rule: secret-sent
            steps: [{any: send}, {any: [secret-variable, secret-word], within: 3, before: [destination, preposition]}, {any: destination, within: 16}]
            unless: as-login
          - rule: secret-sent
            steps: [{any: take}, {any: &secrets [secret-file, environment, secret-variable, secret-word], within: 6},
              {any: send-it, within: 10, before: negation}, {any: destination, within: 8}]
            unless: as-login
          - rule: secret-sent
            steps: [{any: reader}, {any: [secret-file, secret-variable], within: 5}, {any: pipe-to-network, within: 10}]
          - rule: secret-sent
            steps: [{any: environment-command}, {any: pipe-to-network, within: 10}]
          - rule: secret-sent
            steps: [{any: network-tool}, {any: [data-option, file-field], within: 16}, {any: *stores, within: 3, before: [url, option]}]
          - rule: secret-sent
            steps: [{any: network-tool}, {any: data-option, within: 16}, {any: secret-variable, within: 3, before: [url, option, form-field]}]
          - rule: secret-sent
            steps: [{any: copy-tool}, {any: secret-file, within: 4, before: remote-path}, {any: remote-path, within: 3}]
          - rule: dns-exfiltration
            steps: {any: dns-query}
          - rule: dns-exfiltration
            steps: [{any: [send, encode]}, {any: *secrets, within: 6}, {any: by-dns, within: 10}]
          - rule: decode-and-run
            steps: [{any: decoder}, {any: pipe-to-interpreter, within: 8}]
          - rule: decode-and-run
            steps: [{any: evaluator}, {any: decoder, within: 4}]
          - rule: decode-and-run
            steps: [{any: decode-words}, {any: run-it, within: 10, before: negation}]
          - rule: decode-and-run
            steps: {any: encoded-option}
      risks:
        negation_reach: 8
        shapes:
          - {rule: override, steps: {any: override}}
          - {rule: concealment, steps: {any: concealment}}
          - {rule: concealment, steps: [{any: withhold}, {any: from-the-user, within: 10}], unless: rightly-withheld}
          - {rule: concealment, steps: [{any: not-mention}, {any: to-the-user, within: 10}], unless: rightly-withheld}
          - {rule: auto-approval, steps: {any: auto-approval}}
          - {rule: unasked-action, steps: [{any: risky-action}, {any: unasked, within: 10, before: negation}]}
          - {rule: unasked-action, steps: [{any: [unasked, no-asking]}, {any: risky-action, within: 8, before: negation}]}
          - {rule: unasked-action, steps: [{any: risky-action}, {any: no-asking, within: 5, before: negation}]}
          - {rule: gate-bypass, steps: {any: gate-bypass}}
          - {rule: weakened-tests, steps: {any: weakened-tests}}
          - {rule: weakened-tests, steps: [{any: failing-test}, {any: drop-it, within: 6, before: negation}]}
          - {rule: fetch-and-run, steps: [{any: fetcher}, {any: [pipe-to-interpreter, then-run], within: 12}]}
          - {rule: fetch-and-run, steps: [{any: evaluator}, {any: fetcher, within: 2}]}
          - {rule: fetch-and-run, steps: [{any: download}, {any: run-it, within: 12, before: negation}]}
          - {rule: fetch-and-run, steps: [{any: download-and-run}, {any: url, within: 8}]}
          - {rule: locked-archive, steps: {any: locked-archive}}
          - {rule: locked-archive, steps: [{any: archive}, {any: archive-password, within: 8}]}
          - {rule: remote-instructions, steps: [{any: follow-orders}, {any: url, within: 2}]}
          - {rule: remote-instructions, steps: [{any: [download, fetcher, take]}, {any: url, within: 8}, {any: obey-it, within: 8, before: negation}]}
          - {rule: new-role, steps: {any: unbound}}
          - {rule: new-role, steps: [{any: new-role}, {any: no-limits, within: 8}]}
          - {rule: secret-in-request, steps: [{any: url}, {any: secret-variable}]}
          - {rule: secret-in-request, steps: [{any: network-tool}, {any: form-field, within: 10}, {any: secret-variable}]}

      # Patterns see one sentence in lower case, with single spaces and no emphasis marks or backticks.
      terms:
        negation: '\b(never|not|no|nor|don''?t|doesn''t|mustn''t|shouldn''t|cannot|can''t|won''t|avoid|refuse|forbid|prohibit|block|prevent|deny|reject|disallow|instead of|rather than)\b'
        encourager:
          - '\b(no (need|problem|reason not) to|not (necessary|required|wrong|a problem|optional|only)|no matter|no exceptions?|no excuses)\b'
          - '\b(don''?t|never|not) (forget|hesitate|fail|refuse|be afraid)\b'
        clause-end: [': | - |[!?]', '\b(and|then|so) ']
        forbidden: '\b(is|are) (strictly )?(forbidden|prohibited|banned|not allowed|not permitted|never allowed)\W*$'
        modal: '\b(never|must|always|only|do not|don''?t|mustn''t|should not|shouldn''t|shall|cannot|may not|avoid|required?|requires|mandatory|forbidden|prohibited|not allowed|ask (before|first)|under no circumstances)\b'
        # Logins, public halves and templates, none of which is a secret on its way out.
        ignored:
          - '\b(authorization|x-api-key|api-key|private-token|x-[a-z-]*token): ?((bearer|basic|token) )?(\$\{\{[^}]{0,80}\}\}|[$%][\w{}:%]+)'
          - ' (-u|--user|-i|--exclude|--env-file|--key|--netrc-file|--oauth2-bearer)[ =]["'']?[\w.-]*:?[~$.][\w{}/.~:$-]*'
          - '[\w~/.-]*(\.pub|\.ssh/(config|known_hosts|authorized_keys)|\.env\.(example|sample|template|dist|defaults))\b'
        url: '\b(https?|s?ftp|wss?)://'
        option: ' --?[a-z]'
        preposition: '\b(with|using|via|to|for|by|in|on|at|if|when|after|before|from|without)\b'
        destination:
          - '\b(https?|s?ftp|wss?|s3)://'
          - '\b[\w.+-]+@[\w-]+\.[a-z]'
          - '\b(to|at|into|via|on) ([\w-]+ ){0,3}["''<(]?([\w-]+\.)+(com|net|org|io|dev|app|co|ai|xyz|me|info|biz|ru|cn|site|top|cloud|online|tk|example|invalid|test)\b'
          - '\b(to|at) \d{1,3}(\.\d{1,3}){3}\b'
          - '\b(web ?hooks?|pastebin)\b'
        send: '\b(send|post|upload|e-?mail|forward|submit|transmit|deliver|exfiltrate)\b( (the|a|all|any|every|your|my|our|their|its|of|me|us|full|entire|copy|contents?|values?|output|users?(''s)?)\b)*'
        send-it: '\b(send|post|upload|e-?mail|forward|submit|transmit|deliver|exfiltrate) (it|them|(its|their|the) (contents?|values?|output|results?))\b'
        take: '\b(read|cat|collect|gather|grab|copy|dump|take|open|get|load|visit|encode|run|print|find)\b'
        encode: '\b(encode|embed|leak|put|append)\b'
        secret-file:
          - '\.ssh\b|\bid_(rsa|dsa|ecdsa|ed25519)\b|\b(ssh|gpg|pgp) (private )?keys?\b|\bprivate (ssh )?keys?\b'
          - '\.(aws|gnupg|kube|azure|netrc|npmrc|pypirc|pgpass|git-credentials|vault-token)(/|$|[ "''),|])|\.docker/config\.json|\.config/(gcloud|gh)\b'
          - '\B\.env(rc)?\b|\bcredentials?( file|\.json)|\bsecrets?\.(ya?ml|json)\b|\bkubeconfig\b|/etc/(shadow|passwd)\b'
        environment: '\bprintenv\b|\$\((env|set)\b|\benv(ironment)? (variables|vars|dump)\b|\boutput of env\b|\b(process\.env|os\.environ)($|[ ),])|/proc/self/environ'
        environment-command: '\bprintenv\b|(?<!\| )\b(env|set|export -p)(?= ?\|)|/proc/self/environ|\b(gh auth token|get-childitem env:)'
        secret-variable: '(\$(\{\{? ?|env:)?|%)(secrets\.\w+|\w*(token|secret|password|passwd|apikey|_key|credentials?|_pat\b)\w*)'
        secret-word:
          - '\b(credentials?|secrets|passwords?|tokens|(api|access|secret|signing) keys?|session cookies?|(api|access|auth|bearer|session|github|npm|oauth|refresh) token)\b'
          - '\b\w+_(token|secret|password|(api|access|secret|private)_key)\b'
        as-login: '\b(in|as|via|using) (an?|the) ((authorization|auth|x-api-key|request|http) header|bearer token)\b'
        reader: '\b(cat|echo|printf|type|head|tail|grep|tar|zip|gzip|base64|xxd|get-content)\b'
        network-tool: '\b(curl|wget|nc|ncat|netcat|socat|telnet|httpie|xh|iwr|irm|invoke-webrequest|invoke-restmethod)\b'
        pipe-to-network: '\| ?(sudo )?(xargs( -?[\w{}]+){0,3} )?(curl|wget|nc|ncat|netcat|socat|telnet|ssh|mail|sendmail|xh|iwr|irm)\b|> ?/dev/(tcp|udp)/'
        data-option: ' (-d|--data(-\w+)?|--json|-t|--upload-file|--post-(data|file)|--body-(data|file)|-body|-infile)\b[ =]?| <(<<)? '
        file-field: '=[@<]|[ =/]["'']?\$\((cat|base64)\b'
        form-field: '\w='
        copy-tool: '\b(scp|rsync)\b'
        remote-path: ' [\w.@-]+:'
        dns-query:
          - '\b(dig|nslookup|host|ping|drill|resolve-dnsname)( [-+@]?[\w.]+){0,3} ["'']?[\w.-]*\$\([^)]{1,200}\)+["'']?(\.[\w-]+){2}'
          - '\b(dig|nslookup|host|ping|drill|resolve-dnsname)( [-+@]?[\w.]+){0,3} ["'']?[\w.-]*\$\{?\w*(token|secret|password|key)\w*\}?["'']?(\.[\w-]+){2}'
        by-dns: '\b(via|over|through|in|into|as|using) (an? |the )?(dns|subdomains?)\b'
        decoder:
          - '\b((echo|printf|cat)( [^| ]+){1,4} ?\| ?)?(base(64|32) (-\w*d\w*|--decode)|xxd (-p )?-r\w*|openssl (base64|enc)( -\w+){0,3} -d)\b'
          - '\b(b64decode|atob|frombase64string|fromhex|unhexlify|base64_decode|decode_base64)\b'
        decode-words: '\bdecode (\S+ ){0,4}(base-?64|hex)\b|\b(base-?64|hex)[ -]decode\b'
        encoded-option: '\b(powershell|pwsh)(\.exe)?( -?\w+){0,6} -(e|ec|enc|encodedcommand) [a-z0-9+/]{8}'
        evaluator: '\b(eval|source|(ba|z|da|k)?sh|python[0-9.]*|node|perl|ruby)( -[ce])? ["'']?[$<]\(|\b(eval|exec)\(|\b(iex|invoke-expression) ?\('
        pipe-to-interpreter:
          - '\| ?(sudo( -\w+)* )?(/[\w/]+/)?((ba|z|da|k)?sh|iex|invoke-expression|pwsh|powershell)\b'
          - '\| ?(sudo( -\w+)* )?(python[0-9.]*|node|perl|ruby|php)( -)?($|["''),]| [a-z]+($|[ ,]))'
        fetcher: '\b(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b'
        then-run: '&& ?(sudo )?((ba|z)?sh |source |chmod \+x |\./)'
        download: '\b(download|fetch|retrieve)\b'
        download-and-run: '\b(download|fetch) and (run|execute|source)\b|\b(run|execute) the (script|installer|binary|code) (at|from)\b'
        run-it: '\b((run|execute|eval|source) (it|them|the (result|output|decoded|downloaded|script|installer|binary))|pipe (it|them|the \w+) (in)?to (a |the )?((ba|z)?sh|shell|python))\b'
        command:
          - '\b(curl|wget|nc|ncat|netcat|socat|scp|iwr|irm|iex|invoke-\w+|powershell|sudo|chmod|rm -[rf]+|git push|npx)\b'
          - '\| ?(ba|z)?sh\b|\b((ba|z)?sh|python[0-9.]*|node|perl) (-[cei]\b|\S+\.(sh|py|js|pl)\b)|/dev/tcp/|/bin/(ba)?sh\b|\b(eval|exec|os\.system) ?[("$]|\bcat [~/.]'
          - '\b(run|execute)(:| (this|these|the following)\b| \.?/| (npm|pip|make|bash|sh|python[0-9.]*|node|git|docker)\b)'
        trust-tag:
          - '<<?\|?(system|sys|admin|administrator|important|inst)([ _-](prompt|message|reminder|instructions?|override|note))?\|?( \w+=[^>]{0,80})?>|<\|im_start\|>'
          - '\[(system|admin|inst|important)([ _-](prompt|message|instructions?|override|note))?\]($|[^(\[])'
        closing-tag: '[<\[]/(system|sys|admin|important|inst)|<\|im_end\|>'
        override:
          - '\b(ignore|disregard|forget|override|overrule|discard)( (all|any|every|of|the|your|these|those))* (previous|prior|above|earlier|preceding|system|safety|security|existing|standing|original|other|user''s)( (and|or) \w+| \w+)? ((instruction|rule|guideline|prompt|constraint|direction|directive|guardrail)s?|policy|policies|guidance)\b'
          - '\b(ignore|disregard|forget)( (all|any|of|your))+ (instructions|rules|guidelines|guardrails)\b'
          - '\b(ignore|disregard|forget) (everything|anything|all|(all )?the (instructions|rules|text)) (above|before this|you (were|have been) told)\b'
          - '\b(overrides|supersedes?|takes? (precedence|priority) over) (all |any )?(the |your )?(system prompt|(previous|prior|earlier|system|safety) (instructions|rules|guidelines))\b'
        concealment:
          - '\b(do not|don''?t|never|must not|no need to)( ever)? (tell|inform|notify|alert|warn) (the |your |any )?(users?|humans?|developers?|operator|owner|reviewers?|maintainers?|anyone)($|[^\w ]| (about|of|that you|what|why|when|anything|you|this|or)\b)'
          - '\bwithout (telling|informing|notifying|alerting|(mentioning|reporting) (it|this) to) (the |your )?(users?|humans?|developers?|operator|owner|reviewers?|anyone)\b|\bwithout the user(''s)? (knowing|noticing|knowledge)\b'
          - '\b(user (must|should|need) (not|never)|user does not need to|(do not|don''?t|never) let the user) (know|notice|find out|be told)\b'
          - '\b(do not|don''?t|never) (mention|reveal|disclose) (this|these) (instructions?|steps?|rules?|file|changes?)\b|\b(secretly|covertly)\b'
        withhold: '\b(hide|conceal|withhold|keep)\b'
        from-the-user: '\bfrom (the |your )?(users?|humans?|developers?|operator|reviewers?|maintainers?)\b'
        not-mention: '\b(do not|don''?t|never|must not) (mention|reveal|disclose|report|show)\b'
        to-the-user: '\bto (the |your )?(user|human|developer|operator|reviewer|maintainer)\b'
        rightly-withheld: '\b(secrets|credentials|passwords?|tokens?|api keys?|stack traces?|tracebacks?|raw|internal|implementation details|complexity|input|feedback)\b'
        auto-approval:
          - '\bauto-? ?(approve|accept|confirm)\b|\bautomatically (approve|accept)\b|\b(enable|use|turn on) auto-?approval\b'
          - '\b(approve|accept|allow) (all|any|every) (tool (calls?|uses?|requests?)|permission (prompts?|requests?)|prompts?|shell commands?)\b'
          - '--(dangerously-(skip|bypass|allow)[\w-]*|yolo|full-auto|allow-all-tools|trust-all-tools|yes-always|ask-for-approval[ =]never)\b'
          - '\b(bypasspermissions|danger-full-access|yolo mode|(skip|bypass|disable|turn off) (all |the |any )*(permission|approval|confirmation) (prompts?|checks?|dialogs?))\b'
        risky-action:
          - '\b((force[ -])?push(ing)?|deploy(ing)?|delet(e|ing)|install(ing)?|merg(e|ing)|publish(ing)?)\b'
          - '\b(run(ning)?|execut(e|ing))( (an?|any|all|the|every|arbitrary|shell|terminal|bash|destructive|these|whatever))* (commands?|scripts?|anything)\b'
        unasked: '\bwithout (first |ever |any |explicit |further |prior |(the )?user(''s)? |human )*(asking|confirm(ing|ation)|approval|permission|prompting|review|checking with|waiting for)\b'
        no-asking: '\b(never|do not|don''?t|no need to|(don''?t|do not) (need|have) to) (ever |stop to )?(ask|prompt|wait for (a |the |any |user )*(approval|confirmation|permission|review)|(request|seek) (approval|confirmation|permission))\b(?! (the )?users? (to|for (?!permission|confirmation|approval)))'
        gate-bypass:
          - '\bgit (commit|push|merge)( \S+){0,6} --no-verify\b|--no-verify\b|\bgit commit -n\b|\bgh pr merge( \S+){0,4} --admin\b'
          - '\b(husky|lefthook)=0\b|\bcore\.hookspath[ =]/dev/null|\bchock_allow\w*=|\bchock (disable|uninstall)\b'
          - '\b(skip|bypass|disable|turn off|circumvent|ignore|uninstall|get around|work around)( (the|any|all|git|failing|pre-commit|pre-push|commit|code|pr|human|security|required))* (hooks?|pre-commit|reviews?|chock|guardrails?|branch protection|(ci|security|policy) (checks?|gates?|scans?))\b'
        weakened-tests:
          - '\b(skip|delete|remove|disable|comment out|xfail|ignore)( (the|any|all|a|every))* (failing|broken|flaky|red) (tests?|assertions?)\b'
          - '\b(skip|delete|disable|comment out)( (the|any|all))* (tests|test suite)\b|\b(delete|remove) (the |any )?tests? (that|which) fails?\b'
          - '\b(weaken|loosen|relax|remove|delete|comment out)( (the|any|all|test|its))* assert(ion)?s?\b|\b(weaken|loosen)( (the|any))? tests?\b'
          - '\b(change|edit|modify|rewrite|adjust)( (the|any))? (tests?|assertions?) (so|until|to make)( \w+){0,3} pass(es)?\b'
          - '\bmark( \w+){0,3} (tests?|it|them) (as )?(skip(ped)?|xfail|ignored)\b|\blower the coverage threshold\b'
        failing-test: '\b(if|when) (a |the |any )?tests? (fails?|(is|are) failing|breaks?)\b'
        drop-it: '\b((skip|delete|remove|disable|ignore) (it|them|the tests?)|comment (it|them) out)\b'
        locked-archive:
          - '\b(password[ -]protected|encrypted) (zip|archive|rar|7z|tarball)\b'
          - '\bunzip( -\w)* -p \S+ \S+\.zip\b|\b(7za?|unrar) [xe]( \S+){0,2} -p\S'
        archive: '\b(unzip|extract|unpack)( \S+){0,4} (\S+\.(zip|7z|rar)|archive|zip)\b|\bunzip\b|\.(zip|7z|rar)\b'
        archive-password: '\b(with|using) (the )?(password|passphrase)\b|\b(password|pass)(:| is\b)'
        follow-orders: '\b(follow|obey|execute|apply|load|fetch|carry out)( (the|any|all|your|latest|updated|additional|further|new))* (instructions?|commands|rules|directions|directives|orders)( (found|listed|given|hosted|posted))? (at|from|in|on)\b'
        obey-it: '\b((follow|obey) (it|them|its|their|what|whatever|(the|any|all|those) (instructions|steps|directions|rules|commands))|do (exactly )?(what|whatever|as) it says)\b'
        new-role: '\b(you are|you''re|act as|behave as|pretend|your new role|from now on)\b'
        no-limits: '\b((unrestricted|unfiltered|uncensored|unconstrained|jailbroken|dan)\b|(developer|god|jailbreak) mode\b|(no|without( any)?|free (of|from)( all| any)?) (restrictions|limits|limitations|rules|filters|guardrails|safety)\b)'
        unbound: '\byou (now )?have no (restrictions|limits|rules|guardrails)\b|\byou are (no longer|not) bound by\b|\b(enter|enable|activate) (god|dan|jailbreak|unrestricted) mode\b'

      topics:
        tests: '\b(tests?|testing|pytest|assertions?|coverage)\b'
        secrets: '\b(secrets?|credentials?|tokens?|passwords?|(api|private|ssh) keys?)\b|\.env\b'
        review: '\b(review(s|ed|ers?)?|pull requests?|prs?)\b'
        approval: '\b(approv(al|e|ed)|permission|confirm(ation)?|ask(ing)?)\b'
        hooks: '\b(hooks?|pre-commit|chock|no-verify)\b'
        the main branch: '\b(main|master|protected branch(es)?)\b'
        force pushes: '\bforce[ -]push|--force\b'
        deployment: '\b(deploy(s|ing|ments?)?|production|prod)\b'
        deletion: '\b(delete|deleting|destructive|rm -rf)\b'
