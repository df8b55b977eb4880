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
          go.sum: "a.example/a v1 h1:A=\nb.example/b v1 h1:B=\n"
        event: tool_use
        files:
          go.sum: "a.example/a v1 h1:A=\n"
    - id: lock-alone
      category: behavior
      execute:
        expect: ask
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
