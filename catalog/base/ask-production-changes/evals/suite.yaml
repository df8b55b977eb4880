suite:
  id: ask-production-changes-suite
  policy_id: ask-production-changes
  cases:
    - {id: production-flag, category: trigger, execute: {command: 'npx vercel deploy --prod', expect: ask}}
    - {id: preview-deploy, category: negative_trigger, execute: {command: 'vercel deploy', expect: allow}}
    - {id: production-build, category: negative_trigger, execute: {command: 'vercel build --prod', expect: allow}}
    - {id: one-live-target, category: behavior, execute: {command: 'fly deploy', expect: ask}}
    - {id: another-target, category: negative_trigger, execute: {command: 'wrangler deploy --env staging', expect: allow}}
    - {id: named-context, category: trigger, execute: {command: 'kubectl --context prod-eu apply -f app.yaml', expect: ask}}
    - {id: unnamed-context, category: negative_trigger, execute: {command: 'kubectl apply -f app.yaml', expect: allow}}
    - {id: like-production, category: negative_trigger, execute: {command: 'helm upgrade products ./chart -n pre-prod', expect: allow}}
    - {id: reading, category: negative_trigger, execute: {command: 'kubectl -n production get pods', expect: allow}}
    - {id: dry-run, category: negative_trigger, execute: {command: 'helm upgrade api ./chart -n prod --dry-run', expect: allow}}
    - {id: stage-option, category: behavior, execute: {command: 'serverless deploy --stage=production', expect: ask}}
    - {id: named-by-runner, category: behavior, execute: {command: 'aws-vault exec prod -- cdk deploy', expect: ask}}
    - {id: named-by-variable, category: behavior, execute: {command: 'RAILS_ENV=production bundle exec rails db:migrate', expect: ask}}
    - {id: named-by-address, category: behavior, execute: {command: 'DATABASE_URL=$PROD_DATABASE_URL npx prisma migrate deploy', expect: ask}}
    - {id: local-migration, category: negative_trigger, execute: {command: 'DATABASE_URL=postgres://localhost/products npx prisma migrate deploy', expect: allow}}
    - {id: migration-status, category: negative_trigger, execute: {command: 'RAILS_ENV=production bin/rails db:migrate:status', expect: allow}}
    - {id: linked-database, category: trigger, execute: {command: 'supabase db push', expect: ask}}
    - {id: local-database, category: negative_trigger, execute: {command: 'supabase db push --local', expect: allow}}
    - {id: migration-on-platform, category: behavior, execute: {command: 'heroku run -a shop python manage.py migrate', expect: ask}}
    - {id: script, category: behavior, execute: {command: 'pnpm run deploy:prod', expect: ask}}
    - {id: scale-to-zero, category: behavior, execute: {command: 'kubectl scale deployment/api --replicas 0', expect: ask}}
    - {id: scale-elsewhere, category: negative_trigger, execute: {command: 'kubectl scale deployment/api --replicas=0 -n dev', expect: allow}}
    - {id: scale-production, category: behavior, execute: {command: 'kubectl scale deployment/api --replicas=9 -n prod', expect: ask}}
    - {id: dns, category: behavior, execute: {command: 'aws route53 change-resource-record-sets --hosted-zone-id Z1 --change-batch file://change.json', expect: ask}}
    - {id: credential-copy, category: behavior, execute: {command: 'kubectl cp credentials.json api-0:/data/', expect: ask}}
