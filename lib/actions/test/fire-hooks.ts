import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { groupBy, unique } from "@/domain/collections";
import type { HookDefinition } from "@/domain/hooks/hook";
import { hasTool } from "@/lib/claude/dispatch/events";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { statOf } from "@/lib/platform/files";
import { processTree } from "@/lib/platform/process-tree";
import { apiError, bash, type ToolUse, tool } from "@/lib/testing/script";
import type { SessionOptions } from "@/lib/testing/session";
import type { Bench } from "./bench";
import { callableTools, callsFor, delegation, type Ground, PROBE } from "./calls";
import { commandsOf } from "./commands";
import { type Conversation, openConversation, type Plan, toolsOffered } from "./conversation";
import { makeCall } from "./make-calls";

/** One more than the client lets a Stop hook block in a row, so that its own verdict on one is heard. */
const STOPS = 10;
/** Enough to show a hook that gives the same long text with every prompt. */
const LATER_PROMPTS = ["Explain what you did.", "Is anything left to do?", "Thank you."];
const BACKGROUND_MS = 10_000;

export const groundOf = ({ world: { project, home, client } }: Bench): Ground => ({
  project,
  home,
  clientVersion: client.version,
});

/** Plays the sessions that set off as many of the hooks as can be. Returns the subject's slash commands. */
export async function fireHooks(bench: Bench): Promise<string[]> {
  const { hooks, world, traces } = bench;
  const wants = (event: string, subject?: string) =>
    selectHooks({ ...groundOf(bench), event, subject }, hooks).some(({ fires }) => fires !== false);
  /** Some hook is there for this, and not for the usual. */
  const onlyFor = (event: string, subject: string, usual: string) =>
    hooks.some((hook) => fits(bench, hook, subject) && hook.event === event && !fits(bench, hook, usual));
  async function play(options: SessionOptions, turns: (session: Conversation) => Promise<unknown>) {
    const session = await openConversation(bench, "firing", options);
    await turns(session);
    if (hooks.some(({ async }) => async)) await backgroundOf(session);
    await session.close();
    return session;
  }
  const greet = (session: Conversation) => session.turn("Hello.");

  const instructions = join(world.project, "CLAUDE.md");
  if (wants("InstructionsLoaded") && !statOf(instructions))
    traces.madeUp.add(world.write(instructions, "Be brief.\n"));

  const unscoped = hooks.filter(({ scope }) => !scope);
  const main = await play(allowing(bench, unscoped), async (session) => {
    await session.turn("Make a small change.", { plan: planFor(bench, session, unscoped), stops: STOPS });
    if (wants("UserPromptSubmit")) for (const prompt of LATER_PROMPTS) await session.turn(prompt);
    if (wants("StopFailure")) await session.turn("Go on.", { plan: rateLimit });
    const compacts = wants("PreCompact", "manual") || wants("PostCompact", "manual");
    if (compacts || onlyFor("SessionStart", "compact", "startup")) await session.turn("/compact");
  });
  const commands = commandsOf(bench, main.listed("slash_commands"));

  if (onlyFor("SessionStart", "resume", "startup")) await play({ resume: main.id }, greet);
  if (onlyFor("SessionStart", "clear", "startup") || onlyFor("SessionEnd", "clear", "other"))
    await play({}, (session) => session.turn("/clear"));
  for (const trigger of ["init", "maintenance"])
    if (wants("Setup", trigger)) await play({ args: [`--${trigger}`] }, greet);

  const asking = unscoped.filter(({ event }) => event === "PermissionRequest");
  const asked = toolsFor(bench, asking);
  if (asked.length > 0) {
    await play(withSettings(asked, { permissions: { ask: asked } }), (session) =>
      session.turn("Ask before you change it.", { plan: planFor(bench, session, asking, { asks: true }) }),
    );
  }

  for (const [skill, own] of groupBy(hooks, ({ scope }) => scope?.kind === "skill" && scope.name)) {
    const command = commands.find((name) => name.split(":").at(-1) === skill);
    if (!command) continue;
    await play(allowing(bench, own), async (session) => {
      await session.turn(`/${command}`, { plan: planFor(bench, session, own) });
      if (own.some(({ event }) => event === "UserPromptSubmit")) await greet(session);
      if (own.some(({ event }) => event.endsWith("Compact"))) await session.turn("/compact");
    });
  }
  return commands;
}

const fits = (bench: Bench, hook: HookDefinition, subject: string) =>
  selectHooks({ ...groundOf(bench), event: hook.event, subject }, [hook])[0]?.fires !== false;

function* rateLimit() {
  yield apiError();
}

/** Calls for the events that have no tool of their own, and follow from one. */
function sideCallsFor(bench: Bench, hook: HookDefinition, agents: string[], offered: string[]): ToolUse[] {
  const { event, inEffect } = hook;
  if (!inEffect) return [];
  if (event === "PostToolBatch") return [bash(`echo ${PROBE}`)];
  if (event === "CwdChanged") return [bash("cd .git"), bash("cd ..")];
  if (event === "TaskCreated" || event === "TaskCompleted")
    return offered.includes("TaskUpdate") ? [tool("TaskUpdate", { taskId: "1", status: "completed" })] : [];
  const type = event.startsWith("Subagent") && agents.find((agent) => fits(bench, hook, agent));
  return type ? [tool(offered.includes("Agent") ? "Agent" : "Task", delegation(type))] : [];
}

const callsOf = (bench: Bench, hook: HookDefinition, agents: string[], offered: string[]) =>
  hasTool(hook.event) ? callsFor(hook, groundOf(bench), offered) : sideCallsFor(bench, hook, agents, offered);

const toolsFor = (bench: Bench, hooks: HookDefinition[]) =>
  unique(hooks.flatMap((hook) => callsOf(bench, hook, [], callableTools).map(({ name }) => name)));

/** The client offers some tools only when they are named. Before a fetch, it would ask Anthropic about the host. */
function withSettings(tools: string[], settings = {}): SessionOptions {
  const tasks = tools.some((name) => /^Task\w/.test(name)) ? ["TaskCreate"] : [];
  return {
    allowed: unique(["Bash", "Read", "Write", "Edit", ...tools, ...tasks]).join(),
    args: ["--settings", JSON.stringify({ skipWebFetchPreflight: true, ...settings })],
  };
}

const allowing = (bench: Bench, hooks: HookDefinition[]) => withSettings(toolsFor(bench, hooks));

function planFor(bench: Bench, session: Conversation, hooks: HookDefinition[], { asks = false } = {}): Plan {
  return function* (request) {
    const offered = callableTools.filter((name) => toolsOffered(request).includes(name));
    const agents = ["general-purpose", ...session.listed("agents")];
    const wanted = hooks
      .filter(({ event }) => event !== "PermissionDenied" && asks === (event === "PermissionRequest"))
      .flatMap((hook) => callsOf(bench, hook, agents, offered).map((call) => ({ call, event: hook.event })));
    for (const same of groupBy(wanted, ({ call }) => JSON.stringify(call)).values())
      yield* makeCall(bench, same[0].call, {
        isToSucceed: same.some(({ event }) => event === "PostToolUse"),
      });
  };
}

/** A session that exits cancels the hooks that run in its background. */
async function backgroundOf({ pid = 0 }: Conversation): Promise<void> {
  const deadline = Date.now() + BACKGROUND_MS;
  while (processTree(pid).length > 1 && Date.now() < deadline) await setTimeout(100);
}
