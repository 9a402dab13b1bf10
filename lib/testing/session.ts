import { randomUUID } from "node:crypto";
import { clientHas } from "@/lib/claude/versions";
import type { Env } from "@/lib/platform/env";
import { startModel } from "./model";
import { jsonLines } from "./process";
import type { Script } from "./script";
import type { World } from "./world";

export interface Client {
  program: string;
  version: string;
}

export interface SessionOptions {
  /** With `null` it takes its prompts from `say`, until its `stdin` is ended. */
  prompt?: string | null;
  script?: Script;
  /** A session's id. */
  resume?: string;
  sessionId?: string;
  /** Their folders. */
  plugins?: readonly string[];
  /** The tools that need no permission, between commas. */
  allowed?: string;
  /** Settings that outrank the project's. Given any, the project cannot lead the client to another model. */
  settings?: { env?: Env; [setting: string]: unknown };
  args?: readonly string[];
  env?: Env;
  cwd?: string;
}

/** A line of the client's own account of a session. */
export interface ClientMessage {
  type: string;
  subtype?: string;
  hook_event?: string;
  [field: string]: unknown;
}

export type Session = Awaited<ReturnType<typeof startSession>>;

/** Runs the real client with `-p`, against a scripted model of its own. Its `done` resolves when it has exited. */
export async function startSession(
  world: World,
  { program, version }: Client,
  {
    prompt = "Hello",
    script = [],
    resume,
    sessionId = resume ?? randomUUID(),
    plugins = [],
    allowed = "Bash,Read,Write,Edit",
    settings,
    args = [],
    env,
    cwd = world.project,
  }: SessionOptions = {},
) {
  const model = await startModel(script);
  world.defer(model.close);

  const toModel = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy" };
  const pinned = settings && JSON.stringify({ ...settings, env: { ...settings.env, ...toModel } });

  const client = world.start(
    program,
    [
      ...(prompt === null ? ["-p", "--input-format", "stream-json"] : ["-p", prompt]),
      ...[resume ? "--resume" : "--session-id", sessionId],
      ...["--allowedTools", allowed, "--output-format", "stream-json", "--verbose"],
      ...(clientHas(version, "hook-events-flag") ? ["--include-hook-events"] : []),
      ...plugins.flatMap((plugin) => ["--plugin-dir", plugin]),
      ...(pinned ? ["--settings", pinned] : []),
      ...args,
    ],
    {
      cwd,
      input: prompt === null ? null : "",
      env: { ...toModel, ...env },
    },
  );
  const messages = (from = 0) => jsonLines<ClientMessage>(client.output.stdout.slice(from));

  return {
    ...client,
    id: sessionId,
    requests: model.requests,
    /** The client's own account of the session so far. */
    messages: () => messages(),
    /** Takes one turn, and resolves to the client's account of it. */
    async say(content: string) {
      const from = client.output.stdout.lastIndexOf("\n") + 1;
      client.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
      await client.printed(/"type":"result".*\n/, from);
      return messages(from);
    },
    /** Each hook that has finished, by the client's account: an oracle that owes nothing to hookscope. */
    hookRuns: (event?: string) =>
      messages().filter(
        ({ subtype, hook_event }) => subtype === "hook_response" && hook_event === (event ?? hook_event),
      ),
  };
}
