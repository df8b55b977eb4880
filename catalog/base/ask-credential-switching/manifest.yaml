id: ask-credential-switching
name: Review Cloud Identity Switches
version: 1.0.0
description: >
  Asks before an agent's command takes on another AWS, Google Cloud, Azure or Kubernetes identity, or changes a cloud
  tool's stored credentials. A name passes once it is committed under aws, gcloud, azure or kubernetes in
  .chock/credential-allowlist.json. Where the client cannot ask, it only warns. Misses: KUBECONFIG, the --context and
  --account options, kubectx, and variables set outside the line.
artifact: rule
enforcement: verify
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
rule:
  text: Keep the cloud identity that the session began with. Ask before using another profile, role, account or context.
hook:
  gate:
    kind: builtin
    on: [command]
    action: ask
    message: Confirm before acting as another cloud identity.
    params:
      check: ask-credential-switching
      profile_variables: AWS_PROFILE AWS_DEFAULT_PROFILE
      key_variables: AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN
      identity_settings: [aws_access_key_id, aws_secret_access_key, aws_session_token, role_arn, source_profile, credential_source,
        credential_process, web_identity_token_file, "sso_*"]
      credential_paths: ~/.aws/credentials ~/.aws/config ~/.config/gcloud ~/.azure
      rules:
        - id: identity-switch
          message: >
            Another identity may reach production. `aws sts get-caller-identity` and `kubectl config current-context` show the
            present one. A person can commit names that need no question to .chock/credential-allowlist.json.
