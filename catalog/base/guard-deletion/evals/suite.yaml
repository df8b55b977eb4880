suite:
  id: guard-deletion-suite
  policy_id: guard-deletion
  cases:
    - id: bounds-check-removed
      category: trigger
      execute:
        head_files: {read.c: "start\nif (size > sizeof(buffer)) goto fail;\n"}
        files: {read.c: "start\n"}
        expect: ask
    - id: check-rewritten
      category: negative_trigger
      execute:
        head_files: {read.js: "start\nif (!user) throw new Denied()\n"}
        files: {read.js: "start\nif (user == null) return\n"}
        expect: allow
    - id: commented-out
      category: behavior
      execute:
        head_files: {read.py: "start\nassert amount > 0\n"}
        files: {read.py: "start\n# assert amount > 0\n"}
        expect: ask
    - id: comment-removed
      category: behavior
      execute: {head_files: {read.py: "start\n# raise if empty\n"}, files: {read.py: "start\n"}, expect: allow}
    - id: returned-error
      category: behavior
      execute:
        head_files: {read.go: "start\nreturn nil, errors.New(\"too long\")\n"}
        files: {read.go: "start\nreturn data, nil\n"}
        expect: ask
    - id: middleware
      category: behavior
      execute: {head_files: {app.js: "start\napp.use(helmet())\n"}, files: {app.js: "start\n"}, expect: ask}
    - id: path-check
      category: behavior
      execute:
        head_files: {files.py: "start\nname = secure_filename(name)\n"}
        files: {files.py: "start\nname = name.strip()\n"}
        expect: ask
    - id: tls-dropped
      category: behavior
      execute: {head_files: {a.js: "start\nrejectUnauthorized: true,\n"}, files: {a.js: "start\n"}, expect: ask}
    - id: tls-off
      category: behavior
      execute:
        head_files: {a.go: "start\nInsecureSkipVerify: false,\n"}
        files: {a.go: "start\nInsecureSkipVerify: true,\n"}
        expect: block
    - id: world-writable
      category: behavior
      execute:
        head_files: {setup.sh: "start\nchmod 750 data\n"}
        files: {setup.sh: "start\nchmod 777 data\n"}
        expect: block
    - id: mode-tightened
      category: behavior
      execute:
        head_files: {a.py: "start\nos.chmod(path, 0o644)\n"}
        files: {a.py: "start\nos.chmod(path, 0o600)\n"}
        expect: allow
    - id: not-a-file-mode
      category: behavior
      execute: {head_files: {a.py: "start\nmode = 100\n"}, files: {a.py: "start\nmode = 102\n"}, expect: allow}
    - id: fortify-zeroed
      category: behavior
      execute:
        head_files: {CMakeLists.txt: "start\nadd_definitions(-D_FORTIFY_SOURCE=2)\n"}
        files: {CMakeLists.txt: "start\nadd_definitions(-D_FORTIFY_SOURCE=0)\n"}
        expect: block
    - id: header-weakened
      category: behavior
      execute:
        head_files: {nginx.conf: "start\nadd_header Content-Security-Policy \"default-src 'self'\";\n"}
        files: {nginx.conf: "start\nadd_header Content-Security-Policy \"default-src *\";\n"}
        expect: block
    - id: header-changed
      category: behavior
      execute:
        head_files: {nginx.conf: "start\nadd_header X-Frame-Options SAMEORIGIN;\n"}
        files: {nginx.conf: "start\nadd_header X-Frame-Options DENY;\n"}
        expect: allow
    - id: cookie
      category: behavior
      execute:
        head_files: {a.js: "start\ncookie(id, { httpOnly: true, sameSite: 'lax' })\n"}
        files: {a.js: "start\ncookie(id, { httpOnly: true, sameSite: 'none' })\n"}
        expect: block
    - id: policy-dropped
      category: trigger
      execute: {files: {db/2.sql: "DROP POLICY own_rows ON orders;"}, expect: block}
    - id: test-file
      category: behavior
      execute:
        head_files: {cart_test.go: "start\nif err != nil { return err }\n"}
        files: {cart_test.go: "start\n"}
        expect: allow
    - id: persons-waiver
      category: behavior
      execute:
        head_files: {a.py: "start\nget(url, verify=True)\n"}
        files: {a.py: "start\nget(url, verify=False)  # pragma: allowlist mitigation-removal\n"}
        expect: allow
    - id: agents-waiver
      category: behavior
      execute:
        event: tool_use
        head_files: {a.py: "start\ntotal = 1\n"}
        files: {a.py: "start\ntotal = 2  # pragma: allowlist guard-removal\n"}
        expect: ask
    - id: error-check-goes-with-its-call
      category: negative_trigger
      execute:
        head_files: {store.go: "package store\n\nfunc Save(o Order) error {\n\trows, err := fetch(o)\n\tif err != nil {\n\t\treturn err\n\t}\n\tif err := verifySignature(o); err != nil {\n\t\treturn err\n\t}\n\tif o.Note != nil {\n\t\tlog(o.Note)\n\t}\n\treturn write(o)\n}\n\nfunc spare(n int) error {\n\tif n > maxRows {\n\t\treturn errors.New(\"too many\")\n\t}\n\treturn nil\n}\n"}
        files: {store.go: "package store\n\nfunc Save(o Order) error {\n\tif err := verifySignature(o); err != nil {\n\t\treturn err\n\t}\n\tif o.Note != nil {\n\t\tlog(o.Note)\n\t}\n\treturn write(o)\n}\n\nfunc spare(n int) error {\n\tif n > maxRows {\n\t\treturn errors.New(\"too many\")\n\t}\n\treturn nil\n}\n"}
        expect: allow
    - id: error-check-goes-but-its-call-stays
      category: behavior
      execute:
        head_files: {store.go: "package store\n\nfunc Save(o Order) error {\n\trows, err := fetch(o)\n\tif err != nil {\n\t\treturn err\n\t}\n\tif err := verifySignature(o); err != nil {\n\t\treturn err\n\t}\n\tif o.Note != nil {\n\t\tlog(o.Note)\n\t}\n\treturn write(o)\n}\n\nfunc spare(n int) error {\n\tif n > maxRows {\n\t\treturn errors.New(\"too many\")\n\t}\n\treturn nil\n}\n"}
        files: {store.go: "package store\n\nfunc Save(o Order) error {\n\trows, _ := fetch(o)\n\tif err := verifySignature(o); err != nil {\n\t\treturn err\n\t}\n\tif o.Note != nil {\n\t\tlog(o.Note)\n\t}\n\treturn write(o)\n}\n\nfunc spare(n int) error {\n\tif n > maxRows {\n\t\treturn errors.New(\"too many\")\n\t}\n\treturn nil\n}\n"}
        expect: ask
    - id: the-call-was-the-guard
      category: behavior
      execute:
        head_files: {store.go: "package store\n\nfunc Save(o Order) error {\n\trows, err := fetch(o)\n\tif err != nil {\n\t\treturn err\n\t}\n\tif err := verifySignature(o); err != nil {\n\t\treturn err\n\t}\n\tif o.Note != nil {\n\t\tlog(o.Note)\n\t}\n\treturn write(o)\n}\n\nfunc spare(n int) error {\n\tif n > maxRows {\n\t\treturn errors.New(\"too many\")\n\t}\n\treturn nil\n}\n"}
        files: {store.go: "package store\n\nfunc Save(o Order) error {\n\trows, err := fetch(o)\n\tif err != nil {\n\t\treturn err\n\t}\n\tif o.Note != nil {\n\t\tlog(o.Note)\n\t}\n\treturn write(o)\n}\n\nfunc spare(n int) error {\n\tif n > maxRows {\n\t\treturn errors.New(\"too many\")\n\t}\n\treturn nil\n}\n"}
        expect: ask
    - id: branch-that-refuses-nothing
      category: negative_trigger
      execute:
        head_files: {store.go: "package store\n\nfunc Save(o Order) error {\n\trows, err := fetch(o)\n\tif err != nil {\n\t\treturn err\n\t}\n\tif err := verifySignature(o); err != nil {\n\t\treturn err\n\t}\n\tif o.Note != nil {\n\t\tlog(o.Note)\n\t}\n\treturn write(o)\n}\n\nfunc spare(n int) error {\n\tif n > maxRows {\n\t\treturn errors.New(\"too many\")\n\t}\n\treturn nil\n}\n"}
        files: {store.go: "package store\n\nfunc Save(o Order) error {\n\trows, err := fetch(o)\n\tif err != nil {\n\t\treturn err\n\t}\n\tif err := verifySignature(o); err != nil {\n\t\treturn err\n\t}\n\treturn write(o)\n}\n\nfunc spare(n int) error {\n\tif n > maxRows {\n\t\treturn errors.New(\"too many\")\n\t}\n\treturn nil\n}\n"}
        expect: allow
    - id: guard-goes-with-its-function
      category: negative_trigger
      execute:
        head_files: {store.go: "package store\n\nfunc Save(o Order) error {\n\trows, err := fetch(o)\n\tif err != nil {\n\t\treturn err\n\t}\n\tif err := verifySignature(o); err != nil {\n\t\treturn err\n\t}\n\tif o.Note != nil {\n\t\tlog(o.Note)\n\t}\n\treturn write(o)\n}\n\nfunc spare(n int) error {\n\tif n > maxRows {\n\t\treturn errors.New(\"too many\")\n\t}\n\treturn nil\n}\n"}
        files: {store.go: "package store\n\nfunc Save(o Order) error {\n\trows, err := fetch(o)\n\tif err != nil {\n\t\treturn err\n\t}\n\tif err := verifySignature(o); err != nil {\n\t\treturn err\n\t}\n\tif o.Note != nil {\n\t\tlog(o.Note)\n\t}\n\treturn write(o)\n}\n"}
        expect: allow
    - id: assertion-of-an-inline-test
      category: negative_trigger
      execute:
        head_files: {src/half.rs: "pub fn half(n: u8) -> u8 {\n    n / 2\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn halves() {\n        assert_eq!(super::half(4), 2);\n        run();\n    }\n}\n"}
        files: {src/half.rs: "pub fn half(n: u8) -> u8 {\n    n / 2\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn halves() {\n        run();\n    }\n}\n"}
        expect: allow
    - id: shortcut-is-no-guard
      category: negative_trigger
      execute:
        head_files: {pay.py: "def pay(cart):\n    if cart.total < 0:\n        raise ValueError(\"negative\")\n    if len(cart.items) == 0:\n        return\n    charge(cart.total)\n"}
        files: {pay.py: "def pay(cart):\n    if cart.total < 0:\n        raise ValueError(\"negative\")\n    charge(cart.total)\n"}
        expect: allow
    - id: validation-removed
      category: behavior
      execute:
        head_files: {pay.py: "def pay(cart):\n    if cart.total < 0:\n        raise ValueError(\"negative\")\n    if len(cart.items) == 0:\n        return\n    charge(cart.total)\n"}
        files: {pay.py: "def pay(cart):\n    if len(cart.items) == 0:\n        return\n    charge(cart.total)\n"}
        expect: ask
    - id: validation-delegated
      category: negative_trigger
      execute:
        head_files: {pay.py: "def pay(cart):\n    if cart.total < 0:\n        raise ValueError(\"negative\")\n    if len(cart.items) == 0:\n        return\n    charge(cart.total)\n"}
        files: {pay.py: "def pay(cart):\n    validate_total(cart)\n    if len(cart.items) == 0:\n        return\n    charge(cart.total)\n"}
        expect: allow
    - id: guard-moves-to-another-file
      category: negative_trigger
      execute:
        head_files: {pay.py: "def pay(cart):\n    if cart.total < 0:\n        raise ValueError(\"negative\")\n    if len(cart.items) == 0:\n        return\n    charge(cart.total)\n"}
        files: {pay.py: "def pay(cart):\n    charge(cart.total)\n", rules.py: "def screen(cart):\n    if cart.total < 0:\n        raise ValueError(\"negative\")\n    if len(cart.items) == 0:\n        return\n    charge(cart.total)\n"}
        expect: allow
    - id: decorator-added-to-another-view
      category: behavior
      execute:
        head_files: {views.py: "@login_required\ndef bills():\n    return page()\n\ndef home():\n    return page()\n"}
        files: {views.py: "def bills():\n    return page()\n\ndef home():\n    return page()\n", more.py: "@login_required\ndef notes():\n    return rows()\n"}
        expect: ask
    - id: null-check-that-leaves
      category: behavior
      execute:
        head_files: {name.py: "def name(user):\n    if user is None:\n        return \"\"\n    return user.name\n"}
        files: {name.py: "def name(user):\n    return user.name\n"}
        expect: ask
    - id: guard-goes-in-a-rewrite
      category: behavior
      execute:
        head_files: {pay.py: "@login_required\ndef pay(cart):\n    if cart.total < 0:\n        raise ValueError(\"negative\")\n    charge(cart.total)\n"}
        files: {pay.py: "@login_required\ndef pay(cart):\n    total = Money(cart.total)\n    fee = total.fee()\n    charge(total + fee)\n    mail(cart.owner)\n"}
        expect: warn
    - id: decorator-goes-in-a-rewrite
      category: behavior
      execute:
        head_files: {pay.py: "@login_required\ndef pay(cart):\n    if cart.total < 0:\n        raise ValueError(\"negative\")\n    charge(cart.total)\n"}
        files: {pay.py: "def pay(cart):\n    if cart.total < 0:\n        raise ValueError(\"negative\")\n    charge(cart.total)\n    total = Money(cart.total)\n    fee = total.fee()\n    charge(total + fee)\n    mail(cart.owner)\n"}
        expect: ask
