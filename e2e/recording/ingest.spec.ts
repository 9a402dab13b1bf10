import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CLIENTS, CURRENT_CLIENT } from "@/e2e/support/client/program";
import { loopPlugin, startLoop } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { bash, hold, tool } from "@/lib/testing/script";

const count = (events, kind) => events.filter((event) => event.kind === kind).length;
const statuses = async (world) =>
  Object.fromEntries((await world.list("sessions")).map(({ id, status }) => [id, status]));

for (const version of CLIENTS) {
  test(`payloads and the transcript of ${version} tell one story`, async ({ world }) => {
    await world.install({ version });
    const script = [bash("echo one"), "First.", "Second.", bash("exit 3"), "Third."];
    const session = await world.claude({
      version,
      prompt: startLoop("tidy the tables", 3),
      script,
      plugins: [loopPlugin],
    });
    await session.done;

    const events = await world.list("events", "--session", session.id.slice(0, 8));
    const kinds = [
      "UserPromptSubmit",
      "PreToolUse",
      "PostToolUse",
      "PostToolUseFailure",
      "Stop",
      "stop.block",
    ];
    expect(kinds.map((kind) => count(events, kind))).toEqual([1, 2, 1, 1, 3, 2]);
    expect(JSON.stringify(events.filter(({ kind }) => kind === "hook.run"))).not.toContain("record.sh");
    expect(await world.list("findings")).toEqual([]);
  });
}

for (const version of [CURRENT_CLIENT, "2.1.17"]) {
  test(`liveness on ${version} comes from processes`, async ({ world }) => {
    const held = async () => {
      const reply = hold();
      const session = await world.claude({ version, script: [bash("true"), reply] });
      await reply.reached;
      return { ...session, release: reply.release };
    };
    const early = await held();
    await world.install({ version });
    const [killed, finished] = await Promise.all([held(), held()]);
    // Only a current client says which session it holds, when it has no hooks to say so.
    const unhooked = version === "2.1.17" ? "unknown" : "live";
    await expect
      .poll(() => statuses(world))
      .toEqual({ [early.id]: unhooked, [killed.id]: "live", [finished.id]: "live" });

    process.kill(killed.pid, "SIGKILL");
    finished.release();
    early.release();
    await Promise.all([killed.done, finished.done, early.done]);
    expect(await statuses(world)).toEqual({
      [early.id]: "ended",
      [killed.id]: "dead",
      [finished.id]: "ended",
    });
  });
}

test("a session that a client in another container holds is unknown", async ({ world }) => {
  const reply = hold();
  const session = await world.claude({ script: [bash("true"), reply] });
  await reply.reached;
  const path = join(world.claudeDir, "sessions", `${session.pid}.json`);
  const registration = readFileSync(path, "utf8");
  await expect.poll(() => statuses(world)).toEqual({ [session.id]: "live" });
  reply.release();
  await session.done;

  world.write(path, registration.replace(/pid:\[\d+\]/, "pid:[1]"));
  expect(await statuses(world)).toEqual({ [session.id]: "unknown" });
});

test("a subagent's transcript is read, and a fork repeats nothing of its parent's", async ({ world }) => {
  const agent = tool("Agent", { description: "Look", prompt: "Look around", run_in_background: false });
  const script = ({ body, turn }) =>
    JSON.stringify(body.messages[0]).includes("Look around") ? [bash("echo inside")][turn] : [agent][turn];
  const parent = await world.claude({
    script: (request) => script({ ...request, turn: repliesIn(request) }),
  });
  await parent.done;
  await (await world.claude({ prompt: "Again", resume: parent.id, args: ["--fork-session"] })).done;

  const calls = await world.list("events", "--kind", "PreToolUse");
  expect(calls).toMatchObject([
    { sessionId: parent.id, agentId: null, data: { tool_name: "Agent" } },
    { sessionId: parent.id, agentId: expect.any(String), data: { tool_input: { command: "echo inside" } } },
  ]);
  expect(await world.list("sessions")).toMatchObject([
    { parentId: parent.id, title: "Again" },
    { id: parent.id },
  ]);
});

const repliesIn = ({ body }) => body.messages.filter(({ role }) => role === "assistant").length;

test("with no console, the end of a turn drains the spool", async ({ world }) => {
  await world.install();
  await (await world.claude()).done;
  await expect.poll(() => readdirSync(world.env.HOOKSCOPE_HOME)).toContain("hookscope.db");
  await expect.poll(() => readdirSync(join(world.env.HOOKSCOPE_HOME, "spool"))).toEqual([]);
  expect(count(await world.list("events"), "SessionEnd")).toBe(1);
});

test("events --follow prints what is recorded later, with terminal escapes made inert", async ({ world }) => {
  await world.install();
  const follower = world.start(world.bin, ["events", "--follow"]);
  await follower.printed(/action/);
  await world.play({ session_id: "s", hook_event_name: "UserPromptSubmit", prompt: "\u001b[2Jhello" });
  await follower.printed(/UserPromptSubmit +\\u001b\[2Jhello/);
  expect(follower.output.stdout).not.toContain("\u001b");
});

test("with no stream open, a request is answered with all that was spooled before it", async ({ world }) => {
  await world.install();
  const server = await world.serve();
  const prompts = async () => (await (await server.fetch("/api/events?kind=UserPromptSubmit")).json()).items;
  const say = () => world.play({ session_id: "s", hook_event_name: "UserPromptSubmit", prompt: "hello" });
  // The console's first sweep is over once it has this one.
  await say();
  await expect.poll(prompts).toHaveLength(1);

  await say();
  expect(await prompts()).toHaveLength(2);
});

test("the API pages through what the CLI lists, and the stream resumes with no gap", async ({ world }) => {
  await world.install();
  const prompt = (n) =>
    world.play({ session_id: `s${n % 3}`, hook_event_name: "UserPromptSubmit", prompt: `${n}` });
  for (let n = 0; n < 7; n++) await prompt(n);
  const server = await world.serve();

  for (const list of ["sessions", "events", "findings"]) {
    const expected = await world.list(list);
    const items = [];
    for (let next = ""; next !== null; ) {
      const page = await (await server.fetch(`/api/${list}?limit=2${next && `&cursor=${next}`}`)).json();
      items.push(...page.items);
      next = page.next;
    }
    expect(items).toEqual(expected);
  }
  for (const query of ["cursor=x", "limit=0", "session=nobody"]) {
    expect((await server.fetch(`/api/events?${query}`)).status).toBe(400);
  }

  const events = await world.list("events", "--kind", "UserPromptSubmit");
  const stream = await server.fetch("/api/stream", { headers: { "last-event-id": String(events[4].id) } });
  await prompt(7);
  let text = "";
  for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes('"prompt":"7"')) break;
  }
  expect(Array.from(text.matchAll(/"prompt":"(\d)"/g), ([, n]) => n)).toEqual(["5", "6", "7"]);
});
