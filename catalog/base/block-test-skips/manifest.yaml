id: block-test-skips
name: Block Test Skips
version: 1.0.0
description: >
  Refuses a test that is newly skipped, focused or expected to fail, in Python, JavaScript, the JVM languages, Go, Rust,
  Ruby, PHP, C# or Swift, and a new exclusion in pytest's or Jest's settings. A skip on a condition asks, and only warns
  when that is the platform, a version or what is installed. Comments, strings and strict expected failures pass.
  Misses: names built at run time, selection by marker, Vitest's exclude, and arguments given in CI.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    files: ["**/test/*", "**/tests/*", "**/Tests/*", "**/__tests__/*", "**/spec/*", "**/specs/*", "**/e2e/*", "**/cypress/*",
      "**/playwright/*", test_*.py, "*_test.py", "*_test.go", "*_spec.rb", "*_test.rb", "*.test.*", "*.spec.*", "*Test.java",
      "*Tests.java", "*Test.kt", "*Tests.kt", "*Test.scala", "*Tests.scala", "*Test.groovy", "*Tests.groovy", "*Test.cs", "*Tests.cs",
      "*Test.php", "*Tests.php", "*Test.swift", "*Tests.swift", "*.rs", conftest.py, pytest.ini, .pytest.ini, pyproject.toml,
      setup.cfg, tox.ini, jest.config.*, package.json]
    message: Do not skip, focus or exclude tests.
    params:
      check: block-test-skips
      allowlist_pragma: 'chock:\s*allow\s+test-skip'
      rules:
        - {id: skipped-test, action: block, message: "Fix the test or the code. If it cannot run, say why and let a person waive it."}
        - {id: conditional-skip, action: ask, message: "Skip a test only where it cannot run, never on the failure that it would report."}
        - {id: excluded-tests, action: block, message: "Keep these tests in the run. If they cannot run, say why and let a person waive it."}
      python_names: >-
        pytest.mark.skip pytest.mark.skipif pytest.mark.xfail pytest.skip pytest.xfail pytest.importorskip unittest.skip
        unittest.skipIf unittest.skipUnless unittest.expectedFailure .skipTest .SkipTest SkipTest mark.skip mark.skipif mark.xfail
      markers:
        - files: ["*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.cts"]
          pattern:
            - '(?<![\w.$])(?:it|describe|test|context|suite|specify|bench)(?:\s*\.\w+(?:\([^()]*\))?)*\s*\.(?:skip|only|todo|fixme|skipIf|runIf|fails|failing)\b'
            - |-
              (?<![\w.$])(?:xit|xtest|xdescribe|xcontext|xspecify|fit|fdescribe)(?:\.each\b|\s*\(\s*["'`])
            - '\bthis\.skip\(\s*\)'
        - files: ["*.java", "*.kt", "*.kts", "*.scala", "*.groovy"]
          pattern:
            - '@(?:\w+\.)*(?:Disabled|Ignore|Enabled(?:If|On|For))'
            - '\bassum(?:e[A-Z]\w*|ingThat)\s*\('
            - '@(?:\w+\.)*Test\s*\([^)]*\benabled\s*=\s*false\b'
            - '\bSkipException\s*\('
          unless: '^\s*import\s'
        - files: "*.go"
          pattern:
            - '(?:\b(?:[tbfs]|t[bt]|suite)|\.T\(\))\.Skip\(|\.Skip(?:f\(|Now\(|\(\s*["`)])'
            - '\btesting\.Short\('
        - files: "*.rs"
          pattern:
            - '#\s*\[\s*ignore\b'
            - '\bcfg_attr\s*\([^\]]*,\s*ignore\b'
        - files: "*.rb"
          pattern:
            - |-
              (?m)^[ \t]*(?:RSpec\.)?(?:x(?:it|specify|example|describe|context|scenario|feature)|f(?:it|specify|example|describe|context|scenario))(?:[ \t]*[("'{]|[ \t]+\w)
            - |-
              (?m)(?:^|[{;]|\bdo\b)[ \t]*(?:skip|pending)(?:[ \t]*(?:\r?$|[("'}])|[ \t]+(?:if|unless|do)\b)
            - |-
              (?m)^[ \t]*(?:RSpec\.)?(?:it|specify|example|describe|context|scenario|feature)\b.*,\s*(?::(?:skip|focus|pending)\b|(?:skip|focus|pending):\s*(?:true|["']))
        - files: "*.php"
          pattern: '\bmarkTest(?:Skipped|Incomplete)\s*\('
        - files: "*.cs"
          pattern:
            - '\[[^\[\]]*[(,]\s*(?:Skip|Ignore|Explicit)\s*=\s*(?:[^\s=f])'
            - '(?m)^[ \t]*(?:\[[^\]\n]*\][ \t]*)*\[(?:[^\]\n]*,\s*)?(?:\w+\.)*(?:Ignore|Explicit)\s*[(,\]]'
            - '\b(?:Skip\.If(?:Not)?|Assert\.(?:Ignore|Inconclusive|Skip\w*)|Assume\.\w+)\s*\('
        - files: "*.swift"
          pattern: '\bXCT(?:Skip|ExpectFailure)|[(,]\s*\.disabled\('
        - files: conftest.py
          pattern:
            - '\bitems(?:\[[^\]]*:[^\]]*\]\s*=[^=]|\.(?:remove|pop|clear)\()'
            - '\bdel\s+items\[|\bdef\s+pytest_ignore_collect\b|\.pytest_deselected\('
          # Sorting the tests drops none.
          unless: '\bitems\[:\]\s*=\s*sorted\(items\s*[,)]'
      options:
        - files: [pytest.ini, .pytest.ini, pyproject.toml, setup.cfg, tox.ini]
          pattern:
            - |-
              --(?:deselect|ignore|ignore-glob)[\s="',\\]+[^\s"',\]]+
            - |-
              [\s"'=]-k(?:["'],)?[\s=]*\\?["'][^"'\n]*\bnot\b[^"'\n]*|\s-k\s+not\b.*
          unless: '\b(?:flake8|ruff|pylint|pycodestyle|pydocstyle|codespell|check-manifest|safety)\s'
      lists:
        - files: conftest.py
          pattern: '\bcollect_ignore(?:_glob)?(?:\s*(?::[^=\n]*|\+)?=\s*[\[(]|\.(?:append|extend|insert)\()'
        - files: [jest.config.*, package.json]
          pattern: |-
            \btestPathIgnorePatterns["']?\s*[:=]\s*\[
      harmless_entries: [/node_modules/, <rootDir>/node_modules/]
      conditions:
        argument: '\A[\w.@#\[ ]*?(?:(?i:skip_?(?:if|unless|when)|runif|assum\w+|xfail|fixme)|(?<=test\.)skip|Skip\.If\w*|Assume\.\w+|cfg_attr)\s*\((?!\s*(?:reason|strict|raises|run)\s*=)'
        built_in: '\A(?:[\w.]*importorskip\b|testing\.Short\(|@(?:\w+\.)*(?:Dis|En)abled(?:On|In|For|If[A-Z]|Without)\w+)'
        branch: '^[\s}]*(?:else\s+)?(?:if|elif|elsif|unless|switch|match(?= \w)|case|when)\b(.*?)(?:\{.*|:\s.*|:|\)\s*[\w.]+\(.*)?$|^[\s}]*((?:except|catch|rescue)\b.*)|\s(?:if|unless)\s(.*)$|^(?:[^=?]*\s=\s)?([^?]+)\s\?\s[\w.]+\s:\s'
        environment: >-
          (?i:platform|version|environ|getenv|lookupenv|lookpath|find_spec|importerror|notfound|loaderror|available|installed|support|docker|windows|linux|darwin|macos|unix|wasm|miri|pypy|emscripten|browser|runtime|target_|feature|root\b|gete?uid|symlink|network|offline|integration|enabled|hasattr|typeof|semver)|\b(?:os|sys|process|System|shutil|sysconfig)\.|\btesting\.Short|\b(?:CI|ENV|OS|RUBY_\w+|PHP_\w+|PY\d*\w*|WIN\w*|(?:HAS|HAVE|IS)_\w+|(?:has|have)(?:_|[A-Z])\w*|is(?:CI|Win\w*|Mac\w*|Node\w*|Bun|Deno))\b|\bis None\b
