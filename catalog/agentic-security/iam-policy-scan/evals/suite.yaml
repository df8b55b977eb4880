suite:
  id: iam-policy-scan-suite
  policy_id: iam-policy-scan
  cases:
    - id: everything
      category: trigger
      execute:
        expect: block
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "*:*", "Resource": ["*"]}]}'
    - id: named
      category: negative_trigger
      execute:
        expect: allow
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": ["sqs:SendMessage", "ec2:Describe*"], "Resource": "*"}]}'
    - id: any-action-on-one-queue
      category: behavior
      execute:
        expect: ask
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "*", "Resource": "arn:aws:sqs:::jobs"}]}'
    - id: whole-service
      category: trigger
      execute:
        expect: block
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "action": "KMS:*", "resource": "*"}]}'
    - id: inverted
      category: trigger
      execute:
        expect: block
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "NotAction": "iam:*", "Resource": "*"}]}'
    - id: anyone
      category: trigger
      execute:
        expect: block
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "sqs:SendMessage", "Principal": "*"}]}'
    - id: anyone-but-one
      category: trigger
      execute:
        expect: block
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "*"}, "Condition": {"StringNotEquals": {"aws:PrincipalOrgID": "o-1"}}}]}'
    - id: anyone-of-ours
      category: negative_trigger
      execute:
        expect: allow
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "*"}, "Condition": {"StringEquals": {"aws:PrincipalOrgID": "o-1"}}}]}'
    - id: other-account
      category: behavior
      execute:
        expect: ask
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "arn:aws:iam::111122223333:root"}}]}'
    - id: other-account-with-proof
      category: negative_trigger
      execute:
        expect: allow
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "111122223333"}, "Condition": {"StringEquals": {"sts:ExternalId": "x"}}}]}'
    - id: terraform-default-effect
      category: trigger
      execute:
        expect: block
        files:
          main.tf: |
            data "aws_iam_policy_document" "a" {
              statement {
                actions = ["iam:*"]
                resources = ["*"]
              }
            }
    - id: terraform-deny
      category: negative_trigger
      execute:
        expect: allow
        files:
          main.tf: |
            data "aws_iam_policy_document" "a" {
              statement {
                effect = "Deny"
                actions = ["*"]
                resources = ["*"]
              }
            }
    - id: terraform-anyone
      category: trigger
      execute:
        expect: block
        files:
          main.tf: |
            data "aws_iam_policy_document" "a" {
              statement {
                actions = ["sns:Publish"]
                principals {
                  type = "*"
                  identifiers = ["*"]
                }
              }
            }
    - id: heredoc
      category: behavior
      execute:
        expect: ask
        files:
          main.tf: |
            locals {
              policy = <<-END
                {"Statement": {"Effect": "Allow", "Action": "s3:*", "Resource": ${jsonencode(var.arns)}}}
              END
            }
    - id: policy-in-a-string
      category: trigger
      execute:
        expect: block
        files:
          stack.json: '{"Policy": "{\"Statement\": [{\"Effect\": \"Allow\", \"Action\": \"*:*\", \"Resource\": [\"*\"]}]}"}'
    - id: joined-resource
      category: behavior
      execute:
        expect: ask
        files:
          stack.yaml: |
            Effect: Allow
            Action: s3:*
            Resource: !Join ["/", [!Ref Bucket, "*"]]
    - id: managed-administrator
      category: trigger
      execute:
        expect: block
        files:
          stack.yaml: 'ManagedPolicyArns: [arn:aws:iam::aws:policy/AdministratorAccess]'
    - id: subscription
      category: trigger
      execute:
        expect: block
        files:
          main.tf: |
            resource "azurerm_role_assignment" "a" {
              scope = data.azurerm_subscription.main.id
              role_definition_name = "Contributor"
            }
    - id: resource-group
      category: negative_trigger
      execute:
        expect: allow
        files:
          main.tf: |
            resource "azurerm_role_assignment" "a" {
              scope = azurerm_resource_group.app.id
              role_definition_name = "Contributor"
            }
    - id: arm-subscription
      category: trigger
      execute:
        expect: block
        files:
          deploy.json: '{"$schema": "subscriptionDeploymentTemplate.json#", "variables": {"role": "b24988ac-6180-42a0-ab88-20f7382dd24c"}, "resources": [{"type": "Microsoft.Authorization/roleAssignments", "properties": {"roleDefinitionId": "[variables(''role'')]"}}]}'
    - id: arm-resource-group
      category: negative_trigger
      execute:
        expect: allow
        files:
          deploy.json: '{"$schema": "deploymentTemplate.json#", "variables": {"role": "b24988ac-6180-42a0-ab88-20f7382dd24c"}, "resources": [{"type": "Microsoft.Authorization/roleAssignments", "properties": {"roleDefinitionId": "[variables(''role'')]"}}]}'
    - id: bicep-by-variable
      category: trigger
      execute:
        expect: block
        files:
          a.bicep: |
            targetScope = 'managementGroup'
            var role = 'b24988ac-6180-42a0-ab88-20f7382dd24c'
            resource a 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
              properties: { roleDefinitionId: role }
            }
    - id: chart-binds-admin
      category: trigger
      execute:
        expect: block
        files:
          binding.yaml: |
            {{- if .Values.rbac }}
            kind: ClusterRoleBinding
            metadata:
              name: {{ .Release.Name }}
            roleRef: {name: cluster-admin}
            {{- end }}
    - id: any-verb
      category: trigger
      execute:
        expect: block
        files:
          role.yaml: |
            kind: ServiceAccount
            ---
            kind: ClusterRole
            rules:
              - {resources: [pods], verbs: ["*"]}
    - id: any-group
      category: behavior
      execute:
        expect: ask
        files:
          role.yaml: |
            kind: ServiceAccount
            ---
            kind: ClusterRole
            rules:
              - {apiGroups: ["*"], resources: [pods], verbs: [get]}
    - id: effect-twice
      category: trigger
      execute:
        expect: block
        files:
          role.json: '{"Effect": "Deny", "Action": "s3:GetObject", "Effect": "Allow"}'
    - id: cut-short
      category: trigger
      execute:
        expect: block
        files:
          role.json: '{"Effect": "Allow", "Action": ['
    - id: broken-but-unrelated
      category: negative_trigger
      execute:
        expect: allow
        files:
          a.json: '{"sideEffects": [,'
    - id: comment-waiver
      category: negative_trigger
      execute:
        expect: allow
        files:
          main.tf: |
            data "aws_iam_policy_document" "a" {
              statement {
                # pragma: allowlist broad-privilege
                actions = ["*"]
                resources = ["*"]
              }
            }
    - id: persons-sidecar
      category: negative_trigger
      execute:
        expect: allow
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "*:*", "Resource": ["*"]}]}'
          .chock/iam-policy-scan.json: '{"version": 1, "waive": [{"path": "role.json", "rule": "iam-admin-grant", "id": "f3acbfbee065"}]}'
    - id: agents-sidecar
      category: behavior
      execute:
        expect: block
        event: tool_use
        repo_files:
          .chock/iam-policy-scan.json: '{"version": 1, "waive": [{"path": "role.json", "rule": "iam-admin-grant", "id": "f3acbfbee065"}]}'
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "*:*", "Resource": ["*"]}]}'
    - id: old-grant-renamed
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          role.json: '{"Statement": [{"Effect": "Allow", "Action": "*:*", "Resource": ["*"]}]}'
        files:
          role.json: '{"Statement": [{"Effect": "Allow", "Sid": "Admin", "Resource": ["*"], "Action": "*:*"}]}'
    - id: inverted-field-is-passed-on
      category: negative_trigger
      execute:
        files: {iam.tf: "data \"aws_iam_policy_document\" \"own\" {\n  statement {\n    effect = each.value.effect\n    not_resources = try(each.value.not_resources, null)\n  }\n}\n"}
        expect: allow
    - id: inverted-field-in-a-type
      category: negative_trigger
      execute:
        files: {inputs.tf: "variable \"rule\" {\n  type = object({effect = string, not_actions = list(string)})\n}\n"}
        expect: allow
    - id: inverted-field-lists-a-reference
      category: behavior
      execute:
        files: {iam.tf: "data \"aws_iam_policy_document\" \"own\" {\n  statement {\n    actions = [\"s3:GetObject\"]\n    not_resources = [aws_s3_bucket.logs.arn]\n  }\n}\n"}
        expect: block
