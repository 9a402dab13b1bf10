import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { placesOf } from "@/lib/runtime/context";
import { addTask, addTaskFromJson } from "./add";

function setUp(env = {}) {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const places = placesOf({ ...sandbox.env, CLAUDE_SESSION_ID: "s1", ...env });
  const inConfig = (path, content) => sandbox.write(join(sandbox.claudeDir, path), content);
  const record = (version) => JSON.stringify({ sessionId: "s1", version });
  return {
    places,
    inConfig,
    folder: join(places.claude.tasks, "s1"),
    add: (fields = {}) => addTask(places, { subject: "Tidy", ...fields }),
    register: (version) => inConfig("sessions/12.json", record(version)),
    transcribe: (...versions) => inConfig("projects/shop/s1.jsonl", versions.map(record).join("\n")),
  };
}

test("a current client gets the next number, counted as it counts", async () => {
  const { add, register, inConfig } = setUp();
  register("2.1.358");
  expect((await add()).id).toBe("1");
  inConfig("tasks/s1/.highwatermark", "7\n");
  expect((await add()).id).toBe("8");
  inConfig("tasks/s1/12345678-aaaa.json", "");
  expect((await add()).id).toBe("12345679");
});

test("the id suits the client that ran the session last", async () => {
  const { add, transcribe } = setUp();
  expect((await add()).id).toBe("1000");
  transcribe("2.1.17");
  expect((await add()).id).toMatch(/^hook-/);
  transcribe("2.1.17", "2.1.100");
  expect((await add()).id).toBe("1001");
});

test("a shared list needs no session, and gets no named id", async () => {
  const { add, transcribe, places } = setUp({ CLAUDE_CODE_TASK_LIST_ID: "team list/a" });
  transcribe("2.1.17");
  expect((await add()).path).toBe(join(places.claude.tasks, "team-list-a", "1000.json"));
  const bare = { ...places, env: { ...places.env, CLAUDE_SESSION_ID: "" } };
  expect((await addTask(bare, { subject: "From CI" })).id).toBe("2000");
  await expect(setUp({ CLAUDE_SESSION_ID: "" }).add()).rejects.toThrow("Give --session");
});

test.each(["../../out", "..", "/etc/x"])("the session %s stays in the tasks folder", async (sessionId) => {
  const { add, places } = setUp();
  expect(dirname(dirname((await add({ sessionId })).path))).toBe(places.claude.tasks);
});

test("it waits for the client's lock, and leaves only the task behind", async () => {
  const { add, folder } = setUp();
  mkdirSync(join(folder, ".lock.lock"), { recursive: true });
  const adding = add();
  // This one begins later and takes the same steps, so the first would be done by now.
  await add({ sessionId: "unlocked" });
  expect(readdirSync(folder)).toEqual([".lock", ".lock.lock"]);
  rmSync(join(folder, ".lock.lock"), { recursive: true });
  await adding;
  expect(readdirSync(folder)).toEqual([".lock", "1000.json"]);
});

test("JSON as people save it is written as the client needs it", async () => {
  const { path } = await addTaskFromJson(setUp().places, '\uFEFF{\r\n"id": 3, "subject": "say \\"é\\""}\r\n');
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({
    id: "1000",
    subject: 'say "é"',
    description: "",
    status: "pending",
    blocks: [],
    blockedBy: [],
  });
});

test.each([
  ["", "empty input"],
  ["[]", "not a JSON object"],
  ['{"title":"a"}', '"subject" is missing'],
  ['{"subject":" "}', '"subject" must not be blank'],
  ['{"subject":"a","owner":null}', '"owner" must be a string'],
  ['{"subject":"a","blocks":[1]}', '"blocks.0" must be a string'],
  ['{"subject":"a","status":"open"}', '"status" must be one of pending, in_progress, completed'],
])("%j is refused: %s", async (text, reason) => {
  const { places, folder } = setUp();
  await expect(addTaskFromJson(places, text)).rejects.toThrow(reason);
  expect(existsSync(folder)).toBe(false);
});
