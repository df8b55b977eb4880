suite:
  id: block-wildcard-iam-suite
  policy_id: block-wildcard-iam
  cases:
    - id: every-action
      category: trigger
      execute: {files: {role.yaml: 'Action: "*"'}, expect: block}
    - id: named-actions
      category: negative_trigger
      execute: {files: {role.yaml: 'Action: [sqs:SendMessage, "s3:List*"]'}, expect: allow}
    - id: escaped-json
      category: trigger
      execute: {files: {role.tf: 'policy = "{\"Action\": [\"*:*\"]}"'}, expect: block}
    - id: resource-wildcard
      category: negative_trigger
      execute: {files: {role.tf: 'resources = ["*"]'}, expect: allow}
    - id: kubernetes-resources
      category: trigger
      execute: {files: {role.yaml: 'resources: [pods, "*"]'}, expect: block}
    - id: yaml-alias
      category: negative_trigger
      execute: {files: {role.yaml: "Action: *read-only"}, expect: allow}
    - id: service-item
      category: trigger
      execute: {files: {role.yaml: "  - kms:*"}, expect: block}
    - id: principal
      category: trigger
      execute: {files: {trust.json: '"Principal": {"AWS": "*"}'}, expect: block}
    - id: cdk
      category: trigger
      execute: {files: {stack.ts: "bucket.grantRead(new iam.AnyPrincipal())"}, expect: block}
    - id: public-member
      category: trigger
      execute: {files: {main.tf: 'members = ["allUsers"]'}, expect: block}
    - id: variable-named-all-users
      category: negative_trigger
      execute: {files: {a.js: 'const allUsers = useQuery(["allUsers"])'}, expect: allow}
    - id: allow-all-but
      category: trigger
      execute: {files: {role.json: '{"NotResource": "arn:aws:s3:::x", "Effect": "Allow"}'}, expect: block}
    - id: managed-policy
      category: trigger
      execute: {files: {stack.ts: 'ManagedPolicy.fromAwsManagedPolicyName("IAMFullAccess")'}, expect: block}
    - id: narrower-policy
      category: negative_trigger
      execute: {files: {a.tf: 'arn = "arn:aws:iam::aws:policy/AdministratorAccess-Amplify"'}, expect: allow}
    - id: editor
      category: trigger
      execute: {files: {a.sh: "gcloud projects add-iam-policy-binding p --role=roles/editor"}, expect: block}
    - id: cluster-admin
      category: trigger
      execute: {files: {binding.yaml: "  name: cluster-admin"}, expect: block}
    - id: azure-owner
      category: trigger
      execute: {files: {a.sh: "az role assignment create --assignee app --role Owner"}, expect: block}
    - id: prose
      category: negative_trigger
      execute:
        files: {notes.md: "We avoid AdministratorAccess, roles/owner and cluster-admin, and never share with allUsers."}
        expect: allow
    - id: deny
      category: behavior
      execute:
        event: commit
        files: {scp.json: '{"Effect": "Deny", "Principal": "*", "Action": "s3:*", "Condition": {"Bool": {"aws:SecureTransport": "false"}}},'}
        expect: allow
    - id: deny-then-allow
      category: behavior
      execute: {event: commit, files: {scp.json: '{"Effect": "Deny", "Action": "*", "Effect": "Allow"}'}, expect: block}
