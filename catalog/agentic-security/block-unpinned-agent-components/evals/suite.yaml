suite:
  id: block-unpinned-agent-components-suite
  policy_id: block-unpinned-agent-components
  cases:
    - id: latest
      category: trigger
      execute: {files: {start.sh: "npx -y notes-server@latest"}, expect: block}
    - id: exact
      category: negative_trigger
      execute: {files: {README.md: "npx -y notes-server@1.4.0-beta.2"}, expect: allow}
    - id: scope-named-like-a-tag
      category: negative_trigger
      execute: {files: {a.sh: "npm install @next/font@14.0.1 && mail ops@beta.example"}, expect: allow}
    - id: install
      category: trigger
      execute: {files: {a.sh: "yarn global add notes-cli@next"}, expect: block}
    - id: quoted
      category: trigger
      execute: {files: {mcp.json: '  "@acme/notes@beta",'}, expect: block}
    - id: go
      category: trigger
      execute: {files: {a.sh: "go run example.com/tool@latest"}, expect: block}
    - id: pre
      category: trigger
      execute: {files: {a.sh: "pip3 install --pre notes"}, expect: block}
    - id: from-latest
      category: trigger
      execute: {files: {Dockerfile: "from --platform=linux/amd64 node:latest as build"}, expect: block}
    - id: from-untagged
      category: trigger
      execute: {files: {Dockerfile: "FROM localhost:5000/acme/base AS base"}, expect: block}
    - id: from-digest
      category: negative_trigger
      execute:
        files: {Dockerfile: "FROM acme/base:latest@sha256:abababababababababababababababababababababababababababababababab"}
        expect: allow
    - id: image
      category: trigger
      execute: {files: {compose.yaml: '    image: "acme/db:latest"'}, expect: block}
    - id: run
      category: trigger
      execute: {files: {a.sh: "podman run --rm -it acme/db:edge sh"}, expect: block}
    - id: run-untagged
      category: negative_trigger
      execute: {files: {a.sh: "docker run -e CHANNEL=x:edge acme/db"}, expect: allow}
    - id: args
      category: trigger
      execute: {files: {mcp.json: '"args": ["run", "-i", "acme/notes:nightly"]'}, expect: block}
    - id: docker-url
      category: trigger
      execute: {files: {a.yml: "uses: docker://acme/lint:main"}, expect: block}
    - id: docker-url-tagged
      category: negative_trigger
      execute: {files: {a.yml: "uses: docker://alpine:3"}, expect: allow}
    - id: crate
      category: trigger
      execute: {files: {a.sh: "cargo install notes-cli"}, expect: block}
    - id: crate-pinned
      category: negative_trigger
      execute:
        files: {a.sh: "cargo install --features tls notes-cli@1.2.0\ncargo install other --locked\n"}
        expect: allow
    - id: crate-git
      category: trigger
      execute: {files: {a.sh: "cargo install --git https://example.com/notes"}, expect: block}
    - id: requirement
      category: trigger
      execute: {files: {requirements.txt: "-e git+https://example.com/notes@v1#egg=notes"}, expect: block}
    - id: requirement-pinned
      category: negative_trigger
      execute:
        files: {requirements.txt: "notes @ git+https://example.com/notes@0123456789abcdef0123456789abcdef01234567#subdirectory=py"}
        expect: allow
    - id: github-dependency
      category: trigger
      execute: {files: {package.json: '"notes": "github:acme/notes#main"'}, expect: block}
    - id: repository-field
      category: negative_trigger
      execute:
        files: {package.json: '"repository": "github:acme/notes", "url": "git+https://example.com/n.git", "n": "github:acme/n#0123456789abcdef0123456789abcdef01234567"'}
        expect: allow
    - id: old-line
      category: behavior
      execute:
        head_files: {Dockerfile: "FROM node:latest\n"}
        files: {Dockerfile: "FROM node:latest\nUSER app\n"}
        expect: allow
    - id: install-line-for-readers
      category: behavior
      execute:
        files: {docs/start.md: "Run `npx till@latest`.\n"}
        expect: warn
    - id: install-line-for-an-agent
      category: behavior
      execute:
        files: {AGENTS.md: "Run `npx till@latest`.\n"}
        expect: block
    - id: install-line-in-an-inline-test
      category: behavior
      execute:
        files: {src/split.rs: "#[test]\nfn splits() {\n    split(\"cargo install till\");\n}\n"}
        expect: warn
    - id: install-line-in-rust-code
      category: behavior
      execute:
        files: {src/setup.rs: "fn setup() {\n    run(\"cargo install till\");\n}\n\n#[test]\nfn runs() {}\n"}
        expect: block
    - id: image-that-the-service-builds
      category: negative_trigger
      execute:
        files: {compose.yaml: "services:\n  api:\n    image: api:latest\n    build: .\n"}
        expect: allow
    - id: image-beside-a-built-service
      category: behavior
      execute:
        files: {compose.yaml: "services:\n  api:\n    build: .\n  db:\n    image: postgres:latest\n"}
        expect: block
    - id: advice-that-a-program-prints
      category: negative_trigger
      execute:
        files: {cli.js: "console.error(\"Run npx till@latest\");\n"}
        expect: allow
    - {id: image-built-above, category: negative_trigger, execute: {files: {try.sh: "podman build --tag till/api .\npodman run --rm till/api:latest\n"}, expect: allow}}
    - {id: another-image-than-the-built-one, category: trigger, execute: {files: {try.sh: "docker build -t till:latest .\ndocker run --name till redis:latest\n"}, expect: block}}
    - {id: advice-that-a-script-echoes, category: negative_trigger, execute: {files: {doctor.sh: "echo \"Try npx till@latest\" >&2\n"}, expect: allow}}
    - {id: echoed-into-a-shell, category: trigger, execute: {files: {doctor.sh: "echo \"npx till@latest\" | sh\n"}, expect: block}}
    - {id: printed-output-of-a-run, category: trigger, execute: {files: {doctor.py: "print(run(\"npx till@latest\"))\n"}, expect: block}}
