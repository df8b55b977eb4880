
const server = async ({ directory } = {}) => {
  const call = (input, args) => ({
    tool_name: input.tool,
    tool_input: args,
    session_id: input.sessionID,
    tool_use_id: input.callID,
    cwd: directory,
  });
  return {
    "tool.execute.before": async (input, output) => {
      const { decision, reason } = judge("pre-tool", call(input, output.args));
      if (decision !== "allow") throw new Error(reason);
    },
    "tool.execute.after": async (input, output) => {
      judge("post-tool", { ...call(input, input.args), tool_response: { exit_code: output?.metadata?.exit } });
    },
    "shell.env": async (_input, output) => {
      output.env.AI_AGENT = agent;
    },
  };
};
