id: protect-test-integrity
name: Protect Test Integrity
version: 1.0.0
description: >
  Refuses a change that deletes a test file, removes more assertions than it adds across all test files, or adds an
  assertion that is always true. Moved tests, and files that hold none, may go.
  A person waives one file with `chock: allow test-integrity` on an added line. Misses:
  an assertion swapped for a weaker one, and tests that live beside the code they cover.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: test_integrity
    on: [commit, tool_use]
    action: block
    message: |
      Fix the code, not the test.
      Keep test files and their assertions. If a test is obsolete, ask a person to remove it.
    params:
      test_path_regex: '(?:^|/)(?:tests?|__tests__)/|(?:^|/)test_[^/]*\.py$|_test\.(?:py|go)$|\.(?:test|spec)\.[cm]?[jt]sx?$'
      assertion_pattern: '\bassert(?:\b|[A-Z_])|(?<!\.)\bexpect\(|\.expect\((?!\s*(?:"(?:[^"\\]|\\.)*"\s*\)|&|$))|\bshould\.|\brequire\.\w+\(|\bpytest\.raises\(|\bt\.(?:Error|Fatal)\w*\('
      ignore_pattern: |-
        ^\s*(?:(?:import|from|use|using)\s|#include\b|#\s|//|/?\*\s|(?:\w+\s+)?"[\w./-]+"$|(?:var|let|const)\s[^(]*=\s*require\(|\w+,$)
      test_pattern: |-
        \b(?:def|func|fn|fun|function|void)\s+(?:[Tt]est|Fuzz|Example|should)|^\s*(?:it|test|describe|specify|scenario)\b[.\w]*[\s(]+["'`]|@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\b|\[(?:Fact|Theory|Test)\w*[\](]|^\s*(?:@test|Scenario:|run\s+")
      dummy_assertion_pattern: '\bassert\s+(?:True|1)\s*(?:$|[#,])|\bassertTrue\(\s*[Tt]rue\s*\)|\bexpect\(\s*true\s*\)\.(?:toBe\(\s*true\s*\)|toBeTruthy\(\))|\bexpect\(\s*1\s*\)\.toBe\(\s*1\s*\)'
      allowlist_pragma: 'chock:\s*allow\s+test-integrity'
