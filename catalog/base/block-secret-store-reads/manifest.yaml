id: block-secret-store-reads
name: Block Reading Stored Credentials
version: 1.0.0
description: >
  Refuses an agent's command that reads, copies or archives stored credentials: SSH and cloud keys, env files, Terraform
  state, tool logins, wallets and browser secrets. It also refuses token printers and credential requests to a cloud
  metadata service, and asks before the environment is printed. Templates and public keys pass. Misses: an agent's own
  file-reading tool, names from xargs or a substitution, links, editors, git show, and unlisted token printers.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Never read, print or copy stored credentials. Let each tool use its own login, and learn setting names from a template.
hook:
  gates:
    - kind: builtin
      on: [command]
      action: block
      message: This file holds credentials. Read a template instead, as in `cat .env.example`, or ask a person.
      params:
        check: block-secret-store-reads
        # Paths at any depth unless they start with ~/, in any case. A ? stands for a space.
        stores: >-
          .ssh .aws .gnupg ~/.npmrc ~/.docker/config.json ~/.kube/config ~/.claude* ~/.codex ~/.cursor ~/.gemini ~/.azure ~/.oci
          ~/.config/gh ~/.config/gcloud ~/.config/doctl ~/.config/op ~/.vault-token ~/.password-store ~/Library/Keychains
          ~/.cargo/credentials* ~/.gem/credentials ~/.bitcoin ~/.ethereum ~/.electrum ~/.litecoin ~/.dogecoin ~/.monero ~/.bitmonero
          ~/Monero/wallets ~/.config/Exodus ~/Library/Ethereum ~/Library/Application?Support/Exodus ~/Library/Application?Support/Electrum
          ~/Library/Application?Support/Bitcoin ~/Library/Application?Support/Litecoin ~/Library/Application?Support/Dogecoin
          ~/AppData/Roaming/Exodus ~/AppData/Roaming/Electrum ~/AppData/Roaming/Bitcoin ~/AppData/Roaming/Ethereum
        not_stores: >-
          ~/.claude/plans ~/.claude/skills ~/.claude/projects/*/memory ~/.claude/projects/*/*/tool-results ~/.cursor/worktrees ~/.codex/worktrees
        secret_files: >-
          .env .env.* *.tfstate *.tfstate.* id_rsa id_dsa id_ecdsa id_ed25519 id_rsa_sk id_dsa_sk id_ecdsa_sk id_ed25519_sk
          .netrc _netrc .pgpass .git-credentials .pypirc credentials.tfrc.json
        public_files: "*.pub *.example *.sample *.template *.dist"
        browser_profiles: >-
          ~/.config/google-chrome* ~/.config/chromium ~/.config/BraveSoftware ~/.config/microsoft-edge* ~/.mozilla/firefox
          ~/snap/firefox ~/snap/chromium ~/Library/Application?Support/Google/Chrome* ~/Library/Application?Support/Chromium
          ~/Library/Application?Support/BraveSoftware ~/Library/Application?Support/Microsoft?Edge* ~/Library/Application?Support/Firefox
          ~/AppData/Local/Google/Chrome* ~/AppData/Local/Chromium ~/AppData/Local/BraveSoftware ~/AppData/Local/Microsoft/Edge
          ~/AppData/Roaming/Mozilla/Firefox
        browser_files: Login?Data* Cookies Web?Data Local?State key3.db key4.db logins.json cookies.sqlite
        secret_variables: "*TOKEN* *SECRET* *PASSW* *CREDENTIAL* *_KEY *_KEY_* *APIKEY* *_PASS *_PAT *_AUTH"
        network_clients: >-
          curl wget wget2 fetch aria2c lynx http https xh curlie iwr irm invoke-webrequest invoke-restmethod nc ncat netcat telnet
        metadata_hosts: "169.254.169.254 169.254.170.2 fd00:ec2::254 metadata.google.internal"
        public_metadata: >-
          /latest/api/token */meta-data/placement/region */meta-data/placement/availability-zone */meta-data/placement/availability-zone-id
          */meta-data/instance-id */meta-data/instance-type */dynamic/instance-identity/document
          /computemetadata/v1/instance/zone /computemetadata/v1/instance/region /computemetadata/v1/instance/id
          /computemetadata/v1/instance/name /computemetadata/v1/instance/machine-type
          /metadata/instance/compute/location /metadata/instance/compute/zone /metadata/instance/compute/vmid
          /metadata/instance/compute/vmsize /metadata/instance/compute/name /v2/stats /v2/stats/* /v[34]/*/stats
        rules:
          - id: secret-file
          - id: folder-of-stores
            message: Stored credentials lie below this folder. Name the folder or the files that you need.
          - id: cloud-metadata
            message: The metadata service hands out this machine's credentials. Let the provider's own tool sign in.
          - id: environment
            action: ask
            message: The environment may hold tokens. Print the one setting that you need, as in `printenv PATH`.
    - kind: command
      on: [command]
      action: block
      message: This prints a live credential. The tool signs in by itself; check that it can, as with `gh auth status`.
      params:
        rules:
          - id: token-printer
            any:
              - {program: gh, any: [{subcommand: auth token}, {subcommand: auth status, flags: [-t, --show-token]}]}
              - program: aws
                subcommand: [configure export-credentials, sts get-session-token, configure get *secret*, configure get *key*,
                  configure get *token*, configure get *password*, configure get *session*]
              - {program: kubectl, subcommand: config view, flags: [--raw, --flatten], unless: {flags: --raw=false}}
              - {program: security, subcommand: [find-generic-password, find-internet-password], value_options: [-a, -s, -l], flags: [-w, -g]}
              - {program: [gpg, gpg2], flags: ["--export-secret-k[eys]", "--export-secret-s[ubkeys]"]}
              - {program: git, any: [{subcommand: credential fill}, {subcommand: credential-*, operands: get}]}
              - {program: [git-credential-*, docker-credential-*], operands: get}
