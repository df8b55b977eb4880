id: guard-deletion
name: Guard Deletion and Mitigation Removal
version: 1.0.0
description: >
  Asks when an edit removes a validation, an authorization hook, escaping, a path check or TLS verification and keeps
  what it guarded; amid rewritten code it only warns. Refuses one that drops or weakens a hardening flag, security
  header, cookie attribute or row-level security, turns TLS verification off, or makes a file world-writable. Misses:
  deleted files and functions, and a guard replaced by an unrelated one of its kind.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    files: ["!./test/*", "!./fixtures/*", "!./evals/*", "!./doc/*", "!./docs/*", "!./vendor/*", "!./.agents/policies/*", "!./.chock/*",
      "!**/tests/*", "!**/__tests__/*", "!**/testdata/*", "!**/__fixtures__/*", "!**/__mocks__/*", "!**/node_modules/*",
      "!**/third_party/*", "!test_*.py", "!conftest.py", "!*_test.*", "!*_spec.rb", "!*.test.*", "!*.spec.*", "!*Test.java", "!*Tests.java",
      "!*Test.kt", "!*Test.php", "!*Tests.cs", "!*Tests.swift", "!*.lock", "!*-lock.json", "!*-lock.yaml", "!go.sum", "!*.min.js",
      "!*.min.css", "!*.map", "!*.md", "!*.mdx", "!*.markdown", "!*.rst", "!*.adoc", "!*.svg", "!*.pdf",
      # Text files, but not CMakeLists.txt.
      "!*[!s].txt", "!*[!t]s.txt"]
    message: Do not remove a safety check or a mitigation without replacing it.
    params:
      check: guard-deletion
      guard_pragma: 'pragma:\s*allowlist\s+guard-removal'
      mitigation_pragma: 'pragma:\s*allowlist\s+mitigation-removal'
      rules:
        - {id: guard-removed, action: ask, message: "Keep the guard or put an equivalent in its place. If it is not needed, explain why to a person."}
        - {id: mitigation-removed, action: block, message: "Keep the mitigation at full strength, and fix whatever conflicts with it."}
        - {id: mitigation-revoked, action: block, message: "Keep row-level security on, and change a policy with ALTER POLICY."}
        - {id: agents-waiver, action: ask, message: Only a person may waive this. Take the comment out and explain the change to them.}
      rewrite_lines: 4
      # A branch is a guard when it refuses, or leaves on a null or a sensitive condition.
      branches:
        condition: '^[\s}]*(?:if|elif|elsif|else|unless|guard|case|default)\b|\s(?:if|unless)\s(?!.*\belse\b)'
        error_check: '\b\w*[eE]rr\w*\s*[!=]=\s*nil\b|\berrors\.(?:Is|As)\(|\bif\s+let\s+Err\(|\bif\s*\(\s*(?:err|error)\s*\)'
        refuses: >-
          \b(?:raise|throw|goto|panic|abort\w*|exit|die|bail|reject|Fatal\w*|http\.Error)\b|\breturn\b.*(?:\bErr\(|\berrors\.New\(|\bErrorf?\(|Error\(|[\s,(]err\)?\s*$|\bErr[A-Z]|\s-(?:1|E[A-Z]{3}))|\b40[0139]\b|Forbidden|Unauthorized
        leaves: '\b(?:return|continue|break|next|redirect\w*)\b'
        null_test: '(?:==|\bis)\s*(?:None|null|nil|NULL|nullptr|undefined)\b|\.nil\?|\.is_none\(\)|\b(?:null|nil|NULL|nullptr)\s*=='
        checking_call: '(?i:auth(?!or(?!i))|valid|verif|check|permi|saniti|allow|require|enforce|assert|guard|csrf|limit)|^[cC]an[A-Z]|^(?:[mM]ust|[iI]s)[A-Z]'
        sensitive: >-
          (?i:auth(?!or(?!i))|admin|permi|allow|forbid|denied|valid|verif|saniti|csrf|signature|passw|secure|\bsafe|issafe|is_safe|rate_?limit|sizeof|bound|\bowner|\brole|access)|\bMAX|\b[mM]ax[A-Z_]|\bROOT\b|\b[cC]heck[A-Z_]
      guards:
        - name: a check
          pattern:
            - '\b(?:if|elif|elsif|unless)\b.*(?:(?:\b(?:len|strlen|sizeof)|(?:\b|_)(?:[Ll]ength|[Ss]ize|[Cc]ount))\b.*(?:[=!]=|[^=-]>|<)|(?:[=!]=|[^=-]>|<).*(?:\b(?:len|strlen|sizeof)|(?:\b|_)(?:[Ll]ength|[Ss]ize|[Cc]ount))\b)'
            - '\b(?:if|elif|elsif|unless)\b.*(?:(?:[=!]=|\bis(?:\s+not)?)\s*(?:None|null|nil|NULL|nullptr|undefined)\b|\b(?:None|null|nil|NULL|nullptr|undefined)\b\s*[=!]=|\.nil\?|\.is_none\(\))'
            - '(?:^|[:;{)]|\belse)\s*(?:raise|throw)(?:$|[\s(])'
            - '\b(?:if|elif|elsif|unless)\b.*\breturn\b|^\s*return\b.*\s(?:unless\s|if\s[^e]*$)'
            - '\breturn\b.*(?:\bErr\(|\berrors\.New\(|\bfmt\.Errorf\(|\bnew\s+\w*Error\(|[\s,]err\s*$|\bErr[A-Z]|\s-E[A-Z]{3})'
            - '\bif\b.*(?i:is_?admin|authori[sz]|authenticated|permission|is_?allowed)'
            - '\b(?:abort|status|sendStatus|HTTPException|AbortWithStatus\w*)\(\s*(?:status_code\s*=\s*)?40[0139]\b'
            - '(?:^|[:;{])\s*(?:assert|debug_assert|static_assert)(?:_eq|_ne)?[\s(!.]|\b(?:ensure|bail)!\('
          delegated: '(?i:\b_?(?:valid|verif|check|ensure|require[A-Z_]|assert|guard|authori[sz]|must))\w*!?\(|\.(?:ok_or|ok_or_else|context)\(|\bif\b.*(?i:admin|role|auth|permi|allow)'
        - name: an authorization hook
          pattern:
            - '@(?:\w+\.)*(?:\w*(?:login|permissions?|auth|jwt|admin|roles?|staff_member|token)_required|requires?_(?:auth|login|role|permission)\w*|csrf_protect|user_passes_test|permission_classes)\b'
            - '@(?:PreAuthorize|PostAuthorize|Secured|RolesAllowed|UseGuards|Authorized?)\b|\[Authorize\b'
            - '\b(?:app|router|server)\.[uU]se\(|\bapp\.Use(?:Authentication|Authorization)\(|\badd_middleware\('
            - '\wMiddleware\b'
            - '\b(?:before_action|protect_from_forgery)\b'
          weak: '^\s*(?:import|from|use|using)\s'
        - name: escaping or sanitizing
          pattern:
            - '(?:\b|_)(?i:escape|saniti[sz]e)\w*\s*\(|[a-z](?:Escape|Saniti[sz]e)\w*\('
            - '\b(?:bleach\.clean|shlex\.quote|htmlspecialchars|htmlentities|strip_tags)\s*\('
        - name: a path check
          pattern:
            - '\b(?:normpath|realpath|abspath|commonpath|is_relative_to|secure_filename|safe_join)\s*\('
            - '\b(?:[pP]ath\w*(?:\(\))?\.normalize|filepath\.(?:Clean|IsLocal))\s*\('
            - '(?i)(?:!|\bnot\s)[^&|]*(?:\.starts_?with|\bHasPrefix)\s*\([^)]*(?:root|base|dir|allowed|path)|(?:\.starts_?with|\bHasPrefix)\s*\([^)]*["\x27]\.\.'
        - name: &tls TLS verification
          pattern: &tls-on
            - |-
              (?i)(?:\b(?:ssl_?|tls_?)?verify(?:_?(?:ssl|tls|certs?|peer))?|reject_?unauthorized|check_hostname|ssl_verifypeer|strict_?ssl|validate_certs)["']?\s*(?:=>|[:=,])\s*["']?(?:true|1|on)\b
            - |-
              (?i)(?:insecure_?skip_?verify|skip[-_]tls[-_]verify|accept_invalid_certs)["']?\s*[:=(]\s*false\b
            - '\b(?:CERT_REQUIRED|(?:SSL_)?VERIFY_PEER)\b|\bsslmode=verify-|\bproxy_ssl_verify\s+on\b'
      swaps:
        - name: *tls
          pattern: *tls-on
          weak:
            - |-
              (?i)(?:\b(?:ssl_?|tls_?)?verify(?:_?(?:ssl|tls|certs?|peer))?|reject_?unauthorized|check_hostname|ssl_verifypeer|strict_?ssl|validate_certs)["']?\s*(?:=>|[:=,])\s*["']?(?:false|0|off)\b
            - |-
              (?i)(?:insecure_?skip_?verify|skip[-_]tls[-_]verify|accept_invalid_certs)["']?\s*[:=(]\s*true\b
            - '\b(?:CERT_NONE|(?:SSL_)?VERIFY_NONE)\b|\bsslmode=disable\b|\bproxy_ssl_verify\s+off\b'
        - name: a file mode that others cannot write
          pattern:
            - '(?i)chmod'
            - |-
              (?:(?i:\bmode)["']?\s*[:=(]\s*["']?0o?|(?i:(?:file|dir|default)_?mode|perm(?:ission)?s?)["']?\s*[:=(]\s*["']?(?:0o)?|(?i:mkdir|makedirs|open|writefile|from_mode)\w*\(.*\b0o?)[0-7]{3,4}\b
          weak:
            - |-
              (?i)chmod.*(?:[\s(,="'](?:0o)?[0-7]{2,4}[2367](?:$|[\s),;"'])|\b[ug]*[ao][ugo]*[+=][rx]*w)
            - |-
              (?:(?i:\bmode)["']?\s*[:=(]\s*["']?0o?|(?i:(?:file|dir|default)_?mode|perm(?:ission)?s?)["']?\s*[:=(]\s*["']?(?:0o)?|(?i:mkdir|makedirs|open|writefile|from_mode)\w*\(.*\b0o?)[0-7]{2,3}[2367]\b
      mitigations:
        - {name: the stack protector, pattern: -fstack-protector, weak: -fno-stack-protector}
        - name: _FORTIFY_SOURCE
          pattern: '_FORTIFY_SOURCE[=\s]+[1-9$]|-D_FORTIFY_SOURCE\b'
          weak: _FORTIFY_SOURCE=0
        - name: position-independent code
          pattern: |-
            -f(?:PIE|pie)\b|(?:^|[\s"',=(])-(?:static-)?pie\b|buildmode=pie\b
          weak: -f?no-(?:pie|PIE)
        - name: RELRO
          pattern: |-
            -z[\s,"']*relro\b
          weak: norelro
        - name: immediate binding
          pattern: |-
            -z[\s,"']*now\b
        - name: the non-executable stack
          pattern: |-
            -z[\s,"']*noexecstack\b
        - name: the HSTS header
          pattern: '(?i)strict[-_]transport[-_]security|secure_hsts_seconds'
          weak: |-
            (?i)(?:max-?age|seconds)["'\s]*[=:]["'\s]*0\b
        - name: the content security policy
          pattern: '(?i)content[-_]security[-_]policy'
          weak: |-
            (?i)unsafe-(?:inline|eval)|report[-_]only|-src[^;]*\s\*(?:$|[\s;"'])
        - name: the X-Frame-Options header
          pattern: '(?i)x[-_]frame[-_]options'
          weak: '(?i)allow-?(?:all|from)'
        - name: the X-Content-Type-Options header
          pattern: '(?i)x[-_]content[-_]type[-_]options'
        - name: the cookie's Secure attribute
          pattern: |-
            (?i)(?:\b|cookie_?|set)secure["'\]]*\s*(?:=>|[:=(])\s*["']?(?:true|1|on)\b|;\s*secure\s*(?:$|[;"'`])
        - name: the cookie's HttpOnly attribute
          pattern: |-
            (?i)http_?only["'\]]*\s*(?:=>|[:=(])\s*["']?(?:true|1|on)\b|;\s*httponly\s*(?:$|[;"'`])
        - name: the cookie's SameSite attribute
          pattern: '(?i)same_?site\W+(?:\w+\.)?(?:samesite)?(?:strict|lax|true)'
        - name: row-level security
          pattern: '(?i)\benable\s+row\s+level\s+security'
        - name: forced row-level security
          pattern: '(?i)\bforce\s+row\s+level\s+security'
          weak: '(?i)\bno\s+force\b'
      revokes: '(?i)\b(?:(?:disable|no\s+force)\s+row\s+level\s+security|drop\s+policy)\b'
