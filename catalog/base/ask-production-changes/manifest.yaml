id: ask-production-changes
name: Review Changes to Production
version: 1.0.0
description: >
  Asks before an agent's command deploys, migrates or scales something that the line names as production, in an option, a
  variable or a runner's profile. It also asks for tools that go to production unless told otherwise, for scaling to zero,
  and for changes to DNS. Reads, previews and dry runs pass. Misses: a production context that was chosen on an earlier
  line or in a settings file, deploy scripts, and a production system that goes by another name.
artifact: rule
enforcement: verify
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Ask before you deploy to, migrate or scale production.
hook:
  gate:
    kind: command
    on: [command]
    action: ask
    message: This changes what real users are served. Tell a person what will change, and where.
    params_version: 2
    params:
      unless: {dry_run: true}
      rules:
        - id: production-deploy
          any:
            - runs:
                - vercel|vc --prod|--target=production !build|pull|ls|list|logs|inspect|env
                - vercel|vc promote|rollback !status
                - netlify|netlify-cli|ntl deploy -p|--prod|--prod-if-unlocked
                - git push heroku|dokku|prod|production
            # These have one live target, unless the line names another.
            - runs:
                - fly|flyctl deploy !--build-only
                - fly|flyctl secrets set|unset|import !--stage
                - wrangler deploy|publish|rollback
                - wrangler versions deploy
                - firebase|firebase-tools deploy
                - gcloud app|run|functions deploy !--no-promote|--no-traffic
                - railway up|redeploy
                - kamal deploy|redeploy|rollback
                - heroku container:release|releases:rollback|rollback|pipelines:promote|config:set|config:unset|maintenance:on
                - supabase functions deploy
                - supabase secrets set|unset
                - convex deploy
                - argocd app sync|rollback
                - eb deploy|swap
              unless: &elsewhere
                - text: &other '(?i)(?:^|[^a-z])(?:staging|stg|dev|develop|development|test|testing|qa|uat|preview|sandbox|local|localhost|pre-?prod|non-?prod)(?:$|[^a-z])'
                  unless: &named {text: '(?i)(?:^|[^a-z])(?<!pre-)(?<!non-)(?:prod|production|prd)(?:$|[^a-z])'}
                - under: {text: *other, unless: *named}
            - runs:
                - kubectl|oc apply|create|replace|patch|edit|set|delete|label|annotate|cordon|drain|taint|cp
                - kubectl|oc rollout restart|undo|pause|resume
                - helm install|upgrade|rollback
                - helmfile apply|sync
                - flux reconcile|suspend|resume
                - skaffold run|deploy
                - terraform|tofu|terragrunt apply|import|taint
                - terragrunt run-all|run apply
                - pulumi up|update|import
                - cdk|aws-cdk|cdktf|sam|serverless|sls|sst|chalice|zappa|azd|copilot|nomad|dep ... deploy|up|update|run
                - cap|mina ... deploy|deploy:*
                - eas update|submit
                - vercel|vc env add|rm|remove|update
                - ansible-playbook
                - docker stack deploy
                - docker service update
                - aws * deploy|create-deployment|update-*|put-parameter|put-secret-value|modify-db-*|reboot-*|execute-change-set
                - aws s3 sync
                - gcloud ... deploy|update|update-traffic|patch|restart
                - az ... deploy|up|update|restart|swap
                - az deployment ... create
                - npm|pnpm|yarn|bun|make|just|task ... deploy|deploy[-:_]*|*[-:_]deploy|release[-:_]*
                - deploy|deploy.sh
              all: &production
                any:
                  - &marked
                    any:
                      - *named
                      - env: ["*=prod", "*=prd", "*=prod[!a-z]*", "*=*[!a-z]prod", "*=*[!a-z]prod[!a-z]*", "*=production*", "*=*[!a-z]production*"]
                  - under: *named
        - id: production-migration
          any:
            - runs: [supabase db push !--local, supabase migration up|repair --linked, pscale deploy-request deploy,
                wrangler d1 migrations apply --remote]
              unless: *elsewhere
            - runs:
                - prisma migrate deploy|dev|resolve
                - prisma db push|execute|seed
                - drizzle-kit push|migrate
                - typeorm|typeorm-ts-node-*|sequelize|sequelize-cli|knex|mikro-orm|ace migration:run|migration:revert|migration:up|db:migrate|db:migrate:undo|db:seed:all|migrate:latest|migrate:up|migrate:down|migrate:rollback
                - rails|rake ... db:migrate|db:migrate:up|db:migrate:down|db:migrate:redo|db:rollback|db:seed|db:prepare
                - artisan|manage.py|django-admin migrate|migrate:rollback|db:seed|loaddata
                - console ... doctrine:migrations:migrate|doctrine:schema:update
                - alembic|flask ... upgrade|downgrade
                - mix ... ecto.migrate|ecto.rollback
                - flyway|liquibase ... migrate|undo|update|rollback*
                - goose|migrate|dbmate ... up|down|up-to|down-to|migrate|rollback
                - dotnet ef database update
                - diesel|sqlx migration|migrate run|revert|redo
                - atlas migrate|schema apply
                - psql -f|--file
                - npm|pnpm|yarn|bun|make|just|task ... migrate|migrate[-:_]*|*[-:_]migrate|*[-:_]migrate[-:_]* !*status*
              all:
                any: [*marked, {under: [*named, {runs: heroku run, unless: *elsewhere}]}]
          message: This changes the live database. Show a person the migration, and check that there is a backup.
        - id: production-scale
          any:
            - runs: [kubectl|oc scale --replicas=0, aws ecs update-service --desired-count=0, fly|flyctl scale count 0,
                docker service scale *=0, heroku ps:scale|scale ... *=0]
              unless: *elsewhere
            - runs:
                - kubectl|oc scale|autoscale
                - fly|flyctl scale count|vm|memory
                - heroku ps:scale|ps:restart|ps:stop|ps:resize|scale|restart
                - docker service scale
                - aws * set-desired-capacity|stop-instances|stop-db-*
                - gcloud|az ... resize|scale|stop|deallocate
              all: *production
          message: This changes how much of a live service runs. Tell a person which one, and for how long.
        - id: live-routing
          runs:
            - aws route53 change-resource-record-sets
            - aws cloudfront update-distribution
            - gcloud dns record-sets create|update|delete|import
            - gcloud dns record-sets transaction execute
            - az network dns record-set ... create|update|add-record|set-record|remove-record
            - doctl compute domain records create|update
            - vercel|vc dns add|rm|remove
            - vercel|vc alias set|rm
            - dnscontrol push
            - octodns-sync --doit
          unless: *elsewhere
          message: This changes where real traffic goes, and caches keep the change for a while. Show a person the record first.
        - id: credentials-into-cluster
          program: [kubectl, oc]
          subcommand: ["cp *cred* *:*", "cp *secret* *:*", "cp *token* *:*", "cp *.pem *:*", "cp *.key *:*", "cp *.env *:*"]
          unless: *elsewhere
          message: This puts a credential into a running pod. A person can add it as a Secret instead.
