// A gateway's session can last for days, so the session check is repeated.
const SESSION_CHECK_INTERVAL_MS = 3600 * 1000;
const sessions = new Map(); // the time of the latest check, by session id

export default {
  id: "skillward-guard",
  name: "Skillward guard",
  register(api) {
    const options = { timeoutMs: 2 * TIMEOUT_MS };
    // A tool call's context has no workspace.
    const getWorkspace = ({ workspaceDir, agentId }) =>
      workspaceDir ?? api.runtime.agent.resolveAgentWorkspaceDir(api.config, agentId);
    const buildPayload = (context) => ({ cwd: getWorkspace(context), session_id: context.sessionId });

    api.on("before_agent_reply", async (_event, context) => {
      if (Date.now() - (sessions.get(context.sessionId) ?? 0) < SESSION_CHECK_INTERVAL_MS) return;
      sessions.set(context.sessionId, Date.now());
      const { systemMessage } = await runHook("session", buildPayload(context));
      if (systemMessage) api.logger.warn(systemMessage);
    }, options);

    // A slash command only tells the model to read the skill's file, so this covers it too.
    api.on("before_tool_call", async ({ toolName, params }, context) => {
      const call = { ...buildPayload(context), tool_name: toolName, tool_input: params };
      const { decision, reason } = await runHook("tool", call);
      if (decision === "deny") return { block: true, blockReason: reason };
      if (decision === "ask") {
        const allowedDecisions = ["allow-once", "deny"];
        return { requireApproval: { title: "Skillward", description: reason, allowedDecisions } };
      }
    }, options);
  },
};
