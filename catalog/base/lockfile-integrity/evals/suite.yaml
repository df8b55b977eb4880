suite:
  id: lockfile-integrity-suite
  policy_id: lockfile-integrity
  cases:
    - id: other-host
      category: trigger
      execute:
        expect: block
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://elsewhere.example/pad/-/pad-2.0.0.tgz", "integrity": "sha512-AAAA"}}}'
    - id: upgrade
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://pkgs.example/pad/-/pad-2.0.0.tgz", "integrity": "sha512-BBBB"}}}'
    - id: first-lock
      category: behavior
      execute:
        expect: ask
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://pkgs.example/pad/-/pad-2.0.0.tgz", "integrity": "sha512-AAAA"}}}'
    - id: first-lock-listed
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          .chock/registry-allowlist.txt: "pkgs.example\n"
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://pkgs.example/pad/-/pad-2.0.0.tgz", "integrity": "sha512-AAAA"}}}'
    - id: listed-in-the-same-commit
      category: trigger
      execute:
        expect: block
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://elsewhere.example/pad/-/pad-2.0.0.tgz", "integrity": "sha512-AAAA"}}}'
          .chock/registry-allowlist.txt: "elsewhere.example\n"
    - id: cleartext
      category: trigger
      execute:
        expect: block
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "http://pkgs.example/pad/-/pad-2.0.0.tgz", "integrity": "sha512-AAAA"}}}'
    - id: another-archive
      category: trigger
      execute:
        expect: block
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://pkgs.example/other/-/other-2.0.0.tgz", "integrity": "sha512-AAAA"}}}'
    - id: no-hash
      category: trigger
      execute:
        expect: block
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://pkgs.example/pad/-/pad-2.0.0.tgz"}}}'
    - id: swapped-hash
      category: trigger
      execute:
        expect: block
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-BBBB"}}}'
    - id: downgraded-hash
      category: trigger
      execute:
        expect: block
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha1-BBBB"}}}'
    - id: weak-hash
      category: behavior
      execute:
        expect: ask
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://pkgs.example/pad/-/pad-2.0.0.tgz", "integrity": "sha1-BBBB"}}}'
    - id: rehashed
      category: behavior
      execute:
        expect: ask
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha256-BBBB"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
    - id: indirect-install-script
      category: behavior
      execute:
        expect: ask
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"x": "1"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://pkgs.example/pad/-/pad-2.0.0.tgz", "integrity": "sha512-AAAA", "hasInstallScript": true}}}'
    - id: direct-install-script
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://pkgs.example/pad/-/pad-2.0.0.tgz", "integrity": "sha512-AAAA", "hasInstallScript": true}}}'
    - id: nested-alias
      category: behavior
      execute:
        expect: ask
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          yarn.lock: "\"a@npm:b@1\":\n  version \"1.0.0\"\n  integrity sha512-AAAA\n"
    - id: added-wheel
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          uv.lock: "[[package]]\nname = \"a\"\nversion = \"1\"\nwheels = [{url = \"https://pkgs.example/a.whl\", hash = \"sha256:1\"}]\n"
        event: tool_use
        files:
          uv.lock: "[[package]]\nname = \"a\"\nversion = \"1\"\nwheels = [{url = \"https://pkgs.example/a.whl\", hash = \"sha256:1\"}, {url = \"https://pkgs.example/b.whl\", hash = \"sha256:2\"}]\n"
    - id: replaced-wheel
      category: trigger
      execute:
        expect: block
        head_files:
          uv.lock: "[[package]]\nname = \"a\"\nversion = \"1\"\nwheels = [{url = \"https://pkgs.example/a.whl\", hash = \"sha256:1\"}]\n"
        event: tool_use
        files:
          uv.lock: "[[package]]\nname = \"a\"\nversion = \"1\"\nwheels = [{url = \"https://pkgs.example/a.whl\", hash = \"sha256:2\"}]\n"
    - id: git-branch
      category: trigger
      execute:
        expect: block
        head_files:
          .chock/registry-allowlist.txt: "git.example\n"
        files:
          Gemfile: "gem 'a'\n"
          Gemfile.lock: "GIT\n  remote: https://git.example/a.git\n  branch: main\n  specs:\n    a (1.0)\n"
    - id: conflict-marker
      category: trigger
      execute:
        expect: block
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
          yarn.lock: "<<<<<<< ours\n"
    - id: module-gone
      category: behavior
      execute:
        expect: ask
        head_files:
          go.mod: "require a.example/a v1\nrequire b.example/b v1\n"
          go.sum: "a.example/a v1 h1:A=\nb.example/b v1 h1:B=\n"
        event: tool_use
        files:
          go.sum: "a.example/a v1 h1:A=\n"
    - id: lock-alone
      category: behavior
      execute:
        expect: allow
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "2.0.0", "resolved": "https://pkgs.example/pad/-/pad-2.0.0.tgz", "integrity": "sha512-AAAA"}}}'
    - id: manifest-alone
      category: behavior
      execute:
        expect: ask
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
    - id: manifest-first-by-an-agent
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        event: tool_use
        files:
          package.json: '{"dependencies": {"pad": "2.0.0"}}'
    - id: lock-deleted
      category: behavior
      execute:
        expect: ask
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        deletes: ["package-lock.json"]
    - id: lock-ignored
      category: behavior
      execute:
        expect: ask
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        files:
          .gitignore: "*-lock.json\n"
    - id: agent-lists-a-host
      category: trigger
      execute:
        expect: block
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        event: tool_use
        files:
          .chock/registry-allowlist.txt: "elsewhere.example\n"
    - id: agent-records-a-used-host
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          package.json: '{"dependencies": {"pad": "1.0.0"}}'
          package-lock.json: '{"packages": {"node_modules/pad": {"version": "1.0.0", "resolved": "https://pkgs.example/pad/-/pad-1.0.0.tgz", "integrity": "sha512-AAAA"}}}'
        event: tool_use
        files:
          .chock/registry-allowlist.txt: "pkgs.example\n"
    - id: update-raises-a-version
      category: negative_trigger
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n"}
        files: {Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.10.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2100210021002100210021002100210021002100210021002100210021002100\"\n"}
        expect: allow
    - id: update-brings-a-package
      category: behavior
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n"}
        files: {Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.10.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2100210021002100210021002100210021002100210021002100210021002100\"\n\n[[package]]\nname = \"moss\"\nversion = \"1.0.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"1001001001001001001001001001001001001001001001001001001001001001\"\n"}
        expect: warn
    - id: lock-alone-gains-a-package
      category: behavior
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n"}
        files: {Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n\n[[package]]\nname = \"moss\"\nversion = \"1.0.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"1001001001001001001001001001001001001001001001001001001001001001\"\n"}
        expect: ask
    - id: lock-alone-goes-back
      category: behavior
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n"}
        files: {Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.1.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2102102102102102102102102102102102102102102102102102102102102102\"\n"}
        expect: ask
    - id: second-lock-with-a-known-host
      category: negative_trigger
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n"}
        files: {fuzz/Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n", fuzz/Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n"}
        expect: allow
    - id: tidied-sums
      category: negative_trigger
      execute:
        head_files: {go.mod: "module till\n\nrequire example.com/fern v1.0.0\n", go.sum: "example.com/fern v1.0.0 h1:FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF=\nexample.com/moss v1.0.0 h1:MMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMM=\n"}
        files: {go.sum: "example.com/fern v1.0.0 h1:FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF=\n"}
        expect: allow
    - id: sums-of-a-required-module
      category: behavior
      execute:
        head_files: {go.mod: "module till\n\nrequire example.com/fern v1.0.0\n", go.sum: "example.com/fern v1.0.0 h1:FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF=\nexample.com/moss v1.0.0 h1:MMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMM=\n"}
        files: {go.sum: "example.com/moss v1.0.0 h1:MMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMMM=\n"}
        expect: ask
    - id: lock-already-meets-the-requirement
      category: negative_trigger
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2.1\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"abababababababababababababababababababababababababababababababab\"\n"}
        files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2.4\"\n"}
        expect: allow
    - id: requirement-passes-the-lock
      category: behavior
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2.1\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"abababababababababababababababababababababababababababababababab\"\n"}
        files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2.10\"\n"}
        expect: ask
