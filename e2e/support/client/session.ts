import { randomUUID } from "node:crypto";
import { jsonLines } from "@/e2e/support/processes";
import { startModel } from "./model";
import { CURRENT_CLIENT, clientProgram } from "./program";

/**
 * Runs the real client with `-p`, against a scripted model of its own. `resume` is a session's id. With
 * `prompt: null` it takes its prompts from `say`, until its `stdin` is ended.
 */
export async function startSession(
  world,
  {
    prompt = "Hello",
    script = [],
    version = CURRENT_CLIENT,
    resume = undefined,
    sessionId = resume ?? randomUUID(),
    plugins = [],
    allowed = "Bash,Read,Write,Edit",
    args = [],
    env = {},
    cwd = world.project,
  } = {},
) {
  const model = await startModel(script);
  world.defer(model.close);

  const client = world.start(
    clientProgram(version),
    [
      ...(prompt === null ? ["-p", "--input-format", "stream-json"] : ["-p", prompt]),
      ...[resume ? "--resume" : "--session-id", sessionId],
      ...["--allowedTools", allowed, "--output-format", "stream-json", "--verbose"],
      ...(version === "2.1.17" ? [] : ["--include-hook-events"]),
      ...plugins.flatMap((plugin) => ["--plugin-dir", plugin]),
      ...args,
    ],
    {
      cwd,
      input: prompt === null ? null : "",
      env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy", ...env },
    },
  );
  const messages = () => jsonLines(client.output.stdout);

  return {
    ...client,
    id: sessionId,
    /** What the model was asked: `{ turn, text, toolResults, body }`. */
    requests: model.requests,
    /** The client's own account of the session so far. */
    messages,
    /** Takes one turn, and resolves to the client's account of it. */
    async say(content) {
      const from = client.output.stdout.lastIndexOf("\n") + 1;
      client.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
      await client.printed(/"type":"result".*\n/, from);
      return jsonLines(client.output.stdout.slice(from));
    },
    /** Each hook that has finished, by the client's account: an oracle that owes nothing to hookscope. */
    hookRuns: (event?) =>
      messages().filter(
        ({ subtype, hook_event }) => subtype === "hook_response" && hook_event === (event ?? hook_event),
      ),
  };
}
