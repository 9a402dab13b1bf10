import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { startInteractive } from "@/e2e/support/client/interactive";
import { CURRENT_CLIENT } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { bash, tool } from "@/lib/testing/script";

const taskTools = { env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1", CLAUDE_CODE_ENABLE_TASKS: "1" } };
const create = (subject) => tool("TaskCreate", { subject, description: `About ${subject}` });
const taskList = tool("TaskList", {});
const lastResult = (session) => session.requests.at(-1).toolResults[0].text;

const byHand = (id, fields = {}) => ({
  id,
  subject: `By hand ${id}`,
  description: 'Say "hi"\non two lines, café',
  status: "pending",
  blocks: [],
  blockedBy: [],
  ...fields,
});

test("20 writers race TaskCreate, and the client lists every task", async ({ world }) => {
  await world.install();
  const added = [];
  let racing = true;
  let created = 0;

  const session = await world.claude({
    ...taskTools,
    script: ({ turn, toolResults }) => {
      if (turn === 0) {
        for (let n = 0; n < 20; n++) {
          added.push(world.hookscope("task", "add", "--session", session.id, "--subject", `Writer ${n}.`));
        }
        Promise.all(added).then(() => {
          racing = false;
        });
      }
      if (racing) return [create(`Client ${++created}.`), create(`Client ${++created}.`)];
      return toolResults[0].text.includes("Writer") ? "Done." : taskList;
    },
  });
  await session.done;

  const ids = (await Promise.all(added)).map(({ stdout }) => stdout.trim());
  const listed = lastResult(session).split("\n");
  expect(listed).toHaveLength(20 + created);
  for (const [n, id] of ids.entries()) expect(listed).toContain(`#${id} [pending] Writer ${n}.`);

  const writes = await world.list("events", "--kind", "task.write");
  expect(writes.map(({ data }) => `${data.writer} ${data.writerSessionId}`).sort()).toEqual([
    ...Array(created).fill(`client ${session.id}`),
    ...Array(20).fill(`hookscope ${session.id}`),
  ]);
});

test("on 2.1.17 ours survives, and a hand-written task that does not is recovered whole", async ({
  world,
}) => {
  const version = "2.1.17";
  await world.install({ version });
  const lost = byHand("2", { activeForm: "Writing", metadata: { from: "a hook" } });
  const fileOf = (id) => join(world.claudeDir, "tasks", session.id, `${id}.json`);

  const session = await startInteractive(world, {
    version,
    script: [
      create("First"),
      bash(`"${world.bin}" task add --subject Ours`),
      () => world.write(fileOf("2"), JSON.stringify(lost)) && create("Second"),
      create("Third"),
      taskList,
      "All planned.",
      taskList,
      "Looked again.",
    ],
  });
  await session.prompt("Plan it");
  await session.shows("All planned.");
  expect(lastResult(session)).toMatch(/#hook-\w+ \[pending\] Ours/);
  expect(lastResult(session)).not.toContain(lost.subject);

  const versions = await world.list("tasks");
  const [overwritten, ...others] = versions.filter(({ state }) => state !== "listed");
  expect(others).toEqual([]);
  expect(overwritten).toMatchObject({ state: "overwritten", task: lost, writer: "unknown" });
  expect(versions.find(({ id }) => id === overwritten.replacedBy)).toMatchObject({
    subject: "Second",
    writer: "client",
    writerSessionId: session.id,
  });

  const restore = async () => (await world.hookscope("task", "restore", overwritten.id.slice(0, 8))).stdout;
  const id = (await restore()).trim();
  expect(JSON.parse(readFileSync(fileOf(id), "utf8"))).toEqual({ ...lost, id });
  expect(await restore()).toBe(`${id}\n`);

  await session.prompt("Look once more");
  await session.shows("Looked again.");
  expect(lastResult(session).split("\n")).toHaveLength(5);
  expect(lastResult(session)).toContain(`#${id} [pending] ${lost.subject}`);
});

for (const version of ["2.1.100", CURRENT_CLIENT]) {
  test(`the files that we call invisible are those that ${version} does not list`, async ({ world }) => {
    await world.install({ version });
    const json = (id, fields?) => JSON.stringify(byHand(id, fields));
    const files = {
      1: json("1"),
      2: json("2", { extra: true }).replaceAll(',"', ',\r\n"'),
      3: `\uFEFF${json("3")}`,
      4: '{"subject":"say "hi""}',
      5: "",
      6: json("6", { blocks: undefined }),
      7: json("7", { id: 7 }),
      8: json("8", { status: "open" }),
      9: json("9", { owner: null }),
      10: json("10", { metadata: [] }),
      11: json("11", { id: "40" }),
      13: json("13", { id: "thirteen" }),
      0: json("0"),
      "012": json("012"),
      "hook-17": json("hook-17"),
      "hook-18": json("hook-18", { id: "18" }),
      "my task": json("my task"),
      ".19": json(".19"),
    };
    const session = await world.claude({
      ...taskTools,
      version,
      script: [
        () => {
          for (const [name, text] of Object.entries(files)) {
            world.write(join(world.claudeDir, "tasks", session.id, `${name}.json`), text);
          }
          return taskList;
        },
      ],
    });
    await session.done;

    const versions = await world.list("tasks");
    expect(versions).toHaveLength(Object.keys(files).length);
    const ours = versions.flatMap(({ task }) => task?.subject ?? []);
    expect(ours.sort()).toEqual(
      lastResult(session)
        .match(/By hand .*/g)
        .sort(),
    );
  });
}

test("each write of two sessions to a shared list is one event, and none is an overwrite", async ({
  world,
}) => {
  await world.install();
  const env = { ...taskTools.env, CLAUDE_CODE_TASK_LIST_ID: "team list/a" };
  const update = (taskId, fields) => tool("TaskUpdate", { taskId, ...fields });

  const planner = await world.claude({ env, script: [create("One"), create("Two"), create("Three")] });
  await planner.done;
  await world.list("tasks");
  const worker = await world.claude({
    env,
    script: [
      update("1", { subject: "Renamed", status: "in_progress", metadata: { size: 3 } }),
      update("2", { addBlockedBy: ["1"] }),
      update("3", { status: "deleted" }),
    ],
  });
  await worker.done;

  const who = { [planner.id]: "planner", [worker.id]: "worker" };
  const versions = await world.list("tasks", "--project", world.project);
  expect(versions.map((v) => `${v.taskId} ${v.subject} ${v.state} ${who[v.writerSessionId]}`)).toEqual([
    "1 Renamed listed worker",
    "1 Renamed updated worker",
    "1 One updated planner",
    "2 Two listed worker",
    "2 Two updated planner",
    "3 Three removed planner",
  ]);
  expect(await world.list("events", "--kind", "task.write")).toHaveLength(6);
  for (const { path, task } of versions.filter(({ state }) => state === "listed")) {
    expect(basename(join(path, ".."))).toBe("team-list-a");
    expect(task).toEqual(JSON.parse(readFileSync(path, "utf8")));
  }
});

test("task add refuses malformed JSON with its place, and keeps the text", async ({ world }) => {
  const input = '{\n  "subject": "say "hi""\n}';
  const { code, stderr } = await world.hookscope("task", "add", "--session", "s1", "--stdin", { input });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("line 2, column 20") });
  expect(readdirSync(world.claudeDir)).toEqual([]);
  expect(await world.list("events")).toMatchObject([
    { kind: "json.rejected", sessionId: "s1", data: { what: "task", text: input } },
  ]);
  expect((await world.hookscope("task", "add", "--session", "s1")).code).toBe(2);
});
