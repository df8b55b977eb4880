id: iam-policy-scan
name: Scan IAM Policies
version: 1.0.0
description: >
  Parses AWS policies, CloudFormation, Terraform, ARM, Bicep and Kubernetes RBAC, and refuses a new grant of everything,
  to anyone, or of a whole subscription or cluster. Asks when the wildcard is held to named resources. Misses: computed
  grants, wildcards of other services, partial wildcards, other Azure roles, Terraform's Kubernetes resources, and
  templated YAML that cannot be read before it is rendered.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
compliance:
  owasp_asi: [{control: ASI03, coverage: partial}]
hook:
  gate:
    kind: builtin
    on: [commit, tool_use]
    action: block
    message: Grant named actions on named resources to named principals.
    files: ["(?i)*.json", "(?i)*.jsonc", "(?i)*.yaml", "(?i)*.yml", "(?i)*.template", "(?i)*.tf", "(?i)*.tfvars", "(?i)*.hcl", "(?i)*.bicep"]
    params:
      check: iam-policy-scan
      # A person waives a grant with this comment on its line or just above, or by its id in .chock/iam-policy-scan.json:
      # {"version": 1, "waive": [{"path": "...", "rule": "...", "id": "...", "reason": "..."}]}
      allowlist_pragma: 'pragma: allowlist\s+broad-privilege'
      sensitive_services: s3 iam sts kms ec2
      caller_keys: >-
        principalorgid principalorgpaths principalarn principalaccount sourceaccount sourcearn sourceorgid sourceorgpaths
        externalid
      proof_keys: externalid multifactorauthpresent multifactorauthage
      admin_policies: administratoraccess
      azure_roles: owner contributor 8e3af657-a8ff-443c-a75c-2fe8c4bcb635 b24988ac-6180-42a0-ab88-20f7382dd24c
      grant_words: >-
        (?i)\beffect[\\"']*\s*[:=]\s*[\\"']*allow|\bstatement[\\"']*\s*[:=]\s*[\[{]|\baction[\\"']*\s*[:=][\s\[\\"'-]*\*|aws_iam_policy_document|azurerm_role_assignment|authorization/roleassignments|\bcluster-admin\b|kind:\s*(cluster)?role(binding)?\b
      rules:
        - {id: iam-admin-grant, action: block, message: List the actions and the resources that the workload uses.}
        - {id: iam-action-wildcard, action: ask, message: List the actions that the workload uses on this resource.}
        - {id: iam-service-wildcard, action: block, message: "List the actions of this service that the workload uses, on named resources."}
        - {id: iam-admin-policy, action: block, message: Attach a policy that holds only what the workload uses.}
        - {id: iam-allow-inverted, action: block, message: Say what is allowed. An allow of all but a few things grows as AWS adds more.}
        - {id: iam-principal-wildcard, action: block, message: "Name the principal, or add a condition that limits who it is."}
        - {id: iam-trust-wildcard, action: block, message: "Name who may assume the role, or require your organization's id in a condition."}
        - {id: iam-trust-cross-account, action: ask, message: Require an ExternalId or MFA from the other account.}
        - {id: azure-subscription-owner, action: block, message: "Assign a narrower role, or assign it on one resource group."}
        - {id: k8s-cluster-admin-binding, action: block, message: Bind a role that holds only what the subject uses.}
        - {id: k8s-rbac-wildcard, action: block, message: "List the verbs, resources and API groups."}
        - {id: iam-duplicate-key, action: block, message: Give the key once. Readers differ on which copy counts.}
        - {id: iam-unreadable, action: block, message: "Mend the syntax, or split the file, so that its grants can be checked."}
