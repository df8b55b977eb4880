id: block-destructive-commands
name: Block Destructive Commands
version: 1.0.0
description: >
  Refuses an agent's command that destroys files, disks, access, git history, clusters, cloud resources or databases,
  and asks before narrower deletions. Dry runs, build folders and literal paths in the temporary folder pass. A pre-push
  hook refuses a push that would drop commits: an agent's on any branch, a person's on `protected_branches`. Misses: aliases, functions, script and SQL files, deletion from
  inside an interpreter, and names fed to xargs.
artifact: rule
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Leave whatever cannot be undone to a person, such as a force push, a hard reset, a wide delete or dropping data.
hook:
  gates:
    - kind: builtin
      on: [command, push]
      action: block
      message: This cannot be undone. Ask a person to run it.
      params_version: 2
      params:
        check: block-destructive-commands
        refs: [main, master]
        config_key: chock.defaults.protected_branches
        rebuildable: node_modules dist build _build .next __pycache__ .cache tmp .tmp coverage .nyc_output target .turbo .parcel-cache
        system_folders: bin boot dev etc home lib lib32 lib64 opt proc root sbin srv sys usr var
        database_clients: psql mysql mariadb sqlite3 mongo mongosh redis-cli clickhouse-client
        rules:
          - id: sweeping-delete
            message: Name a folder inside the repository by its relative path, as in `rm -r build`, or ask a person.
          - id: forced-delete
            action: ask
            message: No build is known to make this folder again. To remove tracked files recoverably, use `git rm -r old`.
          - id: system-folder
            message: The system or a home folder depends on this path. Name the one file or folder that you mean.
          - id: git-folder
            message: This folder holds the repository's whole history. Ask a person to remove it.
          - id: sweeping-find
            message: Start from a named folder, as in `find build -name '*.o' -delete`, or list the matches for a person.
          - id: erase-content
            message: What this file holds could not be brought back. Ask a person to erase it.
          - id: device
            message: This overwrites a disk or a file system. Ask a person to run it.
          - id: lockout
            message: This can lock people out, or end all their processes or scheduled jobs. Ask a person to run it.
          - id: broad-kill
            action: ask
            message: This may end processes that are not yours. Find the id with `pgrep -fl name` and end that one.
          - id: disable-service
            action: ask
            message: The service would stay off after a restart. `systemctl stop name` lasts only until then.
          - id: drop-data
            message: This erases stored data. Limit a DELETE with WHERE, or write a migration for a person to run.
          - id: non-fast-forward
            message: The remote has commits that this push would drop. Bring them in with `git pull --rebase`, or push to a new branch.
    - kind: command
      on: [command]
      action: block
      message: This destroys resources or data that others may depend on. Ask a person to run it.
      params:
        rules:
          - id: force-push
            program: git
            subcommand: push
            any:
              - flags: [-f, "--for[ce]", -d, "--de[lete]", "--pru[ne]", "--m[irror]"]
              - operands: ["+?*", ":?*"]
            unless: &git-dry-run {flags: [-n, "--dr[y-run]"], unless: {flags: "--no-dr[y-run]"}}
            message: This overwrites or deletes refs on the remote. Push new commits with `git push`, or ask a person.
          - id: unpinned-lease
            program: git
            subcommand: push
            flags: "--force-w[ith-lease]"
            text: ^--force-w[a-z-]*$
            unless: *git-dry-run
            action: ask
            message: Any fetch renews a bare lease. Name the commit you expect, as in `git push --force-with-lease=topic:1a2b3c4 origin topic`.
          - id: discard-work
            program: git
            any:
              - {subcommand: reset, flags: "--h[ard]"}
              - {subcommand: clean, flags: [-f, "--f[orce]"], unless: *git-dry-run}
              - subcommand: [checkout, restore]
                operands: [., ./, ./., .., ../, ../.., ../../, "[*]", "./[*]", ":/", ":/.", ":/[*]", ":(top)"]
                unless: {flags: [-S, "--st[aged]"], unless: {flags: [-W, "--w[orktree]"]}}
              - {subcommand: switch, flags: [-f, --force, "--di[scard-changes]"]}
            message: Uncommitted work would be lost. Set it aside with `git stash -u`, or restore single files by name.
          - id: erase-history
            program: git
            any:
              - {subcommand: [reflog expire, reflog delete, prune], unless: *git-dry-run}
              - {subcommand: gc, flags: ["--pr[une]=now", "--pr[une]=all"]}
              - subcommand: [filter-branch, filter-repo]
              - {subcommand: update-ref, flags: -d}
            message: This rewrites history or removes the means to recover it. Ask a person to run it.
          - id: drop-unmerged
            program: git
            any:
              - subcommand: [stash drop, stash clear]
              - {subcommand: branch, flags: -D}
              - {subcommand: branch, flags: [-d, "--d[elete]"], all: {flags: [-f, "--forc[e]"]}}
            action: ask
            message: This work may exist nowhere else. `git branch -d name` and `git stash pop` remove only what is kept.
          - id: cluster-delete
            program: [kubectl, oc]
            subcommand: delete
            any: &many
              - flags: [--all, -A, --all-namespaces, -l, --selector, --field-selector, -f, --filename, -k, --kustomize]
              - subcommand: ["delete * * *", "delete */* *", "delete *,*", delete all, delete ns, delete namespace,
                  delete namespaces, delete ns/*, delete namespace/*, delete namespaces/*]
            unless: &kubectl-dry-run
              - {flags: [--dry-run=client, --dry-run=server], unless: {flags: --dry-run=none}}
              - &help {flags: --help}
            message: This removes many objects at once. Show a person the output of `kubectl delete -f app.yaml --dry-run=client`.
          - id: cluster-delete-one
            program: [kubectl, oc]
            any: [{subcommand: drain}, {subcommand: delete, unless: *many}]
            unless: *kubectl-dry-run
            action: ask
            message: This takes a live object away. To replace pods, use `kubectl rollout restart deployment/name`.
          - id: helm-uninstall
            program: helm
            subcommand: [uninstall, delete, del, un]
            unless: [{flags: --dry-run, unless: {flags: [--dry-run=false, --dry-run=f, --dry-run=0, --dry-run=none]}}, *help]
          - id: docker-data
            program: &docker [docker, docker-compose, podman]
            any:
              - subcommand: [volume rm, volume remove, volume prune, system prune]
              - {subcommand: [compose down, down], flags: [-v, --volumes], unless: {flags: --volumes=false}}
            unless: *help
            message: Volumes hold data that no image can restore. `docker compose down` keeps them.
          - id: docker-prune
            program: *docker
            any:
              - subcommand: [container prune, image prune, network prune, builder prune, buildx prune]
              - {subcommand: [rm, container rm, container remove], flags: [-f, --force], operands: "*$(*"}
            unless: *help
            action: ask
            message: This also removes what other projects made. Remove yours by name, as in `docker rm web`.
          - id: infrastructure-destroy
            any:
              - program: &terraform [terraform, tofu, terragrunt]
                any:
                  - subcommand: [destroy, destroy-all, run-all destroy, run destroy]
                  - {subcommand: &apply [apply, run-all apply, run apply], text: "^--?destroy(=(true|1))?$"}
                unless: {flags: [-help, --help]}
              - {program: pulumi, subcommand: [destroy, down], unless: {flags: [--help, --preview-only]}}
            message: Show a person what would go, with `terraform plan -destroy`, and let them run it.
          - id: unreviewed-apply
            program: *terraform
            subcommand: *apply
            text: ^--?auto-approve(=(true|1))?$
            action: ask
            message: Nobody would see the plan. Save one with `terraform plan -out plan.tfplan` for a person to read.
          - id: aws-delete
            program: aws
            any:
              - {subcommand: s3 rm, flags: "--rec[ursive]"}
              - {subcommand: s3 rb, flags: "--f[orce]"}
              - {subcommand: s3 sync, flags: "--del[ete]"}
              - subcommand: [s3api delete-bucket, s3api delete-object, s3api delete-objects, ec2 terminate-instances,
                  cloudformation delete-stack, rds delete-db-*, iam delete-*, dynamodb delete-table, lambda delete-function,
                  eks delete-cluster, eks delete-nodegroup, secretsmanager delete-secret, ecr delete-repository,
                  kms schedule-key-deletion, route53 delete-hosted-zone]
            unless: {flags: [--dryrun, --dry-run], unless: {flags: --no-dry-run}}
          - id: platform-delete
            program: [gcloud, az, doctl, eksctl, fly, flyctl, heroku, vercel, supabase, gh]
            any:
              - {program: [gcloud, az, doctl], operands: delete}
              - {program: eksctl, subcommand: delete}
              - {program: [fly, flyctl], subcommand: [destroy, "* destroy"], unless: {subcommand: help}}
              - {program: heroku, subcommand: [destroy, "apps:destroy", "addons:destroy", "pg:reset"]}
              - {program: vercel, subcommand: [rm, remove, project rm, project remove, projects rm, projects remove]}
              - {program: supabase, subcommand: [db reset, projects delete]}
              - {program: gh, subcommand: repo delete}
            unless: *help
          - id: api-delete
            program: [gh, curl]
            any:
              - program: gh
                subcommand: api
                any: &deletes
                  - flags: [-X=delete, --method=delete, --request=delete]
                  - text: '(?s)\bmutation\b[^{]*\{.*?(\b(delete|destroy)\w*|[a-z](Delete|Destroy)\w*)\s*[({]'
              - program: curl
                any: *deletes
                all:
                  - flags: ["-H=*auth*:*", "-H=*token*:*", "-H=*key*:*", "--header=*auth*:*", "--header=*token*:*",
                      "--header=*key*:*", -u, --user, -n, --netrc, --netrc-file, --oauth2-bearer, --aws-sigv4]
                  - text: >-
                      (?i)^(--url=)?(https?://)?([^/\s]*[.@])?(api\.github\.com|gitlab\.com|amazonaws\.com|googleapis\.com|azure\.com|cloudflare\.com|digitalocean\.com|heroku\.com|vercel\.com|fly\.io|machines\.dev|render\.com|netlify\.com|supabase\.com?|linode\.com|hetzner\.(cloud|com)|railway\.(app|com)|neon\.tech|planetscale\.com)([:/?]|$)
            action: ask
            message: This deletes something through a provider's API. Tell the person what it is first.
          - id: drop-database
            any: [{program: dropdb, unless: *help}, {program: [mysqladmin, mariadb-admin], operands: drop}]
