// Written by `skillward guard install`. Remove it with `skillward guard uninstall`.
import { execFile } from "node:child_process";

const [PROGRAM, ...ARGUMENTS] = __HOOK_ARGUMENTS__;
const TIMEOUT_MS = __TIMEOUT_SECONDS__ * 1000;

// Resolves to the hook's output. If the hook cannot run, only the use of a skill is refused.
function runHook(event, payload) {
  const input = JSON.stringify(payload);
  return new Promise((resolve) => {
    const child = execFile(PROGRAM, [...ARGUMENTS, event], { timeout: TIMEOUT_MS }, (error, output) => {
      if (!error) return resolve(JSON.parse(output || "{}"));
      const reason = `Skillward's guard did not run (${error.code ?? error.signal}). Run \`skillward guard install\`.`;
      const isSkillUse = event === "skill" || event === "command" || input.includes("SKILL.md");
      resolve(isSkillUse ? { decision: "deny", reason } : { systemMessage: reason });
    });
    child.stdin.on("error", () => {}); // the callback reports the failure
    child.stdin.end(input);
  });
}
