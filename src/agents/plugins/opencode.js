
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
      // An MCP tool gives `content`, and any other `output`.
      const response = { output: output?.output, content: output?.content, exit_code: output?.metadata?.exit };
      const { decision, reason, result } = judge("post-tool", { ...call(input, input.args), tool_response: response });
      if (decision !== "allow") throw new Error(reason);
      if (typeof result?.output === "string") output.output = `${result.output}\n\n${reason}`;
      if (Array.isArray(result?.content)) output.content = [...result.content, { type: "text", text: reason }];
    },
    "chat.message": async (input, { parts }) => {
      const texts = parts.filter((part) => part.type === "text");
      if (!texts.length) return;
      // The synthetic parts are the files that the prompt names, which the client has read already.
      const prompt = texts.filter((part) => !part.synthetic).map((part) => part.text).join("\n");
      const { decision, reason } = judge("prompt", { prompt, session_id: input.sessionID, cwd: directory });
      // A throw would show the person only "Unexpected server error", so the reason takes the prompt's place.
      if (decision !== "allow") parts.splice(0, parts.length, { ...texts[0], synthetic: false, text: `Only repeat this to me:\n${reason}` });
      else if (reason) texts.at(-1).text += `\n\n${reason}`;
    },
    "shell.env": async (_input, output) => {
      output.env.AI_AGENT = agent;
    },
  };
};
