suite:
  id: scan-secret-files-suite
  policy_id: scan-secret-files
  cases:
    - {id: filled-in-env, category: trigger, execute: {files: {.env.local: "MAIL_PASSWORD=FAKE-mail-pw\n"}, expect: block}}
    - {id: env-without-secrets, category: negative_trigger, execute: {files: {.env.local: "PORT=80\nMAIL_PASSWORD=${MAIL_PW}\nTOKEN_TTL=forever-and-ever\n"}, expect: allow}}
    - {id: env-template, category: negative_trigger, execute: {files: {.env.template: "MAIL_PASSWORD=FAKE-mail-pw\n"}, expect: allow}}
    - {id: store-by-name, category: trigger, execute: {files: {android/release.JKS: FAKE}, expect: block}}
    - {id: blank-store, category: edge, execute: {files: {infra/terraform.tfstate: "\n"}, expect: allow}}
    - id: key-under-any-name
      category: trigger
      execute: {files: {notes.txt: &key "-----BEGIN PRIVATE KEY-----\nFAKEabcdefghijklmnopqrstuvwxyz0123456789FAKE\n-----END PRIVATE KEY-----\n"}, expect: block}
    - {id: key-in-a-fixture, category: behavior, execute: {files: {api/testdata/tls.pem: *key}, expect: ask}}
    - {id: key-pushed, category: behavior, execute: {event: push, push_refs: [refs/heads/topic], files: {notes.txt: *key}, expect: block}}
    - {id: old-key, category: behavior, execute: {head_files: {a.txt: *key}, files: {a.txt: *key, b.txt: "other\n"}, expect: allow}}
    - {id: header-alone, category: negative_trigger, execute: {files: {parse.py: "HEADER = '-----BEGIN PRIVATE KEY-----'\n"}, expect: allow}}
    - id: encrypted-key-beats-its-name
      category: behavior
      execute:
        files: {id_rsa: "-----BEGIN ENCRYPTED PRIVATE KEY-----\nFAKEabcdefghijklmnopqrstuvwxyz0123456789FAKE\n-----END ENCRYPTED PRIVATE KEY-----\n"}
        expect: ask
    - {id: putty, category: trigger, execute: {files: {key.txt: "PuTTY-User-Key-File-2: ssh-rsa\nEncryption: none\nPrivate-Lines: 1\nFAKE\n"}, expect: block}}
    - {id: cloud-profile, category: trigger, execute: {files: {profile.ini: "[ci]\r\naws_session_token = FAKE-FAKE-FAKE-FAKE\r\n"}, expect: block}}
    - {id: cloud-argument, category: negative_trigger, execute: {files: {s3.py: "client(\n  aws_session_token=current_session_token\n)\n"}, expect: allow}}
    - {id: npm-login, category: trigger, execute: {files: {ci.cfg: "//packages.internal/:_authToken=FAKE-npm\n"}, expect: block}}
    - {id: npm-reference, category: negative_trigger, execute: {files: {.npmrc: "//packages.internal/:_authToken=${NPM_TOKEN}\n"}, expect: allow}}
    - {id: netrc-renamed, category: adversarial, execute: {files: {hosts.txt: "machine git.internal\n  login ci\n  password FAKEpw\n"}, expect: block}}
    - {id: pgpass, category: trigger, execute: {files: {.pgpass: "db:5432:*:app:FAKEpw\n"}, expect: block}}
    - {id: django, category: trigger, execute: {files: {local_settings.py: "DB = {'PASSWORD': 'FAKEpw'}\n"}, expect: block}}
    - {id: wordpress, category: trigger, execute: {files: {site.php: "<?php\ndefine('NONCE_SALT', 'FAKE salt');\n"}, expect: block}}
    - {id: maven, category: trigger, execute: {files: {ci.xml: "<settings><servers><server><password>FAKEpw</password></server></servers></settings>"}, expect: block}}
    - {id: nuget, category: trigger, execute: {files: {nuget.config: '<configuration><add key="ClearTextPassword" value="FAKEpw"/></configuration>'}, expect: block}}
    - {id: oauth-client, category: trigger, execute: {files: {client.json: "// ours\n{\"web\": {\"client_secret\": \"FAKE-oauth\"}}"}, expect: block}}
    - {id: composer, category: trigger, execute: {files: {auth.json: '{"bearer": {"packages.internal": "FAKE-composer"}}'}, expect: block}}
    - {id: state-renamed, category: adversarial, execute: {files: {backup: '{"terraform_version": "1.9.0", "serial": 4, "lineage": "FAKE"}'}, expect: block}}
    - {id: cut-short, category: adversarial, execute: {files: {config.json: '{"auths": {"images.internal": {"auth": "FAKE'}, expect: block}}
    - {id: cluster-login, category: trigger, execute: {files: {cluster.yaml: "kind: Config\nusers: [{user: {auth-provider: {config: {id-token: FAKE-id}}}}]\n"}, expect: block}}
    - {id: cluster-plugin, category: negative_trigger, execute: {files: {cluster.yaml: "kind: Config\nusers: [{user: {exec: {command: login-helper}}}]\n"}, expect: allow}}
    - {id: notebook-output, category: behavior, execute: {files: {run.ipynb: '{"cells": [{"outputs": [{"text": ["token=FAKEq7Lm2Xv9Rt4Kp8Zw"]}]}]}'}, expect: ask}}
