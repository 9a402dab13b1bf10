import { oneLine } from "@/domain/text/format";
import { isObject } from "@/domain/text/json";
import { apiError, type ModelRequest, type Step, tool } from "@/lib/testing/script";
import type { SessionOptions } from "@/lib/testing/session";
import type { Bench, Purpose } from "./bench";

/** The model's steps in one turn. Each `yield` gives back the request that follows it. */
export type Plan = (request: ModelRequest) => Generator<Step, void, ModelRequest>;

export interface TurnOptions {
  plan?: Plan;
  /** What the model says once the plan is done, and how often before a loop is cut off. */
  reply?: string;
  stops?: number;
}

/** The prompt of a made-up subagent, by which its requests are known. */
export const SUBAGENT_ERRAND = "Say that all is well, as the subagent of a test.";

/** An API error ends a turn with no Stop, so no hook can hold it. */
const CUT_OFF = apiError(400, "invalid_request_error");
const SILENCE_S = 90;

/** A session that hung or whose client died. Nothing more can be learnt from it. */
export class BrokenSession extends Error {}

export const toolsOffered = ({ body }: ModelRequest): string[] =>
  [body.tools].flat().flatMap((one) => (isObject(one) ? String(one.name) : []));

export type Conversation = Awaited<ReturnType<typeof openConversation>>;

/** A session that takes turn after turn, each of which ends whatever its hooks do. */
export async function openConversation(bench: Bench, purpose: Purpose, options: SessionOptions = {}) {
  let answer: (request: ModelRequest) => Step = () => CUT_OFF;
  const session = await bench.world.claude({
    ...options,
    prompt: null,
    plugins: bench.plugins,
    // A made-up call must reach no real MCP server.
    args: ["--strict-mcp-config", ...(options.args ?? [])],
    script: Object.assign((request: ModelRequest) => answer(request), { verdicts: [] }),
  });
  bench.sessions.push({ ...session, purpose });

  let isWaitingForUs = false;
  async function watched<Result>(work: Promise<Result>): Promise<Result> {
    let [heard, silentFor] = [0, 0];
    const timer = setInterval(() => {
      const { length } = session.output.stdout;
      silentFor = length === heard && !isWaitingForUs ? silentFor + 1 : 0;
      heard = length;
      if (silentFor === SILENCE_S) void session.end();
    }, 1000);
    const outcome = await work.then((result) => ({ result })).catch(() => undefined);
    clearInterval(timer);
    if (silentFor >= SILENCE_S) {
      const hook = session.messages().findLast(({ subtype }) => subtype === "hook_started");
      const where = hook ? `, after it started the hooks of ${hook.hook_event}` : "";
      throw new BrokenSession(`A session stood still for ${SILENCE_S} s${where}, and was cut off.`);
    }
    if (outcome) return outcome.result;
    throw new BrokenSession(`Claude Code exited in mid-turn. ${oneLine(session.output.stderr, 500)}`.trim());
  }

  return {
    ...session,
    async turn(prompt: string, { plan, reply = "Done.", stops = 3 }: TurnOptions = {}) {
      const from = session.requests.length;
      let steps: ReturnType<Plan> | undefined;
      let replies = 0;
      answer = (request) => {
        if (toolsOffered(request).includes("StructuredOutput")) return tool("StructuredOutput", { ok: true });
        if (isAside(request)) return replies++ < 3 * stops ? "All is well." : CUT_OFF;
        steps ??= plan?.(request);
        const step = steps?.next(request).value;
        if (step) replies = 0;
        return step ?? (replies++ < stops ? reply : CUT_OFF);
      };
      const messages = await watched(session.say(prompt));
      return { messages, requests: session.requests.slice(from) };
    },
    /** Its silence during `work` is our doing. */
    async whileHeld<Result>(work: () => Promise<Result>): Promise<Result> {
      isWaitingForUs = true;
      return work().finally(() => {
        isWaitingForUs = false;
      });
    },
    async close(): Promise<void> {
      session.stdin.end();
      await watched(session.done);
    },
    /** What the client said that it has, at its first turn. */
    listed(field: "slash_commands" | "agents"): string[] {
      const init = session.messages().find(({ subtype }) => subtype === "init");
      return [init?.[field]].flat().filter((name) => typeof name === "string");
    },
  };
}

/** It comes from a subagent, or from the search tool, and not from the conversation itself. */
const isAside = (request: ModelRequest) =>
  toolsOffered(request).includes("web_search") ||
  JSON.stringify([request.body.messages].flat()[0]).includes(SUBAGENT_ERRAND);
