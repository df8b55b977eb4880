description: Keeps agents out of customer data, and from editing migrations by hand.
hook:
  gate:
    kind: paths
    message: This is not for agents. Ask a person.
    params:
      rules:
        - id: customers
          reads: [customer-data/]
        - id: migrations
          writes: [db/migrations/]
          message: Run the migration generator instead.
