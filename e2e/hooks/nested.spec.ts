import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { shellQuote } from "@/domain/text/shell";
import { CLIENTS, CURRENT_CLIENT, clientProgram } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { startModel } from "@/lib/testing/model";
import { bash } from "@/lib/testing/script";

const hookEvents = ["SessionStart", "PreToolUse", "Stop"];

/** Hooks that name no session, and note the id that a plugin would take from its environment. */
function addHooks(world) {
  const seen = join(world.root, "seen");
  const command = (event) => `${world.bin} emit ${event}; echo "id=$CLAUDE_SESSION_ID" >>${seen}`;
  const hooks = hookEvents.map((event) => [
    event,
    [{ hooks: [{ type: "command", command: command(event) }] }],
  ]);
  world.write(join(world.claudeDir, "settings.json"), JSON.stringify({ hooks: Object.fromEntries(hooks) }));
  return () => new Set(readFileSync(seen, "utf8").trim().split("\n"));
}

/** A session whose Bash tool starts another client, which uses each of our commands. */
async function nest(world, outer, inner) {
  const library = join(dirname(world.bin), "library.cjs");
  const commands = [
    `${world.bin} emit bash`,
    `${world.bin} task add --subject nested`,
    `${world.bin} loop start again --max-iterations 1`,
    `node -e 'require("${library}").openSession().emit("library")'`,
  ];
  const model = await startModel([bash(commands.join(" && "))]);
  world.defer(model.close);
  const child = randomUUID();
  const client = `${shellQuote(clientProgram(inner))} -p hi --session-id ${child} --allowedTools Bash`;
  const start = `env -u CLAUDECODE ANTHROPIC_BASE_URL=${model.url} ANTHROPIC_API_KEY=dummy ${client} </dev/null`;
  const parent = await world.claude({ version: outer, script: [bash(`${start}; ${world.bin} emit after`)] });
  await parent.done;
  return { parent: parent.id, child };
}

async function emittedIn(world, sessionId) {
  const events = await world.list("events", "--session", sessionId);
  return events.flatMap(({ kind }) => /^custom\.(.*)/.exec(kind)?.[1] ?? []);
}

const pairs = [
  ...CLIENTS.map((inner) => [CURRENT_CLIENT, inner]),
  ["2.1.17", "2.1.17"],
  ["2.1.100", CURRENT_CLIENT],
];

for (const [outer, inner, ...args] of [...pairs, [CURRENT_CLIENT, "2.1.17", "--export-session-id"]]) {
  test(`our commands find their session in ${inner} inside ${outer} ${args}`, async ({ world }) => {
    const idsSeen = addHooks(world);
    await world.install({ version: "2.1.17", args });
    const { parent, child } = await nest(world, outer, inner);

    expect(await emittedIn(world, child)).toEqual(["SessionStart", "PreToolUse", "bash", "library", "Stop"]);
    expect(await emittedIn(world, parent)).toEqual(["SessionStart", "PreToolUse", "after", "Stop"]);
    expect([child, parent].map((id) => existsSync(join(world.claudeDir, "tasks", id)))).toEqual([
      true,
      false,
    ]);
    expect(await world.list("loops")).toMatchObject([{ owner: child }]);
    expect(idsSeen()).toEqual(new Set(args.length > 0 ? ["id=", `id=${parent}`] : ["id="]));
    expect((await world.list("findings")).map(({ kind }) => kind)).not.toContain("env-stale");
  });
}

for (const version of CLIENTS) {
  test(`a fork of ${version} emits as itself, and notes of clients that have gone are removed`, async ({
    world,
  }) => {
    await world.install({ version });
    const first = await world.claude({ version });
    await first.done;
    const script = Array(2).fill(bash(`${world.bin} emit fork`));
    const fork = await world.claude({ version, resume: first.id, args: ["--fork-session"], script });
    await fork.done;

    const forkId = fork.messages().at(-1).session_id;
    expect(await emittedIn(world, first.id)).toEqual([]);
    expect(await emittedIn(world, forkId)).toContain("fork");
    const notes = join(world.claudeDir, "hookscope", "clients");
    expect(existsSync(notes) ? readdirSync(notes) : []).toEqual(
      version === CURRENT_CLIENT ? [] : [`${fork.pid}`],
    );
  });
}

test("CLAUDE_SESSION_ID is exported from when it is asked for until it is not", async ({ world }) => {
  const steps = [
    [[], false],
    [["--export-session-id"], true],
    [[], true],
    [["--no-export-session-id"], false],
  ];
  for (const [args, isExported] of steps) {
    await world.install({ args });
    const [{ envFile }] = await world.play({ hook_event_name: "SessionStart", session_id: randomUUID() });
    expect(readFileSync(envFile, "utf8").match(/CLAUDE_SESSION_\w+/g)).toEqual([
      ...(isExported ? ["CLAUDE_SESSION_ID"] : []),
      "CLAUDE_SESSION_DIR",
    ]);
  }
});
