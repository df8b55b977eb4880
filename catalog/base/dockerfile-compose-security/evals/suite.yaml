suite:
  id: dockerfile-compose-security-suite
  policy_id: dockerfile-compose-security
  cases:
    - id: floating-base
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM debian:latest\nUSER app\n"
    - id: pinned-stages
      category: negative_trigger
      execute:
        expect: allow
        files:
          Dockerfile: "ARG V=12\nFROM debian:${V}@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa AS base\nUSER app\nFROM base\nCOPY --from=0 /a /a\n"
    - id: tag-only
      category: behavior
      execute:
        expect: ask
        files:
          Containerfile: "FROM debian:12\nUSER app\n"
    - id: unresolved-base
      category: behavior
      execute:
        expect: ask
        files:
          api.dockerfile: "ARG IMAGE\nFROM $IMAGE\nUSER app\n"
    - id: no-user
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch AS a\nUSER app\nFROM scratch\n"
    - id: piped-download
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nRUN cu\\\nrl -s https://dl.example/x | env A=1 bash -s -- -y\nUSER app\n"
    - id: substituted-download
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nRUN [\"sh\", \"-c\", \"python3 -c \\\"$(wget -qO- https://dl.example/x)\\\"\"]\nUSER app\n"
    - id: process-download
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nRUN bash <(curl -s https://dl.example/x)\nUSER app\n"
    - id: download-as-data
      category: negative_trigger
      execute:
        expect: allow
        files:
          Dockerfile: "FROM scratch\nRUN curl -s https://dl.example/x | python3 -m json.tool && curl -s https://dl.example/y | tar xz\nUSER app\n"
    - id: add-url
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nADD https://dl.example/x.tar /x\nUSER app\n"
    - id: add-pinned-git
      category: negative_trigger
      execute:
        expect: allow
        files:
          Dockerfile: "FROM scratch\nADD https://git.example/x.git#1111111111111111111111111111111111111111 /x\nUSER app\n"
    - id: loose-clone
      category: behavior
      execute:
        expect: ask
        files:
          Dockerfile: "FROM scratch\nRUN git clone -b v1 https://git.example/x.git\nUSER app\n"
    - id: pinned-clone
      category: negative_trigger
      execute:
        expect: allow
        files:
          Dockerfile: "FROM scratch\nARG REV=1111111111111111111111111111111111111111\nRUN git clone https://git.example/x.git && git -C x checkout $REV\nUSER app\n"
    - id: on-build
      category: behavior
      execute:
        expect: ask
        files:
          Dockerfile: "FROM scratch\nONBUILD RUN make\nUSER app\n"
    - id: insecure-run
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nRUN --security=insecure make\nUSER app\n"
    - id: tls-flag
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nRUN curl -fsSkLo x https://dl.example/x\nUSER app\n"
    - id: tls-variable
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nENV NODE_TLS_REJECT_UNAUTHORIZED 0\nUSER app\n"
    - id: tls-curlrc
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nRUN echo insecure >> ~/.curlrc\nUSER app\n"
    - id: tls-config
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nRUN npm config set strict-ssl false\nUSER app\n"
    - id: unsigned-packages
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nRUN apk add --allow-untrusted x.apk\nUSER app\n"
    - id: secret-env
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nENV dbPassword=FAKE-for-eval\nUSER app\n"
    - id: secret-pointer
      category: negative_trigger
      execute:
        expect: allow
        files:
          Dockerfile: "FROM scratch\nARG API_TOKEN\nENV TOKEN_FILE=/etc/t TOKENIZER=bpe SECRET=$API_TOKEN\nUSER app\n"
    - id: copied-key
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nCOPY keys/id_ed25519 /k\nUSER app\n"
    - id: copied-context
      category: behavior
      execute:
        expect: ask
        files:
          Dockerfile: "FROM scratch\nCOPY . /app\nUSER app\n"
    - id: ignored-context
      category: negative_trigger
      execute:
        expect: allow
        files:
          Dockerfile: "FROM scratch\nCOPY . .env.example /app/\nUSER app\n"
          .dockerignore: ".git\n"
    - id: password-set
      category: trigger
      execute:
        expect: block
        files:
          Dockerfile: "FROM scratch\nRUN echo app:FAKE | chpasswd\nUSER app\n"
    - id: setuid
      category: behavior
      execute:
        expect: ask
        files:
          Dockerfile: "FROM scratch\nRUN find /bin -name x -exec chmod u+s {} +\nUSER app\n"
    - id: sticky
      category: negative_trigger
      execute:
        expect: allow
        files:
          Dockerfile: "FROM scratch\nRUN chmod 1777 /scratch && chmod o-w,u+x /a\nUSER app\n"
    - id: sshd
      category: behavior
      execute:
        expect: ask
        files:
          Dockerfile: "FROM scratch\nRUN apt-get -y install openssh-server\nUSER app\n"
    - id: privileged
      category: trigger
      execute:
        expect: block
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    privileged: true\n"
    - id: capability
      category: trigger
      execute:
        expect: block
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    cap_add: [cap_sys_ptrace]\n"
    - id: host-pid
      category: trigger
      execute:
        expect: block
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    pid: ${PID_MODE:-host}\n"
    - id: engine-socket
      category: trigger
      execute:
        expect: block
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    volumes: [{type: bind, source: /run/docker.sock, target: /s}]\n"
    - id: home-keys
      category: trigger
      execute:
        expect: block
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    volumes: ['${HOME}/.aws:/a:ro']\n"
    - id: harmless-mounts
      category: negative_trigger
      execute:
        expect: allow
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    volumes: ['/etc/localtime:/t', './etc:/etc', 'data:/var', '~/.cache:/c']\n"
    - id: open-database
      category: behavior
      execute:
        expect: ask
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    ports: ['15432:5432']\n"
    - id: loopback-database
      category: negative_trigger
      execute:
        expect: allow
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    ports: ['[::1]:5432:5432', '5432:80']\n"
    - id: compose-secret
      category: trigger
      execute:
        expect: block
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    environment: [DB_PASS=FAKE-for-eval]\n"
    - id: compose-floating
      category: behavior
      execute:
        expect: ask
        files:
          docker-compose.dev.yml: "services:\n  db: {image: postgres}\n"
    - id: compose-broken
      category: trigger
      execute:
        expect: block
        files:
          compose.yml: "services: [\n"
    - id: waived
      category: negative_trigger
      execute:
        expect: allow
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    privileged: true  # chock: allow cm-privileged-caps\n"
    - id: waiver-for-another-rule
      category: trigger
      execute:
        expect: block
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    privileged: true  # chock: allow cm-docker-sock\n"
    - id: old-finding
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          compose.yaml: "services:\n  web:\n    build: .\n    privileged: true\n"
        files:
          compose.yaml: "services:\n  web:\n    build: .\n    init: true\n    privileged: true\n"
    - id: tag-moves-on
      category: negative_trigger
      execute:
        head_files: {Dockerfile: "FROM node:22.1\nUSER node\n"}
        files: {Dockerfile: "FROM node:24.0\nUSER node\n"}
        expect: allow
    - id: service-tag-moves-on
      category: negative_trigger
      execute:
        head_files: {compose.yaml: "services:\n  cache:\n    image: valkey:8.0\n"}
        files: {compose.yaml: "services:\n  cache:\n    image: valkey:8.1\n"}
        expect: allow
    - id: another-image-with-no-digest
      category: behavior
      execute:
        head_files: {Dockerfile: "FROM node:22.1\nUSER node\n"}
        files: {Dockerfile: "FROM bun:22.1\nUSER node\n"}
        expect: ask
    - id: tag-starts-to-float
      category: behavior
      execute:
        head_files: {Dockerfile: "FROM node:22.1\nUSER node\n"}
        files: {Dockerfile: "FROM node:latest\nUSER node\n"}
        expect: block
