// Written by pathrule init, which replaces any change. It hands OpenCode's events to `pathrule hook opencode`.
import { spawn } from "node:child_process";
import { homedir } from "node:os";

// The first starts faster, but it cannot run on Windows, or if installed in a path with a space.
// It is tried without PYTHONPATH, from which Python would load a project's `sitecustomize`.
const LAUNCHERS = [
  { program: "pathrule-hook", args: ["opencode"], env: { PYTHONPATH: "" } },
  { program: "pathrule", args: ["hook", "opencode"] },
];
const TIMEOUT_MS = 30_000;
const NOT_ON_PATH = "pathrule is not on PATH, so its rules are off.";
const FAILED = "pathrule failed, so a call went unchecked: see pathrule doctor.";

let wasMissing = false;

// Resolves to what the program printed. Rejects if it could not start, or did not end well.
function run({ program, args, env }, input) {
  return new Promise((resolve, reject) => {
    // Not in the project, where Windows would look for the program first.
    const options = { cwd: homedir(), stdio: ["pipe", "pipe", "ignore"], windowsHide: true };
    const child = spawn(program, args, { ...options, env: { ...process.env, ...env } });
    // spawn's own timeout would keep the client alive after a program that failed to start.
    const timer = setTimeout(() => child.kill(), TIMEOUT_MS);
    timer.unref?.();
    let output = "";
    child.on("error", reject);
    child.on("close", (code) => {
      clearTimeout(timer);
      if (code === 0) resolve(output);
      else reject({ timedOut: child.killed });
    });
    child.stdout.on("data", (chunk) => (output += chunk));
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  });
}

// Never throws: to OpenCode, an error before a tool is a denial.
async function ask(payload) {
  let isMissing = false;
  for (const launcher of LAUNCHERS) {
    try {
      const answer = JSON.parse((await run(launcher, JSON.stringify(payload))) || "{}");
      wasMissing = false;
      return answer;
    } catch (error) {
      isMissing = error.code === "ENOENT";
      if (error.timedOut) break;
    }
  }
  if (!isMissing) return { notice: FAILED };
  const isNews = !wasMissing || payload.hook_event_name === "session.start";
  wasMissing = true;
  return isNews ? { notice: NOT_ON_PATH } : {};
}

export const Pathrule = async ({ client, directory }) => {
  const started = new Set();
  const subagents = new Set();
  let servers = [];

  async function hook(event, session, fields) {
    const agent = subagents.has(session) ? session : "";
    const answer = await ask({ hook_event_name: event, session_id: session, agent_id: agent, cwd: directory, ...fields });
    if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: "warning" } }).catch(() => {});
    return answer;
  }

  function toolHook(event, { tool, sessionID, callID }, args, output) {
    return hook(event, sessionID, { tool_name: tool, tool_input: args, tool_response: output, tool_use_id: callID, servers });
  }

  return {
    config: async (config) => {
      servers = Object.keys(config.mcp ?? {});
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) subagents.add(properties.info.id);
      if (type === "session.compacted") await hook(type, properties.sessionID);
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (!parts.length) return;
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const answers = started.has(sessionID) ? [] : [await hook("session.start", sessionID)];
      started.add(sessionID);
      answers.push(await hook("chat.message", sessionID, { prompt: typed.map((part) => part.text).join("\n") }));
      const text = answers.flatMap((answer) => answer.context ?? []).join("\n");
      // A part without an id ends the run. This one sorts after the user's.
      const id = `${parts.at(-1).id}p`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text });
    },

    "tool.execute.before": async (call, { args }) => {
      const { denial } = await toolHook("tool.execute.before", call, args);
      if (denial) throw new Error(denial);
    },

    "tool.execute.after": async (call, result) => {
      if (!result) return;
      const printed = call.tool === "bash" ? result.output : undefined;
      const { context } = await toolHook("tool.execute.after", call, call.args, printed);
      if (context && Array.isArray(result.content)) result.content.push({ type: "text", text: context });
      else if (context) result.output = `${result.output ?? ""}\n\n${context}`;
    },
  };
};
