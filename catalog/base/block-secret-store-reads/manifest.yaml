id: block-secret-store-reads
name: Block Reading Stored Credentials
version: 1.1.0
description: >
  Refuses an agent's command or tool call that reads, copies or searches stored credentials: SSH and cloud keys, env
  files, Terraform state, tool logins, wallets and browser secrets. Also refuses token printers and cloud metadata
  requests, and asks before a secret variable or a secret manager's value is shown. Templates, public keys, files with no
  secret and checks that print no value pass. Misses: scripts, editors, searches that find a file deep in the tree, and
  unlisted printers.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Never read, print or copy stored credentials. Let each tool use its own login, and learn setting names from a template.
hook:
  gates:
    - kind: builtin
      on: [command, tool_read]
      params_version: 2
      action: block
      message: This file holds credentials. Read a template instead, as in `cat .env.example`, or ask a person. To load settings without showing them, use `set -a; . ./.env; set +a`.
      params:
        check: block-secret-store-reads
        # Paths at any depth unless they start with ~/, in any case. A ? stands for a space.
        stores: >-
          .ssh .aws .gnupg ~/.npmrc ~/.docker/config.json ~/.kube/config ~/.azure ~/.oci
          ~/.claude.json* ~/.claude*/.credentials* ~/.claude*/backups ~/.codex/auth* ~/.codex/.credentials* ~/.gemini/*cred* ~/.gemini/*token*
          ~/.gemini/*accounts* ~/.cursor/*auth* ~/.config/cursor/auth.json
          ~/.config/gh ~/.config/gcloud ~/.config/doctl ~/.config/op ~/.vault-token ~/.password-store ~/Library/Keychains
          ~/.cargo/credentials* ~/.gem/credentials ~/.bitcoin ~/.ethereum ~/.electrum ~/.litecoin ~/.dogecoin ~/.monero ~/.bitmonero
          ~/Monero/wallets ~/.config/Exodus ~/Library/Ethereum ~/Library/Application?Support/Exodus ~/Library/Application?Support/Electrum
          ~/Library/Application?Support/Bitcoin ~/Library/Application?Support/Litecoin ~/Library/Application?Support/Dogecoin
          ~/AppData/Roaming/Exodus ~/AppData/Roaming/Electrum ~/AppData/Roaming/Bitcoin ~/AppData/Roaming/Ethereum
          /etc/shadow* /etc/gshadow* /etc/ssh/ssh_host_*_key /etc/ssl/private /etc/kubernetes/*.conf /etc/rancher/*/*.yaml /run/secrets
          /var/run/secrets containers/auth.json pypoetry/auth.toml composer/auth.json ~/.composer/auth.json ~/.config/glab-cli ~/.config/hub
          ~/.config/github-copilot ~/.config/git/credentials ~/.config/rclone ~/.config/sops/age ~/.config/helm/registry ~/.config/stripe
          ~/.config/netlify ~/.config/configstore/firebase-tools.json ~/.config/hcloud ~/.config/argocd ~/.config/ngrok ~/.config/.wrangler/config
          ~/.wrangler/config com.vercel.cli/auth.json ~/.local/share/keyrings ~/.local/share/opencode/auth.json ~/.boto ~/.s3cfg ~/.my.cnf
          ~/.mylogin.cnf ~/.databrickscfg ~/.doppler ~/.fly/config.yml ~/.railway/config.json ~/.pulumi/credentials.json ~/.terraformrc
          ~/.sentryclirc ~/.supabase/access-token ~/.kaggle ~/.cloudflared ~/.snowflake ~/.cache/huggingface/*token* ~/.huggingface/token
          ~/.qwen/*cred* ~/.factory/auth* ~/.local/share/amp/secrets.json ~/.cline/data/secrets.json ~/.config/goose/secrets.yaml
          ~/.pi/agent/auth.json ~/.modal.toml ~/.config/scw ~/.config/linode-cli ~/.config/neonctl ~/.config/planetscale ~/.config/turso
          ~/.mc/config.json ~/.dbt/profiles.yml ~/.ansible/galaxy_token ~/.hex/hex.config ~/.expo/state.json ~/.microsoft/usersecrets
        not_stores: >-
          .ssh/config .ssh/config.d .ssh/known_hosts* .ssh/authorized_keys* .ssh/allowed_signers .aws/config .aws/cli/alias .gnupg/*.conf
          .gnupg/pubring.* ~/.azure/config ~/.config/gh/config.yml ~/.config/gcloud/configurations ~/.config/gcloud/active_config
          ~/.azure/azureProfile.json ~/.claude/projects/*/memory ~/.claude/projects/*/*/tool-results ~/.cursor/projects/*/terminals
          ~/.cursor/projects/*/agent-tools ~/.cursor/projects/*/mcps ~/.gemini/tmp/*/plans ~/.gemini/tmp/*/tool-outputs
          kubernetes.io/serviceaccount/namespace kubernetes.io/serviceaccount/*.crt
        histories: >-
          ~/.claude/projects ~/.claude/history.jsonl ~/.claude/debug ~/.claude/file-history ~/.claude/shell-snapshots ~/.codex/sessions
          ~/.codex/archived_sessions ~/.codex/history.jsonl ~/.codex/log ~/.cursor/projects ~/.cursor/chats ~/.gemini/tmp ~/.gemini/history
        secret_files: >-
          .env .env.* .dev.vars .dev.vars.* *.tfstate *.tfstate.* id_rsa id_dsa id_ecdsa id_ed25519 id_rsa_sk id_dsa_sk id_ecdsa_sk
          id_ed25519_sk .netrc _netrc .pgpass .git-credentials .pypirc credentials.tfrc.json .vault_pass* .vault-pass*
        settings_files: >-
          .env .env.* *.env .envrc .envrc.* .flaskenv .secrets .dev.vars .dev.vars.* *.tfvars *.tfvars.json *.key *.pem secrets.toml secrets.yml
          secrets.yaml secrets.json local.settings.json credentials.json service-account*.json serviceAccount*.json client_secret*.json
          keystore.properties key.properties .npmrc .yarnrc.yml kubeconfig ~/.gradle/gradle.properties ~/.claude/settings*.json
          ~/.m2/settings.xml *secret*.properties wp-config.php ~/.codex/config.toml ~/.gemini/settings.json ~/.cursor/mcp.json
          .kamal/secrets* mise.local.toml .mise.local.toml .sentryclirc sentry.properties .bundle/config .secrets.toml
        public_files: "*.pub *.example *.sample *.template *.dist *.defaults *.schema .env.example.* example.env sample.env"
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
          - id: secret-in-search
            message: The output would hold a secret from this file. Leave the file out, or ask only for names, as in `grep -rl NAME .`.
          - id: folder-of-stores
            message: Stored credentials lie below this folder. Name the folder or the files that you need.
          - id: history
            action: ask
            message: Records of other sessions may hold credentials and private work.
          - id: key-destroyed
            action: ask
            message: This key may have no other copy. Make a new key under another name instead.
          - id: cloud-metadata
            message: The metadata service hands out this machine's credentials. Let the provider's own tool sign in.
          - id: environment
            action: ask
            message: The environment may hold tokens. Print the one setting that you need, as in `printenv PATH`, or only names, as in `env | cut -d= -f1`.
          - id: secret-variable
            action: ask
            message: This would show the secret's value. Test that it is set instead, as in `echo "${NAME:+set}"`.
        # Rules of the `command` kind. They count only where the output would be shown.
        printers:
          # The dry run of a deployment prints its secrets all the same.
          unless: {dry_run: true, unless: {flags: [--dry-run, --preview-only]}}
          rules:
            - id: token-printer
              message: This prints a live credential. The tool signs in by itself; check that it can, as with `gh auth status`.
              any:
                - {program: [gh, glab], any: [{subcommand: [auth token, config get *token]}, {subcommand: auth status, flags: [-t, --show-token]}]}
                - program: aws
                  subcommand: [configure export-credentials, sts get-session-token, configure get *secret*, configure get *key*,
                    configure get *token*, configure get *password*, configure get *session*]
                - {program: kubectl, subcommand: config view, flags: [--raw, --flatten], unless: {flags: --raw=false}}
                - program: security
                  value_options: [-a, -s, -l]
                  any: [{subcommand: find-*-password, flags: [-w, -g]}, {subcommand: dump-keychain, flags: -d}]
                - {program: [gpg, gpg2], flags: ["--export-secret-k[eys]", "--export-secret-s[ubkeys]"]}
                - {program: git, any: [{subcommand: credential fill}, {subcommand: credential-*, operands: get}]}
                - {program: [git-credential-*, docker-credential-*], operands: get}
            - id: secret-printer
              action: ask
              message: This would show a secret's value. List names only, or pass the value straight to the program that needs it.
              unless: {flags: --only-names}
              any:
                - program: [kubectl, oc]
                  any:
                    - {subcommand: [create token, view-secret]}
                    - {subcommand: [extract secret/*, extract secrets/*], value_options: [--to], flags: --to=-}
                    - {subcommand: whoami, flags: [-t, --show-token]}
                    - subcommand: [get secret, get secrets, get secret/*, get secrets/*]
                      value_options: [-o, --output]
                      flags: [-o=yaml, -o=json, -o=*.data*, --output=yaml, --output=json, --output=*.data*, --template]
                - program: aws
                  any:
                    - subcommand: [secretsmanager *get-secret-value, ecr* get-login-password, ecr get-authorization-token, sts assume-role*,
                        sts get-federation-token, iam create-access-key, codeartifact get-authorization-token, eks get-token, kms decrypt,
                        sso get-role-credentials, rds generate-db-auth-token]
                    - {subcommand: ssm get-parameter*, flags: --with-decryption}
                - {program: gcloud, subcommand: [secrets versions access, auth print-*-token, auth application-default print-access-token]}
                - program: az
                  subcommand: [keyvault secret show, account get-access-token, storage account keys list, storage account show-connection-string,
                    acr credential show, "* config appsettings list", ad * credential reset, ad sp create-for-rbac]
                - {program: [vault, bao], subcommand: [kv get, read secret/*, read */creds/*, read */data/*, print token, token create]}
                - {program: op, any: [{subcommand: [read, document get]}, {subcommand: item get, flags: [--reveal, --fields, --otp, --format]}], unless: {flags: [-o, --out-file]}}
                - {program: [bw, bws], subcommand: [get password, get item, get totp, get notes, list items, secret get, secret list]}
                - {program: [pass, gopass, lpass], subcommand: show, unless: {flags: [-c, --clip]}}
                - {program: [secret-tool, keyring], subcommand: [lookup, search, get]}
                - {program: [doppler, infisical], subcommand: [secrets, export], unless: {operands: [set, delete, upload, folders]}}
                - {program: railway, subcommand: [variables, variable, vars], unless: [{flags: --set}, {operands: [set, delete]}]}
                - {program: [heroku, netlify], any: [{subcommand: [config, "auth:token", "pg:credentials:url", "env:get"]}, {subcommand: "env:list", flags: [--plain, --json]},
                    {subcommand: "config:get", operands: ["*TOKEN*", "*SECRET*", "*PASSW*", "*KEY*", "*_URL"]}]}
                - {program: [fly, flyctl], subcommand: [auth token, tokens create]}
                - {program: [docker, podman], subcommand: [inspect, container inspect], value_options: [-f, --format], flags: [-f=*.Env*, --format=*.Env*]}
                - program: [terraform, tofu, terragrunt]
                  any:
                    - {subcommand: state pull}
                    - {subcommand: [output, show], flags: -json, unless: {operands: "*"}}
                    - {subcommand: output, operands: ["*password*", "*secret*", "*token*", "*_key", "*credentials", "*connection_string", "*kubeconfig"]}
                - {program: pulumi, any: [{flags: --show-secrets}, {subcommand: [config get *password*, config get *secret*, config get *token*]}]}
                - {program: [git, npm, pnpm, yarn], subcommand: [config *token, config get *token, config *password, config get *password],
                    unless: [{operands: "*"}, {flags: --unset}]}
                - {program: [supabase, firebase], subcommand: [projects api-keys, "functions:secrets:access"]}
                - {program: [dotenv, dotenvx], subcommand: [list, get], exists: .env}
                - {program: [docker, docker-compose], subcommand: [compose config, config], exists: .env,
                    unless: [{flags: [-q, --quiet, --services, --volumes, --images, --profiles]}, {operands: "*"}]}
                - {program: sops, any: [{subcommand: decrypt}, {flags: [-d, --decrypt]}], unless: {flags: [-i, --in-place, --output]}}
                - {program: ansible-vault, subcommand: view}
                - {program: rails, subcommand: ["credentials:show", "credentials:fetch"]}
                - runs: [dotnet user-secrets list, kamal secrets print, chamber read|export|env, sst secret list, pscale password create,
                    turso db tokens create, neon|neonctl connection-string, argocd account generate-token]
