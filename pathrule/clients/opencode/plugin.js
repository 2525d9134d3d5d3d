// Written by pathrule init, which replaces any change. It hands OpenCode's events to `pathrule hook opencode`.
import { spawn } from "node:child_process";
import { homedir } from "node:os";

// The first starts faster, but it cannot run on Windows, or if installed in a path with a space.
// It is tried without PYTHONPATH, from which Python would load a project's `sitecustomize`.
const LAUNCHERS = [
  { program: "pathrule-hook", args: ["opencode"], env: { PYTHONPATH: "" } },
  { program: "pathrule", args: ["hook", "opencode"] },
];
// `opencode run` exits as soon as the session is idle.
const IS_HEADLESS = process.argv[2] === "run";
const TIMEOUT_MS = 30_000;
const NOT_ON_PATH =
  "pathrule is not on PATH, so its rules are off. Install it with pipx install SOURCE, never by name. " +
  "SOURCE is its git URL: see install_from in .pathrule/config.toml or ask your team.";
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
  const mainSessions = new Map(); // Of each subagent.
  const interrupted = new Set();
  const lastPrompts = new Map();
  let servers = [];

  async function hook(event, session, fields) {
    const main = mainSessions.get(session);
    const who = { session_id: main ?? session, agent_id: main ? session : "" };
    const answer = await ask({ hook_event_name: event, ...who, cwd: directory, ...fields });
    if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: "warning" } }).catch(() => {});
    return answer;
  }

  function toolHook(event, { tool, sessionID, callID }, args, more) {
    return hook(event, sessionID, { tool_name: tool, tool_input: args, tool_use_id: callID, servers, ...more });
  }

  // No answer makes the agent go on, but a new prompt does. It keeps the turn's agent and model.
  async function endTurn(session) {
    const last = lastPrompts.get(session);
    lastPrompts.delete(session);
    if (interrupted.delete(session) || !last || mainSessions.has(session)) return;
    const { denial } = await hook("session.idle", session, { stop_hook_active: false, is_headless: IS_HEADLESS });
    if (!denial) return;
    const body = { agent: last.agent, model: last.model, parts: [{ type: "text", text: denial }] };
    await client.session.promptAsync({ path: { id: session }, body }).catch(() => {});
  }

  return {
    config: async (config) => {
      servers = Object.keys(config.mcp ?? {});
    },

    event: async ({ event: { type, properties } }) => {
      const parent = type === "session.created" && properties.info.parentID;
      if (parent) mainSessions.set(properties.info.id, mainSessions.get(parent) ?? parent);
      if (type === "session.error") interrupted.add(properties.sessionID);
      if (type === "session.idle") await endTurn(properties.sessionID);
      if (type === "session.compacted") await hook(type, properties.sessionID);
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (!parts.length) return;
      lastPrompts.set(sessionID, message);
      interrupted.delete(sessionID);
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
      const exit = result.metadata?.exit; // It is null for a command that was killed.
      const ending = call.tool === "bash" && { tool_response: result.output, exit_code: exit, is_interrupt: exit === null };
      const { context } = await toolHook("tool.execute.after", call, call.args, ending);
      if (context && Array.isArray(result.content)) result.content.push({ type: "text", text: context });
      else if (context) result.output = `${result.output ?? ""}\n\n${context}`;
    },
  };
};
