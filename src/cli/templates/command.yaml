description: Refuses terraform apply without -target.
hook:
  gate:
    kind: command
    message: Apply one resource at a time, as in `terraform apply -target=module.app`.
    params:
      rules:
        - id: untargeted-apply
          program: terraform
          subcommand: apply
          unless: {flags: -target}
