id: block-unsafe-code-execution
name: Block Unsafe Code Execution
version: 1.0.0
description: >
  Refuses a new line that runs text as code, hands a string to a shell, imports a computed module or loads data with a
  deserializer that can run code. It reads comments and prose too, and only warns in tests and their data.
  Misses: aliases, calls split
  over lines, and methods on other receivers.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: patterns
    on: [commit, tool_use]
    action: block
    message: |
      Do not run text as code.
      Parse it as data (JSON, ast.literal_eval), or look the operation up in a fixed table.
    params:
      allowlist_pragma: 'pragma:\s*allowlist\s+exec\b'
      only_warns_in: ["**/test/*", "**/tests/*", "**/__tests__/*", "**/testdata/*", "**/fixtures/*", "*.test.*", "*.spec.*", "*_test.go",
        "!conftest.py"]
      rules:
        - id: eval
          pattern:
            - '(?<![\w.$])(?<!->|::|def |fn |func |function |async )(?:eval|exec)\s*\('
            - '(?<![\w.$])eval(?:\?\.|\.call|\.apply)\('
            - '\b(?:window|globalThis|global|builtins|__builtins__)\??\.(?:eval|exec)\s*(?:$|[(;])'
            - |-
              \b(?:window|globalThis|global|builtins|__builtins__)(?:\.__dict__|\?\.)?\[\s*["'`](?:eval|exec)["'`]\s*\]
            - ',\s*eval\s*\)\s*\('
            - '\w(?<!exec)\s+=\s*(?:eval|exec)\s*(?:$|[;#]|//)'
            - '\w(?<!exec)=\s*(?:eval|exec)\s*;'
            - |-
              \bgetattr\s*\(.*\b(?:builtins|__builtins__)\b.*,\s*["'](?:eval|exec)["']
          # A line that only opens a method of that name.
          unless: '^[\w\s]*\b(?<!if |while |switch |match )(?:eval|exec)\s*\([^()]*\)[\w\s:<>]*\{\s*$'
        - id: code-from-text
          pattern:
            - '\bnew\s+Function\s*\('
            - |-
              \bset(?:Timeout|Interval)\s*\(\s*["'`]
            - |-
              (?:^|[^\w.]|builtins\.)compile\s*\(.*[,=]\s*["'](?:exec|eval|single)["']
            - '\brunIn(?:This|New)Context\s*\('
            - |-
              \b(?:vm|script)(?:["']\))?\.(?:runInContext|compileFunction|Script|SourceTextModule)\s*\(
        - id: function-constructor
          # In these languages it is an ordinary name, and a document may quote any language.
          paths: ["!*.rs", "!*.py", "!*.pyi", "!*.go", "!*.java", "!*.kt", "!*.cs", "!*.swift", "!*.rb", "!*.c", "!*.h", "!*.cc", "!*.cpp",
            "!*.dart", "!*.md", "!*.rst", "!*.adoc", "!*.txt"]
          pattern: |-
            (?<![\w.$:])Function\s*\((?!(?:\s*(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`$]*`)\s*,?)*\s*(?:\)|$))
          unless: '\b(?:def|class|func|function|fun|void)\s+Function\s*\(|^[\w\s]*(?:\([^()]*\)\s*)?Function\s*\([^()]*\)[\w\s:]*\{'
        - id: computed-import
          pattern:
            - |-
              \b(?:__import__|import_module)\s*\((?!\s*(?:name\s*=\s*)?["'][\w.]*["']\s*(?:[,)]|$)|\s*$)
            - |-
              \b(?:__import__|import_module)\s*\(\s*(?:name\s*=\s*)?["'](?:os|subprocess|pty|builtins|commands|posix|nt|ctypes)["']
          unless: '\bdef\s+(?:__import__|import_module)\b'
          message: Import the module by name with an ordinary import, or choose it from a fixed table.
        - id: shell
          pattern:
            - '\bshell\s*=\s*(?:True|true|1)\b'
            - '(?<![\w.$-])shell\s*:\s*[Tt]rue\b'
            - |-
              ["']shell["']\s*(?::|\]\s*=)\s*[Tt]rue\b
            - |-
              ["'](?:/[\w/]*/)?(?:ba|z|da|k)?sh["']\s*,[\s\[]*["']-l?c["']
            - '\bos\.(?:system|popen[234]?|(?:exec|spawn)[lv]p?e?|posix_spawnp?)\s*\('
            - '\b(?:getoutput|getstatusoutput|create_subprocess_shell|execSync)\s*\('
            - |-
              \b(?:child_process(?:["']\))?|childProcess|cp|getRuntime\(\))\??\.exec\s*\(
          message: Start the program directly with a list of arguments and no shell, as subprocess.run and execFile do.
        - id: unsafe-load
          pattern:
            - '\b(?:pickle|cPickle|_pickle|dill|marshal)\.loads?\s*\('
            - '\b(?:Unpickler|jsonpickle\.decode|shelve\.open)\s*\('
            - '\byaml\.load(?:_all)?\s*\(.*\b(?:yaml\.C?|C?Unsafe|C?Full|C)Loader\s*(?:[,)]|$)'
            - '\byaml\.(?:unsafe|full)_load(?:_all)?\s*\('
            - |-
              \btyp\s*=\s*["']unsafe["']
            - |-
              \btorch\.load\s*\((?!(?:[^()#"']|"[^"]*"|'[^']*'|\((?:[^()]|\([^()]*\))*\))*?\bweights_only\s*=\s*True\b)
            - '\ballow_pickle\s*=\s*(?:True|1)\b'
          message: &load Loading this format can run code. Use JSON, yaml.safe_load, safetensors, or torch.load with weights_only=True.
        - id: unsafe-load
          pattern:
            - |-
              \byaml\.load(?:_all)?\s*\((?!(?:[^()#"']|"[^"]*"|'[^']*'|\((?:[^()]|\([^()]*\))*\))*?\bC?(?:Safe|Base)Loader\s*(?:[,)]|$))(?:(?:[^(),]|\([^()]*\))*,\s*(?:Loader\s*=\s*)?(\w+)\s*\))?
          # The file has a safe loader of its own, or `yaml` is ruamel's, which is safe unless it is told otherwise.
          unless_in_scope: '^\s*class\s+\w+\((?:yaml\.)?C?(?:Safe|Base)Loader\)|\byaml\s*=\s*[\w.]*\bYAML\('
          unless_defined: '\bC?(?:Safe|Base)Loader\s+as\s+(\w+)|^\s*(\w+)\s*=\s*(?:yaml\.)?C?(?:Safe|Base)Loader\s*$'
          message: *load
        - id: unsafe-load
          pattern: '\byaml\.load(?:_all)?\s*\((?:[^(),]|\([^()]*\))*\)'
          unless_in_scope: '\byaml\s*=\s*[\w.]*\bYAML\('
          message: *load
        - id: shell-eval
          pattern: |-
            (?<![\w.$-])eval\s+(?:--\s+)?["']?\$[\w{@*]
          message: Keep the command in an array and expand that, or choose it with a case statement.
