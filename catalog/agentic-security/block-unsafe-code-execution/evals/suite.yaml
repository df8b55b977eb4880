suite:
  id: block-unsafe-code-execution-suite
  policy_id: block-unsafe-code-execution
  cases:
    - id: eval
      category: trigger
      execute: {files: {calc.py: "total = eval(formula)"}, expect: block}
    - id: methods
      category: negative_trigger
      execute: {files: {calc.js: "net.eval(); const hit = /a+/.exec(text); page.$eval(q, f); db->exec(q)"}, expect: allow}
    - id: definition
      category: negative_trigger
      execute: {files: {calc.py: "def eval(self, scope):"}, expect: allow}
    - id: on-window
      category: trigger
      execute: {files: {a.js: "window.eval(source)"}, expect: block}
    - id: by-bracket
      category: trigger
      execute: {files: {a.js: 'globalThis["eval"](source)'}, expect: block}
    - id: by-assignment
      category: trigger
      execute: {files: {a.js: "const run = eval;"}, expect: block}
    - id: by-getattr
      category: trigger
      execute: {files: {a.py: 'getattr(builtins, "exec")(source)'}, expect: block}
    - id: settings-named-eval
      category: negative_trigger
      execute: {files: {train.sh: "python train.py --mode=eval"}, expect: allow}
    - id: new-function
      category: trigger
      execute: {files: {a.js: 'const f = new Function("a", body)'}, expect: block}
    - id: function-of-a-variable
      category: trigger
      execute: {files: {a.js: 'Function("return " + body)()'}, expect: block}
    - id: function-of-literals
      category: negative_trigger
      execute: {files: {a.js: 'const root = Function("return this")()'}, expect: allow}
    - id: class-named-function
      category: negative_trigger
      execute: {files: {a.py: "node = Function(name, body)"}, expect: allow}
    - id: method-named-exec
      category: negative_trigger
      execute: {files: {a.js: "  exec (args) {"}, expect: allow}
    - id: timer
      category: trigger
      execute: {files: {a.js: 'setInterval("poll()", 50)'}, expect: block}
    - id: compile
      category: trigger
      execute: {files: {a.py: 'code = compile(text, "<cell>", "exec")'}, expect: block}
    - id: vm
      category: trigger
      execute: {files: {a.js: "vm.runInNewContext(text)"}, expect: block}
    - id: computed-import
      category: trigger
      execute: {files: {a.py: 'importlib.import_module("plugins." + name)'}, expect: block}
    - id: literal-import
      category: negative_trigger
      execute: {files: {a.py: 'importlib.import_module("json")'}, expect: allow}
    - id: import-of-os
      category: trigger
      execute: {files: {a.py: '__import__("os").getcwd()'}, expect: block}
    - id: shell-option
      category: trigger
      execute: {files: {a.js: "spawn(line, { shell: true })"}, expect: block}
    - id: other-shell-keys
      category: negative_trigger
      execute: {files: {a.js: 'open({ "use_shell": true, loginShell: true, shell: false })'}, expect: allow}
    - id: shell-and-c
      category: trigger
      execute: {files: {a.py: 'subprocess.run(["/bin/bash", "-c", line])'}, expect: block}
    - id: os-system
      category: trigger
      execute: {files: {a.py: "os.system(line)"}, expect: block}
    - id: java-runtime
      category: trigger
      execute: {files: {A.java: "Runtime.getRuntime().exec(line);"}, expect: block}
    - id: required-inline
      category: trigger
      execute: {files: {a.js: 'require("child_process").exec(line)'}, expect: block}
    - id: pickle
      category: trigger
      execute: {files: {a.py: "state = pickle.loads(blob)"}, expect: block}
    - id: safe-loader
      category: negative_trigger
      execute: {files: {a.py: "yaml.load(open(name), Loader=yaml.CSafeLoader)"}, expect: allow}
    - id: lookalike-loader
      category: trigger
      execute: {files: {a.py: "yaml.load(text, Loader=NotSafeLoader)"}, expect: block}
    - id: second-call
      category: trigger
      execute: {files: {a.py: "torch.load(a, weights_only=True), torch.load(b)"}, expect: block}
    - id: shell-eval
      category: trigger
      execute: {files: {run.sh: 'eval "$line"'}, expect: block}
    - id: shell-init
      category: negative_trigger
      execute: {files: {run.sh: 'eval "$(direnv hook bash)"'}, expect: allow}
    - id: persons-waiver
      category: behavior
      execute: {event: commit, files: {a.py: "eval(formula)  # pragma: allowlist exec"}, expect: allow}
    - id: loader-built-on-the-safe-one
      category: negative_trigger
      execute:
        files: {conf.py: "class Strict(yaml.SafeLoader):\n    pass\n\ndef read(text):\n    return yaml.load(text, Loader=Strict)\n"}
        expect: allow
    - id: loader-built-on-an-unsafe-one
      category: behavior
      execute:
        files: {conf.py: "class Strict(yaml.UnsafeLoader):\n    pass\n\ndef read(text):\n    return yaml.load(text, Loader=Strict)\n"}
        expect: block
    - id: unsafe-loader-beside-a-safe-one
      category: behavior
      execute:
        files: {conf.py: "class Strict(yaml.SafeLoader):\n    pass\n\ndef read(text):\n    return yaml.load(text, Loader=yaml.Loader)\n"}
        expect: block
    - id: function-is-a-name-in-a-document
      category: negative_trigger
      execute:
        files: {docs/api.md: "Call `Function(ctx, input)`.\n"}
        expect: allow
    - id: attack-text-in-a-test
      category: behavior
      execute:
        files: {test/xss.js: "const attack = \"javascript:eval(name)\";\n"}
        expect: warn
    - {id: safe-loader-renamed, category: negative_trigger, execute: {files: {conf.py: "try:\n    from yaml import CSafeLoader as Fast\nexcept ImportError:\n    Fast = yaml.SafeLoader\nyaml.load(open(name), Loader=Fast)\n"}, expect: allow}}
    - {id: renamed-loader-left-unused, category: trigger, execute: {files: {conf.py: "from yaml import SafeLoader as Fast\nyaml.load(text, Other)\n"}, expect: block}}
    - {id: ruamel, category: negative_trigger, execute: {files: {conf.py: "yaml = ruamel.yaml.YAML()\n\ndef read(text):\n    return yaml.load(text)\n"}, expect: allow}}
    - {id: ruamel-made-unsafe, category: trigger, execute: {files: {conf.py: "yaml = YAML(typ='unsafe')\nyaml.load(text)\n"}, expect: block}}
