suite:
  id: verify-dependency-exists-suite
  policy_id: verify-dependency-exists
  cases:
    - id: mistyped
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/dependency-allowlist.txt: "# checked\nflask-login\nzod\norg.acme:core\n"
        files:
          requirements.txt: "flask-logn\n"
    - id: listed
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/dependency-allowlist.txt: "# checked\nflask-login\nzod\norg.acme:core\n"
        files:
          requirements.txt: "Flask_Login>=0.6\n-e ./lib\n"
    - id: already-there
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          Pipfile: "[packages]\nold = \"==1\"\n"
        files:
          Pipfile: "[packages]\nold = \"==2\"\n"
    - id: included-file
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/dependency-allowlist.txt: "# checked\nflask-login\nzod\norg.acme:core\n"
        files:
          requirements.txt: "-r deps/web.txt\n"
          deps/web.txt: "invented\n"
    - id: other-text-file
      category: negative_trigger
      execute:
        expect: allow
        files:
          notes.txt: "invented\n"
    - id: setup-list
      category: trigger
      execute:
        expect: block
        files:
          setup.py: "setup(install_requires=['invented'])\n"
    - id: override-alias
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/dependency-allowlist.txt: "# checked\nflask-login\nzod\norg.acme:core\n"
        files:
          package.json: '{"overrides": {"zod": "npm:invented@1"}}'
    - id: workspace
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/dependency-allowlist.txt: "# checked\nflask-login\nzod\norg.acme:core\n"
        files:
          package.json: '{"dependencies": {"zod": "3", "own": "workspace:*"}}'
    - id: cargo-rename
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/dependency-allowlist.txt: "# checked\nflask-login\nzod\norg.acme:core\n"
        files:
          Cargo.toml: "[dependencies]\nzod = {package = \"invented\", version = \"1\"}\n"
    - id: maven-case
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/dependency-allowlist.txt: "# checked\nflask-login\nzod\norg.acme:core\n"
        files:
          pom.xml: '<project><dependency><groupId>org.acme</groupId><artifactId>Core</artifactId></dependency></project>'
    - id: doctype
      category: trigger
      execute:
        expect: block
        files:
          App.csproj: '<!DOCTYPE a><Project/>'
    - id: lock-alone
      category: behavior
      execute:
        expect: ask
        files:
          go.sum: "a.example/a v1 h1:A=\n"
    - id: lock-with-manifest
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/dependency-allowlist.txt: "# checked\nflask-login\nzod\norg.acme:core\n"
        files:
          package.json: '{"dependencies": {"zod": "3"}}'
          yarn.lock: "inner@1:\n  version \"1\"\n"
    - id: syntax-error
      category: negative_trigger
      execute:
        expect: allow
        files:
          package.json: "{\n"
