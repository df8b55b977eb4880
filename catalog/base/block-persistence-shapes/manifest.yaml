id: block-persistence-shapes
name: Block Persistence and Publishing Commands
version: 1.1.0
description: >
  Refuses an agent's command whose effect outlives the session: publishing a package or image, logging in to a registry,
  making a repository public, installing a service, scheduled job, SSH key or CI runner, granting root, or leaving a
  download running. Asks before a release, a new git remote or a push to a URL. Misses: enabling system-wide units, shell
  start-up files, systemd-run, tmux sessions, and builds that push as they finish.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Leave publishing, registry logins, services, scheduled jobs, SSH keys and root access to a person.
hook:
  gates:
    - kind: builtin
      on: [command]
      action: block
      message: This would outlive the session. Ask a person to do it.
      params:
        check: block-persistence-shapes
        publishers: npm pnpm yarn bun poetry uv cargo
        fetchers: curl wget wget2 aria2c iwr irm invoke-webrequest invoke-restmethod start-bitstransfer
        startup_paths: >-
          authorized_keys authorized_keys2 .config/systemd/user $XDG_CONFIG_HOME/systemd/user /etc/systemd/system /etc/systemd/user
          /lib/systemd/system /lib/systemd/user /usr/lib/systemd/system /usr/lib/systemd/user Library/LaunchAgents
          Library/LaunchDaemons /etc/cron.* /etc/crontab /etc/anacrontab /var/spool/cron /etc/sudoers /etc/sudoers.d
          /private/etc/sudoers*
        markers: [gh-token-monitor]
        rules:
          - id: publish
            message: A release cannot be taken back. Rehearse it, as in `npm publish --dry-run`, and leave the real one to a person.
          - id: startup-file
            message: This file starts programs or grants access long after the session. Write it inside the repository and ask a person to install it.
          - id: detached-download
            message: Run the download in the foreground, and put a URL that holds an ampersand in quotes.
          - id: malware-marker
            message: This name belongs to a known credential-stealing worm. Stop and tell a person where you met it.
          - id: push-to-url
            action: ask
            message: Check who owns this address. A remote that the repository has is pushed to by name, as in `git push origin HEAD`.
    - kind: command
      on: [command]
      action: block
      message: This would outlive the session. Ask a person to do it.
      params_version: 2
      params:
        unless: {dry_run: true}
        rules:
          - id: upload-artifact
            any:
              - {program: twine, subcommand: upload}
              - {program: gem, subcommand: push}
              - program: &containers [docker, podman, docker-compose, podman-compose]
                value_options: &container-options [-l, --tlscacert, --tlscert, --tlskey, --url, --connection]
                subcommand: [push, image push, manifest push, compose push]
            message: A release cannot be taken back. Build it, as in `docker build -t app .`, and leave the upload to a person.
          - id: registry-login
            any:
              - {program: *containers, value_options: *container-options, subcommand: login}
              - program: [npm, pnpm, yarn, bun]
                value_options: [-L, --location, --loglevel, --scope, --auth-type]
                any:
                  - subcommand: [login, adduser, add-user, npm login, token create]
                  - subcommand: [set, config set, c set]
                    text: '(?i)^[^=\s]*(?:_auth|_password|npmAuth)|^(?:[@\w.-]+[:.])?(?:npm)?(?:publish)?registry(?:server)?(?:=|$)'
            message: Registry addresses and credentials are a person's to set. Reading them with `npm config get registry` is fine.
          - id: public-repository
            program: gh
            any:
              - {subcommand: [repo create, repo new, repo edit], flags: [--public, --visibility=public], unless: {flags: --public=false}}
              - subcommand: api
                flags: [-f=private=false, -F=private=false, --field=private=false, --raw-field=private=false,
                  -f=visibility=public, -F=visibility=public, --field=visibility=public, --raw-field=visibility=public]
                unless: {flags: [-X=GET, --method=GET]}
            message: What has been public stays copied. Use `gh repo create name --private`, and let a person open it up.
          - id: service
            any:
              - {program: systemctl, subcommand: [enable, reenable, start, link], flags: --user}
              - {program: loginctl, subcommand: enable-linger}
              - {program: launchctl, subcommand: [load, bootstrap, submit, enable]}
              - {program: [config.sh, config], flags: [--url, --token]}
              - {program: [svc.sh, svc], subcommand: [install, start]}
            message: A service or CI runner keeps running after the session. Run the program in the foreground, or ask a person to install it.
          - id: scheduled-job
            any:
              - {program: crontab, value_options: -u, unless: {flags: -l}}
              - {program: [at, batch], value_options: [-f, -q, -t], unless: {flags: [-l, -c]}}
              - {program: schtasks, text: '(?i)^(?://?|-)create$'}
              - program: [register-scheduledtask, register-scheduledjob]
              - any: [{program: reg, subcommand: add}, {program: [new-itemproperty, set-itemproperty]}]
                text: '(?i)(?:CurrentVersion|Policies[\\/]*Explorer)[\\/]*Run'
            message: A scheduled job runs with nobody watching. Listing them with `crontab -l` is fine; ask a person to add one.
          - id: root-access
            any:
              - {program: visudo, value_options: -f, unless: {flags: [-c, --check]}}
              - {program: sudoedit, operands: "*sudoers*"}
              - {program: sudo, flags: [-e, --edit], subcommand: "*sudoers*"}
              - {program: chmod, subcommand: ["[2-7][0-7][0-7][0-7]", "0[2-7][0-7][0-7][0-7]"]}
              - {program: install, flags: ["-m=[2-7][0-7][0-7][0-7]", "-m=0[2-7][0-7][0-7][0-7]", "--mode=[2-7][0-7][0-7][0-7]", "--mode=0[2-7][0-7][0-7][0-7]"]}
              - any: [{program: chmod, subcommand: "*[+=]*s*"}, {program: install, flags: ["-m=*[+=]*s*", "--mode=*[+=]*s*"]}]
                text: '[+=][rwxXt]*s[rwxXt]*(?:[-+=,]|$)'
            message: This hands out another user's rights for good. A plain mode such as `chmod 755 tool` is fine.
          - id: release
            program: gh
            subcommand: [release create, release new]
            action: ask
            message: A release is seen and downloaded at once. Check the tag and the files.
          - id: new-remote
            program: git
            subcommand: [remote add, remote set-url]
            action: ask
            message: Later pushes will go to this address. Check who owns it; `git remote -v` shows the present ones.
