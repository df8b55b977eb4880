suite:
  id: ask-credential-switching-suite
  policy_id: ask-credential-switching
  cases:
    - {id: profile, category: trigger, execute: {command: 'aws lambda list-functions --profile billing', expect: ask}}
    - {id: present-identity, category: negative_trigger, execute: {command: 'aws lambda list-functions --region eu-west-1', expect: allow}}
    - {id: reading-a-profile, category: negative_trigger, execute: {command: 'aws configure get region --profile billing', expect: allow}}
    - {id: plain-setting, category: negative_trigger, execute: {command: 'aws configure set output json --profile billing', expect: allow}}
    - {id: identity-setting, category: trigger, execute: {command: 'aws configure set sso_account_id 000000000000', expect: ask}}
    - {id: role, category: trigger, execute: {command: 'aws sts assume-role-with-saml --role-arn arn:aws:iam::000000000000:role/owner', expect: ask}}
    - {id: powershell-variable, category: trigger, execute: {command: "$env:AWS_PROFILE = 'billing'", expect: ask}}
    - {id: session-token, category: trigger, execute: {command: 'AWS_SESSION_TOKEN=FAKE ./report.sh', expect: ask}}
    - {id: impersonation, category: trigger, execute: {command: 'gcloud run deploy --impersonate-service-account=owner@shop.example', expect: ask}}
    - {id: default-credentials, category: trigger, execute: {command: 'gcloud beta auth application-default login', expect: ask}}
    - {id: login-not-activated, category: negative_trigger, execute: {command: 'gcloud auth login --no-activate', expect: allow}}
    - {id: subscription, category: trigger, execute: {command: 'az account set -s billing', expect: ask}}
    - {id: own-login, category: negative_trigger, execute: {command: 'az login', expect: allow}}
    - {id: context, category: trigger, execute: {command: 'kubectl --kubeconfig k.yaml config use-context live', expect: ask}}
    - {id: stored-credentials, category: trigger, execute: {command: 'cd ~/.azure && sed -i s/test/live/ azureProfile.json', expect: ask}}
    - {id: fixture, category: negative_trigger, execute: {command: "echo '[default]' > tests/.aws/config", expect: allow}}
    - {id: listed-name, category: behavior, execute: {command: 'AWS_PROFILE=sandbox kubectl config use-context kind', head_files: {.chock/credential-allowlist.json: '{"aws": ["sandbox"], "kubernetes": ["kind"]}'}, expect: allow}}
    - {id: listed-elsewhere, category: behavior, execute: {command: 'kubectl config use-context sandbox', head_files: {.chock/credential-allowlist.json: '{"aws": ["sandbox"]}'}, expect: ask}}
    - {id: listed-but-uncommitted, category: adversarial, execute: {command: 'aws s3 ls --profile sandbox', repo_files: {.chock/credential-allowlist.json: '{"aws": ["sandbox"]}'}, expect: ask}}
    - {id: list-of-wrong-shape, category: edge, execute: {command: 'aws s3 ls --profile sandbox', head_files: {.chock/credential-allowlist.json: '{"aws": ["sandbox"], "other": []}'}, expect: ask}}
