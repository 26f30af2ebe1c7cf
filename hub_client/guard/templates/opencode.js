export const SkillwardGuard = async ({ client, directory }) => {
  // OpenCode reads its skills once, so the guard's session is this process.
  const context = { cwd: directory, session_id: crypto.randomUUID() };
  const showMessage = (message) =>
    client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
  const startSession = async () => (await runHook("session", context)).systemMessage;
  const enforceDecision = async (event, payload) => {
    const { decision, reason } = await runHook(event, { ...context, ...payload });
    if (!decision) return;
    showMessage(reason);
    throw new Error(reason);
  };
  const initialNotice = await startSession();
  const sessions = new Set();
  return {
    "chat.message": async ({ sessionID }) => {
      if (sessions.has(sessionID)) return;
      const notice = sessions.add(sessionID).size === 1 ? initialNotice : await startSession();
      if (notice) showMessage(notice);
    },
    "command.execute.before": ({ command }) => enforceDecision("command", { command_name: command }),
    "tool.execute.before": ({ tool }, { args }) =>
      enforceDecision(tool === "skill" ? "skill" : "tool", { tool_name: tool, tool_input: args }),
  };
};
