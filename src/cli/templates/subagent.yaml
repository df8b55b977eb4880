# A contract for a subagent. chock does not read or run it.
id: @ID@
name: @ID@
version: 0.0.1
description: Say what this subagent does, and when to hand work to it.
artifact: subagent
purpose: The one job that it has.
bounded_to: []
max_iterations: 5
input_schema:
  type: object
  properties:
    request: {type: string}
  required: [request]
output_schema:
  type: object
  properties:
    outcome: {type: string}
    result: {type: string}
  required: [outcome]
