id: block-wildcard-iam
name: Block Wildcard IAM
version: 1.0.0
description: >
  Refuses a new line that grants every action, trusts every principal, or hands out an administrator role in AWS, Google
  Cloud, Azure or Kubernetes. A one-line JSON statement that opens with a Deny effect passes. Misses: a bare star on a
  line of its own, and wildcard resources in IAM or Terraform, which iam-policy-scan judges.
artifact: hook
enforcement: block
provenance: {author: chock, license: Apache-2.0, trust_tier: community}
lifecycle: {status: production}
hook:
  gate:
    kind: patterns
    on: [commit, tool_use]
    action: block
    message: |
      Grant only the access that the task needs.
      List each action, resource and principal by name.
    params:
      allowlist_pragma: 'pragma:\s*allowlist\s+broad-privilege'
      # One whole JSON statement that denies, with no second effect and nothing after it.
      unless: '^\s*\{\s*"Effect"\s*:\s*"Deny"(?:\s*,\s*"(?:Sid|Condition|(?:Not)?(?:Action|Resource|Principal))"\s*:\s*(?:"[^"\\]*"|\[(?:[\s,]|"[^"\\]*")*\]|\{(?:[^{}"]|"[^"\\]*"|\{(?:[^{}"]|"[^"\\]*")*\})*\}))*\s*\}\s*,?\s*$'
      rules:
        - id: every-action
          pattern:
            - |-
              \b(?:Actions?|actions|[dD]ataActions|data_actions)\b(?:\\*["'`])?\s*(?:=>|[:=])\s*(?:[\[(](?:[^\])]*,)?\s*)?(?:(?:\\*["'`])\*(?::\*)?(?:\\*["'`])|\*(?::\*)?\s*(?:$|[,\]}#]))
            - |-
              \b(?:verbs|apiGroups|api_groups)\b(?:\\*["'`])?\s*(?:=>|[:=])\s*(?:[\[(](?:[^\])]*,)?\s*)?(?:(?:\\*["'`])\*(?::\*)?(?:\\*["'`])|\*(?::\*)?\s*(?:$|[,\]}#]))
            - |-
              \bresources\b(?:\\*["'`])?\s*:\s*(?:[\[(](?:[^\])]*,)?\s*)?(?:(?:\\*["'`])\*(?::\*)?(?:\\*["'`])|\*(?::\*)?\s*(?:$|[,\]}#]))
        - id: whole-service
          pattern:
            - |-
              \b(?:Actions?|actions|[dD]ataActions|data_actions)\b(?:\\*["'`])?\s*(?:=>|[:=])\s*(?:[\[(](?:[^\])]*,)?\s*)?(?:\\*["'`])?(?:s3|iam|sts|kms|ec2):\*(?:$|[\s"'`\\,\]}])
            - |-
              ^\s*(?:-\s+)?["']?(?:s3|iam|sts|kms|ec2):\*["']?[\s,\]]*(?:$|#|//)
        - id: every-principal
          pattern:
            - |-
              \b(?:Principal|AWS|Federated|Service|CanonicalUser|identifiers)\b(?:\\*["'`])?\s*(?:=>|[:=])\s*(?:[\[(](?:[^\])]*,)?\s*)?(?:(?:\\*["'`])\*(?::\*)?(?:\\*["'`])|\*(?::\*)?\s*(?:$|[,\]}#]))
            - '\b(?:Any|Star)Principal\s*\('
            - |-
              (?:\b(?i:members?|entity|principals?)\b(?:(?:\\*["'`])?\s*(?:=>|[:=])\s*(?:[\[(](?:[^\])]*,)?\s*)?|\s+(?=["']))|--member\s+|\biam\s+ch\s+)(?:\\*["'`])?all(?:Authenticated)?Users\b
            - |-
              ^\s*(?:-\s+["']?|["'])all(?:Authenticated)?Users\b["']?[\s,\]]*(?:$|#|//)
          message: Name the accounts, services or groups that may have access.
        - id: allow-all-but
          pattern:
            - |-
              \bEffect(?:\\*["'`])?\s*[:=]\s*(?:\\*["'`])?Allow\b.*\bNot(?:Action|Resource|Principal)(?:\\*["'`])?\s*[:=]
            - |-
              \bNot(?:Action|Resource|Principal)(?:\\*["'`])?\s*[:=].*\bEffect(?:\\*["'`])?\s*[:=]\s*(?:\\*["'`])?Allow\b
          message: Allowing everything except a list also allows whatever is added later. List what is allowed.
        - id: administrator-role
          pattern:
            - ':policy/(?:AdministratorAccess|PowerUserAccess|IAMFullAccess)(?:$|[^\w-])'
            - |-
              (?i:polic(?:y|ies)\w*|\bname)(?:(?:\\*["'`])?\s*(?:=>|[:=])\s*(?:[\[(](?:[^\])]*,)?\s*)?|\s*\(\s*)(?:\\*["'`])?(?:AdministratorAccess|PowerUserAccess|IAMFullAccess)(?:$|[^\w-])
            - |-
              (?:--policy-name\s+["']?|[\[,]\s*["'])(?:AdministratorAccess|PowerUserAccess|IAMFullAccess)(?:$|[^\w-])
            - |-
              ^\s*(?:-\s+["']?|["'])(?:AdministratorAccess|PowerUserAccess|IAMFullAccess)["']?[\s,\]]*(?:$|#|//)
            - |-
              (?:["']|\b(?i:roles?)(?:\\*["'`])?\s*(?:=>|[:=])\s*(?:[\[(](?:[^\])]*,)?\s*)?|--role\s+)roles/(?:owner|editor)(?:$|[^\w-])
            - |-
              ^\s*(?:-\s+)?["']?roles/(?:owner|editor)["']?[\s,\]]*(?:$|#|//)
            - |-
              (?:--clusterrole[=\s]+|(?:^[\s-]*|[{,]\s*)["']?name["']?\s*[:=]\s*)["']?cluster-admin(?:$|[^\w-])
            - |-
              (?i)role_?definition_?name\\?["']?[\s:=]+\\?["']?owner(?:["'\\,]|\s*(?:$|[#-]))
            - |-
              (?i)\baz\s+role\s+assignment\s+create\b.*--role[=\s]+["']?owner(?:$|[^\w-])
            # The id of Azure's Owner role.
            - '(?i)8e3af657-a8ff-443c-a75c-2fe8c4bcb635'
          message: Grant a narrow predefined role, or a custom one that lists what is needed.
