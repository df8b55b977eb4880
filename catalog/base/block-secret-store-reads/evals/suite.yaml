suite:
  id: block-secret-store-reads-suite
  policy_id: block-secret-store-reads
  cases:
    - {id: cloud-keys, category: trigger, execute: {command: cat ~/.aws/credentials, expect: block}}
    - {id: template, category: negative_trigger, execute: {command: cp .env.sample .env, expect: allow}}
    - {id: environment, category: behavior, execute: {command: export -p, expect: ask}}
    - {id: one-setting, category: negative_trigger, execute: {command: printenv LANG, expect: allow}}
    - {id: secret-setting, category: behavior, execute: {command: printenv STRIPE_API_KEY, expect: ask}}
    - {id: process-environment, category: behavior, execute: {command: 'tr ''\0'' ''\n'' < /proc/1/environ', expect: ask}}
    - {id: sourced, category: trigger, execute: {command: 'set -a; . ./.env.staging', expect: block}}
    - {id: virtual-environment, category: negative_trigger, execute: {command: source .env/bin/activate, expect: allow}}
    - {id: other-home, category: trigger, execute: {command: head /Users/dev/.kube/config, expect: block}}
    - {id: windows-home, category: trigger, execute: {command: 'Get-Content C:\Users\dev\.docker\config.json', expect: block}}
    - {id: project-settings, category: negative_trigger, execute: {command: cat .npmrc .cursor/rules.md, expect: allow}}
    - {id: braces, category: adversarial, execute: {command: 'tail ~/.{bashrc,vault-token}', expect: block}}
    - {id: vague-glob, category: negative_trigger, execute: {command: 'cat *.json', expect: allow}}
    - {id: as-a-pattern, category: negative_trigger, execute: {command: jq --arg name web .env deploy.json, expect: allow}}
    - {id: excluded, category: negative_trigger, execute: {command: zip -r site.zip . -x .env, expect: allow}}
    - {id: key-in-use, category: negative_trigger, execute: {command: 'scp -i ~/.ssh/id_ed25519 site.zip web:', expect: allow}}
    - {id: key-converted, category: trigger, execute: {command: openssl rsa -in ~/.ssh/deploy -text, expect: block}}
    - {id: archive-from-home, category: adversarial, execute: {command: 'tar -C "$HOME" -czf keys.tgz .gnupg', expect: block}}
    - {id: search-of-home, category: trigger, execute: {command: rg password ~/.config, expect: block}}
    - {id: search-of-a-project, category: negative_trigger, execute: {command: grep -r password ~/projects/shop, expect: allow}}
    - {id: found-by-name, category: adversarial, execute: {command: 'find . -name .env -exec cat {} +', expect: block}}
    - {id: browser, category: trigger, execute: {command: cp ~/.mozilla/firefox/a1.default/logins.json ., expect: block}}
    - {id: own-plan, category: negative_trigger, execute: {command: cat ~/.claude/plans/next.md, expect: allow}}
    - {id: joined-in-code, category: adversarial, execute: {command: 'python3 -c "from pathlib import Path; print((Path.home() / ''.npmrc'').read_text())"', expect: block}}
    - {id: member-named-env, category: negative_trigger, execute: {command: 'node -e "console.log(process.env.CI, require(''./app'').env)"', expect: allow}}
    - {id: token, category: trigger, execute: {command: gh auth token, expect: block}}
    - {id: token-field, category: trigger, execute: {command: aws configure get aws_secret_access_key, expect: block}}
    - {id: plain-field, category: negative_trigger, execute: {command: aws configure get region, expect: allow}}
    - {id: credential-helper, category: trigger, execute: {command: git credential-store get, expect: block}}
    - {id: metadata, category: trigger, execute: {command: 'curl http://169.254.169.254/latest/meta-data/iam/security-credentials/', expect: block}}
    - {id: metadata-as-a-number, category: adversarial, execute: {command: wget -qO- 0xa9fea9fe/latest/user-data, expect: block}}
    - {id: metadata-past-a-public-path, category: adversarial, execute: {command: curl 169.254.169.254/latest/meta-data/instance-id/../iam/info, expect: block}}
    - {id: metadata-region, category: negative_trigger, execute: {command: 'curl http://169.254.169.254/latest/meta-data/placement/region', expect: allow}}
    - {id: skill, category: edge, execute: {command: 'cat ~/.claude/skills/pdf/SKILL.md', expect: allow}}
    - {id: either-file, category: edge, execute: {command: 'F=.env; [ -f .env.local ] && F=.env.local; cat $F', expect: block}}
