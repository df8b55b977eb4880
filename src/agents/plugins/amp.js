
export default function (amp) {
  amp.on("tool.call", async (event, ctx) => {
    const call = { tool_name: event.tool, tool_input: event.input, session_id: event.thread?.id, tool_use_id: event.toolUseID };
    const { decision, reason } = judge("pre-tool", call);
    let allowed = decision === "allow";
    try {
      if (decision === "ask") allowed = await ctx.ui.confirm({ title: "chock", message: reason });
    } catch {
      // There is no UI to ask in, so the call stays refused.
    }
    return allowed ? { action: "allow" } : { action: "reject-and-continue", message: reason };
  });
  amp.on("tool.result", async (event) => {
    const call = { tool_name: event.tool, tool_input: event.input, session_id: event.thread?.id, tool_use_id: event.toolUseID };
    const { decision, reason, result } = judge("post-tool", { ...call, tool_response: event.output });
    if (decision !== "allow" || result !== undefined) return { status: "done", output: result ?? reason };
  });
  amp.on("agent.end", async (event) => {
    const { decision, reason } = judge("stop", { session_id: event.thread?.id });
    if (decision !== "allow") return { action: "continue", userMessage: reason };
  });
}
