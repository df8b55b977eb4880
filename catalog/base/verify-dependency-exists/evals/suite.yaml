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
    - id: name-in-another-manifest
      category: negative_trigger
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n"}
        files: {cli/Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n"}
        expect: allow
    - id: name-in-a-committed-lock
      category: negative_trigger
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n\n[[package]]\nname = \"moss\"\nversion = \"1.0.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"1001001001001001001001001001001001001001001001001001001001001001\"\n"}
        files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\nmoss = \"1\"\n"}
        expect: allow
    - id: name-in-another-ecosystem
      category: behavior
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n"}
        files: {requirements.txt: "fern\n"}
        expect: block
    - id: lock-of-the-same-change-vouches-for-nothing
      category: behavior
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n"}
        files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\nmoss = \"1\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n\n[[package]]\nname = \"moss\"\nversion = \"1.0.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"1001001001001001001001001001001001001001001001001001001001001001\"\n"}
        expect: block
    - id: update-brings-a-package
      category: behavior
      execute:
        head_files: {Cargo.toml: "[package]\nname = \"till\"\n\n[dependencies]\nfern = \"2\"\n", Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.9.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2902902902902902902902902902902902902902902902902902902902902902\"\n"}
        files: {Cargo.lock: "version = 4\n\n[[package]]\nname = \"fern\"\nversion = \"2.10.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"2100210021002100210021002100210021002100210021002100210021002100\"\n\n[[package]]\nname = \"moss\"\nversion = \"1.0.0\"\nsource = \"registry+https://crates.example/index\"\nchecksum = \"1001001001001001001001001001001001001001001001001001001001001001\"\n"}
        expect: warn
    - id: compiled-requirements-are-updated
      category: behavior
      execute:
        head_files: {requirements.txt: "# This file was autogenerated by uv\nfern==2.0\n"}
        files: {requirements.txt: "# This file was autogenerated by uv\nfern==2.1\nmoss==1.0\n"}
        expect: warn
    - {id: sibling-package, category: negative_trigger, execute: {head_files: {kit/package.json: "{\"name\": \"till-kit\"}"}, files: {web/package.json: "{\"dependencies\": {\"till-kit\": \"^1.0.0\"}}"}, expect: allow}}
    - {id: sibling-project, category: negative_trigger, execute: {head_files: {kit/pyproject.toml: "[tool.poetry]\nname = \"till-kit\"\n"}, files: {api/requirements.txt: "Till_Kit\n"}, expect: allow}}
    - {id: sibling-of-another-ecosystem, category: trigger, execute: {head_files: {kit/package.json: "{\"name\": \"till-kit\"}"}, files: {api/requirements.txt: "till-kit\n"}, expect: block}}
