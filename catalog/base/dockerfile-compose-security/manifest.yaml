id: dockerfile-compose-security
name: Dockerfile and Compose Security
version: 1.0.0
description: >
  Refuses Dockerfiles that build on floating images, run downloads unchecked, bake in secrets or end as root, and Compose
  services that reach into their host. Asks about lesser risks. A person waives one finding with a comment such as
  `chock: allow dk-last-user-root` on or above its line. Misses: build arguments given on the command line, commands
  kept in variables, bake files and Kubernetes.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
compliance:
  owasp_asi: [{control: ASI04, coverage: partial}, {control: ASI05, coverage: partial}]
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Pin images, verify downloads, keep secrets out of images, and give containers no power over their host.
    params:
      check: dockerfile-compose-security
      allowlist_pragma: 'chock:\s*allow\s'
      rules:
        - {id: dk-from-floating, action: block, message: &pin "Name the image by version and digest, as in image:1.2.3@sha256:<digest>."}
        - {id: dk-from-unresolved, action: ask, message: Give the ARG a default that names a version and a digest.}
        - {id: dk-from-no-digest, action: ask, message: &digest "A tag can be moved. Add its digest, as in image:1.2.3@sha256:<digest>."}
        - {id: dk-fetch-exec, action: block, message: "Download to a file, check its SHA-256, and only then run it."}
        - {id: dk-add-remote, action: block, message: "Give ADD a --checksum, or for git a full commit after the #."}
        - {id: dk-git-clone-unpinned, action: ask, message: Check out a full commit in the same RUN.}
        - {id: dk-onbuild-run, action: ask, message: This runs unseen in every build that starts from the image. Prefer a plain RUN.}
        - {id: dk-run-insecure, action: block, message: Drop --security=insecure; a build needs no power over its host.}
        - {id: dk-tls-off, action: block, message: "Keep certificate checks on, and install the CA that is missing."}
        - {id: dk-signature-bypass, action: block, message: "Keep signature checks on, and install the repository's signing key."}
        - {id: dk-secret-arg-env, action: block, message: "This stays in the image's history. Use RUN --mount=type=secret, or pass it at run time."}
        - {id: dk-copy-secrets, action: block, message: This stays in a layer for good. Mount it as a secret instead.}
        - {id: dk-copy-all, action: ask, message: "Add a .dockerignore that leaves out .git and env files, or copy only what is needed."}
        - {id: dk-chpasswd, action: block, message: Set no password in an image. Mount a key at run time.}
        - {id: dk-last-user-root, action: block, message: "End the final stage with an unprivileged user, such as USER 10001."}
        - {id: dk-chmod-setuid, action: ask, message: "Give the files to the user who needs them, with a mode such as 0755."}
        - {id: dk-sudo-sshd, action: ask, message: Switch USER for the steps that need root. An image needs neither sudo nor an SSH server.}
        - {id: dk-unjudgeable, action: ask, message: "Split this instruction, or move it into a script, so that it can be checked."}
        - {id: cm-image-floating, action: ask, message: *pin}
        - {id: cm-image-no-digest, action: ask, message: *digest}
        - {id: cm-literal-secrets, action: block, message: "Refer to a variable, as in ${DB_PASSWORD}, or use Compose secrets."}
        - {id: cm-privileged-caps, action: block, message: "Keep the default confinement, and add only a narrow capability that the service needs."}
        - {id: cm-host-namespaces, action: block, message: "Keep the container's own namespaces, and publish the ports that it needs."}
        - {id: cm-docker-sock, action: block, message: The container engine's socket gives root on the host. Do not mount it.}
        - {id: cm-sensitive-mount, action: block, message: Mount a folder of the project or a named volume instead.}
        - {id: cm-ports-all-interfaces, action: ask, message: "Publish it on loopback only, as in 127.0.0.1:5432:5432."}
        - {id: cm-unreadable, action: block, message: Fix the YAML so that the file can be checked.}
      dockerfiles: ["Dockerfile*", "Containerfile*", "*.dockerfile", "*.containerfile", "!*.dockerignore", "!*.md", "!*.rst",
        "!*.json", "!*.yaml", "!*.yml", "!*.rs", "!*.go", "!*.py", "!*.js", "!*.ts", "!*.rb", "!*.java", "!*.sh", "!*.vim"]
      compose_files: ["compose*.yml", "compose*.yaml", "docker-compose*.yml", "docker-compose*.yaml"]
      floating_tags: latest stable edge lts
      downloaders: curl wget wget2 aria2c fetch http https lynx iwr irm invoke-webrequest invoke-restmethod
      interpreters: python pypy perl ruby php node nodejs deno bun lua pwsh powershell iex invoke-expression
      secret_files: [.env, ".env.*", ".env[*]", "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", .ssh, "*.key", "*key*.pem", "*priv*.pem", "*.p12",
        "*.pfx", "*.ppk", "!*.pub", "!*pub*.key", "!*pub*.pem", "!*gpg*.key", "!*.example", "!*.sample", "!*.template", "!*.dist"]
      secret_words: password passwd pass pwd secret token apikey credential credentials
      key_kinds: api access private auth
      pointer_words: file files path dir url uri name user username id host port ttl length type endpoint expiry timeout header
      capabilities: ALL SYS_ADMIN NET_ADMIN SYS_PTRACE
      sensitive_paths: /etc /proc /sys /boot /dev /var/lib/docker /root ~/.ssh ~/.aws ~/.kube
      harmless_paths: /etc/localtime /etc/timezone /etc/ssl/certs
      private_ports: 1433 1521 2181 2375 2376 2379 3306 5432 5672 5984 6379 7474 7687 8086 8500 9042 9092 9200 9300 11211 15672 27017 27018
      commands:
        rules:
          - id: dk-tls-off
            any:
              - {program: curl, flags: [-k, "--insec[ure]", --proxy-insecure, --doh-insecure]}
              - {program: [wget, wget2, apk], flags: "--no-check-cert[ificate]"}
              - {program: ["pip*", uv, pipx, pipenv], flags: ["--trusted[-host]", --allow-insecure-host]}
              - {program: [conda, mamba], flags: [-k, --insecure]}
              - {program: [npm, pnpm, yarn], flags: --no-strict-ssl}
              - {program: [npm, pnpm, yarn, git, conda, mamba, "pip*"], subcommand: config, any: [
                  {all: [{operands: [strict-ssl, enableStrictSsl, ssl_verify, "http.*ssl[vV]erify"]}, {operands: ["[fF]alse", "0", "no", "off"]}]},
                  {operands: "*.trusted-host"}]}
              - sets: [NODE_TLS_REJECT_UNAUTHORIZED=0, PYTHONHTTPSVERIFY=0, "GIT_SSL_NO_VERIFY=[1ty]*", "PIP_TRUSTED_HOST=?*", "UV_INSECURE_HOST=?*",
                  NPM_CONFIG_STRICT_SSL=false, npm_config_strict_ssl=false, CONDA_SSL_VERIFY=false]
              - {writes: [.curlrc, curlrc], text: '(?m)^\s*(-k|(--)?insecure)\b'}
              - text: '(?i)(ssl_?verify|strict-ssl|check[-_]certificate|verify-peer|verify-host)[ ="]+(false|off|no|0)\b'
          - id: dk-signature-bypass
            any:
              - {program: [apt, apt-get, aptitude], flags: [--allow-unauthenticated, --allow-insecure-repositories, --force-yes]}
              - {program: [apk, aptitude], flags: --allow-untrusted}
              - {program: rpm, flags: [--nosignature, --nodigest]}
              - {program: [yum, dnf, microdnf, tdnf], flags: --nogpgcheck}
              - {program: [zypper, dnf], flags: [--no-gpg-checks, --allow-unsigned-rpm]}
              - {program: makepkg, flags: [--skippgpcheck, --skipinteg]}
              - text: '(?i)(AllowUnauthenticated|AllowInsecureRepositories)[ ="]+(true|yes|1)\b'
              - text: '(?i)trusted=yes|gpgcheck\s*=\s*0|SigLevel\s*=\s*Never'
                unless: {text: 's.gpgcheck\s*=\s*0'}
          - id: dk-chpasswd
            any:
              - program: chpasswd
              - {program: passwd, flags: [-d, --delete, --stdin]}
              - {program: [useradd, adduser, usermod], flags: [-p, --password], value_options: [-c, -d, -g, -G, -s, -u]}
          - id: dk-sudo-sshd
            any:
              - program: sudo
              - program: [apt, apt-get, aptitude, apk, yum, dnf, microdnf, tdnf, zypper, pacman]
                operands: [sudo, "sudo=*", openssh, "openssh=*", openssh-server, "openssh-server=*"]
                any: [{operands: [install, add, in]}, {program: pacman, flags: -S}]
