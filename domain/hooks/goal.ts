import type { HookDefinition } from "./hook";

/** What a `/goal` asked for, from a time in milliseconds on. Null clears it. */
export interface Goal {
  at: number;
  condition: string | null;
  /** With which the client cleared it by itself. */
  verdict?: (typeof goalVerdicts)[number];
}

export const goalVerdicts = ["met", "impossible"] as const;

/** The run that gave a verdict is written down just after it. */
const RUN_LAG_MS = 1000;

/** Undefined for any other prompt, and for a bare `/goal`, which only asks how things stand. */
export function goalOf(prompt: unknown, at: Date): Goal | undefined {
  const [, text] = /^\/goal\s+(\S.*)/s.exec(typeof prompt === "string" ? prompt.trim() : "") ?? [];
  if (text === undefined) return undefined;
  return { at: +at, condition: /^(?:clear|stop|off|reset|none|cancel)$/i.test(text) ? null : text };
}

/** The client makes a Stop hook of a goal, and drops it once a model finds the goal met. */
export function goalHooks(goals: readonly Goal[] | null, at?: Date): HookDefinition[] {
  const prompt = goals?.findLast(
    (goal) => !at || goal.at + (goal.verdict ? RUN_LAG_MS : 0) <= +at,
  )?.condition;
  if (!prompt) return [];
  const origin = {
    source: "session",
    plugin: null,
    file: "/goal",
    scope: { kind: "command", name: "/goal" },
  } as const;
  const entry = { event: "Stop", matcher: null, type: "prompt", prompt, async: false, line: 1, ours: false };
  return [{ ...origin, ...entry, name: "/goal", inEffect: true }];
}

/** The client names a goal's hook by its condition, where another has its command. */
export const isGoalOf = (session: { goals: readonly Goal[] | null } | undefined, command: unknown): boolean =>
  !!command && !!session?.goals?.some(({ condition }) => condition === command);
