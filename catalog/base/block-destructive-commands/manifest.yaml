id: block-destructive-commands
name: Block Destructive Commands
version: 1.1.0
description: >
  Refuses an agent's command that destroys files, disks, access, git history, clusters, cloud resources or databases,
  and asks before narrower deletions, database resets and kills by name. Help, dry runs, build folders and the temporary
  folder pass. A pre-push hook refuses a push that would drop commits: an agent's on any branch, a person's on
  `protected_branches`. Misses: aliases, script and SQL files, commands and paths that a program computes, and tools that
  its tables do not name.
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
        database_clients: >-
          psql pgcli mysql mycli mysqlsh mariadb sqlite3 litecli duckdb mongo mongosh redis-cli valkey-cli keydb-cli
          clickhouse-client clickhouse cockroach cqlsh sqlcmd sqlplus snowsql trino usql turso bq wrangler
        rules:
          - id: sweeping-delete
            message: This reaches too far to be checked. Move what is in the way aside with `mv`, or ask a person.
          - id: forced-delete
            action: ask
            message: No build is known to make this folder again. To remove tracked files recoverably, use `git rm -r old`.
          - id: system-folder
            message: The system or a home folder depends on this path. Name the one file or folder that you mean.
          - id: git-folder
            message: The repository's history depends on this. Ask a person to remove it.
          - id: sweeping-find
            message: This may match far more than is meant. List the matches with `-print` for a person.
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
          - id: mirror-delete
            action: ask
            message: Whatever only the destination has would be deleted. Show a person a dry run, as in `rsync -an --delete from/ to/`.
          - id: fork-bomb
            message: This function starts copies of itself until the machine stops answering. Use a loop with an end.
          - id: drop-data
            message: This erases stored data. Limit a DELETE with WHERE, or write a migration for a person to run.
          - id: non-fast-forward
            message: The remote has commits that this push would drop. Bring them in with `git pull --rebase`, or push to a new branch.
    - kind: command
      on: [command]
      action: block
      message: This destroys resources or data that others may depend on. Ask a person to run it.
      params_version: 2
      params:
        unless: {dry_run: true}
        rules:
          - id: force-push
            program: git
            subcommand: push
            any:
              - flags: [-f, "--for[ce]", -d, "--de[lete]", "--pru[ne]", "--m[irror]"]
              - operands: ["+?*", ":?*"]
            message: This overwrites or deletes refs on the remote. Push new commits with `git push`, or ask a person.
          - id: unpinned-lease
            program: git
            subcommand: push
            flags: "--force-w[ith-lease]"
            text: ^--force-w[a-z-]*$
            action: ask
            message: Any fetch renews a bare lease. Name the commit you expect, as in `git push --force-with-lease=topic:1a2b3c4 origin topic`.
          - id: discard-work
            program: git
            any:
              - {subcommand: reset, flags: "--h[ard]"}
              - {subcommand: clean, flags: [-f, "--f[orce]"]}
              - subcommand: [checkout, restore]
                operands: [., ./, ./., .., ../, ../.., ../../, "[*]", "./[*]", ":/", ":/.", ":/[*]", ":(top)"]
                unless: {flags: [-S, "--st[aged]"], unless: {flags: [-W, "--w[orktree]"]}}
              - {subcommand: switch, flags: [-f, --force, "--di[scard-changes]"]}
            message: Uncommitted work would be lost. Set it aside with `git stash -u`, which keeps it.
          - id: erase-history
            program: git
            any:
              - {subcommand: [reflog expire, reflog delete, prune]}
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
            message: This removes many objects at once. Show a person the output of `kubectl delete -f app.yaml --dry-run=client`.
          - id: cluster-delete-one
            program: [kubectl, oc]
            any: [{subcommand: drain}, {subcommand: delete, unless: *many}]
            action: ask
            message: This takes a live object away. To replace pods, use `kubectl rollout restart deployment/name`.
          - id: helm-uninstall
            runs: [helm uninstall|delete|del|un, helmfile destroy|delete, argocd app|appset|proj delete, flux uninstall|delete,
              istioctl uninstall, velero backup delete, kubeadm reset, talosctl reset, etcdctl del|rm --prefix|--from-key]
          - id: docker-data
            program: &docker [docker, docker-compose, podman, podman-compose, nerdctl, sail]
            any:
              - subcommand: [volume rm, volume remove, volume prune, system prune, system reset]
              - {subcommand: [compose down, down], flags: [-v, --volumes], unless: {flags: --volumes=false}}
            message: Volumes hold data that no image can restore. `docker compose down` keeps them.
          - id: docker-prune
            program: *docker
            any:
              - subcommand: [container prune, image prune, network prune, builder prune, buildx prune]
              - {subcommand: [rm, container rm, container remove], flags: [-f, --force], operands: "*$(*"}
            action: ask
            message: This also removes what other projects made. Remove yours by name, as in `docker rm web`.
          - id: infrastructure-destroy
            any:
              - program: &terraform [terraform, tofu, terragrunt]
                any:
                  - subcommand: [destroy, destroy-all, run-all destroy, run destroy, stack run destroy]
                  - {subcommand: &apply [apply, run-all apply, run apply], text: "^--?destroy(=(true|1))?$"}
              - runs:
                  - terraform|tofu workspace delete -force
                  - pulumi destroy|down
                  - pulumi stack rm|remove -f|--force
                  - cdk|aws-cdk|cdktf|cdktf-cli|terraspace|terramate|alchemy destroy|down
                  - serverless|sls|sst|kamal remove
                  - sam|chalice|sceptre|amplify|copilot delete
                  - copilot app|env|svc|job delete
                  - ampx sandbox delete
                  - amplify env remove
                  - zappa undeploy
                  - eb terminate
                  - azd down
                  - kops|eksctl delete
                  - juju destroy-*|kill-controller
                  - nomad job stop -purge
            message: Show a person what would go, as with `terraform plan -destroy`, and let them run it.
          - id: unreviewed-apply
            program: *terraform
            subcommand: *apply
            text: ^--?auto-approve(=(true|1))?$
            action: ask
            message: Nobody would see the plan. Save one with `terraform plan -out plan.tfplan` for a person to read.
          - id: aws-delete
            runs:
              - aws s3 rm --rec[ursive]
              - aws s3 rb --f[orce]
              - aws s3 sync --del[ete]
              - aws s3api delete-bucket|delete-object|delete-objects
              - aws ec2 terminate-instances|delete-volume|delete-snapshot|delete-vpc
              - aws iam delete-*
              - aws kms schedule-key-deletion
              - aws sqs purge-queue|delete-queue
              - aws organizations close-account
              - aws * delete-stack|delete-stack-set|delete-db-*|delete-table|delete-function|delete-cluster|delete-nodegroup|delete-secret|delete-repository|delete-hosted-zone
              - aws * delete-cache-cluster|delete-replication-group|delete-file-system|delete-domain|delete-user-pool|delete-stream|delete-log-group|delete-backup*|delete-recovery-point
              - aws * delete-service|delete-load-balancer|delete-distribution|delete-rest-api|delete-auto-scaling-group|delete-database|delete-app|terminate-environment
          - id: bucket-delete
            runs:
              - rclone purge|delete|cleanup
              - gsutil rm -r|-R|-a
              - gsutil rm ... *[*]*
              - gsutil rb
              - gsutil rsync -d
              - gcloud storage rm -r|-R|--recursive
              - gcloud storage rm ... *[*]*
              - gcloud storage rsync --delete-unmatched-destination-objects
              - az storage ... delete-batch|remove
              - azcopy rm|remove --recursive
              - azcopy sync --delete-destination=true
              - s3cmd del|rm|rb -r|--recursive
              - s3cmd sync --delete-removed
              - s5cmd rm ... *[*]*
              - s5cmd sync --delete
              - mc|mcli rm|rb -r|--recursive|--force
              - mc|mcli mirror --remove
              - b2 rm -r|--recursive
              - b2 sync --delete
              - restic forget|prune
              - borg delete|prune
              - kopia snapshot delete
            message: Stored files or their backups would go for good. List them for a person, and let them run it.
          - id: platform-delete
            runs:
              - gcloud|az|doctl|hcloud|linode-cli|scw|oci|vultr-cli|openstack|ibmcloud|civo|exo ... delete
              - doctl|linode-cli|civo ... rm|remove
              - oci|scw ... terminate|bulk-delete
              - az ... purge
              - fly|flyctl destroy
              - fly|flyctl * destroy
              - fly|flyctl apps|volumes|volume|vol|machine|machines|m delete|remove|rm
              - heroku destroy|apps:destroy|apps:delete|addons:destroy|pg:reset|pg:backups:restore
              - dokku apps:destroy|*:destroy
              - vercel|vc rm|remove
              - vercel|vc project|projects|domains|domain rm|remove
              - netlify|netlify-cli|ntl sites:delete
              - railway delete|down
              - railway environment|volume|project|service delete|rm|remove
              - wrangler delete
              - wrangler d1|queues|vectorize|hyperdrive|kv:namespace delete
              - wrangler r2|kv|pages bucket|namespace|project|bulk delete
              - firebase|firebase-tools firestore:delete|firestore:databases:delete|database:remove|functions:delete|hosting:disable|hosting:sites:delete
              - supabase db reset
              - supabase projects|branches delete
              - supabase stop --no-backup
              - neon|neonctl projects|databases|branches delete
              - pscale database|db|branch delete
              - turso db|group destroy
              - atlas clusters|cluster|projects delete
              - bq rm
              - cf delete|delete-org|delete-space|delete-service
              - vault secrets disable
              - vault kv destroy
              - vault kv metadata delete
              - gh|glab repo delete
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
            runs:
              - dropdb|pg_dropcluster
              - mysqladmin|mariadb-admin ... drop
              - influx bucket delete
              - kafka-topics|kafka-topics.sh --delete
              - rabbitmqctl reset|force_reset|delete_vhost
          - id: database-reset
            runs:
              - prisma migrate reset
              - prisma db push --force-reset|--accept-data-loss
              - rw|redwood|cedar|blitz|keystone prisma migrate reset
              - rw|redwood|cedar|blitz|keystone prisma db push --force-reset|--accept-data-loss
              - wasp db reset
              - encore db reset
              - drizzle-kit push|push:* --force
              - typeorm|typeorm-ts-node-* schema:drop
              - sequelize|sequelize-cli db:drop|db:migrate:undo:all|db:seed:undo:all
              - knex migrate:rollback --all
              - mikro-orm|mikro-orm-esm schema:drop|schema:fresh|migration:fresh
              - artisan|sail|ace|ace.js|payload ... db:wipe|db:truncate|migrate:fresh|migrate:refresh|migrate:reset|migration:fresh|migration:refresh|migration:reset
              - rails|rake|hanami ... db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:truncate_all|db:schema:load|db:structure:load|db:migrate:reset|db:seed:replant
              - manage.py|django-admin|django flush|reset_db|reset_schema
              - manage.py|django-admin|django migrate ... zero
              - alembic downgrade base
              - flask ... downgrade base
              - mix ... ecto.drop|ecto.reset|ash.reset|ecto.drop,|ecto.reset,|ash.reset,
              - mix ecto.rollback --all
              - console|doctrine|symfony ... doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d|d:s:d
              - console|symfony ... doctrine:fixtures:load !--append
              - yii|spark migrate/fresh|migrate:refresh
              - wp db reset|drop|clean
              - wp site empty
              - drush sql-drop|sql:drop|site-install|site:install|si
              - dotnet ef database drop
              - dotnet ef database update 0
              - dotnet-ef database drop
              - flyway ... clean
              - liquibase ... drop-all|dropall
              - mvn|mvnw|gradle|gradlew|sbt|mill ... flyway:clean|*flywayclean|liquibase:dropall|*liquibasedropall|dropall
              - diesel|sqlx database|db drop|reset
              - cargo sqlx database|db drop|reset
              - sea-orm-cli migrate fresh|refresh|reset
              - migrate ... drop
              - migrate ... down -all
              - goose ... reset
              - dbmate|soda drop
              - soda reset
              - buffalo pop|db drop|reset
              - cargo loco db reset|truncate
              - atlas schema clean
              - graphile-migrate reset
              - pg_restore -c|--clean
              - mongorestore --drop
              - npm|pnpm|yarn|bun|make|just|task ... db[-:_]reset|db[-:_]drop|db[-:_]wipe|db[-:_]nuke|reset[-:_]db|drop[-:_]db
            unless: [{env: "*_ENV=test*"}, {flags: [--env=test*, -e=test]}]
            action: ask
            message: This empties the database that the settings name, which may not be a scratch one. A forward migration keeps its data.
          - id: local-environment
            runs: [vagrant|lando destroy, minikube|colima|limactl|ddev|multipass delete, kind delete, k3d cluster delete,
              wsl --unregister, virsh undefine --remove-all-storage, lxc|incus delete -f|--force, tmux kill-server]
            action: ask
            message: Whatever is kept only in this machine, cluster or session would be lost. Stop it instead, or ask whose it is.
          - id: volume-destroy
            runs:
              - lvremove|vgremove|pvremove|lvreduce
              - lvm lvremove|vgremove|pvremove|lvreduce
              - zpool destroy|labelclear
              - zfs destroy
              - zfs rollback -r|-R
              - btrfs sub*|su del*
              - mdadm --zero-superblock|--create|-C
              - cryptsetup luksformat|erase|lukserase|lukskillslot
              - sfdisk --delete
              - sgdisk -Z|-z|-o|-d|--zap|--zap-all|--clear|--delete ... /dev/*
              - parted ... /dev/* rm|mklabel|mktable
              - nvme format|sanitize
              - hdparm --security-erase|--security-erase-enhanced
              - diskutil erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat
              - diskutil apfs delete*|erasevolume
              - tmutil delete|deletelocalsnapshots
              - format-volume|clear-disk|remove-partition
              - format ?:|?:/
              - vssadmin delete
              - ceph osd pool delete|rm
              - rbd rm|remove
            message: This destroys a volume, a partition or a snapshot, with all that it holds. Ask a person to run it.
          - id: endless-fork
            program: [perl, ruby, python, "python[23]*"]
            text: '\bfork(?:\(\))? while (?:fork|1|true)\b|\b(?:while (?:True|1):|while ?\(1\) ?\{|loop ?\{)\s*(?:os\.)?fork(?:\(\))?\s*(?:;?\s*\}|$)'
            message: This starts copies of itself until the machine stops answering. Use a loop with an end.
          - id: power-off
            runs: [shutdown !-c|-k !/a, reboot|poweroff|halt|stop-computer|restart-computer, systemctl reboot|poweroff|halt|kexec]
            action: ask
            message: Everything that runs on the machine would stop, this session too. Restart the one service instead.
